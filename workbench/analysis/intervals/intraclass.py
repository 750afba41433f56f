"""How alike the values of rows with one code are."""

import numpy as np
from scipy.special import fdtrc

_LEVEL, _ROUNDS = 0.001, 5
WIDER = 1.3
"""How many times as wide a range must become for clusters to matter."""


def intraclass_correlation(values: np.ndarray, codes: np.ndarray, *, in_order: bool = False) -> float:
    """The intraclass correlation by analysis of variance; 0 where chance could explain it.

    With `in_order`, also 0 unless neighbours differ about as any two do (von Neumann, 1941). Errors change
    smoothly with a measurement such as age, and leap from one site's number to the next.
    """
    size, counts = len(values), np.bincount(codes)
    count = np.count_nonzero(counts)
    if not (1 < count < size and np.isfinite(values).all() and np.ptp(values)):
        return 0.0
    values = values / np.abs(values).max()
    means = (np.bincount(codes, values) / np.maximum(counts, 1))[codes]
    between = ((means - values.mean()) ** 2).sum() / (count - 1)
    if in_order:
        held = counts[counts > 0]
        steps = np.diff(np.bincount(codes, values)[counts > 0] / held) ** 2 / (1 / held[1:] + 1 / held[:-1])
        if steps.mean() < between / 2:
            return 0.0
        # By the upper quartile, which for squared noise is 1.32, so that a few steep steps do not count.
        between = min(between, np.quantile(steps, 0.75) / 1.32)
    within = max(((values - means) ** 2).sum() / (size - count), 1e-24)
    if fdtrc(count - 1, size - count, between / within) > _LEVEL:
        return 0.0
    usual = (size - counts @ counts / size) / (count - 1)
    return float((between - within) / (between + (usual - 1) * within))


def least_that_widens(rows: int, clusters: int) -> float:
    """The correlation that makes a range `WIDER` times as wide, by Kish's design effect."""
    return (WIDER**2 - 1) / (rows / clusters - 1)


def beyond_columns(values: np.ndarray, columns: list[np.ndarray]) -> np.ndarray:
    """What is left once each column has had its own effect, by backfitting."""
    for codes in columns * _ROUNDS:
        values = values - (np.bincount(codes, values) / np.bincount(codes).clip(1))[codes]
    return values
