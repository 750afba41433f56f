"""How many items are at least as good as each one on every axis, and better on one."""

import numpy as np

_BLOCK = 1_024
_WORD = 64


def dominated_by(values: np.ndarray) -> np.ndarray:
    """`values` has a row per item and a column per axis; higher is better, and nothing is blank.

    Rivals are taken a block at a time and held as bits, so that one AND compares an item with 64 of them.
    The libraries for Pareto sets find the frontier, but do not count.
    """
    size = len(values)
    if not size:
        return np.zeros(0, dtype=np.int64)
    # Places from the best, with ties equal, and the items in order of them.
    places = np.column_stack([np.unique(-axis, return_inverse=True)[1] for axis in values.T])
    order = np.lexsort(places.T[::-1])
    places = places[order]
    differs = np.r_[True, (places[1:] != places[:-1]).any(axis=1)]
    distinct, kind = places[differs], np.cumsum(differs) - 1
    no_worse = np.zeros(len(distinct), dtype=np.int64)
    for start in range(0, size, _BLOCK):
        # An item cannot be dominated by one that sorts after it.
        rivals, first = places[start : start + _BLOCK], kind[start]
        bits = _no_worse(rivals[:, 0], distinct[first:, 0])
        for axis in range(1, places.shape[1]):
            bits &= _no_worse(rivals[:, axis], distinct[first:, axis])
        no_worse[first:] += np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
    counts = np.empty(size, dtype=np.int64)
    counts[order] = (no_worse - np.bincount(kind))[kind]
    return counts


def _no_worse(rivals: np.ndarray, items: np.ndarray) -> np.ndarray:
    """For each item, a bit for each rival whose place is no worse than its own."""
    order = np.argsort(rivals)
    best = np.zeros((len(rivals) + 1, _BLOCK // _WORD), dtype=np.uint64)
    best[np.arange(len(rivals)) + 1, order // _WORD] = np.uint64(1) << (order % _WORD).astype(np.uint64)
    np.bitwise_or.accumulate(best, axis=0, out=best)
    reached = np.bincount(rivals, minlength=items.max() + 1).cumsum()
    return best.take(reached[items], axis=0)
