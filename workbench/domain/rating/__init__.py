"""Rubrics, panels, packets and judges."""
