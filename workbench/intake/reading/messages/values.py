"""Notes on how a column's values were read."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.domain.message import Private, note
from workbench.domain.wording import counted, listed, quoted
from workbench.intake.reading.messages.quoting import cells_in_rows, shown


def _where(rows: Sequence[int], cells: Sequence[str] | None, lead: str = ":") -> str:
    if cells is None:
        return f" (see {', '.join(f'row {row:,}' for row in rows)})"
    return f"{lead} {cells_in_rows(cells, rows)}"


def _such_as(cell: str | None) -> str:
    return "" if cell is None else f", such as {shown(cell)}"


def _strays(count: int, distinct: int, rows: Sequence[int], cells: Sequence[str] | None) -> str:
    where = _where(rows, cells, ", such as" if distinct > len(rows) else ":")
    return f"but was read as words because of {counted(count, 'other value')}{where}"


@note
def mostly_numbers(
    column: str, count: int, distinct: int, rows: Sequence[int], cells: Private[Sequence[str]]
) -> str:
    return (
        f"{quoted(column)} is mostly numbers, {_strays(count, distinct, rows, cells)}. "
        "Correct the file, or change the column's kind to number."
    )


@note
def strays_blank(column: str, count: int, rows: Sequence[int], cells: Private[Sequence[str]]) -> str:
    return f"As numbers, {quoted(column)} is blank in {counted(count, 'row')} of words{_where(rows, cells)}."


@note
def not_dates(column: str, count: int, rows: Sequence[int], cells: Private[Sequence[str]]) -> str:
    return f"As dates, {quoted(column)} is blank in {counted(count, 'row')}{_where(rows, cells)}."


@note
def read_at_limit(column: str, count: int, rows: Sequence[int], cells: Private[Sequence[str]]) -> str:
    where = f"{counted(count, 'row')}{_where(rows, cells)}"
    return f"In {quoted(column)}, a value beyond a limit counts as that limit, in {where}."


@note
def mostly_dates(
    column: str, count: int, distinct: int, rows: Sequence[int], cells: Private[Sequence[str]]
) -> str:
    return (
        f"{quoted(column)} is mostly dates, {_strays(count, distinct, rows, cells)}. "
        "Correct the file to use it as dates."
    )


@note
def read_as_blank(column: str, marks: Sequence[str], count: int, among_words: bool = False) -> str:
    """The marks are the program's own words for a blank, so they say nothing of a case."""
    words = listed(map(shown, marks), last="or")
    where = f", in {counted(count, 'row')}" if among_words else f" ({counted(count, 'cell')})"
    return f"In {quoted(column)}, {words} was read as blank{where}."


@note
def no_values(column: str) -> str:
    return f"{quoted(column)} has no values."


@note
def holds_files(column: str) -> str:
    return f"{quoted(column)} holds files rather than values, and was left blank."


@note
def numbers_rewritten(column: str, signs: bool, cell: Private[str], number: Private[float]) -> str:
    """`signs` is true of more than digits and marks, such as a percent or currency sign."""
    if number is None:
        return f"In {quoted(column)}, values with marks or signs were read as plain numbers."
    plain = np.format_float_positional(number, trim="-")
    return f"In {quoted(column)}, values such as {shown(cell)} were read as {plain}."


@note
def infinite_values(column: str, rows: Sequence[int], cells: Private[Sequence[str]]) -> str:
    return f"{quoted(column)} has infinite values{_where(rows, cells)}."


@note
def mixed_decimal_marks(column: str) -> str:
    return f"{quoted(column)} has both decimal points and decimal commas. Both were read as decimals."


@note
def mixed_currencies(column: str, currencies: Sequence[str]) -> str:
    return f"{quoted(column)} mixes currencies ({listed(currencies)}), so it was read as words."


@note
def dates_rewritten(column: str, cell: Private[str], date: Private[str]) -> str:
    if cell is None:
        return f"In {quoted(column)}, dates were rewritten as year, month, day."
    return f"In {quoted(column)}, dates such as {shown(cell)} were read as {date} (year, month, day)."


@note
def mixed_date_orders(column: str) -> str:
    return f"{quoted(column)} mixes day-first and month-first dates."


@note
def spellings_merged(column: str, changes: Private[Sequence[tuple[str, str]]]) -> str:
    pairs = listed((f"{shown(old)} as {shown(new)}" for old, new in changes or ()), most=4)
    return f"In {quoted(column)}, different spellings of a label were merged{pairs and f', reading {pairs}'}."


@note
def codes_kept_apart(column: str, codes: Private[Sequence[str]]) -> str:
    example = f", such as {' and '.join(map(shown, codes))}" if codes else ""
    return f"In {quoted(column)}, codes that differ only by case were kept apart{example}."


@note
def no_images_found(column: str, cell: Private[str], folder: Private[Path]) -> str:
    which = f"{_such_as(cell)}, that are not in {folder}" if folder else " that were not found"
    return (
        f"{quoted(column)} names image files{which}, so it was read as words. "
        "To use the images, put the table in the folder that its paths start from."
    )


@note
def some_images_missing(column: str, cell: Private[str]) -> str:
    return f"Some images in {quoted(column)} were not found{_such_as(cell)}."


@note
def blanked_as_numbers(column: str, cells: Private[Sequence[str]]) -> str:
    """After the user has changed the column's kind to number."""
    which = listed(map(quoted, cells)) if cells else "some values"
    return f"In {quoted(column)}, {which} could not be read as numbers and count as blank."
