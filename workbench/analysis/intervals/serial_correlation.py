"""Whether values that are close in time go together, and blocks of time that are nearly independent.

Blocks then serve as units: the method of batch means (Bester, Conley and Hansen, 2011).
`times` are integers from 0 in the order of time, and cases may share one.
"""

from math import sqrt

import numpy as np
from scipy.special import gammaincc, ndtr

from workbench.analysis.intervals.common import dot

FEWEST_TIMES = 8
_FEWEST_BLOCKS, _MOST_BLOCKS = 4, 20
_MEMORIES_PER_BLOCK = 8
"""What neighbouring blocks share goes uncounted. At this length it is about a sixteenth of the variance."""
_COARSER = 4
_WILD = 3.0


def _tamed(values: np.ndarray) -> np.ndarray:
    """Standardised, so that two wild values side by side prove nothing. All 0 where they do not vary."""
    for last in (False, False, True):
        values = values - values.mean()
        spread = sqrt(dot(values, values) / len(values))
        if not 1e-12 < spread < np.inf:
            return np.zeros(len(values))
        values /= spread
        if not last:
            values.clip(-_WILD, _WILD, out=values)
    return values


def _pairs_p(values: np.ndarray, products: float, pairs: float, triangles: float) -> float:
    """How often shuffled values would give so large a sum of products over these pairs.

    Pearson's type III curve allows for the sum's skew, which is large where errors are rare.
    """
    size = len(values)
    if not values.any() or not 0 < pairs < size * (size - 1) / 2:
        return 1.0
    z = (products + pairs / (size - 1)) / sqrt(pairs)
    skew = (pairs * (dot(values * values, values) / size) ** 2 + 6 * triangles) / pairs**1.5
    if skew < 1e-3:
        return float(ndtr(-z))
    return float(gammaincc(4 / skew**2, max(4 / skew**2 + 2 * z / skew, 0)))


def _coarser(values: np.ndarray) -> np.ndarray:
    totals = values[::_COARSER].copy()
    for place in range(1, _COARSER):
        part = values[place::_COARSER]
        totals[: len(part)] += part
    return totals


def serial_p(values: np.ndarray, times: np.ndarray) -> float:
    """The p-value of no positive correlation: within a time, or between neighbouring times or stretches."""
    times = np.subtract(times, times.min() if len(times) else 0, dtype=np.intp)
    counts = np.bincount(times).astype(float)
    if np.count_nonzero(counts) < FEWEST_TIMES:
        return 1.0
    values = np.asarray(values, float)
    values = _tamed(values / (np.abs(values).max() or 1.0))
    totals = np.bincount(times, values)
    if not counts.all():
        totals, counts = totals[counts > 0], counts[counts > 0]
    found = []
    if counts.max() > 1:
        pairs, within = counts * (counts - 1) / 2, (dot(totals, totals) - dot(values, values)) / 2
        found.append(_pairs_p(values, within, pairs.sum(), dot(pairs, counts - 2) / 3))
    while len(totals) >= FEWEST_TIMES:
        series = _tamed(totals / np.sqrt(counts))
        found.append(_pairs_p(series, dot(series[1:], series[:-1]), len(series) - 1, 0))
        totals, counts = _coarser(totals), _coarser(counts)
    # Bonferroni's correction, with half of the level for the shortest distance.
    return min(1.0, 2 * found[0], *(2 * p * (len(found) - 1) for p in found[1:]))


def _memory(totals: np.ndarray) -> float:
    """How many times are worth one independent one: Geyer's initial positive sequence (1992)."""
    size = len(totals)
    # A long series has long blocks whatever this says, unless its memory shows in stretches too.
    step = -(-size // 2048)
    totals = np.add.reduceat(totals, np.arange(0, size, step))
    covariances = np.correlate(totals, totals, "full")[len(totals) - 1 :]
    if covariances[0] <= 0:
        return 1.0
    paired = np.add.reduceat(covariances, np.arange(0, len(totals), 2))
    positive = paired[np.logical_and.accumulate(paired > 0)]
    return step * max(2 * positive.sum() / covariances[0] - 1, 1.0)


def time_blocks(deviations: np.ndarray, times: np.ndarray) -> np.ndarray:
    """A code per case. Blocks hold about equally many cases, and never split a time."""
    counts = np.bincount(times)
    totals = np.bincount(times, deviations / (np.abs(deviations).max() or 1.0))[counts > 0]
    blocks = len(totals) / (_MEMORIES_PER_BLOCK * _memory(totals))
    most = int(np.clip(sqrt(len(times)), _FEWEST_BLOCKS, _MOST_BLOCKS))
    middles = (np.cumsum(counts) - counts / 2) / len(times)
    return (middles * int(np.clip(blocks, _FEWEST_BLOCKS, most))).astype(np.int32)[times]
