"""How much more evidence would settle a verdict, and intervals that allow for several looks."""

from dataclasses import replace
from math import sqrt

from scipy.special import nctdtrit, ndtri, stdtrit

from workbench.analysis.intervals.common import TAIL, Z, edge
from workbench.domain.estimate import Estimate

POWER = 0.8


def widened(estimate: Estimate, looks: int) -> Estimate:
    """Each side stretched to Bonferroni's level for this many figures."""
    if looks < 2 or estimate.value is None or estimate.low is None or estimate.high is None:
        return estimate
    value, stretch = estimate.value, float(ndtri(1 - TAIL / looks)) / Z
    return replace(
        estimate, low=value - stretch * (value - estimate.low), high=value + stretch * (estimate.high - value)
    )


def growth_needed(estimate: Estimate, limit: float, *, share: bool, units: int | None = None) -> float | None:
    """How many times the evidence would settle it four times in five, if the value is the truth.

    With `units`, it is their number that must grow, and part of the width is only the price of having few.
    """
    value = estimate.value
    if value is None or estimate.low is None or estimate.high is None or abs(value - limit) < 1e-12:
        return None
    end = estimate.low if value > limit else estimate.high
    # Standard errors, as parts of the distance to the limit: were the limit the truth, and were the value.
    at_limit = at_value = abs((value - end) / (value - limit)) / Z
    if share and not 0 < limit < 1:
        return None
    if (
        share and 0 < end < 1
    ):  # A score interval takes its variance at its own end, which matters near 0 and 1.
        at_limit *= sqrt(limit * (1 - limit) / (end * (1 - end)))
        at_value *= sqrt(value * (1 - value) / (end * (1 - end)))
    if units is None or units < 2:
        return (Z * at_limit + float(ndtri(POWER)) * at_value) ** 2
    price = float(stdtrit(units - 1, 1 - TAIL)) / Z

    def enough(growth: float) -> bool:
        reach = stdtrit(units * growth - 1, 1 - TAIL) * at_limit
        if reach < 30 * at_value:  # Few units may also understate how much they differ: a noncentral t.
            reach = nctdtrit(units - 1, reach / at_value, POWER) * at_value
        return bool(reach / price <= sqrt(growth))

    return edge(enough, max(20 * (Z * at_limit + at_value) ** 2, 1), 1)
