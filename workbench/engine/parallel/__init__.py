"""Sharing a run's batches among processes or a Dask cluster."""
