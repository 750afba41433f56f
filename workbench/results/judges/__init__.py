"""Automatic judges: their scores, and how far these agree with people's ratings."""
