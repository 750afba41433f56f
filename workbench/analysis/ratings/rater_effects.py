"""Ratings as the item's worth plus the rater's habit, so that who happened to rate an item matters less."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded
from workbench.analysis.intervals.means import UNBOUNDED
from workbench.domain.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Adjusted:
    """`values` has one entry per item, NaN if unrated; they can lie a little outside the scale.

    `offsets` has one per rater: how far they rate above the panel's average on the same items.
    `ratings` are those that were given, each less its rater's habit.
    """

    values: np.ndarray
    offsets: list[Estimate]
    ratings: np.ndarray


def remove_rater_effects(
    items: np.ndarray, raters: np.ndarray, values: np.ndarray, item_count: int, rater_count: int
) -> Adjusted:
    """Arrays hold one entry per rating. The mean of all ratings is the same after as before."""
    from scipy import sparse

    given = np.isfinite(values)
    items, raters, values = items[given], raters[given], np.asarray(values[given], float)
    sizes = np.bincount(items, minlength=item_count)
    share = 1 / np.maximum(sizes, 1)

    def by_item(numbers: np.ndarray) -> np.ndarray:
        return np.bincount(items, numbers, item_count) * share

    # Least squares with the items' own terms taken out, so only differences within an item count.
    seen = sparse.csr_array((np.ones(len(items)), (items, raters)), shape=(item_count, rater_count))
    load = np.bincount(raters, minlength=rater_count)
    information = np.diag(load) - (seen.T @ sparse.diags_array(share) @ seen).toarray()
    inverse = np.linalg.pinv(information, rtol=1e-9, hermitian=True)
    apart = values - by_item(values)[items]
    pulls = np.bincount(raters, apart, rater_count)
    offsets = inverse @ pulls
    residuals = apart - (offsets[raters] - by_item(offsets[raters])[items])
    freedom = len(values) - int(np.count_nonzero(sizes)) - round(float(np.trace(inverse @ information)))
    shared = np.bincount(raters, sizes[items] > 1, rater_count).astype(int)
    if freedom < 1:
        return Adjusted(
            np.where(sizes > 0, by_item(values), np.nan),
            [Estimate.undefined(messages.rater_shares_few_items(), int(n)) for n in shared],
            values,
        )

    noise = residuals @ residuals / freedom
    applied = _shrunk(information, pulls, offsets[shared > 0], np.diag(inverse)[shared > 0], noise)[raters]
    ratings = values - (applied - applied.mean())

    # An erratic rater's own scatter widens their interval; a steady rater's never narrows it.
    own = np.bincount(raters, residuals**2, rater_count) / np.maximum(np.diag(information), 1e-12)
    own *= np.trace(information) / freedom
    errors = np.sqrt(np.maximum(np.diag(inverse), 0) * np.maximum(own, noise))
    return Adjusted(
        np.where(sizes > 0, by_item(ratings), np.nan),
        [_offset(*each, freedom) for each in zip(offsets, errors, shared.tolist(), strict=True)],
        ratings,
    )


def _shrunk(
    information: np.ndarray, pulls: np.ndarray, offsets: np.ndarray, variances: np.ndarray, noise: float
) -> np.ndarray:
    """Offsets drawn towards zero as far as noise could explain them: a few shared items prove little."""
    real = (offsets @ offsets - noise * variances.sum()) / max(len(offsets) - 1, 1)
    if real <= 0:
        return np.zeros(len(pulls))
    return np.linalg.solve(information + max(noise / real, 1e-8) * np.eye(len(pulls)), pulls)


def _offset(value: float, error: float, shared: int, freedom: int) -> Estimate:
    if shared < 3:
        return Estimate.undefined(messages.rater_shares_few_items(), int(shared))
    freedom = min(freedom, shared - 1)
    value = 0.0 if abs(value) < 1e-12 else value
    reach = stdtrit(freedom, 1 - TAIL) * error
    p = 2 * stdtr(freedom, -abs(value) / error) if error > 0 else 2.0 ** (1 - shared) if value else 1.0
    return bounded(value, value - reach, value + reach, shared, UNBOUNDED, p)
