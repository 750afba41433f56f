"""Reading Parquet, whose columns declare their own types."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.domain.column_type import ColumnType
from workbench.domain.message import Message
from workbench.domain.table import Kind
from workbench.intake.reading import limits
from workbench.intake.reading.frames import are_iso_dates, conform, type_of
from workbench.intake.reading.grid import TEXT, lengths_of, trimmed, unique_names
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.lost_text import lost_text
from workbench.intake.reading.messages import refusals
from workbench.intake.reading.messages import values as value_notes
from workbench.intake.reading.text_columns import read_words

_STRINGS = pa.string(), TEXT, pa.string_view()


def read_parquet(
    data: bytes, folder: Path, notes: list[Message]
) -> tuple[dict[str, tuple[pd.Series, Kind]], dict[str, pd.Series], dict[str, ColumnType]]:
    """The columns, `Table.written` and `Table.types`."""
    try:
        table = _load(data)
        columns, written, types = {}, {}, {}
        declared = {
            each["name"]: each["numpy_type"]
            for each in (table.schema.pandas_metadata or {}).get("columns", ())
        }
        for name, column in zip(unique_names(table.column_names, notes), table.columns, strict=True):
            # pandas saves the row numbers of a filtered table under this name.
            if not (name.startswith("__index_level_") and pa.types.is_integer(column.type)):
                read, kind = columns[name] = _typed(name, column, folder, notes)
                if own := _type_in_pandas(column, declared.get(name)):
                    types[name] = own
                words = column.type in _STRINGS and kind in ("category", "text")
                if words and (lost := lost_text(column.cast(TEXT).fill_null(""), read)) is not None:
                    written[name] = lost
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise Unreadable(refusals.damaged_parquet()) from error
    if not columns or not len(table):
        raise Unreadable(refusals.empty_parquet())
    return columns, written, types


def _type_in_pandas(column: pa.ChunkedArray, declared: object) -> ColumnType | None:
    """As `pandas.read_parquet` gives it. Only pandas' own note in the file tells of its types with blanks."""
    if isinstance(declared, str) and re.fullmatch(r"(U?Int|Float)(8|16|32|64)|boolean", declared):
        return ColumnType(dtype=declared)
    return None if column.type in _STRINGS else type_of(column.to_pandas())


def _load(data: bytes) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_size(sum(about.row_group(place).total_byte_size for place in range(about.num_row_groups)))
    batches, size = [], 0
    # The declared size leaves out repeated values, so the real one is watched as well.
    for batch in file.iter_batches(8192):
        size += batch.nbytes
        limits.check_size(size)
        batches.append(batch)
    table = pa.Table.from_batches(batches, file.schema_arrow)
    for _ in range(limits.MOST_NESTING):
        if not any(pa.types.is_struct(field.type) for field in table.schema):
            return table
        table = table.flatten()
    raise limits.too_deep()


def _typed(name: str, column: pa.ChunkedArray, folder: Path, notes: list[Message]) -> tuple[pd.Series, Kind]:
    if column.type in _STRINGS and column.null_count < len(column):
        coded = trimmed(column.cast(TEXT).fill_null(""))[0].combine_chunks().dictionary_encode()
        if not are_iso_dates(coded.dictionary.filter(pa.array(lengths_of(coded.dictionary) > 0))):
            return read_words(name, coded.dictionary, np.asarray(coded.indices), folder, notes)
        return conform(name, coded.dictionary_decode().to_pandas().replace("", None), folder, notes)
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        try:
            return _typed(name, column.cast(TEXT), folder, notes)
        except pa.ArrowInvalid:
            notes.append(value_notes.holds_files(name))
            column = pa.chunked_array([pa.nulls(len(column))])
    return conform(name, column.to_pandas(integer_object_nulls=True), folder, notes)
