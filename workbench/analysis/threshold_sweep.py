"""What every cut-off of a score would catch."""

from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, Z, bounded
from workbench.analysis.intervals.effective_sample import compact, divide, effective_sizes, sums
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Sweep:
    """At each distinct score, from the highest down: the weight of cases at it or above, by outcome."""

    cuts: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray

    @property
    def total(self) -> float:
        return float(self.hits[-1] + self.false_alarms[-1])

    @property
    def misses(self) -> np.ndarray:
        return self.hits[-1] - self.hits

    @property
    def recall(self) -> np.ndarray:
        return divide(self.hits, self.hits[-1:])

    @property
    def false_positive_rate(self) -> np.ndarray:
        return divide(self.false_alarms, self.false_alarms[-1:])

    @property
    def precision(self) -> np.ndarray:
        return divide(self.hits, self.hits + self.false_alarms)

    def at(self, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Hits and false alarms at any cut-offs."""
        places = np.searchsorted(-self.cuts, -cuts, side="right")
        return np.append(0, self.hits)[places], np.append(0, self.false_alarms)[places]

    def spread_out(self, most: int) -> np.ndarray:
        """Places that are evenly spaced along the ROC curve, for drawing."""
        along = self.recall + self.false_positive_rate
        return np.unique(np.searchsorted(along, np.linspace(0, along[-1], most)).clip(max=len(along) - 1))


def sweep(scores: np.ndarray, positive: np.ndarray, design: Design = PLAIN) -> Sweep:
    """There must be at least one case."""
    distinct, levels = np.unique(scores, return_inverse=True)
    hits, others = (
        sums(levels, design.weigh(side), len(distinct))[::-1].cumsum() for side in (positive, ~positive)
    )
    return Sweep(distinct[::-1], hits, others)


def ks(ranks: np.ndarray, positive: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The data pick the cut-off, so the lower limit holds for all cut-offs at once (Smirnov)."""
    n, keys = len(ranks), 2 * compact(ranks).astype(np.intp) + positive
    reached = sums(keys, design.weights, (int(keys.max(initial=0)) | 1) + 1).reshape(-1, 2).cumsum(axis=0)
    if not reached[-1].all():
        return Estimate.undefined(messages.one_class_to_rank(), n)
    gaps = np.abs(np.diff(reached / reached[-1], axis=1))
    value = float(gaps.max())
    sizes = effective_sizes(keys // 2 > gaps.argmax(), positive.astype(np.intp), 2, design)
    scale = sqrt(float((1 / sizes).sum()))
    return bounded(value, value - sqrt(-log(TAIL) / 2) * scale, value + Z / 2 * scale, n)
