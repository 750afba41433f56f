"""How much a file may hold, and the refusals past that."""

from workbench.domain.errors import InputError
from workbench.intake.reading.messages import refusals

MOST_ROWS = 10_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 500_000_000
MOST_SHEET_CELLS = 50_000_000
MOST_CELL_LENGTH = 1_000_000
MOST_NESTING = 32
MOST_BYTES = 4_000_000_000


class Unreadable(InputError):
    """A cause and a remedy, worded to follow "<file> cannot be read: "."""


def check_shape(rows: int, columns: int, *, spare_rows: int = 0) -> None:
    """`spare_rows` allows for titles and a header that have not been taken off yet."""
    if rows > MOST_ROWS + spare_rows:
        raise Unreadable(refusals.too_many_rows(MOST_ROWS))
    if columns > MOST_COLUMNS:
        raise Unreadable(refusals.too_many_columns(MOST_COLUMNS))
    check_cells(rows * columns)


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise Unreadable(refusals.too_many_cells(MOST_CELLS))


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > MOST_SHEET_CELLS:
        raise Unreadable(refusals.sheet_too_large(rows, columns, MOST_SHEET_CELLS))


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Unreadable(refusals.too_many_bytes(MOST_BYTES))


def long_cell(row: int) -> Unreadable:
    return Unreadable(refusals.long_cell(row, MOST_CELL_LENGTH))


def too_deep() -> Unreadable:
    return Unreadable(refusals.too_deep(MOST_NESTING))
