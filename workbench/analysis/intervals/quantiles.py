"""A quantile with the interval that its order statistics give, whatever the distribution."""

from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

from workbench.analysis import messages
from workbench.domain.estimate import Estimate


def quantile(values: Sequence[float], share: float) -> Estimate:
    """A quantile, with an interval from the order statistics where there are enough values."""
    if not len(values):
        return Estimate.undefined(messages.nothing_measured())
    ordered, size = np.sort(values), len(values)
    value = float(np.quantile(ordered, share))
    at_most = bdtr(np.arange(size), size, share)
    low, high = int((at_most <= 0.025).sum()) - 1, int((at_most < 0.975).sum())
    if low < 0 or high >= size:
        return Estimate(value, n=size, note=messages.too_few_timings())
    return Estimate(value, min(float(ordered[low]), value), max(float(ordered[high]), value), size)
