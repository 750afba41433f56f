"""People's mean rating, estimated from a few of their ratings and many scores of a judge (PPI++).

Angelopoulos, Duchi and Zrnic, 2023. The judge may be biased and on any scale: it only shrinks the interval,
as far as it tracks people on the items that both scored.
"""

from dataclasses import dataclass
from math import inf, isfinite, sqrt

import numpy as np
from scipy.special import stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import ALPHA, TAIL, bounded, generator, wilson
from workbench.analysis.intervals.means import UNBOUNDED, mean
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.analysis.intervals.skewed_means import RESAMPLES, SMALLEST_ERROR
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message

# With fewer, the judge's weight is too uncertain for its help to be believed.
FEWEST_RATED = 30
FEWEST_UNUSUAL = 5
BOOTSTRAP_UP_TO = 2_000


@dataclass(frozen=True)
class Assisted:
    """`saved` is about how many more items people would have had to rate to be as precise without help."""

    estimate: Estimate
    alone: Estimate
    judged: int = 0
    weight: float = 0.0
    saved: int = 0


def assisted_mean(
    ratings: np.ndarray,
    scores: np.ndarray,
    design: Design = PLAIN,
    *,
    bounds: tuple[float, float] = UNBOUNDED,
) -> Assisted:
    """One entry per item. `ratings` is NaN but for a random sample, and `scores` where the judge failed.

    The design's weights say how many items each rated one stands for, if groups were drawn unequally.
    """
    rated, judged, units = np.isfinite(ratings), np.isfinite(scores), design.units
    alone = mean(ratings[rated], design.take(rated), bounds=bounds)

    def unaided(reason: Message) -> Assisted:
        return Assisted(alone.noted(reason), alone, int(judged.sum()))

    if not alone.defined:
        return unaided(NO_MESSAGE)
    if not (judged & ~rated).any():
        return unaided(messages.judge_scored_nothing_more())
    groups = np.unique(np.arange(len(rated))[rated] if units is None else units[rated], return_inverse=True)[
        1
    ]
    if groups.max() + 1 < FEWEST_RATED:
        return unaided(messages.judge_awaits_ratings(FEWEST_RATED))
    if not (judged & rated).any() or np.ptp(scores[judged & rated]) == 0 or np.ptp(ratings[rated]) == 0:
        return unaided(messages.judge_or_ratings_constant())
    if rated.sum() - np.unique(ratings[rated], return_counts=True)[1].max() < FEWEST_UNUSUAL:
        return unaided(messages.few_unusual_ratings())
    gaps = float((~judged[~rated]).mean())
    if gaps - (~judged[rated]).mean() > 3 * sqrt(gaps * (1 - gaps) / rated.sum()) + 0.02:
        return unaided(messages.judge_skipped_unrated())

    # Dropping items that the judge failed on would bias the mean. Any stand-in score keeps it valid.
    scores = np.where(judged, scores - scores[judged].mean(), 0.0)
    scores = scores / np.abs(scores).max()
    # After an unequal draw the unrated items are no fair sample, so all items take their place.
    others = ~rated if design.weights is None else np.ones(len(rated), bool)
    rest = scores[others]
    rest_units = np.arange(len(rest)) if units is None else np.unique(units[others], return_inverse=True)[1]
    # With few unrated items, their own spread would understate how uncertain their mean is.
    rest_variance = max(
        float((np.bincount(rest_units, rest - rest.mean()) ** 2).sum()) / len(rest) ** 2,
        float(scores.var()) / len(rest),
    )
    columns = (np.ones(len(rated)), ratings, scores)
    sums = np.stack([np.bincount(groups, design.weigh(each)[rated]) for each in columns])
    # Draws pick units by position, so the order must come from the values and not from the rows.
    sums = sums[:, np.lexsort(sums.round(9))]
    value, error, weight = (float(x[0]) for x in _fit(sums[:, None], rest.mean(), rest_variance))
    if weight <= 0:
        return unaided(messages.judge_does_not_track())
    down, up = _reach(sums, rest_variance, error)
    low, high = _within(bounds, value, value - down * error, value + up * error, sums[0])
    found = bounded(value, low, high, alone.n, bounds)
    assert found.low is not None and found.high is not None
    if alone.low is None or alone.high is None or found.high <= found.low:
        return unaided(NO_MESSAGE)
    # By the errors too, so that the judge gets no credit for a mere difference between the kinds of interval.
    own_error = float(_fit(sums[:, None], 0.0, inf)[1][0])
    gain = min((alone.high - alone.low) / (found.high - found.low), own_error / max(error, 1e-12)) ** 2 - 1
    saved = min(max(round(alone.n * gain), 0), int((~rated).sum()))
    return Assisted(found, alone, int(judged.sum()), weight, saved)


def _within(
    bounds: tuple[float, float], value: float, low: float, high: float, sizes: np.ndarray
) -> tuple[float, float]:
    """As for any mean between bounds: allow for unseen rare cases, but never be wider than for a share."""
    floor, ceiling = bounds
    if not isfinite(span := ceiling - floor):
        return low, high
    size, rate = sizes.sum() ** 2 / (sizes @ sizes), min(max((value - floor) / span, 0.0), 1.0)
    unseen = (1 - ALPHA ** (1 / size)) * span
    least, most = (floor + span * float(limit) for limit in wilson(rate, size))
    return max(min(low, value - unseen * rate), least), min(max(high, value + unseen * (1 - rate)), most)


def _fit(
    sums: np.ndarray, rest_mean: np.ndarray | float, rest_variance: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The estimate, its standard error and the judge's weight, for each row of units."""
    sizes, ratings, scores = sums
    total, count = sizes.sum(axis=1), sizes.shape[1]
    rating, score = ratings.sum(axis=1) / total, scores.sum(axis=1) / total
    ratings, scores = ratings - rating[:, None] * sizes, scores - score[:, None] * sizes
    scale = count / (count - 1) / total**2
    own, joint, judge = (
        np.einsum("ij,ij->i", *pair) * scale
        for pair in ((ratings, ratings), (ratings, scores), (scores, scores))
    )
    # The weight that minimises the variance. It is not held below 1, since the judge's scale is arbitrary.
    weight = np.maximum(joint, 0) / (judge + rest_variance)
    variance = np.maximum(own - weight * joint, 0) * (count - 1) / (count - 2)
    return rating + weight * (rest_mean - score), np.sqrt(variance), weight


def _reach(sums: np.ndarray, rest_variance: float, error: float) -> tuple[float, float]:
    """Standard errors down and up to the limits, by bootstrap-t. The weight is tuned again in each draw."""
    count = sums.shape[1]
    critical = float(stdtrit(count - 2, 1 - TAIL))
    if count > BOOTSTRAP_UP_TO or error <= 0:
        return critical, critical
    random = generator()
    rating, score = sums[1:].sum(axis=1) / sums[0].sum()
    drawn = sums[:, random.integers(count, size=(RESAMPLES, count))]
    rest_means = score + sqrt(rest_variance) * random.standard_normal(RESAMPLES)
    values, errors, _ = _fit(drawn, rest_means, rest_variance)
    draws = np.sort((values - rating) / np.maximum(errors, SMALLEST_ERROR * error))
    place = round(TAIL * (RESAMPLES + 1))
    return max(float(draws[-place]), critical), max(-float(draws[place - 1]), critical)
