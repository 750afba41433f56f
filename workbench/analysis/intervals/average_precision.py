"""Average precision, as scikit-learn defines it, with an interval from each case's influence on it."""

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals import means
from workbench.analysis.intervals.common import Z, bounded, wilson
from workbench.analysis.intervals.effective_sample import cells, compact, divide, one_group, sums
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate


def _per_case(ranks: np.ndarray, positive: np.ndarray, design: Design) -> np.ndarray:
    """Values whose mean is the average precision, and varies as it does."""
    ranks = compact(ranks)
    hits = sums(ranks, design.weigh(positive.astype(float)))
    called = sums(ranks, design.weights)[::-1].cumsum()[::-1]
    precision = divide(hits[::-1].cumsum()[::-1], called)
    value, pull = hits @ precision / hits.sum(), divide(hits, called)
    # A case counts in the precision at every positive case that is ranked no higher.
    influence = positive * (precision - value + pull.cumsum())[ranks] - (pull * precision).cumsum()[ranks]
    return (value + influence * called[0] / hits.sum()).round(12)


def _undefined(positive: np.ndarray, design: Design) -> Estimate | None:
    if not design.weigh(positive).any():
        return Estimate.undefined(messages.no_positives(), len(positive))
    if not design.weigh(~positive).any():
        return Estimate.undefined(messages.constant_outcome(), len(positive))
    return None


def average_precision(ranks: np.ndarray, positive: np.ndarray, design: Design = PLAIN) -> Estimate:
    """`ranks` are whole numbers from 0, equal for equal scores."""
    if reason := _undefined(positive, design):
        return reason
    found = means.mean(_per_case(ranks, positive, design), design)
    if found.value is None or found.low is None or found.high is None:
        return found
    value, error = found.value, (found.high - found.low) / (2 * Z)
    # Wilson's limits lean away from 0 and 1. A perfect ranking is worth its positive cases.
    size = float(cells(one_group(int(positive.sum())), 1, design.take(positive)).sizes()[0])
    if error > 0 and 0 < value < 1:
        size = max(value * (1 - value) / error**2, 1)
    return bounded(value, *wilson(value, size), len(ranks))


def paired_average_precision(
    first: np.ndarray, second: np.ndarray, positive: np.ndarray, design: Design = PLAIN
) -> Estimate:
    if reason := _undefined(positive, design):
        return reason
    return means.paired_means(_per_case(first, positive, design), _per_case(second, positive, design), design)
