"""Which groups are compared, and where they differ."""
