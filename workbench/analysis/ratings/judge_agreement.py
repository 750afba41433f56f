"""A judge's scores beside people's ratings of the same items. `units` says which items share a case."""

from math import atanh, sqrt, tanh

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded
from workbench.analysis.intervals.means import UNBOUNDED
from workbench.domain.estimate import Estimate

FEWEST = 10


def _codes(units: np.ndarray) -> tuple[np.ndarray, int]:
    distinct, codes = np.unique(units, return_inverse=True)
    return codes, len(distinct)


def rank_agreement(first: np.ndarray, second: np.ndarray, units: np.ndarray) -> Estimate:
    """Spearman's correlation, with a jackknife over cases on Fisher's z. `n` counts the cases."""
    codes, count = _codes(units)
    if count < FEWEST:
        return Estimate.undefined(messages.few_scored_by_both(FEWEST), count)
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return Estimate.undefined(messages.ratings_or_scores_constant(), count)
    x, y = (pd.Series(each).rank().to_numpy() / (len(each) + 1) - 0.5 for each in (first, second))
    sums = np.stack([np.bincount(codes, each) for each in (None, x, y, x * x, y * y, x * y)])
    size, sx, sy, xx, yy, xy = np.c_[sums.sum(axis=1), sums.sum(axis=1)[:, None] - sums]
    spread = (xx - sx * sx / size) * (yy - sy * sy / size)
    found = np.where(spread > 1e-12, (xy - sx * sy / size) / np.sqrt(np.maximum(spread, 1e-12)), 0)
    # A perfect correlation has no z; it is taken as one case short of perfect.
    most = 1 - 1 / count
    centre = min(max(float(found[0]), -most), most)
    # Bonett and Wright's error for independent items is the least that is believed.
    error = max(
        sqrt((count - 1) * found[1:].var()) / (1 - centre**2), sqrt((1 + centre**2 / 2) / (len(x) - 3))
    )
    reach = float(stdtrit(count - 1, 1 - TAIL)) * error
    return bounded(found[0], tanh(atanh(centre) - reach), tanh(atanh(centre) + reach), count, (-1.0, 1.0))


def rescaled(scores: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Scores on a scale of their own, given the mean and spread of the ratings."""
    if not len(scores) or np.ptp(scores) == 0:
        return scores
    return (scores - scores.mean()) / scores.std() * ratings.std() + ratings.mean()


def _slope(
    outcome: np.ndarray, feature: np.ndarray, held: np.ndarray, codes: np.ndarray
) -> tuple[float, float]:
    """The slope on `feature` with `held` kept fixed, and its error by the jackknife over cases."""
    columns = np.c_[feature - feature.mean(), np.ones(len(held)), held - held.mean()]
    parts = np.zeros((codes.max() + 1, 3, 4))
    np.add.at(parts, codes, columns[:, :, None] * np.c_[columns, outcome][:, None, :])
    sums = np.concatenate([[parts.sum(axis=0)], parts.sum(axis=0) - parts])
    slopes = (np.linalg.pinv(sums[:, :, :3], rtol=1e-10, hermitian=True) @ sums[:, :, 3:])[:, 0, 0]
    return float(slopes[0]), sqrt((len(parts) - 1) * slopes[1:].var())


def lean(scores: np.ndarray, ratings: np.ndarray, feature: np.ndarray, units: np.ndarray) -> Estimate:
    """How much more than people the judge gives for one unit of `feature`. Both are on the same scale.

    Where the feature goes with real quality, noise in people's ratings makes a fair judge seem to reward
    it, and noise in the judge's makes it seem to punish it. So the slope is found both ways, holding first
    the one fixed and then the other, and the interval spans both.
    """
    codes, count = _codes(units)
    if count < FEWEST:
        return Estimate.undefined(messages.few_scored_by_both(FEWEST), count)
    usual = np.median(feature)
    if (
        min(len(np.unique(codes[side])) for side in (feature != usual, feature <= usual, feature >= usual))
        < 5
    ):
        return Estimate.undefined(messages.few_answers_differ(), count)
    if np.ptp(scores) == 0 or np.ptp(ratings) == 0:
        return Estimate.undefined(messages.ratings_or_scores_constant(), count)
    value = float(np.cov(scores - ratings, feature)[0, 1] / np.var(feature, ddof=1))
    forward, (backward, error) = (
        _slope(scores, feature, ratings, codes),
        _slope(ratings, feature, scores, codes),
    )
    slopes, errors = np.array([forward, (-backward, error)]).T
    errors = np.maximum(errors, 1e-9 * ratings.std() / feature.std())
    freedom = min(count, len(np.unique(codes[feature != usual]))) - 1
    reach = stdtrit(freedom, 1 - TAIL) * errors
    alike = slopes[0] * slopes[1] > 0 and slopes[0] * value > 0
    p = float(2 * stdtr(freedom, -np.abs(slopes / errors).min())) if alike else 1.0
    return bounded(value, (slopes - reach).min(), (slopes + reach).max(), count, UNBOUNDED, p)
