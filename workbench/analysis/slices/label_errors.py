"""Recorded outcomes that every predictor disputes, and whether there are more than luck explains.

Picking the cases is a consensus filter, after Brodley and Friedl. Such a filter picks cases from any noisy
outcome, however well it was recorded, so the count is tested against what noise alone would give.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log, sqrt
from typing import Any

import numpy as np
from scipy.special import betainc, expit, logit, ndtr

from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.effective_sample import effective_size
from workbench.analysis.intervals.sampling_design import Design

DOUBTS = (0.1, 0.03, 0.01)
"""The chances of being wrong, by their own account, below which predictors count as sure."""
REACHES = (3.0, 6.0)
"""The multiples of an ordinary large miss, the 95th percentile, beyond which a number is far out."""
EXCESS = 2.0
"""Stated chances are never exact, so an alarm takes clearly more than this many times the expected count."""

# No predictor is believed when it claims to be wrong less often than this.
_LEAST_DOUBT = 1e-3
# Stricter than usual, since real chances follow a logistic curve only roughly.
_FLOOR_ALPHA = 0.01
_CASES_PER_BAND, _MOST_BANDS = 200, 10


@dataclass(frozen=True, eq=False)
class LabelErrors:
    """The cases whose recorded outcome may be wrong, and whether they are more than chance would give."""

    rows: np.ndarray
    """The most surprising first."""
    among: int
    expected: float
    """How many there would be, at most, if every outcome were rightly recorded."""
    level: float
    """The doubt or the reach that defines them."""
    p: float

    @property
    def too_many(self) -> bool:
        return self.p < ALPHA


def _tested(
    odd: np.ndarray, among: np.ndarray, rate: float, order: np.ndarray, level: float, design: Design
) -> LabelErrors:
    rows, p = np.flatnonzero(odd & among), 1.0
    if len(rows) and rate * EXCESS < 1:
        size = effective_size(odd[among], design.take(among))
        count = size * odd[among].mean()
        p = float(betainc(count, size - count + 1, rate * EXCESS))
    total = int(among.sum())
    return LabelErrors(rows[np.argsort(order[rows], kind="stable")], total, rate * total, level, p)


def _clearest(tried: Sequence[LabelErrors]) -> LabelErrors:
    """The widest net that holds too many, by Bonferroni's correction; failing that, the widest."""
    found = next((each for each in tried if each.p * len(tried) < ALPHA), tried[0])
    return replace(found, p=min(found.p * len(tried), 1.0))


def disputed_classes(
    agreed: np.ndarray, wrong: np.ndarray, doubt: np.ndarray, claimed: np.ndarray, design: Design
) -> LabelErrors:
    """`agreed`: all give one answer. `doubt`: the highest chance that any gives to its being wrong.

    `claimed` is the same without predictors that were fitted on these outcomes, and so have learnt to
    expect their noise. One honest model is enough to prevent an alarm. Overconfident ones exceed their
    claims on any data, so the mistakes must also level off as the predictors grow surer, as slips would.
    """

    def counted(chances: np.ndarray) -> LabelErrors:
        tried = []
        for level in DOUBTS:
            sure = agreed & (doubt <= level)
            rate = float(np.maximum(chances[sure], _LEAST_DOUBT).mean()) if sure.any() else 0.0
            tried.append(_tested(wrong, sure, rate, doubt, level, design))
        return _clearest(tried)

    found = counted(claimed)
    if (
        found.too_many
        and (p := _levels_off(wrong[agreed], doubt[agreed], design.take(agreed))) < _FLOOR_ALPHA
    ):
        return replace(found, p=max(found.p, p))
    return replace(counted(doubt), p=1.0)


def _levels_off(wrong: np.ndarray, doubt: np.ndarray, design: Design) -> float:
    """The p-value of a floor under a logistic curve of mistakes by doubt, by the ratio of likelihoods."""
    from scipy.optimize import minimize

    odds, band = np.unique(logit(doubt.clip(1e-6, 1 - 1e-6)).round(1), return_inverse=True)
    worth = effective_size(wrong, design) / len(wrong)
    misses, hits = np.bincount(band, wrong) * worth, np.bincount(band, ~wrong) * worth

    def misfit(curve: np.ndarray) -> float:
        slope, shift, floor = curve
        chance = (floor + (1 - floor) * expit(slope * odds + shift)).clip(1e-12, 1 - 1e-12)
        return float(-misses @ np.log(chance) - hits @ np.log1p(-chance))

    def best(start: Sequence[float], highest_floor: float) -> Any:
        return minimize(misfit, start, method="SLSQP", bounds=[(0, 20), (-20, 20), (0, highest_floor)])

    smooth = min((best((slope, 0, 0), 0) for slope in (0.3, 1)), key=lambda fit: fit.fun)
    floored = best((*smooth.x[:2], wrong.mean() / 4), 0.5)
    # The floor cannot be below 0, which halves the usual p-value.
    return float(ndtr(-sqrt(2 * max(smooth.fun - floored.fun, 0))))


def far_numbers(truth: np.ndarray, predictions: np.ndarray, design: Design) -> LabelErrors | None:
    """`predictions` has a row per predictor. None where nearly all cases are predicted exactly.

    Honest errors can have a long tail. The expected count therefore extends their 75th and 95th percentiles
    by a power law, which dies away more slowly than the usual shapes do.
    """
    miss = np.maximum(np.maximum(truth - predictions.max(axis=0), predictions.min(axis=0) - truth), 0)
    middle = np.median(predictions, axis=0)
    ordinary = np.abs(truth - middle)
    if not np.quantile(ordinary, 0.75) > 0:
        return None
    # Larger amounts usually miss by more, so each miss is measured against those of like predictions.
    count = int(np.clip(len(truth) // _CASES_PER_BAND, 1, _MOST_BANDS))
    bands = np.searchsorted(np.quantile(middle, np.arange(1, count) / count), middle)
    scale = np.full(len(truth), np.quantile(ordinary, 0.75) / 10)
    for band in np.unique(bands):
        scale[bands == band] = np.maximum(scale[bands == band], np.quantile(ordinary[bands == band], 0.75))
    usual, large = np.quantile(ordinary / scale, [0.75, 0.95])
    power = log(5) / log(max(large / usual, 1.5))
    size, everyone = miss / scale / large, np.ones(len(truth), dtype=bool)
    return _clearest(
        [_tested(size > far, everyone, 0.05 * far**-power, -size, far, design) for far in REACHES]
    )
