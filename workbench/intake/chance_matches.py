"""How many equal rows chance would give, found by shuffling columns. Rows are as in `row_codes`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import numpy as np
from scipy.special import bdtr, ndtri

from workbench.intake.row_codes import combined, first_rows

Reading = Literal["real", "chance", "unsure"]
Count = Callable[[np.ndarray], float]
"""The matches among rows with these codes."""

_PLAINLY_REAL = 0.1
"""Chance may explain at most this share of matches that are taken to be real without asking."""
_DEPENDENCE = 2.5
"""Real columns go together, which makes up to this many times the matches that shuffling leaves."""
_MATERIAL = 0.01
"""Fewer unexplained matches than this share of the cases raise no question."""
_MOST_TIMES = 10
_MOST_SHUFFLED = 24
_NEARLY_CONSTANT = 0.9
_LONGEST_RUN, _LEVEL = 64, 0.001


def shuffled(column: np.ndarray, seed: int, within: np.ndarray | None = None) -> np.ndarray:
    """With `within`, each value stays among the rows that share that code."""
    order = np.random.default_rng(seed).permutation(len(column))
    if within is None:
        return column[order]
    moved = np.empty_like(column)
    moved[np.argsort(within, kind="stable")] = column[order[np.argsort(within[order], kind="stable")]]
    return moved


def all_shuffled(columns: Sequence[np.ndarray], within: np.ndarray | None = None) -> np.ndarray:
    return combined([shuffled(column, seed, within) for seed, column in enumerate(columns)])


def _singly(columns: Sequence[np.ndarray], count: Count) -> Iterator[float]:
    """Shuffling one column at a time keeps the ties between the others, as between age and age band."""
    alike = [float(((np.bincount(column) / len(column)) ** 2).sum()) for column in columns]
    weights = np.random.default_rng(0).integers(2**62, size=len(columns), dtype=np.uint64) * 2 + 1
    whole = sum(column.astype(np.uint64) * weight for column, weight in zip(columns, weights, strict=True))
    for place in np.argsort(alike)[:_MOST_SHUFFLED].tolist():
        if alike[place] <= _NEARLY_CONSTANT:
            own = columns[place].astype(np.uint64)
            codes = np.unique(whole + (shuffled(own, place) - own) * weights[place], return_inverse=True)[1]
            # The pairs that agreed in this column too are not among distinct rows.
            yield count(codes) / (1 - alike[place])


def among_distinct(columns: Sequence[np.ndarray], count: Count) -> float:
    """The most matches that any shuffling makes of rows that all differ. Copies cannot raise it."""
    return max([count(all_shuffled(columns)), *_singly(columns, count)])


def reading(found: int, by_chance: float, size: int, ceiling: float = 0.0) -> Reading:
    """`ceiling` is a count that chance is known to reach, which needs no allowance for dependence."""
    if by_chance <= _PLAINLY_REAL * found and ceiling <= found / 2:
        return "real"
    explained = max(_DEPENDENCE * by_chance, ceiling)
    return "unsure" if found - explained > max(4 * (2 * explained) ** 0.5, _MATERIAL * size) else "chance"


def times_over(times: np.ndarray) -> int:
    """How often the whole table is there. A small or balanced design can look like that, and gives 1."""
    each = int(np.gcd.reduce(times))
    return each if len(times) >= 100 and times.max() > each and (times == each).mean() > 0.25 else 1


def heaped(times: np.ndarray) -> bool:
    """Whether far more rows stand exactly twice, or thrice, than chance allows.

    Under any distribution, k! times the number of rows seen k times is log-convex in k.
    """
    if len(times) < 50:  # So few may be a table that was balanced by design.
        return False
    seen = np.bincount(np.minimum(times, _MOST_TIMES + 2), minlength=_MOST_TIMES + 3)
    least, most = np.maximum(seen - 3 * seen**0.5, 0), seen + 3 * seen**0.5 + 3
    return any(k * least[k] ** 2 > (k + 1) * most[k - 1] * most[k + 1] for k in range(2, _MOST_TIMES + 1))


def ties_agree(numbers: np.ndarray, outcomes: np.ndarray) -> bool:
    """Whether rows with the same number share an outcome far more often than rows with the next number do."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(numbers)))
    order = order[np.argsort(numbers[order], kind="stable")]
    tied, differ = np.diff(numbers[order]) == 0, np.diff(outcomes[order]) != 0
    if not tied.any() or (~tied).sum() < 20:
        return False
    # Only where there are ties, since a score may be rounded to 1 just where the outcome is sure.
    beside = ~tied & (np.roll(tied, 1) | np.roll(tied, -1))
    usual, rate = differ[beside].mean() if beside.any() else 0.0, differ[tied].mean()
    convincing = differ[beside].sum() >= 8 and bdtr(differ[tied].sum(), int(tied.sum()), usual) < 1e-6
    return bool(convincing and rate < usual / 10)


def in_step(codes: np.ndarray, source: np.ndarray | None = None) -> np.ndarray:
    """The rows in runs that repeat earlier rows, or those of `source`, in the same order: a pasted block.

    A run is too long for chance, by how often rows agree. A sorted or cyclic table has none to go by.
    """
    every = codes if source is None else np.concatenate([source, codes])
    alike = float(((np.bincount(every) / len(every)) ** 2).sum())
    length = int(np.ceil(np.log(_LEVEL / len(every) ** 2) / np.log(min(alike, 0.99))))
    if length > min(_LONGEST_RUN, len(codes) // 2):
        return np.zeros(0, dtype=int)
    pairs, by_chance = (combined([every[1:], each]).max() for each in (every[:-1], shuffled(every[1:], 0)))
    if pairs < by_chance / 2 or np.mean(every[1:] == every[:-1]) > 2 * alike + 0.05:
        return np.zeros(0, dtype=int)
    runs = combined([every[start : len(every) - length + start + 1] for start in range(length)])
    first, offset = first_rows(runs)[runs], len(every) - len(codes)
    earlier = first <= (np.arange(len(runs)) if source is None else offset) - length
    return np.flatnonzero(np.convolve(earlier[offset:], np.ones(length, dtype=int))[: len(codes)])


def _homogeneity(ours: np.ndarray, theirs: np.ndarray, fewest: int) -> tuple[float, int, float]:
    """Chi-square for the kinds of row that occur so often, its degrees of freedom and its standard error."""
    kinds, share = max(ours.max(), theirs.max()) + 1, len(ours) / (len(ours) + len(theirs))
    own = np.bincount(ours, minlength=kinds)
    both = own + np.bincount(theirs, minlength=kinds)
    own, both, spread = own[both >= fewest], both[both >= fewest], share * (1 - share)
    squares = ((own - both * share) ** 2 / (both * spread)).sum()
    variance = (2 + (1 - 6 * spread) / (both * spread)).sum()
    return float(squares), len(both) - 1, float(np.sqrt(variance))


def too_alike(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether two tables hold each kind of row in shares more alike than separate samples would.

    This is the lower tail of the chi-square test of homogeneity, by which Fisher doubted Mendel's peas.
    """
    squares, freedom, error = _homogeneity(ours, theirs, 2)
    # Few kinds may be the strata of a balanced split.
    return bool(freedom >= 49 and squares - freedom < ndtri(_LEVEL) * error)


def most_copied(ours: np.ndarray, theirs: np.ndarray) -> float:
    """An upper limit for the share of our rows that were copied from theirs.

    Copies lower the expected chi-square by twice their share of all the rows.
    """
    squares, freedom, error = _homogeneity(ours, theirs, 1)
    lowered = 1 - (squares - 2 * error) / max(freedom, 1)
    return float(np.clip(lowered * (len(ours) + len(theirs)) / (2 * len(ours)), 0, 1))
