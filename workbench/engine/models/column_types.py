"""Giving a model's own code its columns as categories, dates, truths or whole numbers with blanks."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.column_type import LABELLED, PERCENTAGE, ColumnType

Types = dict[str, Any]
"""A pandas type, or its name, by column."""


def recorded(cases: Cases, columns: Sequence[str]) -> Types:
    """The types that the user's own table had."""
    types = cases.setup.cases.types if cases.setup.cases else {}
    return {
        name: _dtype(types[name], cases.frame[name])
        for name in columns
        if types.get(name, PERCENTAGE) not in (PERCENTAGE, LABELLED)
    }


def _dtype(kind: ColumnType, values: pd.Series) -> Any:
    if kind.dtype != "category":
        return kind.dtype
    return pd.CategoricalDtype(
        list(kind.categories) or values.astype("category").cat.categories, kind.ordered
    )


def guesses(cases: Cases, columns: Sequence[str]) -> Iterator[Types]:
    """What a team may have made of a text file's columns, with the fewest changes first."""
    frame, kinds = cases.frame, {name: cases.setup.column(name).kind for name in columns}
    numbers = [name for name in kinds if frame[name].dtype.kind in "iuf"]
    truths = [name for name in kinds if frame[name].dtype.kind == "b"]
    labels = [name for name in kinds if kinds[name] == "category" and name not in truths]
    gapped = [name for name in numbers if frame[name].hasnans and not (frame[name].dropna() % 1).any()]

    def categories(names: Iterable[str]) -> Types:
        """Of the whole table, so that their codes are the same in every batch."""
        return {name: pd.CategoricalDtype(sorted(frame[name].dropna().unique())) for name in names}

    changes: list[Types] = [
        {name: "datetime" for name in kinds if kinds[name] == "date"},
        categories(name for name in labels if name not in numbers),
        dict.fromkeys(gapped, "Int64"),
        dict.fromkeys(truths, "object"),
        categories(name for name in labels if name in numbers),
    ]
    changes = [each for each in changes if each]
    for count in range(1, len(changes) + 1):
        for chosen in itertools.combinations(changes, count):
            yield {name: kind for each in chosen for name, kind in each.items()}


def is_date(dtype: Any) -> bool:
    return str(dtype).startswith(("date", "timestamp"))


def typed(values: pd.Series, dtype: Any) -> pd.Series:
    """A scenario may make values that the type cannot hold, such as fractions. They are then not forced."""
    if isinstance(dtype, pd.CategoricalDtype):
        new = pd.Index(values.dropna().unique()).difference(dtype.categories, sort=False)
        known = dtype.categories.append(new) if len(new) else dtype.categories
        codes = known.get_indexer(values.astype(object))
        return pd.Series(pd.Categorical.from_codes(codes, known, dtype.ordered), values.index)
    if dtype == "object":
        return values.astype(object).where(values.notna(), np.nan)
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if is_date(dtype):
            zoned = bool(values.astype("str").str.contains(r":\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)$").any())
            dates = pd.to_datetime(values, format="ISO8601", utc=zoned)
            return dates.dt.date if dtype == "date" else dates if dtype == "datetime" else dates.astype(dtype)
        with np.errstate(invalid="ignore"):
            found = values.astype(dtype)
        if found.dtype.kind not in "iub" or (found == values)[values.notna()].all():
            return found
    return values
