"""Whether each grade's default rate stays within its stated chance and rises with the grade; and loss."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import betainc, betaincinv

from workbench.analysis import messages
from workbench.analysis.intervals import mover, proportions
from workbench.analysis.intervals.common import ALPHA, TAIL, bounded, wilson
from workbench.analysis.intervals.effective_sample import cells, divide, effective_sizes, sums
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate

_ENOUGH = 10
"""Rows of one outcome, from which it shows what its weights usually are."""
_BANDS, _FEWEST_IN_GRADE, _LEAST_CHANCE = 10, 30, 1e-6


def band_tops(scores: np.ndarray, design: Design) -> np.ndarray:
    """The highest score in each of up to ten bands that hold equal parts of the cases."""
    if len(tops := np.unique(scores)) <= _BANDS:
        return tops
    return np.unique(design.quantile(scores, np.arange(1, _BANDS + 1) / _BANDS, "lower"))


def _kept_by_units(bad: np.ndarray, codes: np.ndarray, rates: np.ndarray, design: Design) -> np.ndarray:
    """The share of each grade's evidence that is left once its rows' going together is allowed for."""
    count, deviations = len(rates), design.weigh(bad - rates[codes])
    units = cells(codes, count, design)
    together = units.by_group(units.gather(deviations) ** 2)
    measured = np.where(together > 0, divide(sums(codes, deviations**2, count), together), 1)
    sizes = (
        effective_sizes(bad, codes, count, d)
        for d in (replace(design, sampled=False), Design(design.weights))
    )
    return np.minimum(measured, divide(*sizes)).clip(max=1)


def rates_and_sizes(
    bad: np.ndarray, codes: np.ndarray, count: int, design: Design
) -> tuple[np.ndarray, np.ndarray]:
    """Each grade's rate, and the number of plain cases that it is worth.

    Banks keep every default and a part of the rest. Alone, a safe grade must allow for an unseen default
    among its heavy rows, and could never fail. But the other grades show how heavy a default is.
    """
    rates, sizes, _ = proportions.tally(bad, codes, count, design)
    if design.weights is None or not design.sampled or not 0 < bad.sum() < len(bad):
        return rates, sizes
    weights = design.weights

    def heaviness(rows: np.ndarray) -> tuple[np.ndarray, float]:
        totals, squares = (sums(codes[rows], weights[rows] ** power, count) for power in (1, 2))
        return divide(squares, totals), float(squares.sum() / totals.sum())

    (of_bad, of_all_bad), (of_good, of_all_good) = heaviness(bad), heaviness(~bad)
    # A grade that was sampled more thinly than the others has heavier defaults too.
    of_bad = np.maximum(of_bad, of_all_bad * np.maximum(of_good / of_all_good, 1))
    of_good = np.maximum(of_good, of_all_good)
    by_outcome = divide(sums(codes, weights, count), (1 - rates) * of_bad + rates * of_good)
    more = by_outcome * _kept_by_units(bad, codes, rates, design) * (bad.sum() >= _ENOUGH)
    # A grade with few good rows, or none, may by chance have lost the heavy ones.
    thin = sums(codes, ~bad, count) < _ENOUGH
    return rates, np.where(thin, np.minimum(sizes, by_outcome), np.maximum(sizes, more))


def jeffreys_p(stated: np.ndarray, rates: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The one-sided test of the ECB's validation instructions (2019): small where the chance is too low.

    `sizes` are effective numbers of cases, so that weights and units count for what they are worth.
    """
    return betainc(rates * sizes + 0.5, (1 - rates).clip(0) * sizes + 0.5, stated.clip(0, 1))


def understated(p_values: np.ndarray, events: np.ndarray) -> np.ndarray:
    """After Holm's correction. In a thin, safe grade the test would fail one default, or even none."""
    return (np.array(holm(p_values)) < ALPHA) & (events > 1)


def inversions(rates: Sequence[Estimate]) -> np.ndarray:
    """For each grade from the safest on: whether its rate is below the last one's by more than chance."""
    falls = (mover.difference(*pair) for pair in pairwise(rates))
    p_values = [(each.p or 0) / 2 if (each.value or 0) > 0 else 1.0 for each in falls]
    return np.array([False, *(p < ALPHA for p in holm(p_values))])


def loss_rate(bad: np.ndarray, amounts: np.ndarray, design: Design, loss_share: float) -> Estimate:
    """The share of the total amount that is lost: a bad rate in which the amounts are weights."""
    found = proportions.share(bad, replace(design, weights=design.weigh(amounts)))
    value, low, high = (None if x is None else loss_share * x for x in (found.value, found.low, found.high))
    return replace(found, value=value, low=low, high=high)


def _without_thin(chance: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """New codes, by which a thin grade is joined to the next riskier. No outcome has a say in that."""
    rows = sums(codes, None)
    joined, code, held, left = np.zeros(len(rows), np.intp), 0, 0.0, len(codes)
    for grade in np.argsort(divide(sums(codes, chance), rows), kind="stable"):
        if min(held, left) >= _FEWEST_IN_GRADE:
            code, held = code + 1, 0
        joined[grade], held, left = code, held + rows[grade], left - rows[grade]
    return joined[codes]


def worst_ratio(chance: np.ndarray, bad: np.ndarray, codes: np.ndarray, design: Design) -> Estimate:
    """The highest ratio, in any grade, of the observed rate to the stated chance.

    It is under a limit if every grade's range is. It is over it if one grade's exact limit is, allowing for
    their number: Wilson's would fail a safe grade on one default.
    """
    if design.total(len(bad)) <= 0:
        return Estimate.undefined(messages.no_cases(), len(bad))
    codes = _without_thin(chance, codes.astype(np.intp))
    count = int(codes.max()) + 1
    rates, sizes = rates_and_sizes(bad, codes, count, design)
    stated = divide(sums(codes, design.weigh(chance)), sums(codes, design.weights)).clip(_LEAST_CHANCE)
    sizes = sizes.clip(1e-9)
    events = (rates * sizes).clip(1e-9)
    lows = betaincinv(events, (sizes - events).clip(0) + 1, TAIL / count)
    value, low, high = (float((each / stated).max()) for each in (rates, lows, wilson(rates, sizes)[1]))
    return bounded(value, low, high, len(bad), (0, np.inf))
