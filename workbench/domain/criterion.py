"""What a model must do to be deployed, and when that was decided."""

from datetime import datetime
from typing import Literal

from workbench.domain.estimate import Estimate
from workbench.domain.frozen import Frozen

Verdict = Literal["met", "not met", "not enough evidence"]
Form = Literal["level", "gap", "baselines", "current"]
"""What is held to the limit: the measure itself, its largest gap between groups, or the model's lead on it
over each simple method or over the current model."""

MAIN = "main"
"""In place of a metric: the study's main measure, whichever that is."""
EVERY_SCENARIO = "*"

Subject = Literal[
    "outcome", "main", "positive", "favourable", "current", "rivals", "groups", "scenario", "exposure"
]


class Referent(Frozen):
    """A setting that a criterion's words refer to, with digests of which it is and how it stood."""

    subject: Subject
    which: str
    state: str


class Criterion(Frozen):
    """A limit on one measure, which a model must meet."""

    metric: str
    limit: float
    at_least: bool = True
    form: Form = "level"
    column: str | None = None
    """It must hold in each group of this column or, for a gap, between them. It may be the outcome."""
    group: str | None = None
    """Only in this group of the column."""
    under: str | None = None
    """It must hold at each strength of this scenario."""
    set_at: datetime | None = None
    late: bool = False
    """Set or changed when the study already had results."""
    example: bool = False
    """It comes with a sample, whose faults are planted, so it sets no command's exit status."""
    withdrawn_at: datetime | None = None
    """Set before there were results and taken back afterwards, which the reader is told."""
    moved: tuple[Referent, ...] = ()
    """What it referred to when there were first results, where that has changed since."""

    @property
    def marked(self) -> bool:
        """It may have been fitted to the results."""
        return self.late or bool(self.moved)

    def verdict(self, estimate: Estimate) -> Verdict:
        """Decided only when the whole interval lies on one side. An undefined figure never passes."""
        if estimate.low is None or estimate.high is None:
            return "not enough evidence"
        worst, best = (estimate.low, estimate.high) if self.at_least else (estimate.high, estimate.low)
        return "met" if self.allows(worst) else "not enough evidence" if self.allows(best) else "not met"

    def allows(self, value: float) -> bool:
        return value >= self.limit if self.at_least else value <= self.limit

    def covers(self, scenario: str) -> bool:
        return self.under in (scenario, EVERY_SCENARIO)

    @property
    def demand(self) -> "Criterion":
        """Without its history, for telling whether two ask the same."""
        return self.but(set_at=None, late=False, example=False, withdrawn_at=None, moved=())


def worst_of(verdicts: list[Verdict]) -> Verdict:
    """One verdict for several: met only if there are some, and all are met."""
    if "not met" in verdicts:
        return "not met"
    return "met" if verdicts and all(each == "met" for each in verdicts) else "not enough evidence"
