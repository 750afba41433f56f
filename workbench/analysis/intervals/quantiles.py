"""A quantile with the interval that its order statistics give, whatever the distribution."""

from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

from workbench.domain.estimate import Estimate


def quantile(values: Sequence[float], share: float) -> Estimate:
    if not len(values):
        return Estimate.undefined("Nothing was measured.")
    ordered, size = np.sort(values), len(values)
    value = float(np.quantile(ordered, share))
    at_most = bdtr(np.arange(size), size, share)
    low, high = int((at_most <= 0.025).sum()) - 1, int((at_most < 0.975).sum())
    if low < 0 or high >= size:
        return Estimate(value, n=size, note="There were too few timings for a range.")
    return Estimate(value, min(float(ordered[low]), value), max(float(ordered[high]), value), size)
