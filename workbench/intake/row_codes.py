"""Rows as whole numbers that are equal where the rows say the same, however each is written."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.domain.cases import as_floats
from workbench.domain.labels import label_key

_MOST_DECIMALS = 6
_NUMBERS_IN_TEXT = 0.9
_TELLING_COLUMNS = 6


def _decimals(numbers: np.ndarray) -> int | None:
    """How many it was rounded to, if any."""
    sample = numbers[~np.isnan(numbers)][:5_000]
    for places in range(_MOST_DECIMALS + 1):
        if np.allclose(sample, sample.round(places), rtol=1e-7, atol=0):
            return places
    return None


def _number_codes(parts: list[np.ndarray]) -> np.ndarray:
    # One file may have been saved with fewer decimals than the other, or in single precision.
    places = [_decimals(part) if len(part) >= 20 else None for part in parts]
    numbers = np.concatenate(parts)
    if len(set(places)) > 1 and (fewest := min(each for each in places if each is not None)):
        numbers = numbers.round(fewest)
    with np.errstate(over="ignore"):
        single = np.where(numbers == np.rint(numbers), numbers, numbers.astype(np.float32))
    return pd.factorize(single + 0.0, use_na_sentinel=False)[0]


def _text_codes(parts: Sequence[pd.Series]) -> np.ndarray:
    found = [pd.factorize(part) for part in parts]
    keys: dict[str, int] = {"": 0}
    codes = [
        np.array([*(keys.setdefault(label_key(each), len(keys)) for each in distinct), 0])[own]
        for own, distinct in found
    ]
    return np.concatenate(codes)


def column_codes(parts: Sequence[pd.Series]) -> np.ndarray:
    """One column of several tables, end to end. Letter case, spacing and number format do not count."""
    if any(pd.api.types.is_float_dtype(part) for part in parts):
        numbers = [as_floats(part) for part in parts]
        read = zip(numbers, parts, strict=True)
        if all((~np.isnan(each)).sum() >= _NUMBERS_IN_TEXT * part.count() for each, part in read):
            return _number_codes(numbers)
    if all(pd.api.types.is_integer_dtype(part) for part in parts):
        return pd.factorize(pd.concat(parts), use_na_sentinel=False)[0]
    return _text_codes(parts)


def combined(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A code for each distinct row of these columns' codes, numbered in order of appearance."""
    codes, room = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column in columns:
        values = int(column.max(initial=0)) + 1
        if room * values >= 2**62:
            codes, distinct = pd.factorize(codes)
            room = len(distinct)
        codes, room = codes * values + column, room * values
    return pd.factorize(codes)[0]


def mostly_shared(first: pd.DataFrame, second: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether most rows of each are in the other. Equal rows count once, since chance repeats coarse ones."""
    rows = combined([column_codes([first[name], second[name]]) for name in columns])
    return 2 * len(np.intersect1d(rows[: len(first)], rows[len(first) :])) > max(len(first), len(second))


def plainly_distinct(table: pd.DataFrame, columns: Sequence[str]) -> bool:
    """Whether a few measurements already tell all rows apart, even in single precision."""
    hashes = np.zeros(len(table), dtype=np.uint64)
    for name in [name for name in columns if table[name].dtype == "float64"][:_TELLING_COLUMNS]:
        with np.errstate(over="ignore"):
            single = table[name].to_numpy(np.float32) + np.float32(0)
        if not np.isfinite(single).all():
            if np.isinf(single).any():
                return False
            single[np.isnan(single)] = np.nan
        hashes += single.view(np.uint32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    hashes.sort()
    return not (hashes[1:] == hashes[:-1]).any()


def any_equal(tables: Sequence[pd.DataFrame], columns: Sequence[str]) -> bool:
    """Whether any two rows are equal. Quick, since each column is read only for rows that are still tied."""
    if len(tables) == 1 and columns and plainly_distinct(tables[0], columns):
        return False
    rows = [np.arange(len(table)) for table in tables]
    tied = np.zeros(sum(map(len, rows)), dtype=np.int64)
    for name in sorted(columns, key=lambda name: not pd.api.types.is_float_dtype(tables[0][name])):
        own = column_codes([table[name].iloc[each] for table, each in zip(tables, rows, strict=True)])
        tied = combined([tied, own])
        still = np.bincount(tied)[tied] > 1
        if not still.any():
            return False
        kept = np.split(still, np.cumsum([len(each) for each in rows])[:-1])
        tied, rows = tied[still], [each[keep] for each, keep in zip(rows, kept, strict=True)]
    return True


def first_rows(codes: np.ndarray) -> np.ndarray:
    """For each code of `combined`, the first row that has it."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
