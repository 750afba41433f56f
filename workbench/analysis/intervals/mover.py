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
    # What unsure marks could do is no matter of chance, so it adds in full.
    (fall, rise), (its_fall, its_rise) = first.slack, second.slack
    slack = fall + its_rise, rise + its_fall
    down = math.hypot(first.value - fall - first.low, second.high - its_rise - second.value)
    up = math.hypot(first.high - rise - first.value, second.value - its_fall - second.low)
    towards_zero, distance = (down, value - slack[0]) if value > 0 else (up, -value - slack[1])
    p = float(2 * ndtr(-max(distance, 0) * _Z / towards_zero)) if towards_zero else float(distance <= 0)
    return Estimate(value, value - slack[0] - down, value + slack[1] + up, first.n, p, first.note, slack)
