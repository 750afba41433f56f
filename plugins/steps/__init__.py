"""Scenario steps: perturbations, shifts and attacks."""
