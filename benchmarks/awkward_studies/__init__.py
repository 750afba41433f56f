"""Whole synthetic studies of awkward kinds, each with a known right verdict.

Run `python -m benchmarks.awkward_studies`. It prints that table of docs/reference/statistics.md.
"""
