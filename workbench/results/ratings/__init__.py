"""Figures from a rating panel and from automatic judges."""
