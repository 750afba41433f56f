"""The intraclass correlation: two-way random effects, absolute agreement, single rater. ICC(2,1)."""

import numpy as np
from scipy.special import fdtri

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded, wilson
from workbench.domain.estimate import Estimate


def _about_means(codes: np.ndarray, values: np.ndarray) -> float:
    return float(((values - (np.bincount(codes, values) / np.bincount(codes))[codes]) ** 2).sum())


def _residual(items: np.ndarray, raters: np.ndarray, values: np.ndarray) -> tuple[float, int]:
    """The sum of squares that item plus rater leaves, and the number of panels that share no item."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import lsqr

    columns = np.concatenate([items, raters + items.max() + 1])
    weights = np.bincount(columns)[columns] ** -0.5  # Columns of one length converge in a few steps.
    design = sparse.csr_array((weights, (np.tile(np.arange(len(values)), 2), columns)))
    fitted = design @ lsqr(design, values, atol=1e-13, btol=1e-13, iter_lim=10_000)[0]
    return float(((values - fitted) ** 2).sum()), connected_components(design.T @ design)[0]


def icc(items: np.ndarray, raters: np.ndarray, values: np.ndarray) -> Estimate:
    """With McGraw and Wong's interval (1996), in which raters are a sample. `n` counts items rated twice.

    Where not everyone rated everything, each mean square is adjusted for the other factor (Henderson's
    third method). With a full table that is the usual analysis of variance.
    """
    items = np.unique(items, return_inverse=True)[1]
    twice = np.bincount(items)[items] > 1
    items, raters = (np.unique(each[twice], return_inverse=True)[1] for each in (items, raters))
    values = np.asarray(values, float)[twice]
    if not len(values):
        return Estimate.undefined(messages.none_rated_twice())
    total, count, panel = len(values), int(items.max()) + 1, int(raters.max()) + 1
    if not np.ptp(values):
        return Estimate.undefined(messages.all_ratings_alike(), count)
    values = (values - values.mean()) / np.ptp(values)
    residual, apart = _residual(items, raters, values)
    of_items, of_raters, of_error = count - apart, panel - apart, total - count - panel + apart
    if min(of_items, of_raters, of_error) < 1:
        return Estimate.undefined(messages.few_rated_twice(), count)
    between = max(_about_means(raters, values) - residual, 0) / of_items
    habits, error = max(_about_means(items, values) - residual, 0) / of_raters, residual / of_error
    k, n = (total - panel) / of_items, (total - count) / of_raters
    noise = k * habits + (k * n - k - n) * error

    def at(ratio: float) -> float:
        return n * (between - ratio * error) / max(ratio * noise + n * between, 1e-300)

    value = max(at(1.0), -1.0)
    if value >= 1 - 1e-9:
        return bounded(1.0, float(wilson(1.0, count)[0]), 1.0, count, (-1.0, 1.0))
    odds = k * max(value, 0) / (n * (1 - value))
    parts = odds * habits, (1 + odds * (n - 1)) * error
    spread = parts[0] ** 2 / of_raters + parts[1] ** 2 / of_error
    freedom = sum(parts) ** 2 / spread if spread > 0 else of_raters
    low, high = (at(float(fdtri(of_items, freedom, tail))) for tail in (1 - TAIL, TAIL))
    return bounded(value, low, high, count, (-1.0, 1.0))
