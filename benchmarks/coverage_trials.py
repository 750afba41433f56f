"""The grid of truths: for each kind of interval or finding, one simulated study and how it came out.

A trial returns None when the figure has no interval, for the user is then told nothing.
"""

from collections.abc import Callable
from math import inf, pi, sqrt
from typing import Any

import numpy as np

from benchmarks.coverage_credit import CREDIT_ALARMS, CREDIT_INTERVALS
from benchmarks.coverage_risks import RISK_INTERVALS
from benchmarks.coverage_survival import SURVIVAL_INTERVALS
from benchmarks.coverage_worlds import World, count_truth, forecast_truth, holds
from workbench.analysis.calibration import reliability
from workbench.analysis.intervals import confusion_metrics, group_comparisons, means, proportions, roc_auc

Trial = Callable[..., bool | None]
Grid = dict[str, tuple[Trial, list[tuple[Any, ...]]]]


def differs(trial: Trial) -> Trial:
    """A false alarm is an interval that misses a true difference of 0."""
    return lambda *arguments: trial(*arguments) is False


def share(world: World, rate: float) -> bool | None:
    return holds(proportions.share(world.happens(rate), world.design), rate)


def paired_shares(world: World, first: float, second: float) -> bool | None:
    truth, one, other = world.answers(2, 1, first, second)
    return holds(proportions.paired_shares(one == truth, other == truth, world.design), first - second)


def brier(world: World, *model: float) -> bool | None:
    chance, happened = world.forecasts(*model)
    found = means.mean((chance - happened) ** 2, world.design, bounds=(0, 1))
    return holds(found, forecast_truth("brier", *model))


def log_loss(world: World, *model: float) -> bool | None:
    chance, happened = world.forecasts(*model)
    found = means.log_loss(-np.log(np.where(happened, chance, 1 - chance)), world.design)
    return holds(found, forecast_truth("log_loss", *model))


def sizes(noise: np.ndarray, tail: float) -> np.ndarray:
    """Absolute errors with a mean of 1: half-normal for a `tail` of 0, and otherwise log-normal."""
    return np.exp(tail * noise - tail**2 / 2) if tail else np.abs(noise) * sqrt(pi / 2)


def absolute_error(world: World, tail: float) -> bool | None:
    return holds(means.mean(sizes(world.normal(), tail), world.design, bounds=(0, inf)), 1)


def root_mean(world: World, tail: float) -> bool | None:
    found = means.root_mean(sizes(world.normal(), tail) ** 2, world.design)
    return holds(found, np.exp(tail**2 / 2) if tail else sqrt(pi / 2))


def paired_means(world: World, tail: float, factor: float) -> bool | None:
    first, second = (sizes(noise, tail) for noise in world.pair())
    return holds(means.paired_means(factor * first, second, world.design), factor - 1)


def paired_marks(world: World, rate: float) -> bool | None:
    """Two equal models whose answers are marked 0 or 1, so that most differences are 0."""
    truth, one, other = world.answers(2, 1, rate, rate)
    return holds(means.paired_means(one == truth, other == truth, world.design), 0)


def paired_root_means(world: World, factor: float) -> bool | None:
    first, second = world.pair()
    return holds(means.paired_root_means((factor * first) ** 2, second**2, world.design), factor - 1)


def skewed_root_means(world: World, tail: float, *factors: float) -> bool | None:
    """Claims, and two forecasts that are those multiples of their true mean."""
    usual = sizes(world.normal(), 0.5)
    claims, square = usual * sizes(world.normal(), tail), np.exp(0.25)
    found = means.paired_root_means(*((factor * usual - claims) ** 2 for factor in factors), world.design)
    first, second = (sqrt(square * (np.expm1(tail**2) + (factor - 1) ** 2)) for factor in factors)
    return holds(found, first - second)


def r_squared(world: World, explained: float) -> bool | None:
    predicted = sqrt(explained) * world.normal()
    truth = predicted + sqrt(1 - explained) * world.normal()
    return holds(means.r_squared(truth, predicted, world.design), explained)


def skewed_r_squared(world: World, tail: float) -> bool | None:
    usual, square = sizes(world.normal(), 0.5), np.exp(0.25)
    found = means.r_squared(usual * sizes(world.normal(), tail), usual, world.design)
    return holds(found, (square - 1) / (square * np.exp(tail**2) - 1))


def auc(world: World, prevalence: float, area: float) -> bool | None:
    positive, scores, _ = world.scores(prevalence, area, area)
    return holds(roc_auc.auc(roc_auc.ranks(scores), positive, world.design), area)


def uneven_auc(world: World, prevalence: float, hidden: float) -> bool | None:
    """Most positive cases stand out, but a share of them look just like the negative ones."""
    positive = world.happens(prevalence)
    scores = world.normal() + 20 * (positive & ~world.happens(hidden))
    return holds(roc_auc.auc(roc_auc.ranks(scores), positive, world.design), 1 - hidden / 2)


def paired_auc(world: World, prevalence: float, first: float, second: float | None) -> bool | None:
    """With no `second` AUC, the other model is a constant."""
    positive, one, other = world.scores(prevalence, first, second or 0.5)
    found = roc_auc.paired_auc(
        roc_auc.ranks(one), roc_auc.ranks(other * bool(second)), positive, world.design
    )
    return holds(found, first - (second or 0.5))


def from_counts(world: World, metric: str, classes: int, skew: float, right: float) -> bool | None:
    if classes > 2 * world.cases:
        return None
    truth, predicted, _ = world.answers(classes, skew, right, right)
    found = confusion_metrics.from_counts(
        metric, truth, predicted, world.design, positive=1 if classes == 2 else None
    )
    return holds(found, count_truth(metric, classes, skew, right))


def long_tail(world: World, metric: str, classes: int) -> bool | None:
    """Classes follow Zipf's law, rarer ones are harder, and mistakes go to the commonest other class."""
    if classes > 2 * world.cases:
        return None
    parts, right = 1 / np.arange(1, classes + 1), np.linspace(0.95, 0.4, classes)
    hits, mistaken = parts * right, (np.arange(classes) == 0).astype(int)
    called = hits + np.bincount(mistaken, parts - hits, classes)
    scores = {"f1": 2 * hits / (parts + called), "precision": hits / called}.get(metric, right)
    truth = world.pick(parts)
    predicted = np.where(world.happens(right[truth]), truth, mistaken[truth])
    return holds(
        confusion_metrics.from_counts(metric, truth, predicted, world.design, positive=None), scores.mean()
    )


def paired_counts(world: World, metric: str, classes: int, skew: float, *right: float) -> bool | None:
    if classes > 2 * world.cases:
        return None
    truth, first, second = world.answers(classes, skew, *right)
    positive = 1 if classes == 2 else None
    found = confusion_metrics.paired_from_counts(
        metric, truth, first, second, world.design, positive=positive
    )
    one, other = (count_truth(metric, classes, skew, rate) for rate in right)
    return holds(found, one - other)


def ece(world: World, *model: float) -> bool | None:
    return holds(reliability.ece(*world.forecasts(*model), world.design), forecast_truth("ece", *model))


def miscalibrated(world: World, *model: float) -> bool:
    return reliability.check_calibration(*world.forecasts(*model), world.design).miscalibrated


def _groups(world: World, count: int, skew: float) -> np.ndarray:
    return world.pick(np.geomspace(1, 1 / skew, count))


def group_shares(world: World, count: int, skew: float, first: float, last: float) -> bool | None:
    """Whether the largest gap and every ratio are covered at once."""
    codes, rates = _groups(world, count, skew), np.linspace(first, last, count)
    found = group_comparisons.compare_shares(world.happens(rates[codes]), codes, count, world.design)
    present = np.unique(codes)
    ratios = [holds(found.ratios[group], rates[group] / rates[present].max()) for group in present]
    return holds(found.largest_gap, np.ptp(rates[present])) and False not in ratios


def group_means(world: World, count: int, skew: float, tail: float, factor: float) -> bool | None:
    codes, levels = _groups(world, count, skew), np.linspace(1, factor, count)
    values = levels[codes] * sizes(world.normal(), tail)
    found = group_comparisons.compare_means(values, codes, count, world.design, bounds=(0, inf))
    return holds(found.largest_gap, np.ptp(levels[codes]))


BALANCED = "balanced_accuracy"
FORECASTS = [(0.5, 1), (0.03, 1), (0.5, 6), (0.3, 2, 2)]
INTERVALS: Grid = {
    "Share": (share, [(0.03,), (0.2,), (0.5,), (0.9,), (0.99,)]),
    "Difference of shares": (paired_shares, [(0.8, 0.7), (0.99, 0.95), (0.95, 0.5)]),
    "Brier score": (brier, FORECASTS),
    "Log loss": (log_loss, FORECASTS),
    "Absolute error": (absolute_error, [(0,), (0.5,), (1,)]),
    "Root mean square": (root_mean, [(0,), (0.5,), (1,)]),
    "Difference of means": (paired_means, [(0, 1.2), (1, 1.2), (1, 2)]),
    "Difference of roots": (paired_root_means, [(1.1,), (3,)]),
    "Difference of roots, skewed outcome": (skewed_root_means, [(1, 0.5, 1), (1, 1.5, 1), (1.3, 0.7, 1)]),
    "R²": (r_squared, [(0.1,), (0.7,), (0.99,)]),
    "R², skewed outcome": (skewed_r_squared, [(0.5,), (1,)]),
    "AUC": (auc, [(0.5, 0.6), (0.5, 0.9), (0.5, 0.99), (0.05, 0.75), (0.05, 0.97)]),
    "AUC, some positives hidden": (uneven_auc, [(0.5, 0.1), (0.1, 0.2)]),
    "Difference of AUCs": (
        paired_auc,
        [(0.5, 0.8, 0.7), (0.5, 0.99, 0.95), (0.5, 0.99, 0.7), (0.05, 0.95, 0.8), (0.05, 0.9, None)],
    ),
    "F1, balanced accuracy: 2 classes": (
        from_counts,
        [(metric, 2, *model) for metric in ("f1", BALANCED) for model in ((1, 0.8), (1, 0.99), (20, 0.9))],
    ),
    "Their difference": (
        paired_counts,
        [
            ("f1", 2, 1, 0.99, 0.95),
            ("f1", 2, 20, 0.9, 0.8),
            ("precision", 2, 5, 0.9, 0.8),
            (BALANCED, 2, 1, 0.8, 0.7),
            (BALANCED, 2, 20, 0.95, 0.8),
        ],
    ),
    "Macro averages: 3 to 1,000 classes": (
        from_counts,
        [
            (BALANCED, 3, 10, 0.8),
            ("f1", 3, 1, 0.99),
            ("precision", 5, 10, 0.7),
            ("f1", 10, 10, 0.9),
            ("recall", 77, 5, 0.9),
            ("f1", 77, 5, 0.8),
            (BALANCED, 1000, 1, 0.95),
            ("f1", 1000, 1, 0.75),
        ],
    ),
    "Macro averages, long tail": (long_tail, [("precision", 10), (BALANCED, 77), ("f1", 77), ("f1", 1000)]),
    "Difference of macro averages": (
        paired_counts,
        [
            (BALANCED, 3, 10, 0.9, 0.7),
            ("f1", 5, 3, 0.99, 0.9),
            ("precision", 77, 5, 0.8, 0.7),
            ("f1", 1000, 1, 0.8, 0.6),
        ],
    ),
    "ECE": (ece, [*FORECASTS, (0.98, 0.5, 2), (0.5, 2, 0.3)]),
    "Gap and ratios of shares": (group_shares, [(2, 1, 0.5, 0.3), (2, 10, 0.1, 0.03), (6, 10, 0.99, 0.7)]),
    "Gap of means": (group_means, [(2, 1, 0, 1.5), (2, 10, 1, 2), (6, 10, 1, 2)]),
    **RISK_INTERVALS,
    **SURVIVAL_INTERVALS,
    **CREDIT_INTERVALS,
}
FALSE_ALARMS: Grid = {
    "Models differ: shares": (differs(paired_shares), [(0.7, 0.7), (0.98, 0.98)]),
    "Models differ: means": (differs(paired_means), [(0, 1), (1, 1)]),
    "Models differ: means of marks": (differs(paired_marks), [(0.7,), (0.95,)]),
    "Models differ: roots, skewed outcome": (differs(skewed_root_means), [(0.5, 0.8, 1.2), (1, 0.5, 1.5)]),
    "Models differ: AUC": (differs(paired_auc), [(0.5, 0.7, 0.7), (0.05, 0.9, 0.9), (0.2, 0.5, None)]),
    "Models differ: counts": (
        differs(paired_counts),
        [("f1", 2, 5, 0.8, 0.8), (BALANCED, 2, 1, 0.8, 0.8), ("f1", 10, 5, 0.8, 0.8)],
    ),
    "Groups differ: shares": (
        differs(group_shares),
        [(2, 1, 0.5, 0.5), (6, 1, 0.3, 0.3), (6, 100, 0.03, 0.03), (40, 100, 0.95, 0.95)],
    ),
    "Groups differ: means": (
        differs(group_means),
        [(2, 1, 0, 1), (2, 20, 1, 1), (6, 1, 1, 1), (40, 100, 1, 1)],
    ),
    "Miscalibrated": (miscalibrated, [(0.5, 1), (0.03, 1), (0.5, 6)]),
    **CREDIT_ALARMS,
}
