"""Every figure that can be a criterion, a chart and a row of the results table, behind one interface."""

from collections.abc import Sequence
from dataclasses import replace
from operator import is_

from workbench.results.evaluation import ScoredSet
from workbench.results.measures.measure import Measure
from workbench.results.measures.metric_measure import MetricMeasure
from workbench.results.measures.run_measures import run_measures
from workbench.results.measures.scenario_measures import scenario_measures
from workbench.results.model_entry import ModelEntry
from workbench.tasks.credit_metrics import credit_metrics
from workbench.tasks.language_scenarios import scenario_metrics
from workbench.tasks.task import Task

__all__ = ["Measure", "main_measure", "measures", "usable_measures"]


def measures(task: Task) -> dict[str, Measure]:
    """All that a study of this task has, by name."""
    # A task gains metrics from ratings, and is copied under other settings.
    basis, (earlier, known) = (task, task.setup, *task.metrics.values()), task.known_measures
    if len(basis) != len(earlier) or not all(map(is_, basis, earlier)):
        task.known_measures = basis, (known := _measures(task))
    return dict(known)


def _measures(task: Task) -> dict[str, Measure]:
    elsewhere = (each for each in scenario_metrics(task.setup) if each.name not in task.metrics)
    # These are worked out once a criterion asks for them, and offered where some decision is an approval.
    unused = (MetricMeasure.of(each) for each in credit_metrics(task) if each.name not in task.metrics)
    found = (
        *map(MetricMeasure.of, task.metrics.values()),
        *(MetricMeasure.of(each, needs_scenario=True) for each in elsewhere),
        *(replace(each, offered=task.favourable is not None) for each in unused),
        *scenario_measures(task.setup),
        *run_measures(task),
    )
    return {measure.name: measure for measure in found}


def main_measure(scored_set: ScoredSet) -> Measure:
    """The one by which models are compared on this set."""
    return MetricMeasure.of(scored_set.main)


def usable_measures(scored_set: ScoredSet, models: Sequence[ModelEntry], always: str = "") -> list[Measure]:
    """Those that can be shown for any selection of these cases, for at least one of the models."""
    return [
        each
        for each in measures(scored_set.evaluation.task).values()
        if each.offered and each.of_cases and not each.relative
        if each.name == always or any(each.usable(scored_set, who.name) for who in models)
    ]
