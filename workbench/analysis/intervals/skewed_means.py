"""How far a sample's mean may lie from the truth, in standard errors, allowing for skew."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from workbench.analysis.intervals.common import TAIL, dot, generator
from workbench.analysis.intervals.effective_sample import (
    FEW_GROUPS,
    cells,
    divide,
    effective_sizes,
    one_group,
    rows_by_group,
)
from workbench.analysis.intervals.sampling_design import Design

BOOTSTRAP_UP_TO = 200
RESAMPLES = 999
_MANY = 5_000
_LIGHT = 1e-4
"""For a row with no more of the weight than this part, 1 / (1 - part) is 1 + part to eight digits."""
# A sample worth fewer units than this is in effect one unit, and shows nothing of its own spread.
SMALLEST_SIZE = 1.5
# A resample that misses a sample's one large value has almost no spread, and its t no limit. With this
# floor on its standard error, a lone event gets about the limit that an exact count would give it.
SMALLEST_ERROR = 0.2


@dataclass(frozen=True, slots=True)
class Sample:
    """One group's mean. `skew` is that of the mean, and `size` the effective number of units.

    `worth` is larger than `size` as far as the rows of a unit have shown themselves independent.
    A small sample keeps each unit's share of the weight and of the deviation, to be resampled.
    """

    rows: int
    size: float
    worth: float
    mean: float
    error: float
    skew: float
    pieces: np.ndarray | None

    @property
    def freedom(self) -> float:
        return max(self.size - 1, 1.0)


def summarise(values: np.ndarray, codes: np.ndarray, count: int, design: Design) -> list[Sample]:
    """`values` must be finite."""
    design = design.blocked(values, codes)
    if design.units is None and 1 < count <= FEW_GROUPS and len(values) > _MANY:
        groups = rows_by_group(codes, count)
        return [summarise(values[rows], one_group(len(rows)), 1, design.take(rows))[0] for rows in groups]
    # Scaling keeps cubes from overflowing, and a power of two does it without rounding.
    scale = 2.0 ** (int(np.frexp(float(max(values.max(initial=0), -values.min(initial=0))))[1]) - 1)
    scaled = values / scale
    if design.units is None and count == 1 and len(values) > _MANY:
        total = design.total(len(values))
        if design.weights is None or (1e-50 < total < 1e50 and design.span[1] < _LIGHT * total):
            return [_of_single_rows(scaled, scale, design)]
    return _of_units(scaled, scale, codes.astype(np.intp, copy=False), count, design)


def _of_single_rows(values: np.ndarray, scale: float, design: Design) -> Sample:
    """`_of_units` for one group of many light rows that are each a unit. It overwrites `values`."""
    rows, weights, total = len(values), design.weights, design.total(len(values))
    mean = (float(values.sum()) if weights is None else dot(weights, values)) / total
    values -= mean
    if weights is not None:
        values *= weights
    squares = values * values
    second = float(squares.sum())
    if weights is None:
        size, error = total, sqrt(second / (1 - 1 / total)) / total
    else:
        size, error = total**2 / design.sum_of_squares, sqrt(second + dot(squares, weights) / total) / total
    if error <= 1e-13 * abs(mean) or not (second**1.5):
        mean += float(values.sum()) / total  # The mean of equal values must be that value exactly.
        return Sample(rows, size, size, mean * scale, 0.0, 0.0, None)
    return Sample(rows, size, size, mean * scale, error * scale, dot(squares, values) / second**1.5, None)


def _of_units(
    values: np.ndarray, scale: float, codes: np.ndarray, count: int, design: Design
) -> list[Sample]:
    units = cells(codes, count, design)
    totals = units.gather(design.weigh(values))
    weight = units.by_group(units.weight)
    means = divide(units.by_group(totals), weight)
    inverse = divide(np.ones(count), weight)
    mean_of, inverse_of = (means, inverse) if count == 1 else (means[units.group], inverse[units.group])
    part = units.weight * inverse_of
    deviation = totals * inverse_of - part * mean_of
    squares = deviation * deviation
    # A heavy unit pulls the mean to itself and so hides its own deviation. For equal units this
    # correction is the usual n / (n - 1).
    errors = np.sqrt(units.by_group(squares / np.maximum(1 - part, 1e-12)))
    sizes = divide(np.ones(count), units.by_group(part * part))
    errors[(errors <= 1e-13 * np.abs(means)) | (sizes < SMALLEST_SIZE)] = 0
    skews = divide(units.by_group(squares * deviation), units.by_group(squares) ** 1.5) * (errors > 0)

    pieces: list[np.ndarray | None] = [None] * count
    small = (units.by_group(part > 0) <= BOOTSTRAP_UP_TO) & (errors > 0)
    if small.any():
        kept = np.flatnonzero(small[units.group] & (part > 0))
        # Draws pick units by position, so the order must come from the values and not from the rows.
        kept = kept[np.lexsort((part[kept].round(12), _rounded(deviation[kept]), units.group[kept]))]
        for chosen in np.split(kept, np.flatnonzero(np.diff(units.group[kept])) + 1):
            pieces[units.group[chosen[0]]] = np.stack([part[chosen], deviation[chosen]])
    rows = [len(codes)] if count == 1 else np.bincount(codes, minlength=count).tolist()
    worths = (
        sizes if design.units is None else np.maximum(sizes, effective_sizes(values, codes, count, design))
    )
    columns = (column.tolist() for column in (sizes, worths, means * scale, errors * scale, skews))
    return [Sample(*fields) for fields in zip(rows, *columns, pieces, strict=True)]


def _rounded(values: np.ndarray) -> np.ndarray:
    return (values / np.abs(values).max()).round(12)


def skewed_reach(critical: np.ndarray | float, skew: np.ndarray | float) -> np.ndarray:
    """A critical value of t, lengthened towards a long tail by its Cornish-Fisher term."""
    return critical + np.maximum(skew, 0) * (2 * critical * critical + 1) / 6


def margins(sample: Sample) -> tuple[float, float, float]:
    """The distances from the mean down and up to its 95% limits, and the p-value of a true mean of 0.

    Neither side is shorter than the plain t interval's. The sample's error must be positive.
    """
    critical = float(stdtrit(sample.freedom, 1 - TAIL))
    observed = abs(sample.mean) / sample.error
    towards_zero = max(-sample.skew if sample.mean > 0 else sample.skew, 0)
    # This undoes `skewed_reach`, so that the p-value and the interval agree.
    excess = max(observed - towards_zero / 6, 0)
    p = 2 * float(stdtr(sample.freedom, -2 * excess / (1 + sqrt(1 + 4 * towards_zero * excess / 3))))
    if sample.pieces is None:
        down, up = (float(skewed_reach(critical, side * sample.skew)) for side in (-1, 1))
        return down * sample.error, up * sample.error, p

    draws = _bootstrap_t(*sample.pieces)
    place = round(TAIL * (RESAMPLES + 1))
    beyond = np.count_nonzero((draws if sample.mean > 0 else -draws) >= observed)
    # Past the last draw the bootstrap says only that p is small; the expansion says how small.
    resampled = 2 * beyond / (RESAMPLES + 1) if beyond else min(p, 2 / (RESAMPLES + 1))
    p = max(float(resampled), 2 * float(stdtr(sample.freedom, -observed)))
    down, up = max(float(draws[-place]), critical), max(-float(draws[place - 1]), critical)
    return down * sample.error, up * sample.error, p


@lru_cache(maxsize=8)
def _picks(units: int) -> np.ndarray:
    return generator().integers(units, size=(RESAMPLES, units))


def _bootstrap_t(part: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """Sorted t statistics of resampled units."""
    deviation = deviation / np.abs(deviation).max()
    deviation /= sqrt(deviation @ deviation)
    picks = _picks(len(part))
    drawn = deviation.take(picks)
    total, squares = drawn.sum(axis=1), np.einsum("ij,ij->i", drawn, drawn)
    if np.ptp(part) < 1e-12:
        squares -= total * total / len(part)
    else:
        parts = part.take(picks)
        drawn -= parts * (total / parts.sum(axis=1))[:, None]
        squares = np.einsum("ij,ij->i", drawn, drawn)
    return np.sort(total / np.sqrt(np.maximum(squares * len(part) / (len(part) - 1), SMALLEST_ERROR**2)))
