"""Which of two does better, and whether by more than chance."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from workbench.domain.estimate import Estimate
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import ALL, Rows, within

ALPHA = 0.05
_FEWEST_ALIKE = 30
FEW_UNANSWERED = 0.01
_ROUNDING = 1e-5


def lead(
    scored_set: ScoredSet, first: str, second: str, rows: Rows = ALL, metric: Metric | None = None
) -> Estimate:
    """How much better the first is: above 0 is better, whichever way the measure runs."""
    metric = metric or scored_set.main
    difference = scored_set.compare(first, second, metric, rows)
    # A model and its copy in single precision can differ the same way in every case, which passes any test.
    if difference.value and abs(difference.value) < _ROUNDING * abs(
        scored_set.estimate(first, metric).value or 0
    ):
        difference = replace(difference, p=1.0)
    return difference if metric.better >= 0 else difference.negated()


def clear(difference: Estimate, alpha: float = ALPHA) -> int:
    """1 or -1 where a difference is beyond chance, and otherwise 0."""
    if difference.p is None or difference.p >= alpha or not difference.value:
        return 0
    return 1 if difference.value > 0 else -1


def one_answer_only(scored_set: ScoredSet, name: str, metric: Metric | None) -> bool:
    """On a measure of decisions, a model that decides every case alike is itself a simple method."""
    scored = scored_set.scored(name)
    if not (metric and metric.needs == "answer" and scored and scored.answer is not None):
        return False
    answers = scored.answer[scored.usable]
    return len(answers) >= _FEWEST_ALIKE and bool((answers == answers[0]).all())


def never_ahead(difference: Estimate) -> bool:
    """Clearly behind, or level in every case, so that no further case could show a lead."""
    return clear(difference) < 0 or difference.low == difference.high == 0


def _answered(scored_set: ScoredSet, names: Sequence[str], metric: Metric) -> dict[str, np.ndarray]:
    """The cases behind each one's figure. Empty where an unanswered case counts against it."""
    if metric.counts_failures or not metric.needs:
        return {}
    found = {name: scored_set.scored(name) for name in names}
    return {name: each.usable for name, each in found.items() if each and not metric.lacking(each)}


def shared_rows(scored_set: ScoredSet, names: Sequence[str], metric: Metric, rows: Rows = ALL) -> Rows:
    """Those of `rows` on which all of them can be measured."""
    if not (answered := list(_answered(scored_set, names, metric).values())):
        return rows
    first, *others = answered
    if all(np.array_equal(first, each) for each in others):
        return rows
    return within(rows, np.logical_and.reduce([first, *others]))


def abstainers(scored_set: ScoredSet, names: Sequence[str], metric: Metric) -> list[str]:
    """Those that leave out more than a few of the cases which the others answer."""
    answered = _answered(scored_set, names, metric)
    least = (1 - FEW_UNANSWERED) * np.count_nonzero(
        reduce(np.logical_or, answered.values(), np.zeros(1, bool))
    )
    return [name for name, each in answered.items() if np.count_nonzero(each) < least]


def ranked(
    scored_set: ScoredSet, model_entries: list[ModelEntry], rows: Rows = ALL
) -> list[tuple[ModelEntry, float]]:
    """Those with a main measure, best first on the same cases. Any that answer only some come last."""
    main, order = scored_set.main, []
    partial = abstainers(scored_set, [each.name for each in model_entries], main)
    for last in (False, True):
        entries = [each for each in model_entries if (each.name in partial) == last]
        shared = shared_rows(scored_set, [each.name for each in entries], main, rows)
        values = ((each, scored_set.estimate(each.name, main, shared).value) for each in entries)
        order += sorted(((each, v) for each, v in values if v is not None), key=lambda p: -main.better * p[1])
    return order
