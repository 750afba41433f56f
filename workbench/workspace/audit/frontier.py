"""The Pareto audit of a table that already holds each item's figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.analysis.audit.pareto import dominated_by
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.table import Table
from workbench.domain.wording import counted, listed, quoted, shortened

COUNT = "dominated_by"


def require_columns(table: Table, names: Sequence[str]) -> None:
    for name in names:
        if name not in table.frame.columns:
            known = listed(map(quoted, table.frame.columns), most=25)
            raise InputError(f"{table.name} has no column named {quoted(name)}. Its columns are {known}.")


def numbers_in(table: Table, name: str) -> np.ndarray:
    """Blanks become NaN. Anything else that is no number is refused."""
    values = table.frame[name]
    numbers = pd.to_numeric(values.astype(object), errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if (unread := values.notna().to_numpy() & np.isnan(numbers)).any():
        example = quoted(shortened(str(values[unread].iloc[0]), 40))
        raise InputError(f"The column {quoted(name)} of {table.name} must hold numbers, but has {example}.")
    if np.isnan(numbers).all():
        raise InputError(f"The column {quoted(name)} of {table.name} is empty.")
    return numbers


def dominance_table(
    table: Table, ids: Sequence[str], higher: Sequence[str], lower: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The ids with each item's count, in the table's order, and any cautions."""
    ids = list(dict.fromkeys(ids))
    require_columns(table, [*ids, *higher, *lower])
    if both := [name for name in higher if name in lower]:
        raise InputError(f"{quoted(both[0])} is given as both higher and lower. Say which way is better.")
    if COUNT in ids:
        raise InputError(f"An id column cannot be named {quoted(COUNT)}, which is the name of the result.")
    values = np.column_stack(
        [*(numbers_in(table, name) for name in higher), *(-numbers_in(table, name) for name in lower)]
    )
    whole, cautions = ~np.isnan(values).any(axis=1), []
    if not whole.any():
        raise InputError(
            f"No item in {table.name} has a figure in every column named, so none can be compared."
        )
    if not whole.all():
        blank = [name for name, each in zip([*higher, *lower], values.T, strict=True) if np.isnan(each).any()]
        cautions.append(
            f"Left out of the comparison, with {COUNT} empty: {counted(int((~whole).sum()), 'item')} "
            f"with a blank in {listed(map(quoted, blank), last='or')}."
        )
    if repeats := int(table.frame.duplicated(ids).sum()):
        cautions.append(
            f"The id of an earlier row comes again in {counted(repeats, 'row')}. "
            "Each row is taken as an item; give --id once for each column that names one."
        )
    counts = pd.Series(pd.NA, index=table.frame.index, dtype="Int64")
    counts[whole] = dominated_by(values[whole])
    shown = {name: table.frame[name].astype(object).map(label_text, na_action="ignore") for name in ids}
    return pd.DataFrame({**shown, COUNT: counts}), cautions
