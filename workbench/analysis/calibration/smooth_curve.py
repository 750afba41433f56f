"""The flexible calibration curve: a logistic regression on a restricted cubic spline of the stated log odds
(Harrell, 2015; Van Calster and others, 2025), with a pointwise band."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtrit

from workbench.analysis.intervals.common import TAIL, dot
from workbench.analysis.intervals.effective_sample import sums, unit_totals
from workbench.analysis.intervals.sampling_design import PLAIN, Design

FEWEST = 10
"""Cases of each outcome."""
_KNOTS = {3: (0.1, 0.5, 0.9), 4: (0.05, 0.35, 0.65, 0.95), 5: (0.05, 0.275, 0.5, 0.725, 0.95)}
_REACH, _STEP = 9.2, 0.002
"""Log odds are cut at 1 in 10,000, and gathered in steps, so that a million cases fit as fast as a few."""
_RIDGE = 1e-5
"""Keeps the fit finite where the chances separate the outcomes. The band is then wide."""


@dataclass(frozen=True, eq=False)
class Steps:
    """Each case's step of log odds, which is worked out once for all selections."""

    odds: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, chance: np.ndarray) -> "Steps":
        odds = _log_odds(chance).astype(np.float32)
        return cls(odds, ((odds + _REACH) / _STEP).astype(np.int16))

    def take(self, rows: np.ndarray | slice) -> "Steps":
        return Steps(self.odds[rows], self.codes[rows])


@dataclass(frozen=True, eq=False)
class SmoothCurve:
    """`span` holds all but the most extreme of the stated chances. Outside it the curve rests on nothing."""

    knots: np.ndarray
    line: np.ndarray
    covariances: tuple[np.ndarray, ...]
    """The band takes the widest at each point."""
    reach: float
    span: tuple[float, float]

    def at(self, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How often the event happens at those stated chances, and the ends of the 95% band."""
        terms = _spline(_log_odds(chance), self.knots)
        variance = np.max([((terms @ each) * terms).sum(axis=1) for each in self.covariances], axis=0)
        odds, half = terms @ self.line, self.reach * np.sqrt(variance.clip(0))
        return expit(odds), expit(odds - half), expit(odds + half)


def _log_odds(chance: np.ndarray) -> np.ndarray:
    chance = np.fmax(np.minimum(chance, expit(_REACH), dtype=float), expit(-_REACH))
    return np.log(chance / (1 - chance))


def _spline(odds: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A column for each term. With under three knots it is a straight line."""
    terms = [np.ones(len(odds)), odds]
    beyond = np.maximum(odds - knots[:, None], 0)
    cubes = beyond * beyond * beyond
    for knot, own in zip(knots[:-2], cubes, strict=False):
        tails = (cubes[-1] * (knots[-2] - knot) - cubes[-2] * (knots[-1] - knot)) / (knots[-1] - knots[-2])
        terms.append((own + tails) / (knots[-1] - knots[0]) ** 2)
    return np.array(terms).T


def _quantiles(values: np.ndarray, weights: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    return values[np.searchsorted(weights.cumsum(), np.array(shares) * weights.sum())]


def _fit(terms: np.ndarray, totals: np.ndarray, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, and the inverse of their information."""

    def loss(line: np.ndarray) -> float:
        odds = np.einsum("ij,j", terms, line)
        return dot(totals, np.logaddexp(0, odds)) - dot(events, odds) + float(ridge @ line**2) / 2

    (flat, as_stated), ridge = np.eye(terms.shape[1])[:2], np.r_[0, np.full(terms.shape[1] - 1, _RIDGE)]
    starts = flat * logit(events.sum() / totals.sum()), as_stated
    before, line = min(((loss(each), each) for each in starts), key=lambda pair: pair[0])
    for _ in range(100):
        fitted = expit(np.einsum("ij,j", terms, line))  # Not `@`, for the reason that `dot` gives.
        information = np.einsum("ji,ik", terms.T * (totals * fitted * (1 - fitted)), terms)
        inverse = np.linalg.pinv(information + np.diag(ridge))
        step = inverse @ (np.einsum("ij,i", terms, events - totals * fitted) - ridge * line)
        while (after := loss(line + step)) > before and np.abs(step).max() > 1e-7:
            step /= 2
        line, before = line + step, after
        if np.abs(step).max() < 1e-6:
            break
    return line, inverse


def smooth_curve(steps: Steps, happened: np.ndarray, design: Design = PLAIN) -> SmoothCurve | None:
    """None with too few cases of either outcome, or where all are given one chance."""
    rarer = min(np.count_nonzero(design.weigh(each)) for each in (happened, ~happened))
    if rarer < FEWEST:
        return None
    codes = steps.codes.astype(np.intp)
    scale = len(codes) / design.total(len(codes))
    totals = sums(codes, design.weights)
    if (held := totals > 0).sum() < 2:
        return None
    odds = sums(codes, design.weigh(steps.odds))[held] / totals[held]
    totals, events = totals[held] * scale, sums(codes, design.weigh(happened))[held] * scale
    # Knots go where outcomes are in doubt: among the lowest of rare risks there is no event to bend to.
    count = 3 if rarer < 100 else 4 if rarer < 300 else 5
    knots = np.unique(_quantiles(odds, totals * expit(odds) * expit(-odds), _KNOTS[count]))
    terms = _spline(odds, knots)
    line, inverse = _fit(terms, totals, events)
    fitted, covariances, freedom = expit(terms @ line), [inverse], len(codes) - 1.0
    if not design.plain:
        places = (held.cumsum() - 1).clip(0)[codes]
        residual = happened - fitted[places]
        design = design.blocked(residual)
        squares = sums(places, design.weigh(design.weigh(np.full(len(codes), scale**2))), len(odds))
        if design.units is None:
            seen = (terms.T * sums(places, (design.weigh(residual) * scale) ** 2, len(odds))) @ terms
        else:
            scores = np.array([unit_totals(residual * term[places], design) for term in terms.T]) * scale
            seen = scores @ scores.T
        sizes = unit_totals(np.ones(len(codes)), design)
        freedom = max(sizes.sum() ** 2 / (sizes @ sizes) - 1, 1)
        seen *= (freedom + 1) / freedom
        # What the fitted chances imply is the wider where events are few, the sandwich where units differ.
        implied = (terms.T * (squares * fitted * (1 - fitted))) @ terms
        covariances = [inverse @ each @ inverse for each in (implied, seen)]
        covariances[0] += inverse @ inverse * _RIDGE
    outermost = max(0.005, 2 / len(codes))
    low, high = expit(_quantiles(odds, totals, (outermost, 1 - outermost)))
    if low == high:
        return None
    return SmoothCurve(knots, line, tuple(covariances), float(stdtrit(freedom, 1 - TAIL)), (low, high))
