"""Who a figure is about."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelEntry:
    """A model or a baseline. `place` picks its colour and marker."""

    name: str
    title: str
    place: int
    baseline: bool
    series: bool = False
    """No model but a line of a chart, such as a group. It has colours that no model has."""
