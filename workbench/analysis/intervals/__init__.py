"""Estimates and their differences with 95% intervals, allowing for weights and clusters."""
