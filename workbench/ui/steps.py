"""The steps of a review. The menus need them before any page has been imported."""

STEPS = ("cases", "models", "scenarios", "criteria", "results", "rating", "audit", "report")
