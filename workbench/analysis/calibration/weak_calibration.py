"""O:E, and the calibration intercept and slope (Cox, 1958; Van Calster and others, 2025)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import sqrt

import numpy as np
from scipy.special import expit, logit

from workbench.analysis.calibration import messages
from workbench.analysis.intervals.common import Z, bounded, dot, wilson
from workbench.analysis.intervals.effective_sample import effective_size, sums
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

SOUND = (0.8, 1.25)
"""Between these, O:E and the slope are near enough to 1."""
_NEAREST = 1e-12
_MANY, _STEPS = 30_000, 500
"""So many cases are first fitted in steps of the log odds, this many to one, which leaves little to do."""
_MOST_GAIN = 4
"""However well the chances explain the outcomes, a case counts for no more than this many."""


def _variance(values: np.ndarray, design: Design) -> float:
    deviation = values - design.average(values)
    return dot(design.weigh(deviation), deviation) / design.total(len(values))


def observed_expected(chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN) -> Estimate:
    """Wilson's interval for the observed rate, with a ratio's variance: O and E move together."""
    n = len(chance)
    if design.total(n) <= 0 or (expected := design.average(chance)) <= 0:
        return Estimate.undefined(messages.nothing_expected(), n)
    rate = design.average(happened)
    if 0 < rate < 1:
        scaled = chance * (rate / expected)
        residual, binomial = happened - scaled, rate * (1 - rate)
        # A few events can all fall on high chances by luck, and then hide how much they vary.
        implied = design.average(np.clip(scaled * (1 - scaled), 0, None))
        variance = max(_variance(residual, design), implied, binomial / _MOST_GAIN)
        size = effective_size(residual, design) * binomial / variance
    else:
        size = effective_size(happened, design)
    low, high = wilson(rate, size)
    return bounded(rate / expected, low / expected, high / expected, n, (0, np.inf))


def _odds_against(chance: np.ndarray) -> np.ndarray:
    """An exact 0 or 1, as a forest gives, is put halfway to the nearest other chance."""
    inside = chance.compress((chance > 0) & (chance < 1))
    low, high = (inside.min(), 1 - inside.max()) if len(inside) else (0.01, 0.01)
    chance = np.clip(chance, max(low / 2, _NEAREST), 1 - max(high / 2, _NEAREST))
    return (1 - chance) / chance


@dataclass(frozen=True)
class _Fit:
    line: np.ndarray
    inverse: np.ndarray
    """Of the information."""
    residual: np.ndarray


def _fit(
    fitted_at: Callable[[np.ndarray], np.ndarray],
    term: np.ndarray | None,
    start: np.ndarray,
    happened: np.ndarray,
    design: Design,
) -> _Fit | None:
    """A logistic regression on a constant and, if there is one, a `term`."""

    def totals(values: np.ndarray) -> np.ndarray:
        return np.array([values.sum()] if term is None else [values.sum(), dot(values, term)])

    def at(line: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        residual = happened - (fitted := fitted_at(line))
        return fitted, residual, totals(design.weigh(residual))

    line, total, (fitted, residual, gradient) = start, design.total(len(happened)), at(start)
    for _ in range(100):
        fitted *= 1 - fitted
        spread = fitted if design.weights is None else np.multiply(fitted, design.weights, out=fitted)
        information = np.array([totals(spread)] if term is None else [totals(spread), totals(spread * term)])
        inverse = np.linalg.pinv(information)
        step = inverse @ gradient
        # The step is still taken. Only the range's width is left that far off, and many cases make it narrow.
        if np.abs(step).max() < 1e-9 * sqrt(len(happened)):
            return _Fit(line + step, inverse, residual)
        # Newton's step can overshoot from afar. It is halved until it ends near the top.
        climb, (fitted, residual, gradient) = step @ information @ step, at(line + step)
        while climb > 1e-6 * total and step @ gradient < -climb / 2:
            step, climb = step / 2, climb / 2
            fitted, residual, gradient = at(line + step)
        line = line + step
    return None


def _last_coefficient(fit: _Fit | None, term: np.ndarray | None, rows: int, design: Design) -> Estimate:
    if fit is None:
        return Estimate.undefined(messages.no_fit(), rows)
    # The sandwich is the wider where the line does not fit, and Wald's where events are few.
    pull = design.total(rows) * fit.inverse[-1]
    influence = fit.residual * (pull[0] if term is None else pull[0] + pull[1] * term)
    variance = max(_variance(influence, design), pull[-1]) / effective_size(influence, design)
    if not variance > 0:
        return Estimate.undefined(messages.no_fit(), rows)
    value, half = float(fit.line[-1]), Z * sqrt(variance)
    return Estimate(value, value - half, value + half, rows)


def _rate(happened: np.ndarray, design: Design) -> float | None:
    """None unless both outcomes occur."""
    counted = design.counted(happened)
    return design.average(happened) if counted.any() and not counted.all() else None


def intercept(chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN) -> Estimate:
    """With the log odds as an offset. Above 0, the chances are too low."""
    if (rate := _rate(happened, design)) is None:
        return Estimate.undefined(messages.needs_both_outcomes(), len(chance))
    against = _odds_against(chance)

    def shifted(line: np.ndarray) -> np.ndarray:
        """An offset multiplies the odds, which takes no logarithm of each case."""
        return 1 / (1 + against * np.exp(min(-line[0], 600)))

    start = np.array([logit(rate) - logit(design.average(shifted(np.zeros(1))))])
    return _last_coefficient(_fit(shifted, None, start, happened, design), None, len(chance), design)


def _on_line(odds: np.ndarray, line: np.ndarray) -> np.ndarray:
    fitted = odds * line[1]
    fitted += line[0]
    return expit(fitted, out=fitted)


def _in_steps(odds: np.ndarray, start: np.ndarray, happened: np.ndarray, design: Design) -> np.ndarray:
    """The line for the cases gathered in fine steps."""
    codes = ((odds - odds.min()) * _STEPS).astype(np.intp)
    held = (weights := sums(codes, design.weights)) > 0
    means, rates = (sums(codes, design.weigh(each))[held] / weights[held] for each in (odds, happened))
    fit = _fit(partial(_on_line, means), means, start, rates, Design(weights[held]))
    # Where the steps all but separate the outcomes, the line is too steep to start from.
    return fit.line if fit and abs(fit.line[1]) < 10 else start


def slope(chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN) -> Estimate:
    """Below 1, the chances are too extreme; above it, too cautious."""
    if (rate := _rate(happened, design)) is None:
        return Estimate.undefined(messages.needs_both_outcomes(), len(chance))
    odds = -np.log(_odds_against(chance))
    counted, events = design.counted(odds), design.counted(happened)
    yes, no = counted.compress(events), counted.compress(~events)
    if np.ptp(counted) < 1e-9:
        return Estimate.undefined(messages.one_chance(), len(chance))
    if yes.min() >= no.max() or no.min() >= yes.max():
        return Estimate.undefined(messages.outcomes_separated(), len(chance))
    odds -= design.average(odds)
    start = np.array([logit(rate), 0.0])
    start = _in_steps(odds, start, happened, design) if len(odds) > _MANY else start
    fit = _fit(partial(_on_line, odds), odds, start, happened, design)
    return _last_coefficient(fit, odds, len(chance), design)
