"""ROC AUC from ranks, so that one sort serves every subset and every comparison."""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded, dot, edge
from workbench.analysis.intervals.effective_sample import class_sizes, compact, sums
from workbench.analysis.intervals.holding import held
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message

# With this many cases of each outcome, the paired test is DeLong's as published.
ENOUGH_OF_EACH = 30
# With fewer cases than this on the wrong side, the jackknife cannot tell how much they vary.
FEWEST_MISPLACED = 2
# DeLong's variance is 0 when no case happens to be misplaced. In a small sample, each class is given at
# least the variance of one case whose squared change of place is this large.
UNSEEN_CASE = 0.5
# Newcombe's variance assumes well-behaved scores. It is too small when, say, a model is sure of most rare
# cases and wholly wrong on the rest, so it is scaled up to stay within this factor of the measured one.
TOLERATED_EXCESS = 1.1


def ranks(scores: np.ndarray) -> np.ndarray:
    """Dense ranks from 0: equal scores share one."""
    return np.unique(scores, return_inverse=True)[1].astype(np.int32)


def auc(ranks: np.ndarray, positive: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The area under the ROC curve, with Newcombe's interval."""
    positive = positive.astype(bool, copy=False)
    if reason := _obstacle(positive, design):
        return Estimate.undefined(reason, len(ranks))
    if _tied(ranks):
        return Estimate(0.5, 0.5, 0.5, len(ranks))
    value, low, high, _ = _newcombe(ranks, positive, design)
    return bounded(value, low, high, len(ranks))


def paired_auc(
    first_ranks: np.ndarray, second_ranks: np.ndarray, positive: np.ndarray, design: Design = PLAIN
) -> Estimate:
    """The difference of two AUCs on the same cases, with its interval and p-value."""
    n, positive = len(positive), positive.astype(bool, copy=False)
    if reason := _obstacle(positive, design):
        return Estimate.undefined(reason, n)
    if _tied(second_ranks):
        if _tied(first_ranks):
            return Estimate(0.0, 0.0, 0.0, n, 1.0)
        # A constant's AUC is 0.5 for certain, so this must say what the other's own interval says.
        value, low, high, p = _newcombe(first_ranks, positive, design)
        return bounded(value - 0.5, low - 0.5, high - 0.5, n, (-0.5, 0.5), p)
    if _tied(first_ranks):
        return paired_auc(second_ranks, first_ranks, positive, design).negated()

    (area, one), (other_area, other) = (_places(r, positive, design) for r in (first_ranks, second_ranks))
    value, change = area - other_area, one - other
    del one, other
    design = _blocked(deviations := change - value, positive, design)
    deviations *= deviations
    spreads = sums(positive, design.weigh(deviations), 2) / sums(positive, design.weights, 2)
    jackknife = _jackknife([first_ranks, second_ranks], change, value, spreads, positive, design)
    sizes = class_sizes(change, positive, design) if jackknife is None else jackknife.sizes
    freedoms = np.maximum(sizes - 1, 1)
    enough = sizes.min() > ENOUGH_OF_EACH - 1e-6
    unseen = np.zeros(2) if enough else UNSEEN_CASE / sizes**2
    if jackknife is not None:
        variance, freedom = max(jackknife.variance, unseen.sum()), jackknife.freedom
    else:
        variances = np.maximum(spreads / freedoms, unseen)
        variance = variances.sum()
        freedom = inf if enough else variance**2 / (variances**2 / freedoms).sum()
    error = sqrt(variance)
    half = stdtrit(freedom, 1 - TAIL) * error
    p = 2 * stdtr(freedom, -abs(value) / error) if error else float(abs(value) < 1e-12)
    return bounded(value, value - half, value + half, n, (-1.0, 1.0), p)


def _obstacle(positive: np.ndarray, design: Design) -> Message:
    counted = design.counted(positive)
    if len(counted) == 0:
        return messages.no_cases()
    return messages.one_class_to_rank() if counted.all() or not counted.any() else NO_MESSAGE


def _blocked(deviations: np.ndarray, positive: np.ndarray, design: Design) -> Design:
    """By each case's pull on the AUC. Scores that drift move the two classes' places in opposite ways."""
    if design.times is None:
        return design
    codes = positive.astype(np.intp)
    return design.blocked(deviations / sums(codes, design.weights, 2)[codes])


def _tied(ranks: np.ndarray) -> bool:
    return bool(ranks[0] == ranks[-1] and ranks.min() == ranks.max())


@dataclass(frozen=True, slots=True)
class _Placements:
    """A key stands for a rank and a class; its place is the share of the other class on its proper side."""

    area: float
    keys: np.ndarray
    weights: np.ndarray
    places: np.ndarray

    def of_cases(self) -> tuple[float, np.ndarray]:
        """The area, and each case's place."""
        return self.area, self.places[self.keys]

    def spreads(self) -> np.ndarray:
        """The variance of the places among the negative cases and among the positive ones."""
        squares = (self.places - self.area) ** 2
        return np.array([dot(squares[k::2], self.weights[k::2]) / self.weights[k::2].sum() for k in (0, 1)])


def _placements(ranks: np.ndarray, positive: np.ndarray, design: Design) -> _Placements:
    keys = 2 * compact(ranks).astype(np.intp) + positive
    table = sums(keys, design.weights, (int(keys.max()) | 1) + 1)
    negatives, positives = table[0::2], table[1::2]
    places = np.empty(len(table))
    reached, beaten = np.cumsum(positives, out=places[0::2]), np.cumsum(negatives, out=places[1::2])
    all_positives, all_negatives = float(reached[-1]), float(beaten[-1])
    reached -= positives / 2
    beaten -= negatives / 2
    area = min(dot(positives, beaten) / (all_negatives * all_positives), 1.0)
    reached /= -all_positives
    reached += 1
    beaten /= all_negatives
    return _Placements(area, keys, table, places)


@held
def _places(ranks: np.ndarray, positive: np.ndarray, design: Design) -> tuple[float, np.ndarray]:
    return _placements(ranks, positive, design).of_cases()


def _by_sorting(ranks: np.ndarray, positive: np.ndarray) -> tuple[float, np.ndarray]:
    """The area and spreads of `_placements` for plain cases, at a cost that follows a selection's size."""
    keys = 2 * ranks + positive
    keys.sort()
    # Keys of one rank differ in their last bit at most.
    ends = np.append(np.flatnonzero((keys[1:] ^ keys[:-1]) > 1), len(keys) - 1)
    positives = np.concatenate([[0.0], np.cumsum(keys & 1, dtype=np.int32).take(ends)])
    negatives = np.concatenate([[0.0], ends + 1]) - positives

    def moments(own: np.ndarray, other: np.ndarray) -> tuple[float, float]:
        """From running counts: the mean and variance, over one class, of the other's share below it."""
        counts, below, pairs = np.diff(own), other[1:] + other[:-1], 2 * other[-1]
        mean = float(np.einsum("i,i", counts, below)) / own[-1]
        below -= mean
        return mean / pairs, float(np.einsum("i,i,i", counts, below, below)) / own[-1] / pairs**2

    area, spread = moments(positives, negatives)
    return min(float(area), 1.0), np.array([moments(negatives, positives)[1], spread])


@dataclass(frozen=True, slots=True)
class _Jackknife:
    """`sizes` are the numbers of independent negative and positive cases that would vary as much."""

    variance: float
    freedom: float
    sizes: np.ndarray


def _pairs_within(ranks: np.ndarray, positive: np.ndarray, units: np.ndarray, design: Design) -> np.ndarray:
    """For each unit, the weight of its own pairs that are in the right order, a tie counting half."""
    span = int(ranks.max()) + 1
    keys, level = np.unique(units.astype(np.int64) * span + ranks, return_inverse=True)
    negatives, positives = (sums(level, design.weigh(side), len(keys)) for side in (~positive, positive))
    owner = keys // span
    totals = sums(owner, negatives)
    beaten = np.cumsum(negatives) - negatives / 2 - (np.cumsum(totals) - totals)[owner]
    return sums(owner, positives * beaten)


def _jackknife(
    models: list[np.ndarray],
    places: np.ndarray,
    value: float,
    spreads: np.ndarray,
    positive: np.ndarray,
    design: Design,
) -> _Jackknife | None:
    """Deleting one unit at a time, for one model's ranks or the difference of two.

    A unit takes with it the pairs that its cases are in, which their places count, so one sort serves all.
    None without units, where one unit holds all of an outcome, or where all the units agree exactly.
    """
    if design.units is None:
        return None
    units = compact(design.units).astype(np.intp)
    negatives, positives = (sums(units, design.weigh(side)) for side in (~positive, positive))
    fewest = min(np.count_nonzero(negatives), np.count_nonzero(positives))
    if fewest < 2:
        return None
    some = np.zeros(len(negatives), np.intp)
    some[units] = np.arange(len(units))
    if all((each == each[some[units]]).all() for each in (positive, *models)):
        return None  # Each unit is copies of one case.
    all_negatives, all_positives = negatives.sum(), positives.sum()
    lost = sums(units, design.weigh((places - value) * np.where(positive, all_negatives, all_positives)))
    if (negatives * positives).any():  # A unit's own pairs were counted twice.
        own = sum(
            sign * _pairs_within(r, positive, units, design) for sign, r in zip((1, -1), models, strict=False)
        )
        lost -= own - value * negatives * positives
    moves = (lost / ((all_negatives - negatives) * (all_positives - positives)))[negatives + positives > 0]
    variance = float(moves.var()) * (len(moves) - 1)
    if variance < 1e-24:
        return None
    sizes = class_sizes(places, positive, Design(design.weights))
    effect = variance / max(float(spreads @ (1 / sizes)), 1e-24)
    return _Jackknife(
        variance, int(fewest) - 1, np.maximum(sizes / max(effect, 1), np.minimum(fewest, sizes))
    )


def _newcombe(ranks: np.ndarray, positive: np.ndarray, design: Design) -> tuple[float, float, float, float]:
    """The AUC, its score limits, and the p-value of the same test at 0.5.

    With units the variance is the jackknife's, and Newcombe's says only how it changes with the AUC.
    """
    jackknife = None
    if design.plain:
        value, spreads = _by_sorting(ranks, positive)
        positives = float(np.count_nonzero(positive))
        negatives = len(positive) - positives
    else:
        placed = _placements(ranks, positive, design)
        (value, places), spreads = placed.of_cases(), placed.spreads()
        design = design if design.times is None else _blocked(places - value, positive, design)
        jackknife = _jackknife([ranks], places, value, spreads, positive, design)
        if jackknife and jackknife.sizes.min() * min(value, 1 - value) < FEWEST_MISPLACED:
            least, jackknife = jackknife.sizes, None
            negatives, positives = np.minimum(least, class_sizes(places, positive, design)).tolist()
        else:
            negatives, positives = (
                jackknife.sizes if jackknife else class_sizes(places, positive, design)
            ).tolist()
    others = max((negatives + positives) / 2 - 1, 0)

    def variance(area: float) -> float:
        shape = (1 - area) / (2 - area) + area / (1 + area)
        return area * (1 - area) * (1 + others * shape) / (negatives * positives)

    if jackknife:
        stretch, freedom = jackknife.variance / variance(value), jackknife.freedom
    else:
        measured = float(spreads @ [1 / negatives, 1 / positives])
        stretch = max(measured / (TOLERATED_EXCESS * variance(value)), 1) if 0 < value < 1 else 1
        freedom = inf
    critical = float(stdtrit(freedom, 1 - TAIL))

    def accepted(area: float) -> bool:
        return (value - area) ** 2 <= critical**2 * stretch * variance(area)

    p = 2 * float(stdtr(freedom, -abs(value - 0.5) / sqrt(stretch * variance(0.5))))
    return value, edge(accepted, value, 0), edge(accepted, value, 1), p
