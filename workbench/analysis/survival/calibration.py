"""How well risks by the horizon come true: the observed risk, O:E, the slope and the Brier score."""

from dataclasses import replace

import numpy as np

from workbench.analysis.calibration import messages as reasons
from workbench.analysis.intervals.effective_sample import divide, sums
from workbench.analysis.survival import messages
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.analysis.survival.linearised import Linearised
from workbench.domain.message import Message

_MOST_GAIN = 4
"""However well the risks explain the outcomes, a case counts for no more than this many."""


def observed(cohort: Cohort) -> Linearised:
    value, influence = cohort.risk
    # With one outcome only, the variance says nothing, and just the cases followed to the end count.
    known = len(cohort) if 0 < value < 1 else np.count_nonzero(~cohort.lost)
    return Linearised(value, influence, most_cases=float(known))


def observed_expected(cohort: Cohort, chance: np.ndarray) -> Linearised | Message:
    design, seen = cohort.design, observed(cohort)
    if (expected := design.average(chance)) <= 0:
        return reasons.nothing_expected()
    ratio, rate = seen.value / expected, seen.value
    scaled = chance * ratio
    implied = design.average(np.clip(scaled * (1 - scaled), 0, None))
    # A few events can all fall on high risks by luck, and then hide how much they vary.
    part = max(implied / (rate * (1 - rate)), 1 / _MOST_GAIN) if 0 < rate < 1 else 0.0
    return Linearised(
        ratio,
        (seen.influence - (scaled - rate)) / expected,
        scale=expected,
        least_spread=part * design.average(seen.influence**2) / expected**2,
        most_cases=seen.most_cases * (_MOST_GAIN if part else 1),
    )


def brier(cohort: Cohort, chance: np.ndarray) -> Linearised:
    """Graf and others (1999)."""
    loss = (chance - cohort.event) ** 2
    value = cohort.average(loss)
    return Linearised(value, cohort.influence(loss - value), "mean", bounds=(0, 1))


def scaled_brier(cohort: Cohort, chance: np.ndarray) -> Linearised | Message:
    """The share by which it improves on giving everyone the overall risk (Kattan and Gerds, 2018)."""
    (risk, moves), own = cohort.risk, brier(cohort, chance)
    if not 0 < risk < 1:
        return messages.only_events() if risk else messages.no_events()
    usual = risk * (1 - risk)
    influence = (own.value * (1 - 2 * risk) * moves / usual - own.influence) / usual
    return replace(own, value=1 - own.value / usual, influence=influence, bounds=(-np.inf, 1))


def _log_hazard(chance: np.ndarray) -> np.ndarray:
    """An exact 0 or 1 is put halfway to the nearest other risk."""
    inside = chance[(chance > 0) & (chance < 1)]
    low, high = (inside.min(), 1 - inside.max()) if len(inside) else (0.01, 0.01)
    return np.log(-np.log1p(-np.clip(chance, max(low / 2, 1e-12), 1 - max(high / 2, 1e-12))))


def slope(cohort: Cohort, chance: np.ndarray) -> Linearised | Message:
    """Cox regression on the risks' complementary log-log, with Efron's handling of ties."""
    if not cohort.event.any():
        return messages.no_events()
    x = _log_hazard(chance)
    if np.ptp(x) < 1e-9:
        return reasons.one_chance()
    x -= cohort.design.average(x)
    places, event, weights = cohort.places, cohort.event, cohort.weights
    at = np.sort(places[event])
    ties = np.bincount(at)[at]
    # Each of the tied events leaves with the same weight, and takes its share of their risk along.
    each, gone = (
        sums(places, weights * event)[at] / ties,
        (np.arange(len(at)) - np.searchsorted(at, at)) / ties,
    )
    value, below, above = 1.0, -np.inf, np.inf
    for _ in range(60):
        hazard = np.exp(value * x - (value * x).max())
        at_risk, first, second = (
            cohort.later(part)[at] + (1 - gone) * sums(places, weights * part)[at]
            for part in (hazard, hazard * x, hazard * x * x)
        )
        mean = divide(first, at_risk)
        score = float((weights * x) @ event - each @ mean)
        information = float(each @ (divide(second, at_risk) - mean**2))
        if information < 1e-9 * each.sum():
            return reasons.outcomes_separated()
        if abs(step := score / information) < 1e-8:
            break
        below, above = (value, above) if step > 0 else (below, value)
        value += float(np.clip(step, -1 - abs(value), 1 + abs(value)))
        value = value if below < value < above else (below + above) / 2
    else:
        return reasons.no_fit()

    def exposure(rates: np.ndarray) -> np.ndarray:
        count = places.max() + 1
        return (np.cumsum(sums(at, rates, count)) - sums(at, rates * gone, count))[places]

    rate, usual = divide(each, at_risk), sums(at, mean / ties, places.max() + 1)[places]
    residual = event * (x - usual) - hazard * (x * exposure(rate) - exposure(rate * mean))
    # The sandwich is the wider where the line does not fit, and Wald's where events are few.
    spread = cohort.total / information
    return Linearised(value, residual * spread, "normal", least_spread=spread, unseen=1 / len(at))
