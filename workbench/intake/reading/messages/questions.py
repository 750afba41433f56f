"""What the user is asked where a file can be read in several ways."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, problem
from workbench.domain.wording import quoted
from workbench.intake.reading.messages.quoting import row_shown, shown


@problem
def which_sheet() -> str:
    return "Several sheets have data. Which one holds the cases?"


@problem
def no_such_sheet(sheet: str) -> str:
    return f"There is no sheet called {quoted(sheet)}. Which one holds the cases?"


@problem
def which_list() -> str:
    return "There are several lists of records. Which one holds the cases?"


@problem
def which_separator() -> str:
    return "The lines do not divide evenly into columns. What separates the values?"


@problem
def which_header_row() -> str:
    return "More than one row could hold the names of the columns. Which does?"


@problem
def hidden_rows(count: int, total: int) -> str:
    return f"{count:,} of the {total:,} rows are hidden or filtered out. Are they cases too?"


@problem
def total_rows(rows: Message) -> str:
    return f"Named like a total, though the other rows do not add up to it: {rows}. Is that a case?"


@problem
def header_or_case(cells: Private[Sequence[str]]) -> str:
    return f"The first row holds {row_shown(cells)}. Are these the names of the columns, or the first case?"


@problem
def which_decimal_mark(column: str, row: int, cell: Private[str], digits: Private[str]) -> str:
    """`digits` is the cell without any currency or sign, and ends in a mark and three digits."""
    readings = "{} or {}".format(*decimal_readings(digits)) if digits else "read in two ways"
    return (
        f"{quoted(column)} has {shown(cell)} in row {row:,}, which could be {readings}. "
        "Which is the decimal mark in this file?"
    )


def decimal_readings(digits: str) -> tuple[str, str]:
    """What 1,234 is if its mark separates thousands, and if it is the decimal mark."""
    whole = int(digits[:-4])
    return digits[:-4] + digits[-3:], f"between {whole} and {whole + 1}"


@problem
def which_date_order(column: str, row: int, cell: Private[str]) -> str:
    return (
        f"{quoted(column)} has {shown(cell)} in row {row:,}. "
        "Does the day or the month come first in this file's dates?"
    )


@problem
def where_is_the_year(column: str, cell: Private[str]) -> str:
    return f"{quoted(column)} has dates such as {shown(cell)}. Does the year come first or last?"
