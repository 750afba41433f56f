"""Figures for single items, their ranks, and the weights that follow (Haupt and others, 2026)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from workbench.analysis.intervals.common import Z, wilson

# Two equally precise figures differ at the 5% level once their ranges at this width no longer overlap.
_Z = Z / 2**0.5
_TAIL = float(special.ndtr(-_Z))


@dataclass(frozen=True, eq=False)
class Figures:
    """A value per item, or NaN. Items whose ranges from `low` to `high` do not overlap differ clearly."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def exact(cls, values: np.ndarray) -> Self:
        return cls(values, values, values)

    @property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.value)

    def negated(self) -> "Figures":
        return Figures(-self.value, -self.high, -self.low)


def _tidy(values: np.ndarray, scale: float) -> np.ndarray:
    """Without the last digits of the arithmetic, which would break ties and make a level line rise."""
    step = 2.0 ** np.floor(np.log2(scale or 1.0) - 36)
    return np.round(values / step) * step + 0.0


def _size(scores: np.ndarray) -> float:
    return float(np.abs(scores[np.isfinite(scores)]).max(initial=0))


def slopes(scores: np.ndarray, steps: np.ndarray) -> Figures:
    """The least-squares gain per step. `scores` has a row per item and a column for each of `steps`."""
    centred = steps - steps.mean()
    spread, spare = float(centred @ centred), len(steps) - 2
    level = scores - scores.mean(axis=1, keepdims=True)
    slope = _tidy(level @ centred / spread, _size(scores))
    if spare < 1 or np.isnan(slope).all():
        return Figures(slope, slope - np.inf, slope + np.inf)
    scatter = ((level - np.outer(slope, centred)) ** 2).sum(axis=1) / spare
    # A few scores may lie on a line by luck, so no item is taken to be steadier than the average one.
    margin = _Z * np.sqrt(np.maximum(scatter, np.nanmean(scatter)) / spread)
    return Figures(slope, slope - margin, slope + margin)


def variances(steps: Sequence[np.ndarray]) -> Figures:
    """Pooled within steps, each of which has a row per item and a column per seed or repeat."""
    spare = np.array([step.shape[1] - 1 for step in steps])
    shares, size = spare / spare.sum(), max(map(_size, steps))
    pooled = _tidy(shares @ np.array([step.var(axis=1, ddof=1) for step in steps]), size**2)
    if all(np.isin(step[~np.isnan(step)], (0, 1)).all() for step in steps):
        # Right or wrong: a few equal answers do not show that the next would be the same.
        low, high = np.tensordot(shares, np.array([_coin_variance(step) for step in steps]), 1)
        return Figures(pooled, np.minimum(low, pooled), np.maximum(high, pooled))
    total = spare.sum()
    return Figures(pooled, *(pooled * total / special.chdtri(total, tail) for tail in (_TAIL, 1 - _TAIL)))


def _coin_variance(step: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = wilson(step.mean(axis=1), np.full(len(step), step.shape[1]), _Z)
    middle = np.clip(0.5, low, high)
    return np.minimum(low * (1 - low), high * (1 - high)), middle * (1 - middle)


def rated(means: np.ndarray, rows: np.ndarray, ratings: np.ndarray) -> Figures:
    """Items' mean ratings, with ranges from how far the ratings of one item usually lie apart."""
    counts = np.bincount(rows, minlength=len(means))
    centres = np.bincount(rows, ratings, len(means)) / np.maximum(counts, 1)
    spare = len(rows) - np.count_nonzero(counts)
    scatter = ((ratings - centres[rows]) ** 2).sum() / spare if spare else np.inf
    margin = _Z * np.sqrt(scatter / np.maximum(counts, 1))
    return Figures(means, np.maximum(means - margin, 0), means + margin)


def ranks(figures: Figures) -> Figures:
    """1 is the highest, and equal items share their best place.

    The range runs from just behind the items that are clearly higher to just ahead of those clearly lower.
    """
    known = figures.known
    value, low, high = (each[known] for each in (figures.value, figures.low, figures.high))
    found = np.full((3, len(known)), np.nan)
    found[0, known] = len(value) + 1 - np.searchsorted(np.sort(value), value, side="right")
    found[1, known] = len(value) + 1 - np.searchsorted(np.sort(low), high, side="right")
    found[2, known] = len(value) - np.searchsorted(np.sort(high), low, side="left")
    return Figures(*found)


@dataclass(frozen=True, eq=False)
class Suggestion:
    """Suggested weights for the items, against which other weights can be scored."""

    weights: Figures
    stakes: np.ndarray
    """m + r·s²: how much it costs to be wrong about each item's weight."""

    def loss(self, other: np.ndarray) -> float:
        """Of other weights at their best scale, as a share of the loss from using no item at all."""
        known = self.weights.known
        best, stakes, other = self.weights.value[known], self.stakes[known], other[known]
        size = stakes @ other**2
        scaled = other * (stakes @ (other * best)) / size if size else other
        return float(stakes @ (scaled - best) ** 2 / (stakes @ best**2))


def suggest(
    welfare: Figures, improvability: Figures, variance: Figures, aversion: float
) -> Suggestion | None:
    """w·m / (m + r·s²) for items that have all three. None where no item that matters can be improved."""
    known = welfare.known & improvability.known & variance.known
    gain, noise = np.maximum(improvability.value, 0), variance.value
    if not (gain[known] * welfare.value[known] > 0).any():
        return None
    gain_unit, noise_unit = gain[known].mean(), noise[known].mean() or 1.0

    def weight(w: np.ndarray, m: np.ndarray, s2: np.ndarray) -> np.ndarray:
        m = np.maximum(m, 0) / gain_unit
        ratio = np.divide(aversion * s2 / noise_unit, m, out=np.full(len(m), np.inf), where=m > 0)
        return np.where(known, np.divide(w, 1 + ratio, out=np.zeros(len(m)), where=m > 0), np.nan)

    weights = Figures(
        weight(welfare.value, improvability.value, noise),
        weight(welfare.low, improvability.low, variance.high),
        weight(welfare.high, improvability.high, variance.low),
    )
    return Suggestion(weights, gain / gain_unit + aversion * noise / noise_unit)
