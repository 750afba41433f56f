"""Logistic regression for very many classes, by Adagrad on small batches (Duchi, Hazan and Singer, 2011).

scikit-learn's solver holds some thirty copies of the coefficients, and several of every case's chances.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

_BATCH, _PASSES, _FEWEST_STEPS, _STEP = 256, 3, 200, 0.5


class LargeLogistic:
    """As much of scikit-learn's interface as the baselines use."""

    def fit(self, matrix: Any, outcomes: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.classes_, codes = np.unique(outcomes, return_inverse=True)
        counts = np.bincount(codes, sample_weight)
        matrix = sparse.csr_matrix(matrix, dtype=np.float32)
        self._intercepts = np.log(counts / counts.sum()).astype(np.float32)
        self._weights = np.zeros((matrix.shape[1], len(counts)), np.float32)
        squares, random = np.full_like(self._weights, 1e-2), np.random.default_rng(0)
        batches = -(-len(codes) // _BATCH)
        for _ in range(max(_PASSES, _FEWEST_STEPS // batches)):
            for rows in np.array_split(random.permutation(len(codes)), batches):
                batch = matrix[rows]
                errors = self.predict_proba(batch)
                errors[np.arange(len(rows)), codes[rows]] -= 1
                if sample_weight is not None:
                    errors *= sample_weight[rows, None]
                used = np.unique(batch.indices)
                slopes = batch[:, used].T @ errors
                squares[used] = summed = squares[used] + slopes * slopes
                self._weights[used] -= _STEP * slopes / np.sqrt(summed)
        return self

    def predict_proba(self, matrix: Any) -> np.ndarray:
        return softmax(matrix.astype(np.float32) @ self._weights + self._intercepts, axis=1)
