"""Balanced accuracy, F1, precision and recall: functions of the counts of right and wrong answers."""

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals import dirichlet, macro_averages
from workbench.analysis.intervals.effective_sample import sums
from workbench.analysis.intervals.proportions import paired_shares, share
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

METRICS = ("balanced_accuracy", "f1", "precision", "recall")


def from_counts(
    metric: str, truth: np.ndarray, predicted: np.ndarray, design: Design = PLAIN, *, positive: int | None
) -> Estimate:
    """`predicted` is -1 where there is no answer. With no `positive` class, classes are averaged."""
    return _measure(metric, truth, [predicted], design, positive)


def paired_from_counts(
    metric: str,
    truth: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    design: Design = PLAIN,
    *,
    positive: int | None,
) -> Estimate:
    """First minus second, on the same cases, for a metric of the confusion matrix."""
    return _measure(metric, truth, [first, second], design, positive)


def _measure(
    metric: str, truth: np.ndarray, models: list[np.ndarray], design: Design, positive: int | None
) -> Estimate:
    if metric not in METRICS:
        raise ValueError(f"unknown metric {metric!r}")
    n = len(truth)
    if design.total(n) <= 0:
        return Estimate.undefined(messages.no_cases(), n)

    if metric == "balanced_accuracy":
        present = np.flatnonzero(sums(truth, design.weights))
        if len(present) < 2:
            return Estimate.undefined(messages.one_class_to_balance(), n)
        if len(present) > 2:
            return macro_averages.estimate(metric, truth, models, design)
        return dirichlet.estimate(metric, truth == present[1], [m == truth for m in models], design)
    if positive is None:
        return macro_averages.estimate(metric, truth, models, design)

    actual, called = truth == positive, [model == positive for model in models]
    if metric == "precision":
        if not all(design.weigh(calls).any() for calls in called):
            return Estimate.undefined(messages.no_predicted_positives())
        if len(models) == 1:
            return share(actual[called[0]], design.take(called[0]))
    elif not design.weigh(actual).any():
        return Estimate.undefined(messages.no_positives(), 0 if metric == "recall" else n)
    if metric == "recall":
        if len(models) == 1:
            return share(called[0][actual], design.take(actual))
        return paired_shares(called[0][actual], called[1][actual], design.take(actual))
    return dirichlet.estimate(metric, actual, [calls == actual for calls in called], design)
