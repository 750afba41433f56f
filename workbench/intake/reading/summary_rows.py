"""Averages and other statistics at the foot of a table, known by their values under any name."""

import numpy as np
import pandas as pd

from workbench.intake.reading.footer import TOTAL

_MOST_ROWS, _MOST_COLUMNS, _FEWEST_CASES, _LOOKED_AT = 10, 8, 5, 5_000
_RARE, _MARKED, _UNMARKED = 0.05, 1e-2, 1e-4
"""How often a case may lie as near the mean: in one column; in two, with a sign of a summary; and without."""


def _slack(stated: float) -> float:
    """How far the value may have been moved by rounding."""
    places = next((each for each in range(7) if abs(round(stated, each) - stated) < 1e-9), 6)
    return 0.501 * 10.0**-places + 1e-7 * abs(stated)


def _chance_of_mean(values: np.ndarray, stated: float, mean: float) -> float | None:
    """How often a case would lie as near the mean as this value does. None if it is not the mean."""
    if not abs(stated - mean) <= (slack := _slack(stated)):
        return None
    some = values[:_LOOKED_AT][np.isfinite(values[:_LOOKED_AT])]
    if len(some) < _FEWEST_CASES or not (spread := some.std()):
        return 1.0
    return max(float(np.mean(np.abs(some - mean) <= slack)), 0.8 * slack / spread)


def _statistics(values: np.ndarray) -> list[float]:
    known = pd.Series(values, dtype=float).replace([-np.inf, np.inf], np.nan).dropna()
    spreads = known.std(), known.std(ddof=0), known.var()
    return [len(known), known.sum(), known.mean(), *spreads, *known.quantile([0, 0.25, 0.5, 0.75, 1])]


def _is_marked(row: int, numbers: list[np.ndarray], words: list[pd.Series]) -> bool:
    """It is named like a summary, or blank where no case is."""
    first = slice(min(_LOOKED_AT, len(numbers[0]) - _MOST_ROWS) if row > 2 * _MOST_ROWS else _FEWEST_CASES)
    return any(
        each.iloc[first].notna().all() if pd.isna(each.iloc[row]) else TOTAL.fullmatch(str(each.iloc[row]))
        for each in (*words, *map(pd.Series, numbers))
    )


def _means_of_the_first(
    numbers: list[np.ndarray], sums: list[float], counts: list[int], end: int
) -> list[float]:
    return [
        (whole - np.nansum(each[end:])) / max(count - np.isfinite(each[end:]).sum(), 1)
        for each, whole, count in zip(numbers, sums, counts, strict=True)
    ]


@np.errstate(over="ignore", invalid="ignore")
def summary_rows(numbers: list[np.ndarray], words: list[pd.Series]) -> list[int]:
    """A row of means that is no coincidence, and the rows of other statistics beside it."""
    size, numbers = len(numbers[0]), [each for each in numbers if each.dtype.kind in "iuf"][-_MOST_COLUMNS:]
    sums, counts = [np.nansum(each, dtype=float) for each in numbers], [np.isfinite(n).sum() for n in numbers]

    def holds_means(row: int, end: int, means: list[float]) -> bool:
        pairs = zip(numbers, means, strict=True)
        found = [_chance_of_mean(n[:end], float(n[row]), mean) for n, mean in pairs if np.isfinite(n[row])]
        rare = sorted(each for each in found if each is not None and each < _RARE)
        if len(rare) <= found.count(None):
            return False
        return bool(np.prod(rare[:2]) < (_MARKED if _is_marked(row, numbers, words) else _UNMARKED))

    # From the longest foot, since a row of maxima and one of minima hardly move the mean.
    for end in range(max(size - _MOST_ROWS, _FEWEST_CASES), size):
        means = _means_of_the_first(numbers, sums, counts, end)
        if not (of_means := [row for row in range(end, size) if holds_means(row, end, means)]):
            continue
        stated = np.array([each[end:] for each in numbers], dtype=float)
        slack = np.vectorize(_slack)(np.nan_to_num(stated))
        figures = np.array([_statistics(each[:end]) for each in numbers])
        close = np.abs(stated[:, :, None] - figures[:, None, :]) <= slack[:, :, None]
        # One and the same statistic, in every column.
        whole = (close | np.isnan(stated)[:, :, None]).all(axis=0).any(axis=1)
        if (rows := sorted({*of_means, *(end + np.flatnonzero(whole)).tolist()}))[0] == end:
            return rows
    return []
