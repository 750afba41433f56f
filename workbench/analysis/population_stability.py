"""How far scores or inputs have moved between two sets of cases: the population stability index."""

from math import sqrt

import numpy as np
from scipy.special import chdtrc, chndtr

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded, edge
from workbench.analysis.intervals.effective_sample import divide, effective_size, sums
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate
from workbench.domain.score_mix import Bins, Mix

FEWEST = 50


def bins_of(reference: np.ndarray, design: Design = PLAIN) -> Bins:
    """Up to ten that hold equal parts of the reference, which has no blanks.

    Where a tenth of it has one value, that value is a bin by itself. Otherwise a model that nearly always
    gave its top score would have one bin, and could never move.
    """
    edges = np.unique(design.quantile(reference, np.arange(1, 10) / 10, "lower"))
    distinct, places, counts = np.unique(reference, return_inverse=True, return_counts=True)
    totals = sums(places, design.weights)
    common = distinct[(totals >= totals.sum() / 10) & (counts >= 2)]
    return Bins(edges=tuple(edges.tolist()), common=tuple(common.tolist()))


def bin_count(bins: Bins) -> int:
    return len(bins.edges) + len(bins.common) + 2


def bin_codes(bins: Bins, values: np.ndarray) -> np.ndarray:
    """The ranges in order, then the common values, then blanks."""
    codes = np.searchsorted(bins.edges, values)
    for code, value in enumerate(bins.common, start=len(bins.edges) + 1):
        codes[values == value] = code
    codes[np.isnan(values)] = bin_count(bins) - 1
    return codes


def mix_of(codes: np.ndarray, count: int, design: Design = PLAIN) -> Mix:
    totals = sums(codes, design.weights, count)
    designs = design, Design(design.weights, sampled=design.sampled)
    size, apart = (effective_size(codes.astype(float), each) if totals.any() else 0.0 for each in designs)
    shares = tuple(divide(totals, totals.sum()).tolist())
    return Mix(shares=shares, size=size, size_apart=max(size, apart), rows=len(codes))


def parts(reference: Mix, later: Mix) -> np.ndarray:
    """Each bin's part of the index. An empty bin would make it infinite, so it is given half a case."""
    first, second = (np.maximum(each.shares, 0.5 / each.size) for each in (reference, later))
    return (first - second) * np.log(first / second) * (np.add(reference.shares, later.shares) > 0)


def psi(codes: np.ndarray, design: Design, reference: np.ndarray, later: np.ndarray) -> Estimate:
    """`reference` and `later` are separate rows of `codes`."""
    count = int(codes.max()) + 1
    return psi_between(*(mix_of(codes[rows], count, design.take(rows)) for rows in (reference, later)))


def psi_between(reference: Mix, later: Mix) -> Estimate:
    """Divided by 1/n + 1/m, the index is about chi-squared (Yurdakul and Naranjo), and the interval inverts
    the noncentral form of that.
    """
    if min(reference.rows, later.rows) < FEWEST or not (reference.size and later.size):
        return Estimate.undefined(messages.period_too_small(FEWEST), later.rows)
    value, noise = float(parts(reference, later).sum()), 1 / reference.size + 1 / later.size
    freedom = max(int(np.count_nonzero(np.add(reference.shares, later.shares))) - 1, 1)
    seen = value / noise
    low = edge(lambda shift: chndtr(seen, freedom, shift) >= 1 - TAIL, 0.0, seen)
    # Sites may differ only in level, which is one of those freedoms. Less of the index is then noise.
    fewest = 1 + (freedom - 1) * (1 / reference.size_apart + 1 / later.size_apart) / noise
    high = edge(lambda shift: chndtr(seen, fewest, shift) >= TAIL, 0.0, (sqrt(seen) + 4) ** 2)
    return bounded(value, low * noise, high * noise, later.rows, (0.0, np.inf), float(chdtrc(freedom, seen)))
