"""A figure with each case's influence on it, from which come its interval and any paired difference."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from workbench.analysis.intervals import means
from workbench.analysis.intervals.common import Z, bounded, normal_p, wilson
from workbench.analysis.intervals.effective_sample import effective_size
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Linearised:
    """`kind` chooses the interval: Wilson's for a share, that of a skewed mean, or Wald's."""

    value: float
    influence: np.ndarray
    kind: Literal["share", "mean", "normal"] = "share"
    scale: float = 1.0
    """A share's value times this lies between 0 and 1."""
    least_spread: float = 0.0
    """A floor on the influence's variance, where a few events can hide how much they vary."""
    most_cases: float = np.inf
    """A share is never worth more plain cases than this."""
    unseen: float = 0.0
    """About how far one more case of the scarcest kind could move it."""
    counted: bool = False
    """It counts decisions, so two models that differ can still agree on every case behind it."""
    bounds: tuple[float, float] = (-np.inf, np.inf)

    def estimate(self, design: Design) -> Estimate:
        n, spread = len(self.influence), max(design.average(self.influence**2), self.least_spread)
        if self.kind == "mean":
            found = means.mean(self.value + self.influence, design, bounds=self.bounds)
            return replace(found, value=self.value) if found.defined else found
        size = effective_size(self.influence, design)
        if self.kind == "normal":
            half = Z * np.sqrt(spread / size)
            return bounded(self.value, self.value - half, self.value + half, n, self.bounds)
        rate, spread = min(max(self.value * self.scale, 0.0), 1.0), spread * self.scale**2
        worth = rate * (1 - rate) / spread if spread > 1e-20 and 1e-12 < rate < 1 - 1e-12 else np.inf
        low, high = wilson(rate, max(min(worth, self.most_cases / n) * size, 1e-9))
        return bounded(self.value, low / self.scale, high / self.scale, n, (0, 1 / self.scale))

    def minus(self, other: "Linearised", design: Design) -> Estimate:
        """On the same cases."""
        gap, change = self.value - other.value, self.influence - other.influence
        if abs(gap) < 1e-12 and np.abs(change).max() < 1e-9:
            if not self.counted:
                return Estimate(0.0, 0.0, 0.0, len(change), p=1.0)
            gap, change = 0.0, np.zeros(len(change))
        found = means.paired_means(gap + change, np.zeros(len(change)), design)
        if not self.unseen or found.low is None or found.high is None:
            return found
        # Two models may differ on a kind of case that so few events do not show.
        unseen = max(self.unseen, other.unseen) * design.average(design.weigh(np.ones(found.n)))
        unseen *= found.n / design.total(found.n)
        down, up = np.hypot(gap - found.low, Z * unseen), np.hypot(found.high - gap, Z * unseen)
        p = max(found.p or 0, normal_p(gap, float(down if gap > 0 else up) / Z))
        return bounded(gap, gap - down, gap + up, found.n, (-np.inf, np.inf), p)
