"""Each criterion held against each model's figures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals import group_comparisons
from workbench.analysis.intervals.sample_size import growth_needed, widened
from workbench.domain.criterion import EVERY_SCENARIO, MAIN, Criterion, Verdict, worst_of
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import CaseSet
from workbench.results.criteria import messages
from workbench.results.criteria.obstacles import left_out, untested
from workbench.results.criteria.scope import (
    Untestable,
    columns_of,
    groups_of,
    rivals_of,
    sets_of,
    with_rivals_suited,
)
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.measures import CHANGED, FLIPS, IMPACT, Measure, measures
from workbench.results.performance.cost import costs_of
from workbench.results.performance.impact_ratio import impact
from workbench.results.performance.messages import no_language_model, not_timed
from workbench.results.performance.model_ranking import clear, lead
from workbench.results.scored_set import NoResult, ScoredSet
from workbench.results.stress import robustness
from workbench.tasks.metrics import Mean, Metric, Share
from workbench.tasks.scored import ALL, Rows, within


@dataclass(frozen=True)
class CriterionFigure:
    """One figure that a criterion covers."""

    case_set: CaseSet
    estimate: Estimate
    verdict: Verdict
    column: str = ""
    group: str = ""
    versus: str = ""
    why: Message = NO_MESSAGE
    """What keeps it from being met, where more cases would not help."""
    more_cases: int | None = None
    among: int = 0
    """How many figures were looked at, where only that keeps this one from being not met."""


@dataclass(frozen=True)
class CriterionResult:
    criterion: Criterion
    measure: Measure | None
    verdict: Verdict
    looks: tuple[CriterionFigure, ...] = ()
    why: Message = NO_MESSAGE
    """Why there is nothing to look at."""
    applies: bool = True
    """Off for the current model, in a comparison with itself."""

    @property
    def decisive(self) -> CriterionFigure | None:
        """The worst of the figures that gave the verdict."""
        side = 1 if self.criterion.at_least else -1

        def standing(look: CriterionFigure) -> tuple[bool, bool, float, float]:
            found = look.estimate
            end = found.low if side > 0 else found.high
            edge = found.value if self.failing or end is None else end
            return not look.why, edge is not None, side * (edge or 0), -look.case_set.strength

        return min((look for look in self.looks if look.verdict == self.verdict), key=standing, default=None)

    @property
    def failing(self) -> list[CriterionFigure]:
        """Those whose value, if not their whole range, is on the wrong side."""
        found = ((look, look.estimate.value) for look in self.looks)
        return [look for look, value in found if value is not None and not self.criterion.allows(value)]

    @property
    def more_cases(self) -> int | None:
        """None where no number of cases can be expected to settle it."""
        unsettled = [look.more_cases for look in self.looks if look.verdict == "not enough evidence"]
        # One figure that is shown to fail settles it, but all must be shown to pass.
        if failing := [look.more_cases for look in self.failing if look.more_cases]:
            return min(failing)
        return None if not unsettled or None in unsettled else max(filter(None, unsettled), default=1)


def measure_of(evaluation: Evaluation, criterion: Criterion) -> Measure | None:
    return measures(evaluation.task).get(
        evaluation.main.name if criterion.metric == MAIN else criterion.metric
    )


def is_rated(evaluation: Evaluation, measure: Measure | None) -> bool:
    return measure is not None and any(each.name == measure.name for each in evaluation.extras)


def _level(
    scored_set: ScoredSet, case_set: CaseSet, name: str, measure: Measure, rows: Rows = ALL
) -> Estimate:
    if measure.metric:
        return scored_set.estimate(name, measure.metric, rows)
    if measure.name == FLIPS:
        return robustness.flip_rate(scored_set, name, rows, at_rest=not case_set.strength)
    if measure.name == CHANGED:
        return robustness.changed_share(scored_set, name)
    costs = costs_of(scored_set.evaluation, name)
    return costs.get(measure.name, Estimate.undefined(no_language_model() if costs else not_timed()))


def largest_gap(scored_set: ScoredSet, name: str, metric: Metric, column: str, rows: Rows = ALL) -> Estimate:
    """Between any two groups, with an interval that allows for every pair."""
    found, labels = scored_set.result(name), scored_set.groups(column)
    metric = scored_set.evaluation.task.metrics.get(metric.name, metric)
    if isinstance(found, NoResult) or metric.lacking(found):
        return scored_set.estimate(name, metric)
    if isinstance(metric, Share):
        return metric.between_groups(found, rows, labels.codes, len(labels.names)).largest_gap
    if not isinstance(metric, Mean):
        return Estimate.undefined(messages.no_gaps_for_measure())
    kept = within(rows, metric.eligible(found))
    values, design = metric.values(found)[kept], found.design.take(kept)
    return group_comparisons.compare_means(
        values, labels.codes[kept], len(labels.names), design, bounds=metric.bounds
    ).largest_gap


def _figures(
    scored_set: ScoredSet, at: CaseSet, name: str, criterion: Criterion, measure: Measure
) -> Iterator[CriterionFigure]:
    def look(estimate: Estimate, **where: str) -> CriterionFigure:
        return CriterionFigure(at, estimate, "not enough evidence", **where)  # type: ignore[arg-type]

    columns, metric = columns_of(scored_set, criterion, measure), measure.metric
    if criterion.form == "gap" and metric:
        for column in columns:
            unseen = [
                group
                for code, group in groups_of(scored_set, criterion, column)
                if not scored_set.by_group(name, metric, column)[code].defined
            ]
            why = messages.undefined_for_group(unseen[0]) if unseen else NO_MESSAGE
            yield look(largest_gap(scored_set, name, metric, column), column=column, why=why)
        return
    parts = [(column, *each) for column in columns for each in groups_of(scored_set, criterion, column)]
    for column, code, group in parts or [("", 0, "")]:

        def rows(column: str = column, code: int = code) -> Rows:
            return np.flatnonzero(scored_set.groups(column).codes == code) if column else ALL

        if criterion.form != "level" and metric:
            for rival in rivals_of(scored_set.clean.evaluation, criterion, metric):
                ahead = lead(scored_set, name, rival.name, rows(), metric)
                yield look(ahead, column=column, group=group, versus=rival.name)
        elif measure.name == IMPACT:
            yield look(impact(scored_set, name, column).ratios[code], column=column, group=group)
        elif column and metric:
            yield look(scored_set.by_group(name, metric, column)[code], column=column, group=group)
        else:
            yield look(_level(scored_set, at, name, measure, rows()), column=column, group=group)


def _decided(
    look: CriterionFigure, criterion: Criterion, measure: Measure, looks: int, size: int
) -> CriterionFigure:
    found = look.estimate
    if measure.is_cost and found.n == 1:
        # A file's size or a peak of memory is read once, and has no range to go by.
        found = replace(found, low=found.value, high=found.value)
    share = criterion.form == "level" and (isinstance(measure.metric, Share) or measure.name == FLIPS)
    # One exception refutes "all" or "none", however many groups there are.
    wide = found if share and criterion.limit in (0, 1) else widened(found, looks)
    verdict = criterion.verdict(found)
    if verdict == "not met" and (verdict := criterion.verdict(wide)) != "not met":
        look = replace(look, among=looks)
    if look.versus and verdict == "met" and not criterion.limit and clear(found) <= 0:
        verdict = "not enough evidence"
    if not found.defined or found.low is None:
        return replace(look, why=look.why or found.note)
    if verdict != "not enough evidence" and not (verdict == "met" and look.why):
        return replace(look, verdict=verdict, why=NO_MESSAGE)
    if look.why or measure.is_cost:
        return replace(look, why=look.why or messages.timings_vary())
    assert found.value is not None
    growth = growth_needed(found if criterion.allows(found.value) else wide, criterion.limit, share=share)
    return replace(look, more_cases=None if growth is None else max(round(size * (growth - 1)), 1))


def _looks(
    evaluation: Evaluation, name: str, criterion: Criterion, measure: Measure
) -> Iterator[CriterionFigure]:
    if criterion.form == "baselines" and measure.metric:
        evaluation = with_rivals_suited(evaluation, measure.metric)
    for at in sets_of(evaluation, criterion):
        scored_set = evaluation.scored_set(at)
        if measure.metric and measure.name not in scored_set.evaluation.task.metrics:
            if criterion.under != EVERY_SCENARIO:
                raise Untestable(messages.scenario_lacks_measure())
            continue
        found = list(_figures(scored_set, at, name, criterion, measure))
        obstacle = untested(scored_set, at, name, measure)
        # Gaps and impact ratios allow for the groups of their own column already.
        joint = criterion.form == "gap" or measure.name == IMPACT
        looks = len({look.column for look in found}) if joint else len(found)
        # Of a figure from ratings, only the rated cases are evidence.
        size = scored_set.size
        if measure.metric and is_rated(evaluation, measure):
            size = max(scored_set.estimate(name, measure.metric).n, 1)
        for look in found:
            where = measure, look.column, look.group
            why = look.why or obstacle or left_out(scored_set, name, *where)
            if look.versus and not why:
                why = left_out(scored_set, look.versus, *where, rival=True)
            yield _decided(replace(look, why=why), criterion, measure, looks, size)


def check_criterion(evaluation: Evaluation, name: str, criterion: Criterion) -> CriterionResult:
    def unknown(why: Message) -> CriterionResult:
        return CriterionResult(criterion, measure, "not enough evidence", why=why)

    if (measure := measure_of(evaluation, criterion)) is None:
        return unknown(messages.no_such_measure())
    if criterion.form == "current" and evaluation.setup.model(name).current:
        return CriterionResult(criterion, measure, "met", why=messages.is_current_model(), applies=False)
    try:
        looks = tuple(_looks(evaluation, name, criterion, measure))
    except Untestable as error:
        return unknown(error.message)
    if not looks:
        return unknown(messages.no_scenario_has_measure())
    return CriterionResult(criterion, measure, worst_of([look.verdict for look in looks]), looks)


def check_criteria(evaluation: Evaluation) -> dict[ModelEntry, list[CriterionResult]]:
    """For each model, in the order of the criteria."""
    criteria = evaluation.setup.review.standing
    return evaluation.memo(
        "judgements",
        lambda: {
            who: [check_criterion(evaluation, who.name, each) for each in criteria]
            for who in evaluation.models
        },
    )


def all_met(evaluation: Evaluation) -> bool:
    return all(
        each.verdict == "met" or each.criterion.example
        for found in check_criteria(evaluation).values()
        for each in found
    )
