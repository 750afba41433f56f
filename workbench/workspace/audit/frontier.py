"""The Pareto audit of a table that already holds each item's figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.analysis.audit.pareto import dominated_by
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.message import Message
from workbench.domain.table import Table
from workbench.workspace.audit import messages

COUNT = "dominated_by"


def require_columns(table: Table, names: Sequence[str]) -> None:
    for name in names:
        if name not in table.frame.columns:
            raise InputError(messages.missing_column(table.name, name, list(table.frame.columns)))


def numbers_in(table: Table, name: str) -> np.ndarray:
    """Blanks become NaN. Anything else that is no number is refused."""
    values = table.frame[name]
    numbers = pd.to_numeric(values.astype(object), errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if (unread := values.notna().to_numpy() & np.isnan(numbers)).any():
        raise InputError(messages.not_numbers(table.name, name, str(values[unread].iloc[0])))
    if np.isnan(numbers).all():
        raise InputError(messages.empty_column(table.name, name))
    return numbers


def dominance_table(
    table: Table, ids: Sequence[str], higher: Sequence[str], lower: Sequence[str]
) -> tuple[pd.DataFrame, list[Message]]:
    """The ids with each item's count, in the table's order, and any cautions."""
    ids = list(dict.fromkeys(ids))
    require_columns(table, [*ids, *higher, *lower])
    if both := [name for name in higher if name in lower]:
        raise InputError(messages.both_directions(both[0]))
    if COUNT in ids:
        raise InputError(messages.id_named_as_result(COUNT))
    values = np.column_stack(
        [*(numbers_in(table, name) for name in higher), *(-numbers_in(table, name) for name in lower)]
    )
    whole, cautions = ~np.isnan(values).any(axis=1), []
    if not whole.any():
        raise InputError(messages.no_complete_item(table.name))
    if not whole.all():
        blank = [name for name, each in zip([*higher, *lower], values.T, strict=True) if np.isnan(each).any()]
        cautions.append(messages.items_left_out(int((~whole).sum()), blank, COUNT))
    if repeats := int(table.frame.duplicated(ids).sum()):
        cautions.append(messages.repeated_ids(repeats))
    counts = pd.Series(pd.NA, index=table.frame.index, dtype="Int64")
    counts[whole] = dominated_by(values[whole])
    shown = {name: table.frame[name].astype(object).map(label_text, na_action="ignore") for name in ids}
    return pd.DataFrame({**shown, COUNT: counts}), cautions
