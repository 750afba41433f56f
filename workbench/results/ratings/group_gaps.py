"""Groups of cases on which a model's ratings are clearly worse than on others."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.analysis.intervals import group_comparisons
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.ratings.rater_sampling import rater_error
from workbench.domain.estimate import Estimate
from workbench.domain.labels import Labels
from workbench.results.ratings.figures import Ratings


@dataclass(frozen=True)
class GroupGap:
    key: str
    model: str
    column: str
    worse: tuple[str, Estimate]
    better: tuple[str, Estimate]
    same_raters: bool
    """Whether anyone rated in both groups. If not, the gap could be one between raters."""


def _clearest(
    ratings: Ratings, key: str, values: np.ndarray, labels: Labels, alpha: float
) -> tuple[int, int] | None:
    """The higher group and the lower."""
    measure, rated = ratings.measures[key], np.isfinite(values)
    if not rated.any():
        return None
    given = values[rated].clip(*measure.bounds), labels.codes[rated], len(labels.names)
    design = ratings.design(rated).take(np.flatnonzero(rated))
    if measure.unit == "share":
        return group_comparisons.compare_shares(*given, design, alpha=alpha).clearest
    return group_comparisons.compare_means(*given, design, alpha=alpha, bounds=measure.bounds).clearest


def _gap(
    ratings: Ratings, key: str, model: str, column: str, labels: Labels, alpha: float
) -> GroupGap | None:
    # Found with each rater's habit taken out, but told in the plain figures, which must bear it out.
    pair = _clearest(ratings, key, ratings.values(key, model, "random", True), labels, alpha)
    if pair is None:
        return None
    rows = [np.flatnonzero(labels.codes == code) for code in pair]
    high, low = ((labels.names[c], ratings.estimate(key, model, r)) for c, r in zip(pair, rows, strict=True))
    if (high[1].value or 0) <= (low[1].value or 0):
        return None
    if ratings.rubric.question(key):
        # One rater's quarrel with one group is no gap that other raters would find.
        raters = rater_error(*(ratings.behind(key, model, each, adjusted=True) for each in rows))
        if raters.reach() >= (high[1].value or 0) - (low[1].value or 0):
            return None
    asked = [key] if ratings.rubric.question(key) else [each.key for each in ratings.critical_questions]
    code_of = labels.codes[[item.row for item in ratings.items]]
    one, other = (
        {rater for long in map(ratings.long, asked) for rater in long.rater[code_of[long.item] == code]}
        for code in pair
    )
    worse, better = (low, high) if ratings.measures[key].better > 0 else (high, low)
    return GroupGap(key, model, column, worse, better, bool(one & other))


def group_gaps(ratings: Ratings, columns: dict[str, Labels]) -> Iterator[GroupGap]:
    """For each model and column, on the first question that shows one."""
    # Every model, column and question is a chance for a false alarm; pairs of groups are allowed for too.
    alpha = ALPHA / max(len(ratings.models) * len(columns) * len(ratings.measures), 1)
    for model, (column, labels) in product(ratings.models, columns.items()):
        found = (_gap(ratings, key, model, column, labels, alpha) for key in ratings.measures)
        if gap := next(filter(None, found), None):
            yield gap
