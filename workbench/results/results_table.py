"""The results table: one row per figure, in a fixed order. Scripts rely on its columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.domain.criterion import Verdict, worst_of
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, flags_in
from workbench.domain.rating.panel import METRIC
from workbench.domain.run import AS_SUPPLIED, CaseSet
from workbench.results.absent_classes import absent_classes
from workbench.results.answers.scenario_figures import for_table
from workbench.results.criteria.messages import class_not_tested
from workbench.results.criteria.scope import by_class
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.measures import measures
from workbench.results.performance.tables import both_answered
from workbench.results.stress import robustness

COLUMNS = (
    *("model", "versus", "scenario", "strength", "group_by", "group", "metric"),
    *("value", "low", "high", "p", "n", "verdict", "note"),
)
AS_RATED = "as-rated"
"""In the place of a scenario: ratings of answers or cases that a later run has replaced."""


@dataclass(frozen=True)
class Figure:
    model: str
    metric: str
    estimate: Estimate
    versus: str = ""
    group_by: str = ""
    group: str = ""


def _of_model(scored_set: ScoredSet, case_set: CaseSet, name: str, grouped: bool) -> Iterator[Figure]:
    evaluation = scored_set.evaluation
    task, known = evaluation.task, measures(evaluation.task).values()
    caution = (
        robustness.untested(scored_set, name) if case_set.strength and scored_set.scored(name) else NO_MESSAGE
    )
    for measure in (each.at(case_set) for each in known if each.has_row(scored_set, case_set, name)):
        found = measure.estimate(scored_set, name)
        yield Figure(name, measure.name, found if found.note == caution else found.noted(caution))
    for key, estimate, column, group in for_table(evaluation.parent or evaluation, case_set.scenario, name):
        yield Figure(name, key, estimate, group_by=column, group=group)
    setup = evaluation.setup
    if (
        grouped
        and setup.outcome not in setup.groups
        and any(by_class(c, setup) for c in setup.review.standing)
    ):
        outcome = str(setup.outcome)
        found_of = scored_set.by_group(name, task.metrics["accuracy"], outcome)
        for label, estimate in zip(scored_set.groups(outcome).names, found_of, strict=True):
            yield Figure(name, "accuracy", estimate, group_by=outcome, group=label)
        for label in absent_classes(scored_set):
            if label not in scored_set.groups(outcome).names:
                untested = Estimate.undefined(class_not_tested(label))
                yield Figure(name, "accuracy", untested, group_by=outcome, group=label)
    listed = (each for each in known if each.relative or each.has_row(scored_set, case_set, name))
    by_group = [each for each in listed if each.per_group and not each.needs_scenario]
    for column in setup.groups if grouped else ():
        groups = {each.name: each.by_group(scored_set, name, column) for each in by_group}
        for place, group in enumerate(scored_set.groups(column).names):
            for metric_name, estimates in groups.items():
                yield Figure(name, metric_name, estimates[place], group_by=column, group=group)


def _of_pair(scored_set: ScoredSet, first: str, second: str) -> Iterator[Figure]:
    for metric in scored_set.evaluation.task.metrics.values():
        if metric.paired:
            yield Figure(first, metric.name, scored_set.compare(first, second, metric), versus=second)
    if shared := both_answered(scored_set, first, second):
        yield Figure(first, "accuracy_both_answered", shared, versus=second)


def figures(evaluation: Evaluation, case_set: CaseSet) -> Iterator[Figure]:
    scored_set = evaluation.scored_set(case_set)
    for model_entry in evaluation.model_entries:
        yield from _of_model(
            scored_set,
            case_set,
            model_entry.name,
            case_set.scenario == AS_SUPPLIED or not model_entry.baseline,
        )
    for first, second in combinations(evaluation.model_entries, 2):
        yield from _of_pair(scored_set, first.name, second.name)


def _as_rated(evaluation: Evaluation) -> Iterator[Figure]:
    if panel := evaluation.panel:
        for then, now in panel.names.items():
            for key in panel.ratings.measures if (why := panel.outdated(then)) else ():
                if (found := panel.ratings.estimate(key, then)).defined:
                    yield Figure(now, METRIC + key, found.noted(why))


def _verdicts(evaluation: Evaluation) -> dict[tuple[object, ...], Verdict]:
    """By the row's first seven columns. Where several criteria cover a row, the worst stands."""
    found: dict[tuple[object, ...], list[Verdict]] = {}
    for who, judged in check_criteria(evaluation).items():
        for each in judged:
            for look in each.looks if each.measure and each.criterion.form == "level" else ():
                assert each.measure
                where = (look.case_set.scenario, look.case_set.strength, look.column, look.group)
                found.setdefault((who.name, "", *where, each.measure.name), []).append(look.verdict)
    return {key: worst_of(verdicts) for key, verdicts in found.items()}


def results_table(evaluation: Evaluation, check: Callable[[], None] = lambda: None) -> pd.DataFrame:
    """Every figure of a run, one to a row. The caller gets a copy of its own."""
    return evaluation.memo("results table", lambda: _results_table(evaluation, check)).copy()


def _results_table(evaluation: Evaluation, check: Callable[[], None]) -> pd.DataFrame:
    rows, verdicts = [], _verdicts(evaluation)
    parts = [(each.scenario, each.strength, figures(evaluation, each)) for each in evaluation.run.sets]
    for scenario, strength, part in (*parts, (AS_RATED, 0.0, _as_rated(evaluation))):
        for figure in part:
            check()
            found = figure.estimate
            where = (
                figure.model,
                figure.versus,
                scenario,
                strength,
                figure.group_by,
                figure.group,
            )
            numbers = (
                np.nan if number is None else number
                for number in (found.value, found.low, found.high, found.p)
            )
            rows.append(
                (
                    *where,
                    figure.metric,
                    *numbers,
                    found.n if found.defined or found.n else None,
                    verdicts.get((*where, figure.metric), ""),
                    " ".join([found.note, *flags_in(found.note)]),
                )
            )
    return pd.DataFrame(rows, columns=COLUMNS).astype({"n": "Int64"})
