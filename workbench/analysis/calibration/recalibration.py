"""Restating a model's chances so that they match what happened."""

from functools import lru_cache

import numpy as np
from scipy.special import expit, logit

from workbench.analysis.intervals.effective_sample import sums
from workbench.analysis.intervals.order_statistics import distinct_levels
from workbench.analysis.intervals.sampling_design import Design

FOLDS = 5
FEWEST = 50
"""Cases, with ten of each outcome."""
ISOTONIC_FROM = 5_000
"""On fewer cases a free-form curve follows the noise, and a logistic one does better."""
_MOST_FITTED = 100_000
_MARGINS = (1e-6, 1e-3, 1e-2)
"""How far chances are kept from 0 and 1. A forest's exact zeros would otherwise decide the whole curve."""


def _corners(stated: np.ndarray, weights: np.ndarray, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from scipy.optimize import isotonic_regression

    stated, weights, events = stated[weights > 0], weights[weights > 0], events[weights > 0]
    fit = isotonic_regression(events / weights, weights=weights)
    corners = np.unique([fit.blocks[:-1], fit.blocks[1:] - 1])
    return stated[corners], fit.x[corners]


def isotonic(chance: np.ndarray, happened: np.ndarray, design: Design) -> tuple[np.ndarray, np.ndarray]:
    """The corners of the rising curve that fits best (CORP): stated chances, and the rates there."""
    stated, levels = np.unique(chance, return_inverse=True)
    return _corners(stated, sums(levels, design.weights), sums(levels, design.weigh(happened)))


def _logistic(chance: np.ndarray, happened: np.ndarray, design: Design, new: np.ndarray) -> np.ndarray:
    """Platt's scaling, held slightly towards leaving the chances as they are."""
    from scipy.optimize import minimize

    weights = design.weigh(np.ones(len(chance)))
    weights = weights / weights.mean()

    def log_odds(chances: np.ndarray, margin: float) -> np.ndarray:
        return logit(np.clip(chances, margin, 1 - margin))

    def loss(line: np.ndarray, odds: np.ndarray) -> tuple[float, np.ndarray]:
        fitted, drift = line[0] + line[1] * odds, line - (0, 1)
        residual = weights * (expit(fitted) - happened)
        value = weights @ (np.logaddexp(0, fitted) - happened * fitted) + drift @ drift / 2
        return float(value), np.array([residual.sum(), residual @ odds]) + drift

    fits = {
        margin: minimize(loss, np.array([0.0, 1.0]), (log_odds(chance, margin),), jac=True, method="BFGS")
        for margin in _MARGINS
    }
    best = min(fits, key=lambda margin: fits[margin].fun)
    intercept, slope = fits[best].x
    return expit(intercept + slope * log_odds(new, best))


@lru_cache(maxsize=1)
def _folds(units: int) -> np.ndarray:
    return (np.random.default_rng(0).permutation(units) % FOLDS).astype(np.int8)


def cross_fitted(
    chance: np.ndarray,
    happened: np.ndarray,
    design: Design,
    *,
    logistic: bool = False,
    ranks: np.ndarray | None = None,
) -> np.ndarray | None:
    """Each case's chance, restated by a curve fitted without its unit. None on too few cases.

    `logistic` rules out the free-form curve, whose chances of exactly 0 have no calibration slope.
    """
    units = (
        np.arange(len(chance)) if design.units is None else np.unique(design.units, return_inverse=True)[1]
    )
    if len(chance) < FEWEST or units.max() < 2 * FOLDS or min(happened.sum(), (~happened).sum()) < 10:
        return None
    folds, restated = _folds(int(units.max()) + 1)[units], np.empty(len(chance))
    if logistic or len(chance) < ISOTONIC_FROM:
        for fold in range(FOLDS):
            held, rest = folds == fold, np.flatnonzero(folds != fold)
            rest = rest[:: -(-len(rest) // _MOST_FITTED)]
            restated[held] = _logistic(chance[rest], happened[rest], design.take(rest), chance[held])
        return restated
    # One sort serves every fold.
    stated, levels = distinct_levels(chance, ranks)
    cells = levels * FOLDS + folds
    weights, events = (
        sums(cells, each, len(stated) * FOLDS).reshape(-1, FOLDS)
        for each in (design.weights, design.weigh(happened))
    )
    curves = np.empty((len(stated), FOLDS))
    for fold in range(FOLDS):
        others = (np.arange(FOLDS) != fold).astype(float)
        totals = (np.einsum("ij,j", each, others) for each in (weights, events))
        curves[:, fold] = np.interp(stated, *_corners(stated, *totals))
    return curves.ravel()[cells]
