"""Totals in a table whose columns have types, as `df.loc["Total"] = df.sum()` or a query's ROLLUP adds."""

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

_FEWEST_TERMS = 5


def _sums_up(numbers: list[np.ndarray], *, mean: bool) -> bool:
    """Whether the last row holds the sums, or the means, of most columns."""
    telling, agree, large = 0, 0, mean
    for each in numbers:
        if np.isfinite(last := each[-1]) and (terms := np.count_nonzero(above := np.nan_to_num(each[:-1]))):
            stated = above.sum() / (np.isfinite(each[:-1]).sum() if mean else 1)
            fits = terms >= _FEWEST_TERMS and np.isclose(stated, last, rtol=1e-6, atol=0.006)
            telling, agree = telling + 1, agree + fits
            large = large or (fits and abs(last) > 1.2 * np.abs(above).max())
    return bool(large and 2 * agree > telling)


def _closing_rows(numbers: list[np.ndarray], words: list[pd.Series]) -> int:
    """How many at the end sum up the others. A sum needs no name, but a case may well lie at the mean."""
    for count in (2, 1):
        size = len(numbers[0]) - count

        def closes(row: int, size: int = size) -> bool:
            named = any(TOTAL.fullmatch(str(each.iloc[row])) for each in words)
            some = slice(min(size, 1_000))  # Most tables are cleared by their first rows.
            if not (
                named or any(abs(each[row]) > np.abs(np.nan_to_num(each[some])).max() for each in numbers)
            ):
                return False
            own = [np.append(each[:size], each[row]) for each in numbers]
            return _sums_up(own, mean=False) or (named and _sums_up(own, mean=True))

        if size >= _FEWEST_TERMS and all(map(closes, range(size, size + count))):
            return count
    return 0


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
    words += [pd.Series(each.astype("str")) for each in levels if each.dtype.kind not in "iufMmb"]

    def described(places: np.ndarray) -> Message:
        return structure.some_rows((places[:4] + 1).tolist(), len(places))

    places, notes = np.arange(len(frame)), list(table.notes)
    if count := _closing_rows(numbers, words):
        notes.append(structure.totals_left_out(described(places[-count:])))
        places = places[:-count]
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
