"""How well each model does on the cases as supplied: calibration, decisions, groups and cost."""
