"""A model that is the linear one leads that baseline by the baseline's own fitting noise, and no more.

The paired test takes both as fixed, and two nearly equal models differ so little in each case that it finds
this lead (Clark and West, 2007). So a model that lies within the fit's noise is not told apart from it.
"""

from dataclasses import replace

import numpy as np

from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.order_statistics import distinct_levels
from workbench.baselines.messages import within_fitting_noise
from workbench.domain.estimate import Estimate
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import Scored

_NOISE = 20.0
"""The distance that fitting gives is a chi-square, with about 1.25 for each input. A model that is truly
better by this much would lead by just over two standard errors, so hardly any real lead is lost."""
_ALIKE = 0.9


def _distance(model: Scored, linear: Scored, metric: Metric) -> float:
    """The sum of their squared differences, each over the variance of the case's outcome."""
    rows = model.usable & linear.usable
    if model.answer is not None and linear.answer is not None and model.answer.dtype.kind == "f":
        apart, misses = (model.answer[rows] - other[rows] for other in (linear.answer, model.truth))
        return float(apart @ apart / np.mean(misses**2)) if misses.any() else np.inf
    if linear.score is None or linear.chance is None or metric.needs == "answer":
        return np.inf
    theirs = linear.chance[rows].clip(1e-9, 1 - 1e-9)
    if metric.needs == "score":  # Only its order counts, so it is given the baseline's chances in that order.
        ranks = distinct_levels(model.ranks[rows], model.ranks[rows])[1]
        own = (np.bincount(np.sort(ranks), np.sort(theirs)) / np.bincount(ranks))[ranks]
        if np.mean((own - theirs) ** 2) > 2 * (1 - _ALIKE) * theirs.var():
            return np.inf
    elif model.chance is None:
        return np.inf
    else:
        own = model.chance[rows]
    return float(((own - theirs) ** 2 / (theirs * (1 - theirs))).sum())


def allowing_for_fit(difference: Estimate, model: Scored, linear: Scored, metric: Metric) -> Estimate:
    """The model's figure minus the linear baseline's, stretched to 0 if its lead is only that noise."""
    value, low, high, p = difference.value, difference.low, difference.high, difference.p
    if value is None or low is None or high is None or p is None or p >= ALPHA or value * metric.better <= 0:
        return difference
    # The memo holds the baseline, so that its id is never another's.
    name = f"distance in {metric.needs} from {id(linear)}"
    if model.memo(name, lambda _: (linear, _distance(model, linear, metric)))[1] > _NOISE:
        return difference
    return replace(difference, low=min(low, 0.0), high=max(high, 0.0), p=ALPHA).noted(within_fitting_noise())
