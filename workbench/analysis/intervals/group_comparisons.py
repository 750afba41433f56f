"""Comparisons of groups, where the data pick the extreme pair.

A pair's interval is built from its two groups' limits (Newcombe's square-and-add method). The end that can
show groups to differ has Bonferroni's correction for the number of pairs. The end that can show them all to
be close needs none, since every pair must pass (Berger's intersection-union test).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from workbench.analysis import messages
from workbench.analysis.intervals.common import ALPHA, TAIL, Z, bounded, wilson
from workbench.analysis.intervals.effective_sample import divide
from workbench.analysis.intervals.means import (
    ENOUGH_ALIKE,
    UNBOUNDED,
    finite_samples,
    mean_estimates,
)
from workbench.analysis.intervals.proportions import share_estimates, tally
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.analysis.intervals.skewed_means import skewed_reach
from workbench.domain.estimate import Estimate

Margins = Callable[[float], tuple[np.ndarray, np.ndarray]]
"""Each group's distance down and up to its limits, given the chance of lying beyond one."""
_LEAST_RATIO = 1e-6


@dataclass(frozen=True, slots=True)
class GroupShares:
    """`clearest` is the (higher, lower) pair that differs most clearly, if any pair differs."""

    rates: list[Estimate]
    ratios: list[Estimate]
    lowest_ratio: Estimate
    largest_gap: Estimate
    clearest: tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class GroupMeans:
    """Each group's mean, the largest gap, and the pair of groups that differ most clearly."""

    means: list[Estimate]
    largest_gap: Estimate
    clearest: tuple[int, int] | None


def compare_shares(
    hits: np.ndarray,
    codes: np.ndarray,
    count: int,
    design: Design = PLAIN,
    *,
    alpha: float = ALPHA,
    references: np.ndarray | None = None,
) -> GroupShares:
    """`alpha` decides only `clearest`; the intervals are always 95% ones.

    Ratios are to the highest of the groups that `references` marks, or of all.
    """
    all_rates, all_sizes, rows = tally(hits, codes, count, design)
    estimates = share_estimates(all_rates, all_sizes, rows)
    present, n = np.flatnonzero(all_sizes > 0), len(hits)
    reason = messages.one_group() if len(present) < 2 else messages.all_rates_zero()
    ratios = [
        Estimate.undefined(reason if rate.defined else messages.no_cases(), rate.n) for rate in estimates
    ]
    lowest = Estimate.undefined(reason, n)
    if len(present) < 2:
        return GroupShares(estimates, ratios, lowest, lowest, None)

    rates, sizes = all_rates[present].clip(0, 1), all_sizes[present]
    margins = partial(_share_margins, rates, sizes)
    bases = np.ones(len(present), dtype=bool) if references is None else references[present]
    if rates[bases].max(initial=0) > 0:
        values, lows, highs = _ratios(rates, bases, margins)
        for group, value, low, high in zip(present, values, lows, highs, strict=True):
            ratios[group] = bounded(value, low, high, rows[group], (0.0, np.inf))
        lowest = bounded(values.min(), lows.min(), highs.min(), n)
    clearest = _clearest(present, rates, *margins(_tail(len(rates), alpha)))
    gap = _largest_gap(rates, margins, n, 1.0)
    return GroupShares(estimates, ratios, lowest, gap, clearest)


def compare_means(
    values: np.ndarray,
    codes: np.ndarray,
    count: int,
    design: Design = PLAIN,
    *,
    alpha: float = ALPHA,
    bounds: tuple[float, float] = UNBOUNDED,
) -> GroupMeans:
    """Compares the groups' means, allowing for the number of comparisons."""
    samples, spoilt = finite_samples(values, codes, count, design)
    estimates = mean_estimates(samples, spoilt, bounds)
    present = np.flatnonzero([estimate.defined for estimate in estimates])
    if len(present) < 2:
        return GroupMeans(estimates, Estimate.undefined(messages.one_group(), len(values)), None)
    kept = [samples[group] for group in present]
    means, sizes, errors, skews = np.array([(s.mean, s.size, s.error, s.skew) for s in kept]).T
    n, scale = sum(sample.rows for sample in kept), errors.max()
    if scale == 0 and sizes.min() < ENOUGH_ALIKE:
        return GroupMeans(
            estimates, Estimate(float(np.ptp(means)), n=n, note=messages.too_few_for_interval()), None
        )

    # A small group often misses the long tail of a loss, and then looks both better and more certain
    # than it is. So none is taken to vary less, or to be less skewed, than the groups together.
    spreads, freedoms = divide(errors, scale) * np.sqrt(sizes), np.maximum(sizes - 1, 0)
    variance = divide(freedoms @ spreads**2, freedoms.sum())
    skew = divide(freedoms @ (skews * np.sqrt(sizes) * spreads**3), freedoms.sum() * variance**1.5)
    errors, common = np.maximum(errors, scale * np.sqrt(variance / sizes)), skew / np.sqrt(sizes)

    def margins(tail: float) -> tuple[np.ndarray, np.ndarray]:
        normal = -float(ndtri(tail))
        extra = -stdtrit(np.maximum(freedoms, 1), tail) - normal
        down = errors * (extra + skewed_reach(normal, -np.minimum(skews, common)))
        up = errors * (extra + skewed_reach(normal, np.maximum(skews, common)))
        if 0 < bounds[1] - bounds[0] < np.inf:
            unseen = 1 - ALPHA ** (1 / np.array([sample.worth for sample in kept]))
            down = np.maximum(down, unseen * (means - bounds[0]))
            up = np.maximum(up, unseen * (bounds[1] - means))
        return np.minimum(down, means - bounds[0]), np.minimum(up, bounds[1] - means)

    gap = _largest_gap(means, margins, n, bounds[1] - bounds[0])
    return GroupMeans(estimates, gap, _clearest(present, means, *margins(_tail(len(means), alpha))))


def compare_estimates(estimates: list[Estimate]) -> GroupMeans:
    """For figures that are no mean, from the groups' own intervals."""
    present = np.flatnonzero([each.low is not None for each in estimates])
    n = sum(estimates[group].n for group in present)
    if len(present) < 2:
        return GroupMeans(estimates, Estimate.undefined(messages.one_group(), n), None)
    values, lows, highs = np.array([(e.value, e.low, e.high) for e in estimates], float)[present].T

    def margins(tail: float) -> tuple[np.ndarray, np.ndarray]:
        stretch = -float(ndtri(tail)) / Z
        return stretch * (values - lows), stretch * (highs - values)

    clearest = _clearest(present, values, *margins(_tail(len(values), ALPHA)))
    return GroupMeans(estimates, _largest_gap(values, margins, n, np.inf), clearest)


def holm(p_values: Iterable[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given."""
    raw = np.fromiter(p_values, float)
    order = np.argsort(raw)
    adjusted = np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def _tail(groups: int, alpha: float) -> float:
    return alpha / (groups * (groups - 1))


def _share_margins(rates: np.ndarray, sizes: np.ndarray, tail: float) -> tuple[np.ndarray, np.ndarray]:
    """Distances down and up to Wilson's limits, or to exact ones where a handful of cases needs them."""

    def margin(rate: np.ndarray) -> np.ndarray:
        hits = np.maximum(rate * sizes, 1e-9)
        # At twice the tail the exact limit is about the mid-p one, and yields to Wilson's on many cases.
        exact = betaincinv(hits, sizes - hits + 1, min(2 * tail, 0.5))
        return rate - np.minimum(wilson(rate, sizes, -float(ndtri(tail)))[0], exact)

    return margin(rates), margin(1 - rates)


def _least_ratios(rates: np.ndarray, down: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The lower limit of each row's rate over each column's (Donner and Zou)."""
    product = np.outer(rates, rates)
    top, bottom = (rates**2 - down**2)[:, None], rates**2 - up**2
    return divide(top, product + np.sqrt(np.maximum(product**2 - top * bottom, 0)))


def _ratios(
    rates: np.ndarray, bases: np.ndarray, margins: Margins
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With their limits. The truly highest base is unknown, so a group's ratio is its least to any base."""
    count = int(bases.sum())
    pairs = count * (count - 1) // 2 + count * (len(rates) - count)
    alone, together = (_least_ratios(rates, *margins(tail)) for tail in (TAIL, TAIL / pairs))
    np.fill_diagonal(alone, 1)
    np.fill_diagonal(together, 1)
    highs = 1 / np.maximum(together[bases].max(axis=0), _LEAST_RATIO)
    return rates / rates[bases].max(), alone[:, bases].min(axis=1), highs


def _pairs(values: np.ndarray, down: np.ndarray, up: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's value minus each column's, and the distance down to that difference's lower limit."""
    return values[:, None] - values, np.hypot(down[:, None], up)


def _largest_gap(values: np.ndarray, margins: Margins, n: int, most: float) -> Estimate:
    def lows(tail: float) -> np.ndarray:
        gaps, down = _pairs(values, *margins(tail))
        return (gaps - down)[~np.eye(len(values), dtype=bool)]

    return bounded(np.ptp(values), lows(_tail(len(values), ALPHA)).max(), -lows(TAIL).min(), n, (0.0, most))


def _clearest(
    groups: np.ndarray, values: np.ndarray, down: np.ndarray, up: np.ndarray
) -> tuple[int, int] | None:
    gaps, margins = _pairs(values, down, up)
    clarity = gaps / np.maximum(margins, max(1e-12 * np.abs(values).max(), 1e-300))
    higher, lower = divmod(int(clarity.argmax()), len(values))
    return (int(groups[higher]), int(groups[lower])) if clarity[higher, lower] > 1 else None
