"""The difference of two estimates from their intervals alone, by Zou and Donner's method (MOVER)."""

import math

from scipy.special import ndtr

from workbench.domain.estimate import Estimate

_Z = 1.959963984540054


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Exact enough for separate samples, and cautious where the two rise and fall together."""
    if first.value is None or second.value is None:
        return Estimate.undefined(first.note if first.value is None else second.note)
    value = first.value - second.value
    if first.low is None or first.high is None or second.low is None or second.high is None:
        return Estimate(value, n=first.n, note=first.note)
    down = math.hypot(first.value - first.low, second.high - second.value)
    up = math.hypot(first.high - first.value, second.value - second.low)
    towards_zero = down if value > 0 else up
    p = float(2 * ndtr(-abs(value) * _Z / towards_zero)) if towards_zero else float(value == 0)
    return Estimate(value, value - down, value + up, first.n, p, first.note)
