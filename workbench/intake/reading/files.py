"""From a path to a table, whatever the format."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.domain.column_type import PERCENTAGE, ColumnType
from workbench.domain.errors import InputError, Question
from workbench.domain.message import Message
from workbench.domain.table import Kind, ReadOptions, Table
from workbench.intake.conversations import taken_apart
from workbench.intake.images import read_folder
from workbench.intake.messages.files import about_file
from workbench.intake.reading import (
    decoding,
    delimited,
    file_format,
    json_records,
    layout,
    logs,
    parquet,
    statistical,
    workbooks,
)
from workbench.intake.reading.columns import ColumnReader
from workbench.intake.reading.grid import Body, Grid
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import refusals
from workbench.intake.reading.text_columns import as_text
from workbench.intake.reading.typed_totals import without_totals

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
SUFFIXES = (
    *_TEXT,
    *file_format.WORKBOOKS,
    ".parquet",
    *statistical.SUFFIXES,
    *file_format.JSON,
    ".eval",
    ".gz",
)


def read_table(
    path: Path,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    as_written: Collection[str] = (),
) -> Table:
    """Raises Question where the file can be read in several ways, and InputError where in none.

    Columns named in `as_written` stay text, so that the ids 1.10 and 1.1 are two.
    """
    if found := logs.find_logs(path):
        return logs.read_logs(found, path.name, options.sheet)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where permission is lacking)
        return read_folder(path)
    try:
        return taken_apart(_read(path, options, as_written))
    except Question as question:
        raise Question(
            about_file(path.name, question.message).with_severity("problem"),
            question.option,
            question.choices,
        ) from None
    except Unreadable as error:
        raise InputError(refusals.unreadable(path.name, error.message)) from error
    except MemoryError:
        raise InputError(refusals.unreadable(path.name, refusals.out_of_memory())) from None


def _read(path: Path, options: ReadOptions, as_written: Collection[str]) -> Table:
    if (options.skip_rows or 0) < 0:
        raise Unreadable(refusals.negative_skip())
    data, digest = file_format.load(path)
    suffix, folder = file_format.suffix_of(path), path.absolute().parent
    notes: list[Message] = []
    sheets: tuple[str, ...] = ()
    columns: dict[str, tuple[pd.Series, Kind]]
    cells: Grid | Body
    types: dict[str, ColumnType] = {}
    from_grid = False
    if package := statistical.format_of(data, suffix):
        columns, written, types = statistical.read_statistical(data, package, path, options.encoding, notes)
    elif (form := file_format.binary_format(data, suffix)) == "parquet":
        columns, written, types = parquet.read_parquet(data, folder, notes)
    else:
        if form == "workbook":
            cells, sheets = workbooks.read_sheet(data, options.sheet, notes)
        elif file_format.is_json(data := decoding.to_utf8(data, options.encoding, notes), suffix):
            cells, sheets = json_records.read_records(data, suffix, options.sheet, notes)
        else:
            cells = delimited.read_grid(data, options.separator, options.skip_rows or 0, notes)
        del data
        if isinstance(cells, Grid):
            cells, from_grid = layout.find_body(cells, options, notes), True
        rest = {name: texts for name, texts in cells.columns.items() if name not in as_written}
        reader = ColumnReader(replace(cells, columns=rest), options, folder, notes)
        typed = reader.read_all()
        written = reader.written(typed)
        types = {
            name: PERCENTAGE for name in cells.percentages if name in typed and typed[name][1] == "number"
        }
        if len(reader.orders_shown) == 1:  # The next file may end on the 12th, and not show it.
            options = options.over(ReadOptions(date_order=reader.orders_shown.pop()))
        columns = {
            name: typed.get(name) or (as_text(texts.combine_chunks()).replace("", None), "text")
            for name, texts in cells.columns.items()
        }
    frame = pd.DataFrame({name: values for name, (values, _) in columns.items()}, copy=False)
    kinds = {name: kind for name, (_, kind) in columns.items()}
    table = Table(
        frame,
        kinds,
        path.name,
        tuple(dict.fromkeys(notes)),
        sheets,
        digest.result(),
        written=written,
        options=options,
        types=types,
    )
    return without_totals(table, options, named_too=not from_grid)[0]
