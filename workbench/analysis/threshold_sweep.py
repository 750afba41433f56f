"""What every cut-off of a score would catch."""

from dataclasses import dataclass, replace
from math import log, sqrt

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals import mover
from workbench.analysis.intervals.common import TAIL, Z, bounded
from workbench.analysis.intervals.effective_sample import class_sizes, compact, divide, effective_sizes, sums
from workbench.analysis.intervals.holding import held
from workbench.analysis.intervals.order_statistics import distinct_levels
from workbench.analysis.intervals.proportions import tango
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


def sweep(
    scores: np.ndarray, positive: np.ndarray, design: Design = PLAIN, *, ranks: np.ndarray | None = None
) -> Sweep:
    """There must be at least one case."""
    distinct, levels = distinct_levels(scores, ranks)
    hits, others = (
        sums(levels, design.weigh(side), len(distinct))[::-1].cumsum() for side in (positive, ~positive)
    )
    return Sweep(distinct[::-1], hits, others)


@held
def _widest(ranks: np.ndarray, positive: np.ndarray, design: Design) -> tuple[float, np.ndarray] | None:
    """KS, and which cases lie on the positives' side of its cut-off. None with only one outcome."""
    levels = compact(ranks)
    reached = sums(2 * levels.astype(np.intp) + positive, design.weights, 2 * int(levels.max(initial=0)) + 2)
    gaps, hits = (side.cumsum(out=side) for side in (reached[0::2], reached[1::2]))
    if not (gaps[-1] and hits[-1]):
        return None
    gaps /= gaps[-1]
    hits /= hits[-1]
    gaps -= hits
    at = np.abs(gaps, out=hits).argmax()
    return float(abs(gaps[at])), (levels > at) == (gaps[at] >= 0)


def ks(ranks: np.ndarray, positive: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The data pick the cut-off, so the lower limit holds for all cut-offs at once (Smirnov)."""
    if (widest := _widest(ranks, positive, design)) is None:
        return Estimate.undefined(messages.one_class_to_rank(), len(ranks))
    value, beyond = widest
    scale = sqrt(float((1 / effective_sizes(beyond, positive.astype(np.int8), 2, design)).sum()))
    return bounded(value, value - sqrt(-log(TAIL) / 2) * scale, value + Z / 2 * scale, len(ranks))


def paired_ks(
    first: np.ndarray, second: np.ndarray, positive: np.ndarray, design: Design = PLAIN
) -> Estimate:
    """Of two models' ranks. Each is held at its own best cut-off, which flatters both about equally.

    The difference is then the gain among the positives less that among the others, each with Tango's limits.
    """
    n, (one, other) = len(positive), (_widest(each, positive, design) for each in (first, second))
    if one is None or other is None:
        return Estimate.undefined(messages.one_class_to_rank(), n)
    change, codes = one[1].astype(np.int8) - other[1].astype(np.int8), positive.astype(np.int8)
    shares = sums(3 * codes + change + 1, design.weights, 6).reshape(2, 3)
    shares /= shares.sum(axis=1, keepdims=True)
    # Signed, since the classes are subtracted: a unit's errors then add up where they run opposite ways.
    sizes = class_sizes(change * (2 * codes - 1), positive, design)
    gains = [
        Estimate(won - lost, *tango(won, lost, size))
        for (lost, _, won), size in zip(shares.tolist(), sizes.tolist(), strict=True)
    ]
    return replace(mover.difference(gains[1], gains[0]), n=n)
