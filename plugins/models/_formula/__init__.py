"""Reading a model that is written down: arithmetic, and tables of coefficients or points."""
