"""How far raters agree. Arrays hold one entry per rating, and a missing rating is absent or NaN."""

from __future__ import annotations

from dataclasses import dataclass
from math import atanh, sqrt, tanh
from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy.special import stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded, wilson
from workbench.analysis.intervals.means import mean
from workbench.domain.estimate import Estimate
from workbench.domain.message import Message

if TYPE_CHECKING:
    from scipy import sparse

Level = Literal["nominal", "ordinal", "interval", "ratio"]
# Krippendorff's conventions for relying on ratings, and for drawing tentative conclusions from them.
RELIABLE, TENTATIVE = 0.8, 0.667
# The ratio level compares every value with every other; this many pairs are held at a time.
_BLOCK = 2_000_000
# A sample can easily miss a kind of item of which it should hold this many.
_UNSEEN = 2
_UNSEEN_MATTER_UP_TO = 2_000


@dataclass(frozen=True)
class _Tally:
    """The items that were rated at least twice: `counts[item, k]` ratings of `values[k]`."""

    counts: sparse.csr_array
    values: np.ndarray
    sizes: np.ndarray
    totals: np.ndarray

    @property
    def items(self) -> int:
        return len(self.sizes)

    def matching(self) -> np.ndarray:
        """Per item, the share of its pairs of ratings that are equal."""
        return (self.counts.power(2).sum(axis=1) - self.sizes) / (self.sizes * (self.sizes - 1))

    def problem(self) -> Estimate | None:
        if len(self.values) > 1:
            return None
        return Estimate.undefined(
            messages.all_ratings_alike() if self.items else messages.none_rated_twice(), self.items
        )


def _tally(items: np.ndarray, values: np.ndarray) -> _Tally:
    from scipy import sparse

    values = np.asarray(values, float)
    given = np.isfinite(values)
    _, rows, sizes = np.unique(np.asarray(items)[given], return_inverse=True, return_counts=True)
    paired = sizes[rows] > 1
    _, rows, sizes = np.unique(rows[paired], return_inverse=True, return_counts=True)
    distinct, columns, totals = np.unique(values[given][paired], return_inverse=True, return_counts=True)
    counts = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(sizes), len(distinct)))
    return _Tally(counts, distinct, sizes.astype(float), totals.astype(float))


def krippendorff_alpha(items: np.ndarray, values: np.ndarray, level: Level) -> Estimate:
    """`n` counts the items rated at least twice. Nominal values are codes of categories."""
    tally = _tally(items, values)
    if problem := tally.problem():
        return problem
    if level == "ratio" and tally.values[0] < 0:
        return Estimate.undefined(messages.negative_on_ratio_scale(), tally.items)
    within, reach = _distances(tally, level)
    observed, expected, ratings = within / (tally.sizes - 1), tally.totals @ reach, tally.sizes.sum()
    value = 1 - (ratings - 1) * observed.sum() / expected
    # Leaving an item out takes its own terms from each sum, so the jackknife needs no second pass.
    observed_left = observed.sum() - observed
    expected_left = expected - 2 * (tally.counts @ reach) + within
    if level == "ordinal":
        moved_observed, moved_expected = _ranks_moved(tally)
        observed_left, expected_left = observed_left + moved_observed, expected_left + moved_expected
    left_out = 1 - (ratings - tally.sizes - 1) * _ratio(observed_left, expected_left, expected)
    return _with_interval(value, left_out, tally, level)


def _ratio(above: np.ndarray, below: np.ndarray, scale: float) -> np.ndarray:
    """NaN where leaving an item out leaves no variation."""
    return above / np.where(below > 1e-9 * scale, below, np.nan)


def _positions(tally: _Tally, level: Level) -> np.ndarray:
    """Values, or for the ordinal level their mid-ranks, about their mean."""
    if level == "ordinal":
        places = tally.totals.cumsum() - tally.totals / 2
    else:
        places = tally.values / np.abs(tally.values).max()
    return places - np.average(places, weights=tally.totals)


def _distances(tally: _Tally, level: Level) -> tuple[np.ndarray, np.ndarray]:
    """Squared distances summed over each item's ordered pairs, and from each value to all ratings."""
    counts, sizes, totals = tally.counts, tally.sizes, tally.totals
    if level == "nominal":
        return sizes**2 - counts.power(2).sum(axis=1), totals.sum() - totals
    if level == "ratio":
        return _ratio_distances(tally)
    places = _positions(tally, level)
    within = 2 * np.maximum(sizes * (counts @ places**2) - (counts @ places) ** 2, 0)
    within[np.diff(counts.indptr) == 1] = 0
    return within, totals.sum() * places**2 + totals @ places**2


def _ratio_distances(tally: _Tally) -> tuple[np.ndarray, np.ndarray]:
    def apart(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return ((first - second) / np.maximum(first + second, np.finfo(float).tiny)) ** 2

    values, cells = tally.values / tally.values[-1], tally.counts.tocoo()
    step = max(_BLOCK // len(values), 1)
    reach = [apart(values[at : at + step, None], values) @ tally.totals for at in range(0, len(values), step)]
    within = np.zeros(tally.items)
    for gap in range(1, int(np.diff(tally.counts.indptr).max())):
        one = np.flatnonzero(cells.row[gap:] == cells.row[:-gap])
        distance = apart(values[cells.col[one]], values[cells.col[one + gap]])
        pairs = 2 * cells.data[one] * cells.data[one + gap]
        within += np.bincount(cells.row[one], pairs * distance, tally.items)
    return within, np.concatenate(reach)


def _ranks_moved(tally: _Tally) -> tuple[np.ndarray, np.ndarray]:
    """Leaving an item out also shifts the mid-ranks: the first-order effect of that on both sums."""
    places, counts, sizes = _positions(tally, "ordinal"), tally.counts, tally.sizes
    pulls = places * (counts.T @ (sizes / (sizes - 1))) - counts.T @ ((counts @ places) / (sizes - 1))

    def effect(slope: np.ndarray) -> np.ndarray:
        # A rating that goes lowers the rank of each higher value by one, and that of its own by a half.
        return -(counts @ (slope[::-1].cumsum()[::-1] - slope / 2))

    return effect(4 * pulls), effect(4 * sizes.sum() * tally.totals * places)


def _with_interval(value: float, left_out: np.ndarray, tally: _Tally, level: Level = "nominal") -> Estimate:
    """The jackknife over items, on Fisher's z."""
    count = tally.items
    if count < 3 or value <= -1:
        return Estimate(float(value), n=count, note=messages.few_rated_twice())
    down, up = _unseen(tally, level) if count <= _UNSEEN_MATTER_UP_TO else (0.0, 0.0)
    low, high = value - down, value + up
    if value >= 1 - 1e-12:
        # As if every item that the sample could have missed were rated at random.
        low = min(low, float(wilson(1.0, count)[0]))
    else:
        # Where one item holds all the variation, the others agree fully.
        spread = sqrt((count - 1) * np.var(np.where(np.isnan(left_out), 1.0, left_out)))
        # The slope of z at the estimate stands in for z itself, which is infinite where a part agrees fully.
        reach = float(stdtrit(count - 1, 1 - TAIL)) * spread / (1 - value**2)
        low, high = min(low, tanh(atanh(value) - reach)), max(high, tanh(atanh(value) + reach))
    return bounded(value, low, high, count, (-1.0, 1.0))


def _unseen(tally: _Tally, level: Level) -> tuple[float, float]:
    """How far alpha would fall with a few more items that split the raters, and rise with a few rare ones.

    Where most answers get the same rating, a sample often lacks such items, and the jackknife cannot know.
    """
    from scipy import sparse

    def alpha(added: dict[int, float]) -> float:
        extra = np.zeros((_UNSEEN if added else 0, len(tally.values)))
        extra[:, list(added)] = list(added.values())
        counts = sparse.vstack([tally.counts, sparse.csr_array(extra)], format="csr")
        more = _Tally(counts, tally.values, counts.sum(axis=1), counts.sum(axis=0))
        within, reach = _distances(more, level)
        return float(1 - (more.sizes.sum() - 1) * (within / (more.sizes - 1)).sum() / (more.totals @ reach))

    order = np.argsort(_distances(tally, level)[1], kind="stable")
    usual, rare, size, now = int(order[0]), int(order[-1]), float(np.median(tally.sizes)), alpha({})
    return now - alpha({usual: size - 1, rare: 1}), alpha({rare: size}) - now


def fleiss_kappa(items: np.ndarray, values: np.ndarray) -> Estimate:
    """Fleiss' kappa, with a jackknife interval. Every item needs the same number of ratings."""
    tally = _tally(items, values)
    if problem := tally.problem():
        return problem
    ratings = tally.sizes.sum()
    if np.ptp(tally.sizes) or ratings != np.isfinite(np.asarray(values, float)).sum():
        return Estimate.undefined(messages.unequal_rating_counts())
    differing, squares = 1 - tally.matching(), tally.totals @ tally.totals
    value = 1 - differing.mean() / (1 - squares / ratings**2)
    squares_left = squares - 2 * (tally.counts @ tally.totals) + tally.counts.power(2).sum(axis=1)
    chance_left = 1 - squares_left / np.maximum(ratings - tally.sizes, 1) ** 2
    left_out = 1 - _ratio((differing.sum() - differing) / max(tally.items - 1, 1), chance_left, 1)
    return _with_interval(value, left_out, tally)


def cohen_kappa(first: np.ndarray, second: np.ndarray) -> Estimate:
    """Two raters' values, aligned by item. Items that either left out are ignored."""
    both = np.array([first, second], float)
    both = both[:, np.isfinite(both).all(axis=0)]
    count = both.shape[1]
    tally = _tally(np.tile(np.arange(count), 2), both.ravel())
    if problem := tally.problem():
        return problem
    one, other = np.searchsorted(tally.values, both)
    ones, others = (np.bincount(codes, minlength=len(tally.values)).astype(float) for codes in (one, other))
    differing, rest = one != other, max(count - 1, 1)
    value = 1 - differing.mean() / (1 - ones @ others / count**2)
    chance_left = 1 - (ones @ others - others[one] - ones[other] + ~differing) / rest**2
    return _with_interval(value, 1 - _ratio((differing.sum() - differing) / rest, chance_left, 1), tally)


def weighted_kappa(first: np.ndarray, second: np.ndarray) -> Estimate:
    """Cohen's kappa with quadratic weights on the points' own values. Arguments as for `cohen_kappa`."""
    both = np.array([first, second], float)
    both = both[:, np.isfinite(both).all(axis=0)]
    count = both.shape[1]
    tally = _tally(np.tile(np.arange(count), 2), both.ravel())
    if problem := tally.problem():
        return problem
    one, other = (both - both.mean()) / np.ptp(both)
    terms = np.array([(one - other) ** 2, one**2 + other**2, one, other])
    apart, squares, mean_one, mean_other = terms.mean(axis=1)
    by_chance = squares - 2 * mean_one * mean_other
    left = (terms.sum(axis=1, keepdims=True) - terms) / max(count - 1, 1)
    left_out = 1 - _ratio(left[0], left[1] - 2 * left[2] * left[3], by_chance)
    return _with_interval(1 - apart / by_chance, left_out, tally, "interval")


def specific_agreement(items: np.ndarray, marked: np.ndarray) -> Estimate:
    """Given that one rater marks an item, the chance that another does. `n` counts the items with a mark.

    This is positive agreement, or of the marks' opposite, negative agreement (Cicchetti and Feinstein, 1990).
    """
    sizes, marks = np.bincount(items), np.bincount(items, marked)
    if not (count := int(np.count_nonzero(marks[sizes > 1]))):
        return Estimate.undefined(messages.all_ratings_alike() if len(items) else messages.none_rated_twice())
    value = float(marks @ (marks - 1) / (marks @ (sizes - 1)))
    # For two raters, value / (2 - value) is a plain share: of the items with a mark, those with both.
    low, high = (2 * limit / (1 + limit) for limit in map(float, wilson(value / (2 - value), count)))
    return bounded(value, low, high, count)


def exact_agreement(items: np.ndarray, values: np.ndarray) -> Estimate:
    """The chance that two ratings of one item are equal."""
    tally = _tally(items, values)
    if not tally.items:
        return Estimate.undefined(messages.none_rated_twice())
    return mean(tally.matching(), bounds=(0.0, 1.0))


def reading(alpha: Estimate) -> Message:
    """What alpha means for the reader, judged on the whole interval."""
    if alpha.low is None or alpha.high is None:
        return alpha.note
    if alpha.low >= RELIABLE:
        return messages.agreement_reliable()
    if alpha.low >= TENTATIVE:
        return messages.agreement_tentative()
    if alpha.high >= TENTATIVE:
        return messages.agreement_unclear()
    if alpha.low > 0:
        return messages.agreement_low()
    return messages.agreement_not_shown()
