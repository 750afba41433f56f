"""Trials of the figures at a horizon, for the grid of `benchmarks.coverage`."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import log_ndtr, ndtr

from benchmarks.coverage_worlds import World, holds
from workbench.analysis.intervals.roc_auc import ranks
from workbench.analysis.survival import calibration, cut_off, discrimination
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.analysis.survival.linearised import Linearised
from workbench.domain.message import Message

Method = Callable[[Cohort, np.ndarray, float], Linearised | Message]
TRUTHS = [(0.1, 0.3), (0.3, 0.6)]
"""The hazard by the horizon of a middling case, and the chance of being censored before the horizon."""


def _at_cut_off(name: str) -> Method:
    def method(cohort: Cohort, risk: np.ndarray, cut: float) -> Linearised | Message:
        if isinstance(table := cut_off.confusion(cohort, risk >= cut), Message):
            return table
        return table.rate(name) if name in cut_off.RATES else table.net_benefit(cut)

    return method


METHODS: dict[str, Method] = {
    "Kaplan–Meier risk": lambda cohort, risk, _: calibration.observed(cohort),
    "C-index": lambda cohort, risk, _: discrimination.concordance(cohort, ranks(risk)),
    "AUC": lambda cohort, risk, _: discrimination.auc(cohort, ranks(risk)),
    "Brier score": lambda cohort, risk, _: calibration.brier(cohort, risk),
    "scaled Brier score": lambda cohort, risk, _: calibration.scaled_brier(cohort, risk),
    "O:E": lambda cohort, risk, _: calibration.observed_expected(cohort, risk),
    "slope": lambda cohort, risk, _: calibration.slope(cohort, risk),
    "sensitivity": _at_cut_off("recall"),
    "specificity": _at_cut_off("specificity"),
    "PPV": _at_cut_off("precision"),
    "NPV": _at_cut_off("npv"),
    "net benefit": _at_cut_off("net_benefit"),
}


def followed(world: World, hazard: float, censored: float) -> tuple[Cohort, np.ndarray, np.ndarray]:
    """Cases followed to a horizon of 1, their true risks, and a noisier model's."""
    own, other = world.pair(0.8)
    event = -log_ndtr(world.normal()) / (hazard * np.exp(0.8 * own))
    leaves = ndtr(world.normal()) / censored
    cohort = Cohort.of(np.minimum(event, leaves), event <= leaves, 1.0, world.design)
    return cohort, *(-np.expm1(-hazard * np.exp(0.8 * each)) for each in (own, other))


@cache
def _true(name: str, hazard: float, censored: float) -> tuple[float, float]:
    """From very many cases. Only Harrell's C and a Cox slope depend on the censoring."""
    censored = censored if name in ("C-index", "slope") else 1e-9
    cohort, *risks = followed(World(np.random.default_rng(0), 500_000), hazard, censored)
    first, second = (METHODS[name](cohort, risk, hazard).value for risk in risks)  # type: ignore[union-attr]
    return first, first - second


def trial(world: World, name: str, paired: bool, hazard: float, censored: float) -> bool | None:
    cohort, *risks = followed(world, hazard, censored)
    if not cohort.long_enough:
        return None
    found = [METHODS[name](cohort, risk, hazard) for risk in risks[: 1 + paired]]
    if len(made := [each for each in found if isinstance(each, Linearised)]) < len(found):
        return None
    estimate = made[0].minus(made[1], world.design) if paired else made[0].estimate(world.design)
    return holds(estimate, _true(name, hazard, censored)[paired])


def _truths(*names: str, paired: bool = False) -> list[tuple[object, ...]]:
    return [(name, paired, *truth) for name in names for truth in TRUTHS]


_RANKING, _RISKS = ("C-index", "AUC"), ("O:E", "slope", "Brier score", "scaled Brier score")
_DECISIONS = ("sensitivity", "specificity", "PPV", "NPV", "net benefit")
SURVIVAL_INTERVALS = {f"Censored: {name}": (trial, _truths(name)) for name in METHODS} | {
    f"Censored: difference in {title}": (trial, _truths(*names, paired=True))
    for title, names in (
        ("ranking", _RANKING),
        ("risks’ figures", _RISKS),
        ("figures at a cut-off", _DECISIONS),
    )
}
