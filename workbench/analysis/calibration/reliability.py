"""Whether stated chances match how often things happen."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals.common import ALPHA, bounded, dot, generator, wilson
from workbench.analysis.intervals.effective_sample import (
    compact,
    divide,
    effective_size,
    effective_sizes,
    sums,
)
from workbench.analysis.intervals.order_statistics import distinct_levels
from workbench.analysis.intervals.proportions import share, shares_by
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message

BINS = 10
DRAWS = 1999


@dataclass(frozen=True, slots=True)
class Bin:
    """One point of a reliability diagram: the mean stated chance, and the observed rate."""

    index: int
    predicted: float
    observed: Estimate
    weight: float
    """Of its cases together; their number, where they have no weights."""


@dataclass(frozen=True, slots=True)
class CalibrationCheck:
    """`floor` is the ECE that a perfectly calibrated model stays within on 95% of such samples."""

    floor: float | None
    miscalibrated: bool
    p: float | None


@dataclass(frozen=True, slots=True)
class BrierParts:
    """Brier score = miscalibration - discrimination + uncertainty."""

    miscalibration: Estimate
    discrimination: Estimate
    uncertainty: Estimate


def bin_codes(chance: np.ndarray) -> np.ndarray:
    """Ten equal bins closed on the right, with 0 in the first."""
    # The slack keeps 1 - 0.7, and 0.3 in single precision, in the bin that 0.3 closes.
    scaled = np.clip(np.asarray(chance, float), 0, 1) * BINS - 5e-7
    return scaled.astype(np.intp)


def reliability(
    chance: np.ndarray, happened: np.ndarray, codes: np.ndarray, count: int, design: Design = PLAIN
) -> list[Bin]:
    """The points of a reliability diagram, one for each bin that holds cases."""
    codes = codes.astype(np.intp, copy=False)
    rates = shares_by(happened, codes, count, design)
    totals = (
        np.array([each.n for each in rates]) if design.weights is None else sums(codes, design.weights, count)
    )
    predicted = divide(sums(codes, design.weigh(chance), count), totals)
    return [
        Bin(index, float(predicted[index]), rate, float(totals[index]))
        for index, rate in enumerate(rates)
        if rate.defined
    ]


def ece(
    chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN, *, codes: np.ndarray | None = None
) -> Estimate:
    """The interval is the value ± the 95th percentile of the bins' summed absolute sampling errors."""
    n = len(chance)
    if reason := _obstacle(chance, design):
        return Estimate.undefined(reason, n)
    bins = _Bins(chance, happened, design, codes)
    covariance = bins.covariance()
    # A bin whose few cases all went one way shows no spread, so it gets what its chances imply.
    implied = divide(bins.stated * (1 - bins.stated), bins.sizes) * bins.parts**2
    covariance += np.diag(np.maximum(implied - np.diag(covariance), 0))
    # Resampling also moves cases between bins, which matters when the bins' gaps are large.
    size = effective_size(bins.residual, design)
    gaps = bins.parts * bins.gaps
    covariance += (np.diag(gaps * bins.gaps) - np.outer(gaps, gaps)) / size
    half = float(np.quantile(np.abs(_normal_draws(covariance)).sum(axis=1), 1 - ALPHA))
    # Surprises rarer than this could be missing from the sample altogether.
    half = max(half, float(wilson(0.0, size)[1]))
    return bounded(bins.error, bins.error - half, bins.error + half, n)


def check_calibration(
    chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN, *, codes: np.ndarray | None = None
) -> CalibrationCheck:
    """Tests the ECE against those that perfectly calibrated chances give in simulation."""
    if _obstacle(chance, design):
        return CalibrationCheck(None, False, None)
    bins = _Bins(chance, happened, design, codes)
    trials = np.maximum(np.floor(bins.sizes + 0.25), 1).astype(np.int64)
    gaps = generator().binomial(trials, bins.stated.round(12), (DRAWS, len(trials))) / trials - bins.stated
    covariance = np.zeros((1, 1)) if bins.design.units is None else bins.covariance()
    if np.triu(covariance, 1).any():
        # A unit spans bins and ties their errors together. Reordering each bin's draws to follow
        # correlated normal ones keeps its distribution (Iman and Conover).
        covariance += np.diag(np.where(np.diag(covariance) > 1e-24, 0, 1e-6))
        order = _normal_draws(covariance).argsort(axis=0).argsort(axis=0)
        gaps = np.take_along_axis(np.sort(gaps, axis=0), order, axis=0)
    errors = np.sort(np.abs(gaps) @ bins.parts)
    p = (1 + int(np.count_nonzero(errors >= bins.error - 1e-9))) / (DRAWS + 1)
    return CalibrationCheck(float(errors[-round(ALPHA * (DRAWS + 1))]), p <= ALPHA, p)


def decompose_brier(
    chance: np.ndarray, happened: np.ndarray, design: Design = PLAIN, *, ranks: np.ndarray | None = None
) -> BrierParts:
    """The CORP decomposition, which recalibrates by isotonic regression and needs no bins."""
    from scipy.optimize import isotonic_regression  # Slow to import, and seldom needed.

    n = len(chance)
    if reason := _obstacle(chance, design):
        return BrierParts(*[Estimate.undefined(reason, n)] * 3)
    levels = distinct_levels(chance, ranks)[1]
    weights, events = sums(levels, design.weights), sums(levels, design.weigh(happened))
    weights, events = weights[weights > 0], events[weights > 0]
    fitted = isotonic_regression(events / weights, weights=weights).x
    recalibrated = dot(weights, fitted * (1 - fitted)) / float(weights.sum())
    brier = design.average(np.subtract(chance, happened, dtype=float) ** 2)

    rate = share(happened, design)
    assert rate.value is not None and rate.low is not None and rate.high is not None
    uncertainty, *ends = (x * (1 - x) for x in (rate.value, rate.low, rate.high))
    return BrierParts(
        Estimate(max(brier - recalibrated, 0.0), n=n, note=messages.fitted_in_sample()),
        Estimate(max(uncertainty - recalibrated, 0.0), n=n, note=messages.fitted_in_sample()),
        bounded(uncertainty, min(ends), 0.25 if rate.low <= 0.5 <= rate.high else max(ends), n),
    )


def _obstacle(chance: np.ndarray, design: Design) -> Message:
    if design.total(len(chance)) <= 0:
        return messages.no_cases()
    # Summed or single-precision probabilities can pass 1 by a rounding error.
    return messages.not_probabilities() if chance.min() < -1e-6 or chance.max() > 1 + 1e-6 else NO_MESSAGE


class _Bins:
    """Each bin's part of the weight, mean stated chance, gap to what happened and effective size."""

    def __init__(
        self, chance: np.ndarray, happened: np.ndarray, design: Design, codes: np.ndarray | None
    ) -> None:
        self.codes = bin_codes(chance) if codes is None else codes.astype(np.intp, copy=False)
        self.residual = np.subtract(happened, chance, dtype=float)
        self.design = design = design.blocked(self.residual, self.codes)
        weights = sums(self.codes, design.weights)
        self.total = weights.sum()
        self.parts = weights / self.total
        self.stated = divide(sums(self.codes, design.weigh(chance)), weights).clip(0, 1)
        self.gaps = divide(sums(self.codes, design.weigh(self.residual)), weights)
        self.sizes = weights if design.plain else effective_sizes(happened, self.codes, len(weights), design)
        self.error = float(self.parts @ np.abs(self.gaps))

    def covariance(self) -> np.ndarray:
        """Of the bins' contributions to the ECE, before their signs are dropped."""
        count = len(self.parts)
        deviation = self.design.weigh(self.residual - self.gaps[self.codes]) / self.total
        if self.design.units is None:
            return np.diag(sums(self.codes, deviation * deviation, count))
        units = compact(self.design.units).astype(np.intp)
        units = (np.cumsum(np.bincount(units) > 0) - 1)[units]
        table = sums(units * count + self.codes, deviation, (units.max() + 1) * count).reshape(-1, count)
        return table.T @ table


def _normal_draws(covariance: np.ndarray) -> np.ndarray:
    # The symmetric root is unique, so rounding cannot flip an axis and change the draws.
    variances, axes = np.linalg.eigh(covariance)
    root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return generator().standard_normal((len(root), DRAWS)).T @ root
