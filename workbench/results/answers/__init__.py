"""Figures from a language model's written answers."""
