"""Whether two groups differ beyond chance, in any measure or in calibration.

Half of the allowance for false alarms goes to the two largest groups, so that many small ones cannot hide a
gap between those; the other half goes to all pairs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from workbench.analysis.intervals import group_comparisons, mover
from workbench.analysis.intervals.effective_sample import divide, sums
from workbench.analysis.intervals.order_statistics import distinct_levels
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate
from workbench.domain.labels import Labels
from workbench.results.evaluation import ScoredSet
from workbench.results.groups.membership import FEWEST_IN_REFERENCE, membership
from workbench.tasks.followed import Followed
from workbench.tasks.metrics import Metric, PerCase
from workbench.tasks.scored import ALL, Scored, within

Pair = tuple[int, int]
"""Two groups by their codes, the higher first."""
_FEWEST_OF_AN_OUTCOME = 10
"""With fewer, a group's range cannot be stretched to the small levels that many pairs call for."""


def compared_groups(scored_set: ScoredSet, column: str) -> np.ndarray:
    """The codes of those that have cases, the largest first."""
    counts = scored_set.groups(column).counts * membership(scored_set.evaluation.cases, column).compared
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def _search(
    groups: np.ndarray, alpha: float, clearest: Callable[[np.ndarray, float], Pair | None]
) -> list[Pair]:
    rounds = [groups[:2], groups] if len(groups) > 2 else [groups]
    return [pair for pair in dict.fromkeys(clearest(each, alpha / len(rounds)) for each in rounds) if pair]


def _clearest(figures: dict[int, Estimate], alpha: float) -> Pair | None:
    """From the groups' own intervals, with Bonferroni's correction."""
    falling = sorted(figures, key=lambda group: -(figures[group].value or 0))
    p = {(a, b): mover.difference(figures[a], figures[b]).p for a, b in combinations(falling, 2)}
    tested = {pair: each for pair, each in p.items() if each is not None}
    pair = min(tested, key=tested.__getitem__, default=None)
    return pair if pair and tested[pair] * len(tested) < alpha else None


def _among(codes: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    if len(groups) > 2:
        return np.isin(np.arange(count), groups).take(codes)
    return np.logical_or.reduce([codes == group for group in groups.tolist()] or [codes < 0])


def _large_enough(scored: Scored, labels: Labels, column: str) -> np.ndarray:
    return scored.memo(f"large enough by {column!r}", lambda _: _has_enough(scored, labels))


def _has_enough(scored: Scored, labels: Labels) -> np.ndarray:
    codes = labels.codes.astype(np.min_scalar_type(-len(labels.names)))

    def count(rows: np.ndarray) -> np.ndarray:
        return sums(codes.compress(rows & scored.usable), None, len(labels.names))

    enough = count(scored.usable) >= FEWEST_IN_REFERENCE
    if isinstance(scored, Followed):
        return enough & (count(scored.event) >= _FEWEST_OF_AN_OUTCOME)
    if scored.score is None or scored.happened is None:
        return enough
    return enough & (np.minimum(count(scored.happened), count(~scored.happened)) >= _FEWEST_OF_AN_OUTCOME)


def measure_gaps(scored_set: ScoredSet, model: str, metric: Metric, column: str, alpha: float) -> list[Pair]:
    """The pairs of a column's groups between which the metric clearly differs."""
    scored, labels = scored_set.scored(model), scored_set.groups(column)
    if scored is None or metric.lacking(scored):
        return []
    figures, enough = scored_set.by_group(model, metric, column), _large_enough(scored, labels, column)

    def clearest(groups: np.ndarray, level: float) -> Pair | None:
        if not isinstance(metric, PerCase):
            return _clearest({g: figures[g] for g in groups.tolist() if enough[g]}, level)
        rows = within(ALL, _among(labels.codes, groups, len(labels.names)))
        return metric.clearest_gap(scored, rows, labels.codes, len(labels.names), level)

    if not any(each.defined for each in figures):
        return []
    return _search(compared_groups(scored_set, column), alpha, clearest)


@dataclass(frozen=True)
class CalibrationGap:
    """At the same stated chance, the outcome is more common in one group, or follows the chance more."""

    kind: Literal["level", "slope"]
    pair: Pair
    size: float
    """For a level, as a share of how common the rarer outcome is; for a slope, the difference of slopes."""


def _pooled_curve(chance: np.ndarray, ranks: np.ndarray, happened: np.ndarray, design: Design) -> np.ndarray:
    """How often each case's stated chance comes true, over all groups."""
    from scipy.optimize import isotonic_regression  # Slow to import.

    place = distinct_levels(chance, ranks)[1]
    total = sums(place, design.weights)
    return isotonic_regression(sums(place, design.weigh(happened)) / total, weights=total).x[place]


def calibration_gaps(scored_set: ScoredSet, model: str, column: str, alpha: float) -> list[CalibrationGap]:
    """Cleary's test of differential prediction, on what is left after one isotonic curve for all groups.

    So a model that is equally far off for everyone has no gap, however its chances are spread by group.
    """
    scored, labels = scored_set.scored(model), scored_set.groups(column)
    if scored is None or scored.chance is None or scored.happened is None:
        return []
    groups, count = compared_groups(scored_set, column), len(labels.names)
    groups = groups[_large_enough(scored, labels, column)[groups]]
    if len(groups) < 2:
        return []
    rows = within(ALL, scored.usable & _among(labels.codes, groups, count))
    chance, happened, codes = scored.chance[rows], scored.happened[rows], labels.codes[rows].astype(np.intp)
    design = scored.design.take(rows)
    totals = sums(codes, design.weights, count)

    def by_group(values: np.ndarray) -> np.ndarray:
        return divide(sums(codes, design.weigh(values), count), totals)

    excess = happened - _pooled_curve(chance, scored.chance_ranks[rows], happened, design)
    rate = design.average(happened)
    centred = chance - by_group(chance)[codes]

    def gaps(
        kind: Literal["level", "slope"], values: np.ndarray, scale: np.ndarray | float
    ) -> list[CalibrationGap]:
        def clearest(among: np.ndarray, level: float) -> Pair | None:
            kept = ALL if len(among) == len(groups) else np.flatnonzero(_among(codes, among, count))
            given = values[kept], codes[kept], count, design.take(kept)
            return group_comparisons.compare_means(*given, alpha=level).clearest

        sizes = divide(by_group(values), np.broadcast_to(scale, count))
        pairs = _search(groups, alpha / 2, clearest)
        return [CalibrationGap(kind, pair, float(sizes[pair[0]] - sizes[pair[1]])) for pair in pairs]

    return [
        *gaps("level", excess, min(rate, 1 - rate)),
        *gaps("slope", excess * centred, by_group(centred**2)),
    ]
