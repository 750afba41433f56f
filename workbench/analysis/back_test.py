"""Whether each rating grade's default rate stays within its stated chance, and rises with the grade."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.special import betainc

from workbench.analysis.intervals import mover, proportions
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.effective_sample import cells, divide, effective_sizes, sums
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate

_ENOUGH = 10
"""Rows of one outcome, from which it shows what its weights usually are."""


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
