"""How much more evidence would settle a verdict, and intervals that allow for several looks."""

from dataclasses import replace

from scipy.special import ndtri

from workbench.analysis.intervals.common import TAIL, Z
from workbench.domain.estimate import Estimate


def widened(estimate: Estimate, looks: int) -> Estimate:
    """Each side stretched to Bonferroni's level for this many figures."""
    if looks < 2 or estimate.value is None or estimate.low is None or estimate.high is None:
        return estimate
    value, stretch = estimate.value, float(ndtri(1 - TAIL / looks)) / Z
    return replace(
        estimate, low=value - stretch * (value - estimate.low), high=value + stretch * (estimate.high - value)
    )


def growth_needed(estimate: Estimate, limit: float, *, share: bool) -> float | None:
    """How many times the cases would put the limit outside the interval, if the value stayed as it is."""
    value = estimate.value
    if value is None or estimate.low is None or estimate.high is None or abs(value - limit) < 1e-12:
        return None
    end = estimate.low if value > limit else estimate.high
    growth = ((value - end) / (value - limit)) ** 2
    if not share:
        return growth
    # A score interval takes its variance at its own end, which matters near 0 and 1.
    if not 0 < limit < 1:
        return None
    return growth * limit * (1 - limit) / (end * (1 - end)) if 0 < end < 1 else growth
