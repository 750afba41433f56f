"""O:E, and the calibration intercept and slope (Cox, 1958; Van Calster and others, 2025)."""

import numpy as np
from scipy.special import expit, logit

from workbench.analysis.calibration import messages
from workbench.analysis.intervals.common import Z, bounded, wilson
from workbench.analysis.intervals.effective_sample import effective_size
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

SOUND = (0.8, 1.25)
"""Between these, O:E and the slope are near enough to 1."""
_NEAREST = 1e-12
_MOST_GAIN = 4
"""However well the chances explain the outcomes, a case counts for no more than this many."""


def _variance(values: np.ndarray, design: Design) -> float:
    return design.average((values - design.average(values)) ** 2)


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


def _log_odds(chance: np.ndarray) -> np.ndarray:
    """An exact 0 or 1, as a forest gives, is put halfway to the nearest other chance."""
    inside = chance[(chance > 0) & (chance < 1)]
    low, high = (inside.min(), 1 - inside.max()) if len(inside) else (0.01, 0.01)
    return logit(np.clip(chance, max(low / 2, _NEAREST), 1 - max(high / 2, _NEAREST)))


def _last_coefficient(
    terms: np.ndarray, offset: np.ndarray | float, start: np.ndarray, happened: np.ndarray, design: Design
) -> Estimate:
    """Of a logistic regression on the rows of `terms`."""
    n, line = len(happened), start
    for _ in range(100):
        fitted = expit(line @ terms + offset)
        information = (terms * design.weigh(fitted * (1 - fitted))) @ terms.T
        inverse, residual = np.linalg.pinv(information), happened - fitted
        step = inverse @ (terms @ design.weigh(residual))
        if np.abs(step).max() < 1e-9:
            break
        # Newton's step can overshoot from afar. It is halved until it ends near the top.
        climb = step @ information @ step
        while climb > 1e-6 * design.total(n) and (
            step @ (terms @ design.weigh(happened - expit((line + step) @ terms + offset))) < -climb / 2
        ):
            step, climb = step / 2, climb / 2
        line = line + step
    else:
        return Estimate.undefined(messages.no_fit(), n)
    # The sandwich is the wider where the line does not fit, and Wald's where events are few.
    influence = design.total(n) * (inverse[-1] @ terms) * residual
    spread = max(_variance(influence, design), inverse[-1, -1] * design.total(n))
    variance = spread / effective_size(influence, design)
    if not variance > 0:
        return Estimate.undefined(messages.no_fit(), n)
    value, half = float(line[-1]), Z * float(np.sqrt(variance))
    return Estimate(value, value - half, value + half, n)


def _rate(happened: np.ndarray, design: Design) -> float | None:
    """None unless both outcomes occur."""
    both = design.weigh(happened).any() and design.weigh(~happened).any()
    return design.average(happened) if both else None


def intercept(chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN) -> Estimate:
    """With the log odds as an offset. Above 0, the chances are too low."""
    if (rate := _rate(happened, design)) is None:
        return Estimate.undefined(messages.needs_both_outcomes(), len(chance))
    odds = _log_odds(chance)
    start = np.array([logit(rate) - logit(design.average(expit(odds)))])
    return _last_coefficient(np.ones((1, len(chance))), odds, start, happened, design)


def slope(chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN) -> Estimate:
    """Below 1, the chances are too extreme; above it, too cautious."""
    if (rate := _rate(happened, design)) is None:
        return Estimate.undefined(messages.needs_both_outcomes(), len(chance))
    odds, counts = _log_odds(chance), design.weigh(np.ones(len(chance))) > 0
    yes, no = odds[happened & counts], odds[~happened & counts]
    if np.ptp(odds[counts]) < 1e-9:
        return Estimate.undefined(messages.one_chance(), len(chance))
    if yes.min() >= no.max() or no.min() >= yes.max():
        return Estimate.undefined(messages.outcomes_separated(), len(chance))
    terms = np.stack([np.ones(len(odds)), odds - design.average(odds)])
    return _last_coefficient(terms, 0.0, np.array([logit(rate), 0.0]), happened, design)
