"""Marking written answers: the judge, and the reviewer’s own marks."""
