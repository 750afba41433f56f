"""Quantiles and distinct values of many cases, without sorting them all again."""

import numpy as np

_STEPS, _LOOKED_AT = 4096, 2_000


def distinct_levels(values: np.ndarray, ranks: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, rising, and each case's place among them.

    `ranks` spare the sort. They are in the order of the values, equal where those are, and may have gaps.
    """
    if ranks is None:
        distinct, levels = np.unique(values, return_inverse=True)
        return distinct, levels
    levels = ranks.astype(np.intp)
    held = np.zeros(levels.max(initial=-1) + 1, dtype=bool)
    held[levels] = True
    levels = levels if held.all() else (held.cumsum() - 1)[levels]
    distinct = np.empty(np.count_nonzero(held), values.dtype)
    distinct[levels] = values
    return distinct, levels


def reaching(values: np.ndarray, weights: np.ndarray | None, totals: np.ndarray) -> np.ndarray:
    """For each total, the least of the finite values up to which the weights, or the cases, add up to it.

    A histogram shows in which step each one lies, and only those steps are sorted.
    """
    low, high = np.quantile(values[:: len(values) // _LOOKED_AT + 1], (0.01, 0.99), method="nearest")
    places = values.clip(low, high)
    places -= low
    places /= high - low or 1
    steps = np.multiply(places, _STEPS, out=places).astype(np.int16)
    through = np.append(0, np.bincount(steps, weights).cumsum())
    totals = totals.clip(np.finfo(float).tiny, through[-1])
    holding, found = np.searchsorted(through, totals) - 1, np.empty(totals.shape)
    for step in np.unique(holding).tolist():
        rows = np.flatnonzero(steps == step)
        rows = rows[np.argsort(values[rows])]
        reached = through[step] + (np.arange(1, len(rows) + 1) if weights is None else weights[rows].cumsum())
        own = holding == step
        found[own] = values[rows[np.searchsorted(reached, np.minimum(totals[own], reached[-1]))]]
    return found
