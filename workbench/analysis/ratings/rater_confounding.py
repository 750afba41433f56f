"""Where a few raters shared out the models between them, a gap between models may be one between raters.

Many raters are a sample, whose spread `rater_sampling` allows for. A few are not.
"""

from dataclasses import replace
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded
from workbench.analysis.ratings.rater_sampling import RatedMean
from workbench.domain.estimate import Estimate

UNEVEN, APART = 0.2, 0.75
"""Degrees of `imbalance`: enough to sway a difference, and leaving little in common."""
_MANY_RATERS = 5


def _by_rater(sides: tuple[RatedMean, RatedMean], weights: list[np.ndarray]) -> np.ndarray:
    count = max(int(each.rater.max()) for each in sides) + 1
    return np.array([np.bincount(each.rater, own, count) for each, own in zip(sides, weights, strict=True)])


def imbalance(first: RatedMean, second: RatedMean) -> float:
    """The share of one's ratings that would have to change hands for both to have the same raters.

    It is 0 where both have many.
    """
    if not (len(first.rater) and len(second.rater)):
        return 0.0
    shares = _by_rater((first, second), [each.weight / each.weight.sum() for each in (first, second)])
    few = (shares**2).sum(axis=1).max() * _MANY_RATERS > 1
    return float(np.abs(shares[0] - shares[1]).sum() / 2) if few else 0.0


def covering(found: Estimate, low: float | None, high: float | None, bounds: tuple[float, float]) -> Estimate:
    """With a range that takes in that one too."""
    if found.value is None or found.low is None or found.high is None or low is None or high is None:
        return found
    wide = bounded(found.value, min(found.low, low), max(found.high, high), found.n, bounds)
    wide = replace(wide, p=found.p, note=found.note)
    doubled = max(found.low - low, high - found.high) > (found.high - found.low) / 2
    return wide.noted(messages.raters_confounded()) if doubled else wide


def within_raters(found: Estimate, first: RatedMean, second: RatedMean, span: float) -> Estimate:
    """A difference that also covers the one within each rater's own ratings: least squares, rater + model."""
    if found.p is None or imbalance(first, second) <= UNEVEN:
        return found
    sides = first, second
    counts = _by_rater(sides, [np.ones(len(each.rater)) for each in sides])
    totals = _by_rater(sides, [each.value for each in sides])
    means, rated = totals / np.maximum(counts, 1), np.maximum(counts.sum(axis=0), 1)
    weights = counts.prod(axis=0) / rated
    freedom = int(counts.sum()) - np.count_nonzero(counts.sum(axis=0)) - 1
    if not weights.any() or freedom < 1:
        return replace(covering(found, -span, span, (-span, span)), p=1.0)
    gap = float(weights @ (means[0] - means[1]) / weights.sum())
    squares = sum(float(each.value @ each.value) for each in sides) - (totals.sum(axis=0) ** 2 / rated).sum()
    error = sqrt(max(squares - gap**2 * weights.sum(), 1e-12) / freedom / weights.sum())
    reach = float(stdtrit(freedom, 1 - TAIL)) * error
    p = 2 * float(stdtr(freedom, -abs(gap) / error)) if gap * (found.value or 0) > 0 else 1.0
    return replace(covering(found, gap - reach, gap + reach, (-span, span)), p=max(found.p, p))
