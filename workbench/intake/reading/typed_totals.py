"""Totals in a table whose columns have types, as `df.loc["Total"] = df.sum()` or a query's ROLLUP adds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.message import Message
from workbench.domain.table import ReadOptions, Table
from workbench.intake.reading.footer import TOTAL
from workbench.intake.reading.grid import TEXT
from workbench.intake.reading.messages import structure
from workbench.intake.reading.subtotals import named_like_totals, totals_among
from workbench.intake.reading.summary_rows import summary_rows

_FEWEST_TERMS, _MOST_LEVELS, _FIRST_ROWS = 5, 3, 1_000


def _filled(values: np.ndarray) -> np.ndarray:
    return values if np.isfinite(values).all() else np.nan_to_num(values)


def _sum_up(numbers: list[np.ndarray], rows: np.ndarray, kept: np.ndarray, *, mean: bool = False) -> bool:
    """Whether those rows together hold the sums, or the means, of the others in most columns."""
    first = np.setdiff1d(np.flatnonzero(kept[:_FIRST_ROWS]), rows[:_FIRST_ROWS])

    def largest(values: np.ndarray) -> float:
        return float(np.abs(np.nan_to_num(values)).max(initial=0))

    # Most tables are cleared by their first rows.
    sizes = ((np.abs(np.nan_to_num(each[rows[:_FIRST_ROWS]])), largest(each[first])) for each in numbers)
    if not (mean or any(own.max() > 2 * most and own.mean() > most / 5 for own, most in sizes)):
        return False
    others = kept.copy()
    others[rows] = False
    telling, agree, large = 0, 0, mean
    for place, each in enumerate(numbers):
        if agree + len(numbers) - place <= telling - agree:  # The remaining columns cannot make a majority.
            return False
        if np.isfinite(each[rows]).any() and (terms := np.count_nonzero(rest := _filled(each[others]))):
            whole = rest.sum() / (np.isfinite(each[others]).sum() if mean else 1)
            # Subtotals beside a grand total hold the sum twice over.
            times = np.arange(min(len(rows), _MOST_LEVELS)) + 1
            close = np.isclose(times * whole, np.nansum(each[rows]), rtol=1e-6, atol=0.006).any()
            telling, agree = telling + 1, agree + (fits := bool(close and terms >= _FEWEST_TERMS))
            large = large or (fits and largest(each[rows]) > 1.2 * largest(rest))
    return large and 2 * agree > telling


def _candidates(words: list[pd.Series]) -> Iterator[np.ndarray]:
    """The rows of a column's blanks, or of a label such as "All"."""
    for each in (each for each in words if isinstance(each.dtype, pd.CategoricalDtype)):
        named = [bool(TOTAL.fullmatch(str(label).strip("()"))) for label in each.cat.categories[:_FIRST_ROWS]]
        if any(named) or each.hasnans:
            yield np.flatnonzero(each.isna() | each.cat.codes.isin(np.flatnonzero(named)))


def _cases(numbers: list[np.ndarray], words: list[pd.Series]) -> np.ndarray:
    """Off for the rows that sum up the others."""
    kept = np.ones(size := len(numbers[0]), dtype=bool)
    kept[summary_rows(numbers, words)] = False
    ends = [size - 1, size - 2, 0] if size > _FEWEST_TERMS else []
    for row in filter(kept.__getitem__, ends):
        if any(TOTAL.fullmatch(str(each.iloc[row])) for each in words):
            # The sum and the mean may stand together, in either order.
            beside = kept & ~np.isin(np.arange(size), ends[:2])
            own = np.array([row])
            kept[row] = not any(_sum_up(numbers, own, among, mean=True) for among in (kept, beside))
    for rows in (*(np.array([row]) for row in ends), *_candidates(words)):
        if 0 < len(rows := rows[kept[rows]]) <= size / 2 and _sum_up(numbers, rows, kept):
            kept[rows] = False
    return kept


def without_totals(
    table: Table, options: ReadOptions, index: pd.Index | None = None, *, named_too: bool = True
) -> tuple[Table, np.ndarray | None]:
    """With the rows that were kept, unless all were. `named_too` is off where a grid had those cut out."""
    frame = table.frame
    numbers = [frame[name].to_numpy() for name, kind in table.kinds.items() if kind == "number"]
    if not numbers:
        return table, None
    worded = (frame[name] for name, kind in table.kinds.items() if kind in ("category", "text"))
    words = [each for each in worded if not pd.api.types.is_bool_dtype(each)]
    levels = () if index is None else map(index.get_level_values, range(index.nlevels))
    words += [
        pd.Series(each.astype("str"), dtype="category") for each in levels if each.dtype.kind not in "iufMmb"
    ]

    def described(places: np.ndarray) -> Message:
        return structure.some_rows((places[:4] + 1).tolist(), len(places))

    kept, notes = _cases(numbers, words), list(table.notes)
    if len(places := np.flatnonzero(kept)) < len(frame):
        notes.append(structure.totals_left_out(described(np.flatnonzero(~kept))))
    if named_too:
        texts = (pa.table({"": each.astype("str").fillna("")})[0].cast(TEXT) for each in _suspects(words))
        totals = totals_among(texts, lambda: [each[places].astype(float) for each in numbers], places)
        places = totals.kept(places, options, described, notes)
    if len(places) == len(frame):
        return table, None
    table = table.rows(places)
    for name in table.frame.select_dtypes("category"):
        table.frame[name] = table.frame[name].cat.remove_unused_categories()
    return replace(table, notes=tuple(notes)), places


def _suspects(words: list[pd.Series]) -> list[pd.Series]:
    """A column of categories is cleared by its few names."""
    return [
        each
        for each in words
        if not isinstance(each.dtype, pd.CategoricalDtype)
        or named_like_totals(pa.array(each.cat.categories.astype("str"), TEXT)).any()
    ]
