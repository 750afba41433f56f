"""The tree and the linear model fitted for absolute error, which the median makes least."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_MOST_CELLS = 2_000_000
"""The linear model takes many rounds, so a large table is sampled."""
_FEWEST_CASES, _MOST_CASES = 2_000, 20_000
_MOST_ROUNDS, _MOST_SPARSE_ROUNDS, _LEAST_GAIN = 40, 8, 1e-4


def median(values: np.ndarray, weights: np.ndarray | None) -> float:
    if weights is None:
        return float(np.median(values))
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


def _sample(matrix: Any, outcomes: np.ndarray) -> np.ndarray:
    width = matrix.nnz / len(outcomes) if sparse.issparse(matrix) else matrix.shape[1]
    most = int(np.clip(_MOST_CELLS / max(width, 1), _FEWEST_CASES, _MOST_CASES))
    return np.sort(np.random.default_rng(0).permutation(len(outcomes))[:most])


def median_tree(tree: Any, matrix: Any, outcomes: np.ndarray, weights: np.ndarray | None = None) -> Any:
    """Of that tree's size. It splits on ranks, as scikit-learn's absolute error takes minutes on text."""
    from sklearn.base import clone

    fitted = clone(tree).fit(matrix, pd.Series(outcomes).rank(), sample_weight=weights)
    leaves = fitted.apply(matrix)
    for leaf in np.unique(leaves):
        inside = leaves == leaf
        fitted.tree_.value[leaf] = median(outcomes[inside], None if weights is None else weights[inside])
    return fitted


def median_regression(matrix: Any, outcomes: np.ndarray, weights: np.ndarray | None = None) -> Any:
    """Least absolute deviations, by iteratively reweighted ridge regression (Schlossmacher, 1973)."""
    from sklearn.linear_model import Ridge

    rows = _sample(matrix, outcomes)
    matrix, outcomes, weights = matrix[rows], outcomes[rows], None if weights is None else weights[rows]
    fitted, before = Ridge().fit(matrix, outcomes, sample_weight=weights), np.inf
    for _ in range(_MOST_SPARSE_ROUNDS if sparse.issparse(matrix) else _MOST_ROUNDS):
        misses = np.abs(outcomes - fitted.predict(matrix))
        if not 0 < (error := np.average(misses, weights=weights)) < before * (1 - _LEAST_GAIN):
            break
        pulls = error / np.maximum(misses, error / 1000)
        fitted = Ridge().fit(matrix, outcomes, sample_weight=pulls if weights is None else pulls * weights)
        before = error
    return fitted
