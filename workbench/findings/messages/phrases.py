"""Parts of sentences that several topics share."""

from collections.abc import Sequence
from typing import Protocol

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit, shown, shown_estimate
from workbench.domain.wording import quoted
from workbench.results.evaluation import ModelEntry
from workbench.tasks.glossary import Term


class Measured(Protocol):
    """What a sentence needs to know of a measure."""

    @property
    def words(self) -> Term: ...

    @property
    def unit(self) -> Unit: ...


def share(estimate: Estimate) -> str:
    return shown_estimate(estimate, "share")


def gap(estimate: Estimate, unit: Unit = "share") -> str:
    return shown_estimate(estimate, unit, gap=True)


def value(estimate: Estimate, unit: Unit = "share") -> str:
    """Without its range."""
    return shown(estimate.value or 0, unit)


def size(difference: Estimate) -> Estimate:
    """For a sentence that gives the direction in words."""
    return difference if (difference.value or 0) >= 0 else difference.negated()


def under(scenario: str, strength: float) -> str:
    return f"under {quoted(scenario)}" + f" at {strength:.0%} strength" * (strength < 1)


def for_each(models: Sequence[str], reason: str) -> str:
    """A reason speaks of one model."""
    return "For each: " * (len(models) > 1) + reason


def named(who: ModelEntry) -> str:
    """For the middle of a sentence."""
    return f"the {who.title.lower()}" if who.baseline else who.title
