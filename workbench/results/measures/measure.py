"""The one interface through which criteria, charts and tables get any figure."""

from dataclasses import dataclass
from math import inf
from typing import Self

from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.number_format import Unit
from workbench.domain.run import AS_SUPPLIED, CaseSet
from workbench.domain.setup import Setup
from workbench.results.evaluation import ScoredSet
from workbench.results.measures import messages
from workbench.results.set_scoring import Columns
from workbench.tasks.glossary import Term
from workbench.tasks.scored import ALL, Rows, split
from workbench.tasks.task import Task


@dataclass(frozen=True, kw_only=True, eq=False)
class Measure:
    """A figure that a model has on a set of cases. Callers go by its traits, never by its name or class.

    A subclass need only write `_estimate`.
    """

    name: str
    words: Term
    unit: Unit
    better: int
    """1 where higher is better, -1 where lower is, and 0 where neither is."""
    target: float | None = None
    """The best value, where neither higher nor lower is better."""
    bounds: tuple[float, float] = (-inf, inf)
    """The values that it can take."""
    per_group: bool = True
    has_gaps: bool = False
    """The largest gap between its groups has an interval."""
    relative: bool = False
    """It sets each group against the others, so it has no figure for all cases together."""
    paired: bool = False
    """Two models can be compared on it, case by case."""
    proportion: bool = False
    """It is a count of cases divided by another, so one case can refute "all" or "none"."""
    of_cases: bool = True
    """Off for a reading of the model itself, which no selection, scenario or further case changes."""
    needs_scenario: bool = False
    rated: bool = False
    """Only the cases that people or a judge rated are evidence."""
    offered: bool = True
    """In the window's menus."""
    rests_on: str = ""
    """The task's metric whose cases it covers, and whose needs it shares."""
    leaves_out_unanswered: bool = False

    def _estimate(self, scored_set: ScoredSet, model: str, rows: Rows) -> Estimate:
        """The model has results on this set."""
        raise NotImplementedError

    def estimate(self, scored_set: ScoredSet, model: str, rows: Rows = ALL) -> Estimate:
        return scored_set.figure(self.name, [model], lambda _: self._estimate(scored_set, model, rows))

    def by_group(
        self, scored_set: ScoredSet, model: str, columns: Columns, rows: Rows = ALL
    ) -> list[Estimate]:
        """In the order of `scored_set.groups(columns)`."""
        groups = scored_set.groups(columns)
        parts = split(rows, groups.codes, len(groups.names))
        return scored_set.figures(
            self.name,
            [model],
            lambda _: [self._estimate(scored_set, model, part) for part in parts],
            count=len(parts),
            columns=columns,
        )

    def across_groups(self, scored_set: ScoredSet, model: str, column: str, rows: Rows = ALL) -> Estimate:
        """The largest gap between groups or, if it is relative, its lowest value, allowing for all pairs."""
        return Estimate.undefined(messages.no_gaps())

    def lead(self, scored_set: ScoredSet, model: str, rival: str, rows: Rows = ALL) -> Estimate:
        """How much better the model is than its rival: above 0 is better, whichever way it runs."""
        return Estimate.undefined(messages.not_paired())

    def at(self, case_set: CaseSet) -> Self:
        """For that set of a run. Sets of equal content share one `ScoredSet`, whatever their strength."""
        return self

    def given(self, scored_set: ScoredSet) -> bool:
        """Off where it belongs to another scenario's requests."""
        return not self.rests_on or self.rests_on in scored_set.evaluation.task.metrics

    def usable(self, scored_set: ScoredSet, model: str) -> bool:
        """Whether the model gives what it needs on these cases."""
        scored = scored_set.scored(model)
        if scored is None or not self.given(scored_set):
            return False
        if self.rests_on:
            return not scored_set.evaluation.task.metrics[self.rests_on].lacking(scored)
        stressed = bool(scored_set.case_set.strength)
        return (stressed or not self.needs_scenario) and self.estimate(scored_set, model).defined

    def has_row(self, scored_set: ScoredSet, at: CaseSet, model: str) -> bool:
        """Whether the results table lists it for all the cases, if only to say why it is undefined."""
        stressed = at.scenario != AS_SUPPLIED
        return self.given(scored_set) and not self.relative and (stressed or not self.needs_scenario)

    def understated(self, scored_set: ScoredSet) -> Message:
        """Why the figure flatters the model on this set, if it does."""
        return NO_MESSAGE

    def tolerance(self, task: Task, scenario: str | None) -> float:
        """How far a predicted number may move before it counts."""
        return 0.0

    def reference(self, setup: Setup) -> float | None:
        """Where a chart draws a line to read it against."""
        return self.target

    def caption(self, task: Task) -> str:
        """For a chart, where more must be said than which way is better."""
        return ""
