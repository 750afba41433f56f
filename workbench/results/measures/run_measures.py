"""Measures that need more of a run than one model's answers to one set: groups, stress and cost."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Self

from workbench.domain.estimate import Estimate
from workbench.domain.run import AS_SUPPLIED, BASELINE, CaseSet
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted
from workbench.results.answers import reply_costs
from workbench.results.credit.stability import INPUT_PSI, PSI, Group, input_psi, parts_by_group, score_psi
from workbench.results.evaluation import ScoredSet
from workbench.results.measures import messages
from workbench.results.measures.measure import Measure
from workbench.results.performance import cost
from workbench.results.performance.impact_ratio import FAVOURABLE_RATE, IMPACT, impact
from workbench.results.performance.over_time import MOVED
from workbench.results.set_scoring import Columns
from workbench.results.stress import robustness
from workbench.tasks.glossary import term
from workbench.tasks.scored import ALL, Rows
from workbench.tasks.task import Task


class _ImpactRatio(Measure):
    def _estimate(self, scored_set: ScoredSet, model: str, rows: Rows) -> Estimate:
        return Estimate.undefined(messages.only_by_group())

    def by_group(
        self, scored_set: ScoredSet, model: str, columns: Columns, rows: Rows = ALL
    ) -> list[Estimate]:
        return impact(scored_set, model, columns, rows).ratios

    def across_groups(self, scored_set: ScoredSet, model: str, column: str, rows: Rows = ALL) -> Estimate:
        return impact(scored_set, model, column, rows).lowest

    def reference(self, setup: Setup) -> float:
        return setup.impact_limit

    def caption(self, task: Task) -> str:
        decision = task.favourable and task.setup.naming.decision(task.favourable)
        which = f" The favourable decision is {quoted(decision)}." if decision else ""
        return f"{which} Dashed: the screening line, {task.setup.impact_limit:g}."


class _ChangedShare(Measure):
    def _estimate(self, scored_set: ScoredSet, model: str, rows: Rows) -> Estimate:
        return robustness.changed_share(scored_set, model)


@dataclass(frozen=True, kw_only=True, eq=False)
class _FlipRate(Measure):
    at_rest: bool = False

    def at(self, case_set: CaseSet) -> Self:
        return replace(self, at_rest=not case_set.strength)

    def _estimate(self, scored_set: ScoredSet, model: str, rows: Rows) -> Estimate:
        return robustness.flip_rate(scored_set, model, rows, at_rest=self.at_rest)

    def tolerance(self, task: Task, scenario: str | None) -> float:
        found = task.setup.scenario(scenario or "")
        return 0.0 if found and found.counterfactual else task.tolerance


class _Stability(Measure):
    """Each group is held against the same group of the reference."""

    def _estimate(
        self, scored_set: ScoredSet, model: str, rows: Rows, group: Group | None = None
    ) -> Estimate:
        raise NotImplementedError

    def by_group(
        self, scored_set: ScoredSet, model: str, columns: Columns, rows: Rows = ALL
    ) -> list[Estimate]:
        count = len(scored_set.groups(columns).names)
        if not isinstance(columns, str):
            return [Estimate.undefined(messages.one_column_at_a_time())] * count

        def compute(_: object) -> list[Estimate]:
            return [
                self._estimate(scored_set, model, *each) for each in parts_by_group(scored_set, columns, rows)
            ]

        return scored_set.figures(self.name, [model], compute, count=count, columns=columns)


class _Psi(_Stability):
    def _estimate(
        self, scored_set: ScoredSet, model: str, rows: Rows, group: Group | None = None
    ) -> Estimate:
        return score_psi(scored_set, model, rows, group)

    def has_row(self, scored_set: ScoredSet, at: CaseSet, model: str) -> bool:
        evaluation = scored_set.evaluation
        required = any(each.metric == self.name for each in evaluation.setup.review.standing)
        return bool(evaluation.run.references or required) and not model.startswith(BASELINE)

    def reference(self, setup: Setup) -> float:
        return MOVED


class _InputPsi(_Stability):
    """The same for every model, so it is shown only as a criterion. The Stability tab has each input."""

    def _estimate(
        self, scored_set: ScoredSet, model: str, rows: Rows, group: Group | None = None
    ) -> Estimate:
        return input_psi(scored_set, rows, group)

    def usable(self, scored_set: ScoredSet, model: str) -> bool:
        return False

    def has_row(self, scored_set: ScoredSet, at: CaseSet, model: str) -> bool:
        required = any(each.metric == self.name for each in scored_set.evaluation.setup.review.standing)
        return required and not model.startswith(BASELINE)


class _RunningCost(Measure):
    def estimate(self, scored_set: ScoredSet, model: str, rows: Rows = ALL) -> Estimate:
        """A model has its costs even where its answers cannot be scored."""
        costs = cost.costs_of(scored_set.clean.evaluation, model)
        missing = messages.no_language_model() if costs else messages.not_timed()
        return costs.get(self.name, Estimate.undefined(missing))

    def has_row(self, scored_set: ScoredSet, at: CaseSet, model: str) -> bool:
        return at.scenario == AS_SUPPLIED and self.name in cost.costs_of(scored_set.evaluation, model)


def run_measures(task: Task) -> Iterator[Measure]:
    """In the order of the results table."""
    if FAVOURABLE_RATE in task.metrics:
        yield _ImpactRatio(
            name=IMPACT,
            words=task.words(IMPACT),
            unit="index",
            better=1,
            bounds=(0, inf if task.setup.names_a_reference else 1),
            relative=True,
            rests_on=FAVOURABLE_RATE,
        )
    if task.traits.positive_class:
        for kind, name in ((_Psi, PSI), (_InputPsi, INPUT_PSI)):
            yield kind(name=name, words=term(name), unit="index", better=-1, bounds=(0, inf))
    yield _ChangedShare(
        name="changed_share",
        words=term("changed_share"),
        unit="share",
        better=0,
        bounds=(0, 1),
        per_group=False,
        needs_scenario=True,
        offered=False,
    )
    yield _FlipRate(
        name="flip_rate",
        words=term("flip_rate"),
        unit="share",
        better=-1,
        bounds=(0, 1),
        proportion=True,
        needs_scenario=True,
    )
    for name in cost.ALL_MEASURES:
        yield _RunningCost(
            name=name,
            words=term(name),
            unit="amount",
            better=1 if name in cost.SPEEDS else -1,
            bounds=(0, inf),
            per_group=False,
            of_cases=False,
            offered=task.language or name not in reply_costs.MEASURES,
        )
