"""Slices on which a model does worst, column importance and suspected label errors."""
