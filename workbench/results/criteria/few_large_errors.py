"""An average error that rests on a handful of errors, where no range can say how large the next will be."""

import numpy as np
from scipy.special import chdtri, ndtr, ndtri, stdtrit

from workbench.analysis.intervals.common import TAIL, Z
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.criterion import Criterion
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import ScoredSet
from workbench.results.performance.messages import (
    rests_on_few_errors,
    rests_on_few_outcomes,
    rests_on_long_tail,
)

_ERRORS = ("rmse", "mae", "absolute_bias", "r2")
_FEW, _FEW_CLAIMS = 10, 30
_FAR = 6
"""Times the figure seen: the least allowance, however alike a few large errors are."""
_SKEWED = 1.25
"""The mean outcome over the median."""
_LONG_TAIL = 1.1
"""The spread of the logarithms, up to which a range allows for the tail by itself."""
_FEWEST_IN_TAIL = 8
_GIANT = 0.15
"""One case’s share of the variance."""


def _log_reach(claims: np.ndarray, power: int) -> float:
    """The logarithm of how many times larger their mean of this power may be, if claims are log-normal.

    The limits of the logarithms' mean and variance, and of the count, are joined as by Zou and others (2009).
    """
    if (count := len(claims)) < 3:
        return np.inf
    logs = power * np.log(claims / claims.max())
    variance = logs.var(ddof=1)
    spread = variance / 2 * ((count - 1) / chdtri(count - 1, 1 - TAIL) - 1)
    level = stdtrit(count - 1, 1 - TAIL) * (variance / count) ** 0.5
    upper = logs.mean() + variance / 2 + (spread**2 + level**2 + Z**2 / count) ** 0.5
    return float(upper - np.log(np.exp(logs).mean()))


def _few_claims(errors: np.ndarray, truth: np.ndarray, design: Design, room: float) -> Message:
    """For a plain average with this room below its limit, where most outcomes are 0."""
    claims = truth[truth > 0]
    if truth.min() < 0 or len(claims) >= min(_FEW_CLAIMS, len(truth) / 2):
        return NO_MESSAGE
    carried = design.average(np.abs(errors) * (truth > 0))
    if (len(claims) and not carried) or (
        carried and np.log1p(max(room, 0) / carried) > _log_reach(claims, 1)
    ):
        return NO_MESSAGE
    return rests_on_few_errors(max(len(claims), 1))


def _unseen(values: np.ndarray, power: int) -> float:
    """What values beyond any seen would add to the mean of this power, if the upper half is log-normal."""
    logs = np.log(np.sort(values[values > 0]))
    if (half := (count := len(logs)) // 2) < _FEWEST_IN_TAIL:
        return 0.0
    logs, normal = logs[-half:], ndtri((np.arange(count - half, count) + 0.625) / (count + 0.25))
    spread, top = (np.cov(normal[-n:], logs[-n:])[0] for n in (half, max(half // 2, _FEWEST_IN_TAIL)))
    slope = spread[1] / spread[0]
    # One leap from small errors up to large ones is no long tail.
    upper = min(slope, 2 * top[1] / top[0]) * (1 + 1.5 / half**0.5)
    if upper < _LONG_TAIL:
        return 0.0
    middle, reach = logs.mean() - slope * (normal.mean() - normal[0]) - upper * normal[0], power * upper
    whole = np.exp(min(power * middle + reach**2 / 2, 700))
    return float(whole * ndtr(reach + ndtri(1 / count)) * count / len(values))


def _long_tail(errors: np.ndarray, truth: np.ndarray, power: int, high: float, limit: float) -> Message:
    """Errors show their own tail late, since a small outcome errs by the size of its prediction."""
    largest = np.argpartition(truth, -(count := int(len(truth) ** 0.5)))[-count:]
    missed, sizes = ((np.abs(each[largest]) ** power).sum() for each in (errors, truth))
    unseen = max(_unseen(np.abs(errors), power), _unseen(truth, power) * min(missed / (sizes or 1), 1))
    return rests_on_long_tail() if unseen and high**power + unseen > limit**power else NO_MESSAGE


def _few_outcomes(squares: np.ndarray, truth: np.ndarray, design: Design, criterion: Criterion) -> Message:
    """A giant among the outcomes, such as a slip or a total, makes up the variance that R² is a share of."""
    spread = design.weigh((truth - design.quantile(truth, 0.5)) ** 2)
    rest = spread <= _GIANT * spread.sum()
    if rest.all() or len(truth) < _FEW_CLAIMS:
        return NO_MESSAGE
    design, truth = design.take(rest), truth[rest]
    variance = design.average((truth - design.average(truth)) ** 2)
    holds = variance and criterion.allows(1 - design.average(squares[rest]) / variance)
    return NO_MESSAGE if holds else rests_on_few_outcomes(int((~rest).sum()))


def few_large_errors(
    scored_set: ScoredSet,
    name: str,
    criterion: Criterion,
    metric: str,
    found: Estimate,
    column: str,
    group: str,
) -> Message:
    """Why a range below the limit does not show that it is met."""
    scored = scored_set.scored(name)
    wanted = criterion.form == "level" and criterion.at_least == (metric == "r2")
    if metric not in _ERRORS or not wanted or scored is None:
        return NO_MESSAGE
    assert scored.answer is not None
    rows = scored.usable
    if group and group in (labels := scored_set.groups(column)).names:
        rows = rows & (labels.codes == labels.names.index(group))
    truth, design = scored.truth[rows], scored.design.take(rows)
    errors = scored.answer[rows] - truth
    squares = errors**2
    if not design.weigh(squares).any() or criterion.limit <= 0:
        return NO_MESSAGE
    if metric == "r2":
        return _few_outcomes(squares, truth, design, criterion)
    long_tail = _long_tail(errors, truth, 2 if metric == "rmse" else 1, found.high or 0, criterion.limit)
    if metric != "rmse":
        figure = abs(design.average(np.abs(errors) if metric == "mae" else errors))
        return _few_claims(errors, truth, design, criterion.limit - figure) or long_tail
    shares = design.weigh(squares) / design.weigh(squares).sum()
    # A sample may lack even one large claim, and then only its zeros give it away.
    count, claims = float(1 / (shares @ shares)), int(np.count_nonzero(truth))
    few = count < min(_FEW, len(truth) / 8) or claims < min(_FEW, len(truth) / 4)
    reach = np.log(_FAR) if few else -np.inf
    skewed = truth.min() >= 0 and (not claims or truth.mean() > _SKEWED * np.median(truth))
    if skewed and (few or count < _FEW or claims < min(_FEW_CLAIMS, len(truth) / 2)):
        reach = max(reach, _log_reach(truth[truth > 0], 2) / 2)
    if np.log(criterion.limit / design.average(squares) ** 0.5) < reach:
        return rests_on_few_errors(max(round(min(count, claims)), 1))
    return long_tail
