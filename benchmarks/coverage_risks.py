"""Trials for the figures of a risk model and of ordered classes. Their truths come from quadrature."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from benchmarks.coverage_worlds import World, holds
from workbench.analysis.calibration import weak_calibration
from workbench.analysis.calibration.smooth_curve import Steps, smooth_curve
from workbench.analysis.intervals import means, proportions
from workbench.analysis.intervals.average_precision import average_precision, paired_average_precision
from workbench.analysis.intervals.roc_auc import ranks
from workbench.analysis.intervals.weighted_kappa import paired_weighted_kappa, weighted_kappa
from workbench.domain.estimate import Estimate

_NORMAL = ndtri((np.arange(100_000) + 0.5) / 100_000)


@cache
def _population(centre: float, spread: float, boldness: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """The stated and the true chances of `World.forecasts`."""
    odds = logit(centre) + spread * _NORMAL
    return expit(boldness * odds), expit(odds)


@cache
def _weak_truth(figure: str, centre: float, spread: float, boldness: float = 1) -> float:
    from scipy.optimize import brentq

    stated, real = _population(centre, spread, boldness)
    if figure == "intercept":
        return brentq(lambda shift: np.mean(expit(logit(stated) + shift) - real), -20, 20)
    return 1 / boldness if figure == "slope" else real.mean() / stated.mean()


def weak(world: World, figure: str, *model: float) -> bool | None:
    found = getattr(weak_calibration, figure)(*world.forecasts(*model), world.design)
    return holds(found, _weak_truth(figure, *model))


def curve(world: World, centre: float, spread: float, bend: float) -> bool | None:
    """At one stated chance, drawn like a case's. With a `bend` the truth is no line, and no spline."""

    def real(odds: np.ndarray) -> np.ndarray:
        return expit(odds + bend * np.tanh(odds - logit(centre)) ** 2)

    odds = logit(centre) + spread * world.normal()
    found = smooth_curve(Steps.of(expit(odds)), world.happens(real(odds)), world.design)
    if found is None:
        return None
    at = np.clip(expit(logit(centre) + spread * world.random.standard_normal(1)), *found.span)
    return holds(Estimate(*(each[0] for each in found.at(at))), real(logit(at))[0])


def oversampled(world: World, figure: str, centre: float) -> bool | None:
    """Every event is kept, and a quarter of the other cases, which then weigh four times as much."""
    chance, happened = world.forecasts(centre, 1)
    kept = np.flatnonzero(happened | (world.random.random(world.rows) < 0.25))
    weights = world.design.weigh(np.where(happened, 1.0, 4.0))
    design = replace(world.design, weights=weights, sampled=True).take(kept)
    if figure != "curve":
        found = getattr(weak_calibration, figure)(chance[kept], happened[kept], design)
        return holds(found, _weak_truth(figure, centre, 1))
    fitted = smooth_curve(Steps.of(chance[kept]), happened[kept], design)
    return fitted and holds(Estimate(*(each[0] for each in fitted.at(chance[:1]))), chance[0])


@cache
def _cut_truths(cut: float, *model: float) -> dict[str, float]:
    stated, real = _population(*model)
    cleared, alert = (1 - real) * (stated < cut), stated >= cut
    return {
        "specificity": cleared.sum() / (1 - real).sum(),
        "npv": cleared.sum() / (~alert).sum(),
        "net_benefit": np.mean(alert * (real - (1 - real) * cut / (1 - cut))),
    }


def at_cut_off(world: World, figure: str, cut: float, *model: float) -> bool | None:
    chance, happened = world.forecasts(*model)
    alert, odds = chance >= cut, cut / (1 - cut)
    if figure == "net_benefit":
        found = means.mean(np.where(happened, 1.0, -odds) * alert, world.design, bounds=(-odds, 1))
    else:
        hits, among = (~alert, ~happened) if figure == "specificity" else (~happened, ~alert)
        found = proportions.share(hits[among], world.design.take(among))
    return holds(found, _cut_truths(cut, *model)[figure])


@cache
def _precision_truth(prevalence: float, area: float) -> float:
    cuts = _NORMAL + 2**0.5 * ndtri(area)
    found = prevalence * ndtr(-_NORMAL)
    return float(np.mean(found / (found + (1 - prevalence) * ndtr(-cuts))))


def precision(world: World, prevalence: float, *areas: float) -> bool | None:
    """Of one model with that AUC, or the difference between two."""
    positive, *scores = world.scores(prevalence, areas[0], areas[-1])
    method = average_precision if len(areas) == 1 else paired_average_precision
    first, *second = (_precision_truth(prevalence, area) for area in areas)
    return holds(method(*map(ranks, scores[: len(areas)]), positive, world.design), first - sum(second))


@cache
def _kappa_truth(cuts: tuple[float, ...], wild: float, noise: float) -> float:
    levels = np.arange(len(cuts) + 1)
    given = np.diff(ndtr((np.array([-np.inf, *cuts, np.inf]) - _NORMAL[:, None]) / noise))
    given = (1 - wild) * given + wild / len(levels)
    table = np.eye(len(levels))[np.digitize(_NORMAL, cuts)].T @ given / len(_NORMAL)
    costs = np.subtract.outer(levels, levels) ** 2
    return float(1 - (costs * table).sum() / (table.sum(axis=1) @ costs @ table.sum(axis=0)))


def kappa(world: World, cuts: tuple[float, ...], wild: float, *noises: float) -> bool | None:
    """Levels are cuts of a severity, which one model or two see through noise. A share `wild` are guesses."""
    severity = world.normal()
    answers = [
        np.digitize(severity + size * own, cuts) for size, own in zip(noises, world.pair(), strict=False)
    ]
    guesses = world.random.integers(0, len(cuts) + 1, world.rows)
    answers = [np.where(world.happens(wild), guesses, each) for each in answers]
    method = weighted_kappa if len(noises) == 1 else paired_weighted_kappa
    first, *second = (_kappa_truth(cuts, wild, size) for size in noises)
    return holds(method(np.digitize(severity, cuts), *answers, world.design), first - sum(second))


_MODELS = [(0.3, 1), (0.03, 1), (0.5, 4), (0.1, 1, 1.5)]
_CUTS = [(0.3, 0.3, 1), (0.05, 0.03, 1), (0.5, 0.1, 1), (0.1, 0.3, 3)]
_EVEN, _RARE_TOP = (-1.2, -0.4, 0.4, 1.2), (0.5, 1.3, 2.0)
RISK_INTERVALS = {
    "O:E": (weak, [("observed_expected", *each) for each in _MODELS]),
    "Calibration intercept": (weak, [("intercept", *each) for each in _MODELS]),
    "Calibration slope": (weak, [("slope", *each) for each in _MODELS]),
    "Calibration curve, at a point": (curve, [(0.4, 1, 0), (0.05, 1, 0), (0.5, 3, 0), (0.2, 1, 0.4)]),
    "These four, with events oversampled": (
        oversampled,
        [(figure, 0.15) for figure in ("observed_expected", "intercept", "slope", "curve")],
    ),
    "Specificity": (at_cut_off, [("specificity", *each) for each in _CUTS]),
    "NPV": (at_cut_off, [("npv", *each) for each in _CUTS]),
    "Net benefit": (at_cut_off, [("net_benefit", *each) for each in _CUTS]),
    "Average precision": (precision, [(0.5, 0.7), (0.3, 0.97), (0.05, 0.75), (0.05, 0.95)]),
    "Difference of average precisions": (precision, [(0.3, 0.8, 0.7), (0.05, 0.9, 0.8)]),
    "Weighted kappa": (kappa, [(_EVEN, 0, 0.6), (_EVEN, 0.02, 0.1), (_RARE_TOP, 0, 0.6), (_EVEN, 0, 2)]),
    "Difference of weighted kappas": (kappa, [(_EVEN, 0, 0.6, 0.8), (_RARE_TOP, 0, 0.3, 0.6)]),
}
