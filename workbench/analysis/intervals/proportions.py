"""Shares of cases, and the difference of two shares on the same cases."""

from math import sqrt

import numpy as np
from scipy.special import betainc

from workbench.analysis import messages
from workbench.analysis.intervals.common import Z, bounded, edge, wilson
from workbench.analysis.intervals.effective_sample import (
    divide,
    effective_size,
    effective_sizes,
    has_weights_alone,
    one_group,
    sums,
    weighted_flags,
)
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate


def share(hits: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The share of hits, with Wilson's interval on the effective sample size."""
    n = len(hits)
    if design.total(n) <= 0:
        return Estimate.undefined(messages.no_cases(), n)
    if hits.dtype == bool and has_weights_alone(design):
        (rate,), (size,) = weighted_flags(hits, one_group(0), 1, design)
        return bounded(rate, *wilson(rate, size), n)
    rate = np.count_nonzero(hits) / n if design.weights is None else design.average(hits)
    return bounded(rate, *wilson(rate, effective_size(hits, design)), n)


def share_of(hits: int, cases: int) -> Estimate:
    """The same from counts of plain cases."""
    if not cases:
        return Estimate.undefined(messages.no_cases(), 0)
    return bounded(hits / cases, *wilson(hits / cases, cases), cases)


def shares_by(hits: np.ndarray, codes: np.ndarray, count: int, design: Design = PLAIN) -> list[Estimate]:
    """The share of hits with its interval for each of `count` groups."""
    return share_estimates(*tally(hits, codes, count, design))


def tally(
    hits: np.ndarray, codes: np.ndarray, count: int, design: Design
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each group's rate, effective size and number of rows."""
    if design.plain and hits.dtype == bool:  # One pass counts both.
        keys = 2 * codes.astype(np.int8 if count < 64 else np.intp, copy=False) + hits
        misses, found = sums(keys, None, 2 * count).reshape(-1, 2).T
        return divide(found, found + misses), found + misses, found + misses
    codes = codes.astype(np.intp, copy=False)
    rows = sums(codes, None, count)
    if hits.dtype == bool and has_weights_alone(design):
        return *weighted_flags(hits, codes, count, design), rows
    total = rows if design.weights is None else sums(codes, design.weights, count)
    rates = divide(sums(codes, design.weigh(hits), count), total)
    return rates, rows if design.plain else effective_sizes(hits, codes, count, design), rows


def share_estimates(rates: np.ndarray, sizes: np.ndarray, rows: np.ndarray) -> list[Estimate]:
    lows, highs = wilson(rates, np.where(sizes > 0, sizes, 1))
    return [
        bounded(rate, low, high, n) if size > 0 else Estimate.undefined(messages.no_cases(), int(n))
        for rate, low, high, size, n in zip(rates, lows, highs, sizes, rows, strict=True)
    ]


def paired_shares(first: np.ndarray, second: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The exact McNemar test with Tango's interval, stretched to 0 where only the test is in doubt."""
    n = len(first)
    if design.total(n) <= 0:
        return Estimate.undefined(messages.no_cases(), n)
    change = first.astype(np.int8) - second.astype(np.int8)
    size = effective_size(change, design)
    won, lost = design.average(change > 0), design.average(change < 0)
    p = 2 * betainc(size * max(won, lost), size * min(won, lost) + 1, 0.5) if won != lost else 1.0
    return bounded(won - lost, *tango(won, lost, size), n, (-1.0, 1.0), p)


def tango(won: float, lost: float, size: float) -> tuple[float, float]:
    """Tango's score limits for the share of cases won minus the share lost."""
    value = won - lost

    def accepted(difference: float) -> bool:
        # The share of losses that is most likely if the true difference is the one on trial.
        slope = difference * (2 - value) - won - lost
        likely = (sqrt(max(slope**2 + 8 * lost * difference * (1 - difference), 0)) - slope) / 4
        return size * (value - difference) ** 2 <= Z * Z * (2 * likely + difference * (1 - difference))

    return edge(accepted, value, -1), edge(accepted, value, 1)
