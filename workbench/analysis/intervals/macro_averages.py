"""Averages over classes, with jackknife intervals.

Dirichlet draws fail here. Half a case in every cell pulls every class the same way, and that bias does
not average out as the noise does; with less, a class of a few cases looks more certain than it is.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, Z, bounded, wilson
from workbench.analysis.intervals.effective_sample import (
    cells,
    divide,
    effective_size,
    effective_sizes,
    one_group,
    sums,
    unit_totals,
)
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE

FEW_PER_CLASS = 5
MANY_CLASSES = 100
_F1_OF_ONE_CASE = 3 - 2 * sqrt(2)
"""With recall r and no false alarms, F1 is 2r ÷ (1 + r), but one case gives r on average. This is the
largest difference, which shrinks with the class's cases."""


@dataclass(frozen=True, slots=True)
class _Average:
    """`effects` holds each unit's effect on the value if left out; `size` is the most that it is worth."""

    value: float
    effects: np.ndarray
    bias: float
    size: float


def estimate(metric: str, truth: np.ndarray, models: list[np.ndarray], design: Design) -> Estimate:
    n, truth = len(truth), truth.astype(np.intp, copy=False)
    if design.times is not None:
        right = [(model == truth).astype(float) for model in models]
        design = design.blocked(right[0] - right[1] if len(models) == 2 else right[0], truth)
    count = int(max(codes.max() for codes in (truth, *models))) + 1
    averages = [_average(metric, truth, model.astype(np.intp), count, design) for model in models]
    rows = np.bincount(truth)
    sparse = np.mean(rows[rows > 0] < FEW_PER_CLASS) > 0.25
    freedom = max(float(cells(one_group(n), 1, design).sizes()[0]) - 1, 1)
    if len(models) == 1:
        if sparse and np.count_nonzero(rows) >= MANY_CLASSES:
            # Over so many classes the noise averages out and the bias does not: an interval would mislead.
            return Estimate(averages[0].value, n=n, note=messages.too_sparse_for_interval())
        found = _single(averages[0], n, freedom)
        if sparse:
            if design.units is not None:  # One person's rows of a class are one sighting of it.
                rows = np.bincount(np.unique(design.units.astype(np.intp) * count + truth) % count)
            found = _with_long_tail(found, metric, rows[rows > 0])
    else:
        found = _paired(averages[0], averages[1], n, freedom)
    return found.noted(messages.sparse_classes() if sparse else NO_MESSAGE)


def _single(average: _Average, n: int, freedom: float) -> Estimate:
    value, size = average.value, average.size
    variance = _variance(average.effects, freedom) * (stdtrit(freedom, 1 - TAIL) / Z) ** 2
    if variance > 0 and 0 < value < 1:
        size = min(size, max(value * (1 - value) / variance, 1))
    low, high = wilson(value, size)
    return bounded(value, low - max(average.bias, 0), high - min(average.bias, 0), n)


def _with_long_tail(found: Estimate, metric: str, rows: np.ndarray) -> Estimate:
    """Widened for what the jackknife cannot see when many classes have a case or two, or none."""
    assert found.value is not None and found.low is not None and found.high is not None
    seen, once, twice = len(rows), int(np.sum(rows == 1)), int(np.sum(rows == 2))
    # Chao's count of the classes that the sample missed. The model may get none of them right.
    missing = once * (once - 1) / (2 * (twice + 1))
    low = min(found.low, found.value * seen / (seen + missing))
    shortfall = _F1_OF_ONE_CASE * float(np.mean(1 / rows)) if metric == "f1" else 0.0
    return bounded(found.value, low, found.high + shortfall, found.n)


def _paired(first: _Average, second: _Average, n: int, freedom: float) -> Estimate:
    value, bias, effects = (
        first.value - second.value,
        first.bias - second.bias,
        first.effects - second.effects,
    )
    # Two further disagreements, one each way, keep a few lucky cases from looking certain.
    error = sqrt(_variance(effects, freedom) + 2 / min(first.size, second.size) ** 2)
    least, most = sorted((value, value - bias))
    half, p = stdtrit(freedom, 1 - TAIL) * error, 2 * stdtr(freedom, -max(least, -most, 0) / error)
    return bounded(value, least - half, most + half, n, (-1.0, 1.0), p)


def _variance(effects: np.ndarray, freedom: float) -> float:
    return float(effects @ effects) * (freedom + 1) / freedom


def _scores(metric: str, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's score, whether it is in the average, and the score's denominator."""
    hits, misses, alarms = counts
    if metric == "f1":
        base = hits + (misses + alarms) / 2
    else:
        base = hits + (alarms if metric == "precision" else misses)
    return divide(hits, base), (base if metric == "balanced_accuracy" else counts.sum(axis=0)) > 0, base


def _average(metric: str, truth: np.ndarray, predicted: np.ndarray, count: int, design: Design) -> _Average:
    # A row is a hit or a miss of its true class, and perhaps a false alarm of another. The last key is
    # for rows that raise no false alarm.
    wrong = truth != predicted
    own = truth + count * wrong
    other = np.where(wrong & (predicted >= 0), predicted, count)
    own_totals, own_steps = _totals(own, 2 * count, design)
    other_totals, other_steps = _totals(other, count + 1, design)
    counts = np.concatenate([own_totals, other_totals[:-1]]).reshape(3, count)
    steps = np.concatenate([own_steps, other_steps[:-1]]).reshape(3, count)

    scores, included, base = _scores(metric, counts)
    classes = int(included.sum())
    value = float(scores.sum()) / classes
    # Leaving out a unit changes only its own classes, so the jackknife needs no pass for each unit.
    slopes = np.zeros((3, count))
    for kind in range(3):
        fewer = counts.copy()
        fewer[kind] = np.where(steps[kind] < counts[kind] * (1 - 1e-9), counts[kind] - steps[kind], 0)
        after, remains, _ = _scores(metric, fewer)
        change = (after - value) * remains - (scores - value) * included
        slopes[kind] = divide(change / classes, steps[kind])
    effects = unit_totals(slopes[:2].ravel()[own] + np.append(slopes[2], 0)[other], design)
    bias = 0.0 if metric == "balanced_accuracy" else float((slopes * counts).sum())
    # A rare class that was never true here (or, for precision, never predicted) scores 0 by convention,
    # though that may be luck. The jackknife sees too little of this, so the interval allows for all of it.
    cases = counts[:2].sum(axis=0)
    rare = divide(counts, steps).sum(axis=0) < FEW_PER_CLASS - 0.5
    strays = np.count_nonzero(included & rare & ((cases == 0) | (base == 0)))
    if 0 < strays < classes:
        bias = min(bias, -value * strays / (classes - strays))

    # However alike the answers, a class is worth no more than its cases.
    sizes = cases if design.plain else effective_sizes(~wrong, truth, count, design)
    worth = np.where(base > 0, base * divide(sizes, cases), sizes)
    worth = np.where(cases > 0, worth, divide(counts[2], steps[2]))
    size = classes**2 / float((1 / np.maximum(worth[included], 1)).sum())
    if design.units is not None:
        size = min(size, effective_size(~wrong, design))
    return _Average(value, effects, bias, size)


def _totals(keys: np.ndarray, count: int, design: Design) -> tuple[np.ndarray, np.ndarray]:
    """The weight under each key, and how much of it a typical unit holds."""
    if design.plain:
        return sums(keys, None, count), np.ones(count)
    units = cells(keys, count, design)
    totals = units.by_group(units.weight)
    return totals, divide(units.by_group(units.weight**2), totals)
