"""Bringing columns that already have types, from Python or from Parquet, to the table's conventions."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from workbench.domain.column_type import ColumnType
from workbench.domain.errors import InputError
from workbench.domain.frames import assigned
from workbench.domain.message import Message
from workbench.domain.table import Kind, ReadOptions, Table
from workbench.intake.reading import limits
from workbench.intake.reading.grid import TEXT, matching, text_array, unique_names
from workbench.intake.reading.messages import refusals
from workbench.intake.reading.numerals import LARGEST_EXACT
from workbench.intake.reading.text_columns import as_text, even_sample, image_paths, kind_of_words
from workbench.intake.reading.typed_totals import without_totals

_ISO_DATE = r"^\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)"


def from_frame(frame: pd.DataFrame, name: str) -> Table:
    """Values are kept as they are, untrimmed and unmerged, since a model may have been trained on them."""
    notes: list[Message] = []
    try:
        if frame.empty:
            raise limits.Unreadable(refusals.empty_frame())
        limits.check_shape(*frame.shape)
    except limits.Unreadable as error:
        raise InputError(refusals.unusable_frame(name, error.message)) from None
    labels = [
        ".".join(filter(None, map(str, each))) if isinstance(each, tuple) else str(each) for each in frame
    ]
    columns, kinds, own = {}, {}, {}
    for place, label in enumerate(unique_names(labels, notes)):
        values = frame.iloc[:, place].reset_index(drop=True)
        columns[label], kinds[label] = conform(label, values, Path.cwd(), notes)
        if kind := type_of(values):
            own[label] = kind
    return Table(pd.DataFrame(columns), kinds, name, tuple(notes), types=own)


def index_columns(frame: pd.DataFrame) -> dict[str, pd.Index]:
    """What the index says beyond a row's place, such as whose row it is or of which day."""
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    named = {each.name or "date" * isinstance(each, pd.DatetimeIndex): each for each in levels}
    taken = {"", *map(str, frame.columns)}
    return {name: each for name, each in named.items() if isinstance(name, str) and name not in taken}


def cases_from_frame(frame: pd.DataFrame, name: str, options: ReadOptions) -> Table:
    """Less any totals. Their label or sum may have changed a column's type, so the rest is typed again."""
    frame = assigned(frame, index_columns(frame))
    table, kept = without_totals(from_frame(frame, name), options, frame.index)
    return table if kept is None else replace(from_frame(frame.iloc[kept], name), notes=table.notes)


def type_of(values: pd.Series) -> ColumnType | None:
    """None for the types in which a model is given its columns anyway."""
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        numbers = dtype.categories.tolist() if dtype.categories.dtype.kind in "iufb" else ()
        return ColumnType(dtype="category", categories=tuple(numbers), ordered=bool(dtype.ordered))
    if types.is_object_dtype(dtype):
        held = types.infer_dtype(values, skipna=True)
        return {"date": ColumnType(dtype="date"), "boolean": ColumnType(dtype="object")}.get(held)
    usual = str(dtype) in ("int64", "float64", "bool") or dtype.kind not in "iufbMm"
    return None if usual or isinstance(dtype, pd.SparseDtype) else ColumnType(dtype=str(dtype))


def conform(name: str, values: pd.Series, folder: Path, notes: list[Message]) -> tuple[pd.Series, Kind]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        if types.infer_dtype(values.cat.categories) == "string":
            # The order of the categories stays, since boosted trees know them by position.
            return values.copy(), "category"
        plain, kind = conform(name, values.astype(object), folder, notes)
        return plain, "category" if kind == "number" else kind
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    held = types.infer_dtype(values, skipna=True)
    if values.isna().all():
        return pd.Series(np.full(len(values), np.nan)), "number"
    if held == "boolean":
        return values.astype("boolean" if values.hasnans else "bool"), "category"
    if held == "integer":
        present = values.dropna()
        low, high = int(present.min()), int(present.max())
        if not values.hasnans and low >= -(2**63) and high < 2**63:
            return values.astype("int64"), "number"
        if max(-low, high) < LARGEST_EXACT:
            return _floats(values), "number"
    if held in ("floating", "mixed-integer-float", "decimal", "integer-na"):
        return _floats(values), "number"
    if held in ("datetime64", "datetime", "date"):
        return values.astype("str").where(values.notna()), "date"
    if not isinstance(values.dtype, pd.StringDtype):
        cells = zip(values.astype(object), values.isna(), strict=True)
        values = as_text(text_array([None if blank else _text(value) for value, blank in cells]))
    return _words(name, values.astype("str"), folder, notes)


def _floats(values: pd.Series) -> pd.Series:
    if values.dtype == object:
        values = values.where(values.notna(), np.nan)
    return pd.Series(values.to_numpy("float64", na_value=np.nan, copy=True))


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(_as_lists(value))


def _as_lists(value: object) -> object:
    """Parquet gives arrays at every depth, and NumPy prints them in a way that cannot be read back."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if type(value) is dict:
        return {key: _as_lists(each) for key, each in value.items()}
    return list(map(_as_lists, value)) if type(value) is list else value


def _words(name: str, values: pd.Series, folder: Path, notes: list[Message]) -> tuple[pd.Series, Kind]:
    texts = pa.array(values, TEXT)
    distinct = pc.unique(texts).drop_null()
    if are_iso_dates(distinct):
        return values, "date"
    if (paths := image_paths(name, distinct, folder, notes)) is not None:
        return as_text(paths.take(pc.index_in(texts, distinct))), "image"
    kind = kind_of_words(distinct, int(values.count()))
    return values.astype("category") if kind == "category" else values, kind


def are_iso_dates(texts: pa.Array) -> bool:
    return bool(
        len(texts) and matching(even_sample(texts), _ISO_DATE).all() and matching(texts, _ISO_DATE).all()
    )
