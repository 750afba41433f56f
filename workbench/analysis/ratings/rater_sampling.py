"""Raters are a sample too: how much a mean of ratings would vary with other raters.

Raters and cases are crossed random effects. The raters' part is estimated from products of different cases'
ratings by one rater, as in two-way clustering (Cameron, Gelbach and Miller, 2011), and joined to the cases'
interval by squaring and adding, each with its own degrees of freedom (Banerjee, 1961).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, Z, bounded, edge
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE

_LUCK = 0.5


@dataclass(frozen=True, eq=False)
class RatedMean:
    """The ratings behind a weighted mean, one entry each. Ratings with one `case` are not independent."""

    case: np.ndarray
    rater: np.ndarray
    value: np.ndarray
    weight: np.ndarray


@dataclass(frozen=True)
class RaterError:
    """The standard error that the choice of raters adds, and its degrees of freedom."""

    error: float = 0.0
    freedom: float = 1.0

    def reach(self, tail: float = TAIL) -> float:
        return -float(stdtrit(self.freedom, tail)) * self.error


def rater_error(first: RatedMean, second: RatedMean | None = None) -> RaterError:
    """For one mean, or the difference of two. One rater alone shows nothing of how others would differ."""
    from scipy import sparse

    sides: Sequence[tuple[int, RatedMean]] = [
        (sign, side) for sign, side in ((1, first), (-1, second)) if side and side.weight.sum() > 0
    ]
    if not sides:
        return RaterError()
    shape = max(int(s.case.max()) for _, s in sides) + 1, max(int(s.rater.max()) for _, s in sides) + 1
    cells, shares, totals = sparse.csr_array(shape), [], []
    for sign, side in sides:
        weight = side.weight / side.weight.sum()
        pull = sign * weight * (side.value - weight @ side.value)
        cells += sparse.csr_array((pull, (side.case, side.rater)), shape=shape)
        shares.append(np.bincount(side.rater, weight, shape[1]))
        totals.append(np.bincount(side.case, pull, shape[0]))
    # Each rater's pull in a case, less their share of the case's whole pull; squared and summed over cases.
    share, total = np.array(shares), np.array(totals)
    alone = (
        cells.power(2).sum(axis=0)
        - 2 * (share * (cells.T @ total.T).T).sum(axis=0)
        + (share * (total @ total.T @ share)).sum(axis=0)
    )
    load = share.mean(axis=0)
    if np.count_nonzero(load) < 2:
        return RaterError()
    freedom = max(1 / float(load @ load) - 1, 1.0)
    # Two raters often agree by luck, and taking off all that chance gives would then leave them no spread.
    noise = alone * (1 - _LUCK / freedom**2)
    variance = float(((cells.sum(axis=0) ** 2 - noise) / (1 - load)).sum())
    return RaterError(sqrt(variance) if variance > 1e-20 else 0.0, freedom)


def with_raters(
    found: Estimate, raters: RaterError, bounds: tuple[float, float], even: float = 0.0
) -> Estimate:
    """An estimate for these raters, widened to hold for raters like them. `p` tests against `even`."""
    value, low, high = found.value, found.low, found.high
    if value is None or low is None or high is None or not raters.error:
        return found
    p, lead, towards = found.p, abs(value - even), value - low if value > even else high - value
    if p is not None:

        def holds_even(digits: float) -> bool:
            tail = 10**-digits / 2
            return hypot(towards * float(ndtri(tail)) / Z, raters.reach(tail)) >= lead

        p = max(p, 10 ** -edge(holds_even, 30.0, 0.0))
    note = messages.raters_differ() if raters.reach() > (high - low) / 2 else NO_MESSAGE
    low, high = value - hypot(value - low, raters.reach()), value + hypot(high - value, raters.reach())
    return replace(bounded(value, low, high, found.n, bounds), p=p, note=found.note).noted(note)
