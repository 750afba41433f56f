"""The reviewer's own part of a study. None of it changes a model's answer, so it applies at once."""

from datetime import date
from typing import Literal, Self

from pydantic import Field

from workbench.domain.answer_review import AnswerReview
from workbench.domain.criterion import Criterion
from workbench.domain.frozen import Frozen
from workbench.domain.naming import Naming
from workbench.domain.response import Response
from workbench.domain.rule_of_thumb import TypedRule
from workbench.domain.score_mix import Reference
from workbench.domain.selection import Selection
from workbench.domain.wording import calendar_day

NO_DEPLOYMENT = ("Deploy none of these", "Gather more evidence first")
TIME_LIMIT, LONGEST_TIME_LIMIT = 600.0, 366 * 86_400.0


def deployments(model: str) -> tuple[str, str]:
    """The decisions that would put this model to use."""
    return f"Deploy {model}", f"Deploy {model}, with conditions"


class SavedSlice(Frozen):
    """A selection of cases that the user has named."""

    name: str
    selection: Selection


class ErrorCosts(Frozen):
    """What each kind of mistake costs, in any one unit."""

    false_alarm: float = Field(gt=0)
    miss: float = Field(gt=0)
    positive: str
    """The outcome that was "yes" when they were entered."""


class Pin(Frozen):
    """A chart for the report. It is drawn afresh from the latest results."""

    chart: str
    title: str = ""
    choices: dict[str, str] = Field(default_factory=dict)
    selection: Selection = Selection()
    comment: str = ""


class Layout(Frozen):
    """What goes into the report, and on which paper."""

    full: bool = True
    paper: Literal["a4", "us-letter"] = "a4"
    left_out: tuple[str, ...] = ()
    appendices: tuple[str, ...] = ()
    logo: str = ""
    """A PNG, in base 64."""
    pins: tuple[Pin, ...] = ()


class ReviewSettings(Frozen):
    """The criteria, rules and slices, and what the reviewer writes in the report."""

    kind: str = ""
    """What is being reviewed, as named in `review_kinds.toml`."""
    criteria: tuple[Criterion, ...] = ()
    rules: tuple[TypedRule, ...] = ()
    slices: tuple[SavedSlice, ...] = ()
    answers: tuple[AnswerReview, ...] = ()
    stakes: ErrorCosts | None = None
    exposure: str | None = None
    """The column of amounts at stake."""
    loss_share: float = Field(default=1.0, gt=0, le=1)
    """Of the exposure, lost in a default."""
    cut_off_table: Literal["credit", "clinical"] | None = None
    """None: whichever suits the study."""
    stability_against: Reference | None = None
    """None: the oldest reference."""
    intended_use: str = ""
    excluded_use: str = ""
    monitoring: str = ""
    summary: str = ""
    responses: tuple[Response, ...] = ()
    decision: str = ""
    decided_on: date | None = None
    conditions: str = ""
    next_review: date | None = None
    watch: bool = False
    """Hosted models are asked the fixed probes after every run."""
    time_limit: float = Field(default=TIME_LIMIT, gt=0, le=LONGEST_TIME_LIMIT)
    """The seconds after which a model that hangs is stopped."""
    reduced_from: str = ""
    """In a copy with columns left out: the fingerprint of the whole cases."""
    naming: Naming = Naming()
    """Read it as `Setup.naming`."""
    layout: Layout = Layout()
    pooled: bool = Field(default=False, exclude=True)
    """On only while a report is made: groups of under five people are pooled."""

    @property
    def dated_decision(self) -> str:
        """It stays in the study, so the reader of a later run's report must see how old it is."""
        day = self.decided_on
        return (
            f"{self.decision} (recorded on {calendar_day(day)})" if self.decision and day else self.decision
        )

    @property
    def standing(self) -> list[Criterion]:
        return [each for each in self.criteria if each.withdrawn_at is None]

    def for_next_review(self) -> Self:
        """Without what was said and decided of the last cases. Open findings carry over."""
        still_open = tuple(each for each in self.responses if not each.closed)
        return self.but(summary="", decision="", decided_on=None, conditions="", responses=still_open)

    def renamed(self, old: str, new: str) -> Self:
        """With a model's new name in the decision, slices and pins that speak of it."""
        names = {old: new, f"confusion:{old}": f"confusion:{new}"}

        def pin(each: Pin) -> Pin:
            choices = {k: names.get(v, v) if k in ("model", "view") else v for k, v in each.choices.items()}
            return each.but(choices=choices, selection=each.selection.renamed(old, new))

        slices = tuple(each.but(selection=each.selection.renamed(old, new)) for each in self.slices)
        decision = dict(zip(deployments(old), deployments(new), strict=True)).get(
            self.decision, self.decision
        )
        layout = self.layout.but(pins=tuple(map(pin, self.layout.pins)))
        return self.but(slices=slices, layout=layout, decision=decision)
