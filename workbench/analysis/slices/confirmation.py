"""Testing a slice on cases that had no part in finding it.

A loss is how badly a case was answered: true or false, or a size from 0 up. The p-values are doubled
one-sided ones, so that they read like the two-sided ones elsewhere.
"""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.intervals import means, proportions
from workbench.analysis.intervals.effective_sample import divide, sums
from workbench.analysis.intervals.mover import difference
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

_TAMED_ABOVE = 0.99
_CASES_PER_BAND, _MOST_BANDS = 100, 20


@dataclass(frozen=True)
class Contrast:
    """A slice's figure beside that of the other cases."""

    inside: Estimate
    rest: Estimate
    p: float

    def exceeds(self, factor: float) -> bool:
        return (self.inside.value or 0) > factor * (self.rest.value or 0)


def average(loss: np.ndarray, design: Design) -> Estimate:
    """The mean loss with its interval: a share where the loss is right or wrong."""
    return (
        proportions.share(loss, design)
        if loss.dtype == bool
        else means.mean(loss, design, bounds=(0, np.inf))
    )


def saving(loss: np.ndarray, other: np.ndarray, design: Design) -> Estimate:
    """How much lower the other's loss is, on the same cases."""
    both_marks = loss.dtype == bool and other.dtype == bool
    return (proportions.paired_shares if both_marks else means.paired_means)(loss, other, design)


def p_above_zero(gap: Estimate) -> float:
    """The gap's p-value where it is positive, and 1 otherwise."""
    return gap.p if gap.p is not None and (gap.value or 0) > 0 else 1.0


def tamed(loss: np.ndarray) -> np.ndarray:
    """With the largest hundredth cut down, so that a few wild cases can neither make nor hide a slice."""
    if loss.dtype == bool or not len(loss):
        return loss.astype(float)
    return np.minimum(loss, np.quantile(loss, _TAMED_ABOVE, method="higher") or np.inf)


def contrast(loss: np.ndarray, inside: np.ndarray, design: Design) -> Contrast:
    """Whether the loss is higher inside than in the rest."""
    here, rest = (average(loss.compress(part), design.take(part)) for part in (inside, ~inside))
    if not (here.defined and rest.defined):
        return Contrast(here, rest, 1.0)
    p = _fisher(loss, inside, design) if loss.dtype == bool else p_higher(tamed(loss), inside, design)
    return Contrast(here, rest, p)


def p_higher(values: np.ndarray, inside: np.ndarray, design: Design) -> float:
    """The p-value for a higher mean inside the slice than outside it."""
    here, rest = (means.mean(values.compress(part), design.take(part)) for part in (inside, ~inside))
    return p_above_zero(difference(here, rest))


def _fisher(wrong: np.ndarray, inside: np.ndarray, design: Design) -> float:
    """Fisher's exact test, on what the cases are worth once the rows of a unit count together."""
    rates, sizes, _ = proportions.tally(wrong, inside, 2, design)
    sizes = np.maximum(sizes.round(), 1)
    counts = (rates * sizes).round()
    return min(2 * hypergeometric_tail(counts[1], sizes.sum(), counts.sum(), sizes[1]), 1.0)


def hypergeometric_tail(least: float, total: float, marked: float, drawn: float) -> float:
    """The chance of drawing at least so many marked. Importing SciPy's takes as long as the whole search."""
    found = np.arange(max(drawn + marked - total, 0), min(marked, drawn) + 1)
    below = found[:-1]
    ratios = (marked - below) * (drawn - below) / ((below + 1) * (total - marked - drawn + below + 1))
    logs = np.append(0, np.log(ratios).cumsum())
    chances = np.exp(logs - logs.max())
    return float(chances[found >= least].sum() / chances.sum())


def usual_loss(loss: np.ndarray, stated: np.ndarray, design: Design = PLAIN) -> np.ndarray:
    """For each case, the average loss of the cases on which the model states about the same chance.

    A model that is overconfident everywhere has one fault, not a weak spot in every slice. Measuring
    against what its chances turn out to mean, not against their face value, keeps the two apart.
    """
    count = int(np.clip(len(loss) // _CASES_PER_BAND, 2, _MOST_BANDS))
    # At a low cut-off most alerts are expected to be wrong. No band may mix them with the other answers.
    edges = np.append(design.quantile(stated, np.arange(1, count) / count), 0.5)
    bands = np.searchsorted(np.unique(edges), stated)
    return divide(sums(bands, design.weigh(loss.astype(float))), sums(bands, design.weights))[bands]
