"""Cohen's kappa with quadratic weights, between true levels and a model's.

Kappa is 1 less the mean squared miss, as a share of what it would be with the answers shuffled. Each case's
influence on it (the delta method) is treated as a value to average, which allows for weights, units and time.
"""

from dataclasses import replace
from math import hypot

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals import means
from workbench.analysis.intervals.common import ALPHA, bounded
from workbench.analysis.intervals.effective_sample import cells, one_group
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate


def _per_case(truth: np.ndarray, answers: np.ndarray, design: Design) -> np.ndarray:
    """Values whose mean is kappa, and varies as kappa does."""
    truth, answers = truth.astype(float), answers.astype(float)
    centres = design.average(truth), design.average(answers)
    spreads = design.average((truth - centres[0]) ** 2) + design.average((answers - centres[1]) ** 2)
    shuffled = spreads + (centres[0] - centres[1]) ** 2
    misses = (truth - answers) ** 2
    against_others = (truth - centres[1]) ** 2 + (answers - centres[0]) ** 2 + spreads
    missed = design.average(misses) / shuffled
    # Rounded, so that a model with one answer scores exactly 0 in every case.
    return (1 - (misses - missed * (against_others - 2 * shuffled)) / shuffled).round(12) + 0.0


def _undefined(truth: np.ndarray, design: Design) -> Estimate | None:
    counted = truth if design.weights is None else truth[design.weights > 0]
    if not len(counted):
        return Estimate.undefined(messages.no_cases(), len(truth))
    if counted.min() == counted.max():
        return Estimate.undefined(messages.constant_outcome(), len(truth))
    return None


def weighted_kappa(truth: np.ndarray, answers: np.ndarray, design: Design = PLAIN) -> Estimate:
    """Levels are whole numbers, one step apart."""
    if reason := _undefined(truth, design):
        return reason
    found = means.mean(_per_case(truth, answers, design), design)
    if found.value is None or found.low is None or found.high is None:
        return found
    # A share of cases this small could well be missing from the sample, and could be answered at random.
    unseen = 1 - ALPHA ** (1 / float(cells(one_group(len(truth)), 1, design).sizes()[0]))
    low = found.value - hypot(found.value - found.low, unseen * max(found.value, 0))
    return bounded(found.value, low, found.high, found.n, (-1.0, 1.0))


def paired_weighted_kappa(
    truth: np.ndarray, first: np.ndarray, second: np.ndarray, design: Design = PLAIN
) -> Estimate:
    if reason := _undefined(truth, design):
        return reason
    found = means.paired_means(_per_case(truth, first, design), _per_case(truth, second, design), design)
    if found.low is None or found.high is None:
        return found
    return replace(found, low=max(found.low, -2.0), high=min(found.high, 2.0))
