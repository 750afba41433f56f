"""Pure statistics: arrays in, estimates with 95% intervals out. Methods: docs/reference/statistics.md."""
