"""Time to an event: figures at a horizon that allow for censoring (McLernon and others, 2023)."""
