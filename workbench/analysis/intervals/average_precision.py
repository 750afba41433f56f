"""Average precision, as scikit-learn defines it, with an interval from each case's influence on it."""

from math import hypot

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals import means
from workbench.analysis.intervals.common import Z, bounded, dot, normal_p, wilson
from workbench.analysis.intervals.effective_sample import compact, kish_size, sums
from workbench.analysis.intervals.holding import held
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate


@held
def _per_case(ranks: np.ndarray, positive: np.ndarray, design: Design) -> np.ndarray:
    """Values whose mean is the average precision, and varies as it does."""
    keys = np.multiply(compact(ranks), 2, dtype=np.intp)
    keys += positive
    table = sums(keys, design.weights, (int(keys.max()) | 1) + 1)
    # Only the ranks that hold a positive case add to it.
    found = np.flatnonzero(table[1::2])
    hits, total = table[1::2][found], table.sum()
    called = table[::-1].cumsum(out=table[::-1])[::-1][2 * found]
    precision = hits[::-1].cumsum()[::-1] / called
    value, pull = dot(hits, precision) / hits.sum(), hits / called
    # A case counts in the precision at every positive case that is ranked no higher.
    table[:] = 0
    table[2 * found] = -pull * precision
    table.cumsum(out=table)
    table[2 * found + 1] += precision - value + pull.cumsum()
    table *= total / hits.sum()
    table += value
    return table.round(12, out=table).take(keys)


def _undefined(positive: np.ndarray, design: Design) -> Estimate | None:
    counted = design.counted(positive)
    if not counted.any():
        return Estimate.undefined(messages.no_positives(), len(positive))
    if counted.all():
        return Estimate.undefined(messages.constant_outcome(), len(positive))
    return None


def _events(positive: np.ndarray, design: Design) -> float:
    return kish_size(int(np.count_nonzero(positive)), design.take(positive))


def average_precision(ranks: np.ndarray, positive: np.ndarray, design: Design = PLAIN) -> Estimate:
    """`ranks` are whole numbers from 0, equal for equal scores."""
    if reason := _undefined(positive, design):
        return reason
    found = means.mean(_per_case(ranks, positive, design), design)
    if found.value is None or found.low is None or found.high is None:
        return found
    value, error = found.value, (found.high - found.low) / (2 * Z)
    # Wilson's limits lean away from 0 and 1. A perfect ranking is worth its positive cases.
    size = events = _events(positive, design)
    if error > 0 and 0 < value < 1:
        size = max(value * (1 - value) / error**2, 1)
    low, high = wilson(value, size)
    # A few events may all hit or miss the top ranks by luck. One more, ranked last or first, is allowed for.
    below = hypot(value - low, Z * value / (events + 1))
    above = hypot(high - value, Z * (1 - value) / (events + 1))
    return bounded(value, value - below, value + above, len(ranks))


def paired_average_precision(
    first: np.ndarray, second: np.ndarray, positive: np.ndarray, design: Design = PLAIN
) -> Estimate:
    if reason := _undefined(positive, design):
        return reason
    found = means.paired_means(
        _per_case(first, positive, design), _per_case(second, positive, design), design
    )
    if found.value is None or found.low is None or found.high is None or np.array_equal(first, second):
        return found
    # One more event, which only one of the models ranks first, would move the difference this much.
    value, unseen = found.value, 1 / (_events(positive, design) + 1)
    below, above = (hypot(side, Z * unseen) for side in (value - found.low, found.high - value))
    p = normal_p(value, (below if value > 0 else above) / Z)
    return bounded(value, value - below, value + above, found.n, (-1.0, 1.0), p)
