"""Reading one sheet of an Excel or OpenDocument workbook into a grid."""

import datetime as dt
import io
import struct
import zlib
from dataclasses import replace
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from workbench.domain.errors import Question
from workbench.domain.message import Message
from workbench.intake.reading import limits, sheet_binary
from workbench.intake.reading.grid import Grid, cell_text, transposed
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import questions, refusals, structure
from workbench.intake.reading.numerals import LARGEST_EXACT
from workbench.intake.reading.sheet_facts import SheetFacts, as_percentage
from workbench.intake.reading.sheet_xml import survey

_LOCKED = "EncryptedPackage".encode("utf-16-le")
_DAMAGE = (CalamineError, BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, OSError, ValueError)


def read_sheet(data: bytes, wanted: str | None, notes: list[Message]) -> tuple[Grid, tuple[str, ...]]:
    """The grid, and the names of all the sheets."""
    try:
        facts = {}
        if data.startswith(b"PK"):
            with ZipFile(io.BytesIO(data)) as archive:
                facts = survey(archive)
        elif _LOCKED in data:
            raise Unreadable(refusals.password_protected())
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if wanted is None:
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _only_table([book.get_sheet_by_name(name) for name in visible or names], notes)
        else:
            sheet = book.get_sheet_by_name(named(wanted, names))
        if not data.startswith(b"PK"):
            facts = {sheet.name: sheet_binary.of_xls(data, sheet.name)}
        about = facts.get(sheet.name, SheetFacts())
        rows, percentages = _rows(sheet, about, notes)
        columns = transposed(rows)
    except _DAMAGE as error:
        raise Unreadable(refusals.damaged_workbook()) from error
    except BaseException as error:
        # The Rust reader reports some damage as a panic, which is not an Exception.
        if type(error).__name__ != "PanicException":
            raise
        raise Unreadable(refusals.damaged_workbook()) from error
    notes += about.notes
    grid = Grid.of(pa.chunked_array([column]) for column in columns)
    return replace(grid, hidden=about.hidden, unsaved=about.unsaved, percentages=percentages), names


def named(wanted: str, names: tuple[str, ...]) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise Question(
        questions.no_such_sheet(wanted),
        "sheet",
        [(name, name) for name in names],
    )


def _only_table(sheets: list[CalamineSheet], notes: list[Message]) -> CalamineSheet:
    used = [sheet for sheet in sheets if sheet.start is not None]
    if not used:
        raise Unreadable(refusals.empty_workbook())
    tables = [sheet for sheet in used if _holds_table(sheet)] or used
    if len(tables) > 1:
        raise Question(
            questions.which_sheet(),
            "sheet",
            [(sheet.name, sheet.name) for sheet in tables],
        )
    if others := [sheet.name for sheet in used if sheet is not tables[0]]:
        notes.append(structure.only_table_read(tables[0].name, others))
    return tables[0]


def _holds_table(sheet: CalamineSheet) -> bool:
    """False for a few lines of remarks."""
    if sheet.height > 15:
        return True
    rows = [[cell for cell in row if cell != ""] for row in sheet.to_python()]
    numbers = sum(not isinstance(cell, str) for row in rows for cell in row)
    return sum(len(row) > 1 for row in rows) > 1 or numbers > 1 or (len(rows) > 2 and _are_labels(rows))


def _are_labels(rows: list[list]) -> bool:
    return all(len(row) == 1 and " " not in str(row[0]) for row in rows)


def _rows(sheet: CalamineSheet, facts: SheetFacts, notes: list[Message]) -> tuple[list[list[str]], set[int]]:
    """And the columns in which numbers are shown as percentages."""
    if sheet.end is None:
        raise Unreadable(refusals.empty_sheet(sheet.name))
    limits.check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    limits.check_shape(sheet.height, sheet.width)
    cells, percentages = sheet.to_python(skip_empty_area=False), set()
    rows = [[_text(cell) for cell in row] for row in cells]
    for (down, across), decimals in facts.percentages.items():
        value = cells[down][across] if down < len(cells) and across < len(cells[down]) else None
        if isinstance(value, int | float) and not isinstance(value, bool):
            rows[down][across] = as_percentage(value, decimals)
            percentages.add(across)
    tall = [
        (top, min(bottom, len(rows) - 1), left)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
        if top < min(bottom, len(rows) - 1) and left < len(rows[0]) and rows[top][left]
    ]
    for top, bottom, left in tall:
        for row in rows[top + 1 : bottom + 1]:
            # A tall title must not turn into several rows of its own.
            if any(row):
                row[left] = rows[top][left]
    if tall:
        notes.append(structure.merged_cells_filled())
    return rows, percentages


def _text(cell: object) -> str:
    # A sheet keeps every number as a float, and a date as a time at midnight.
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < LARGEST_EXACT:
        return str(int(cell))
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return cell_text(cell)
