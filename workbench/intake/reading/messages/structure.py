"""Notes on how the table was found in its file: its encoding, sheet, rows and column names."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, note
from workbench.domain.wording import counted, listed, quoted
from workbench.intake.reading.messages.quoting import rows_named, shown


@note
def encoding_guessed(encoding: str, example: Private[str]) -> str:
    check = f", as in {shown(example)}. If that looks wrong, choose another encoding" if example else ""
    return f"The text was read as {encoding}{check}."


@note
def zero_bytes_removed() -> str:
    return "Invisible zero bytes, which are padding or a sign of damage, were removed."


@note
def lines_unquoted() -> str:
    return "Each line was enclosed in quotation marks as a whole. These were removed."


@note
def bare_na_blank(count: int) -> str:
    return f"NA without quotation marks was read as blank, as R writes it ({counted(count, 'cell')})."


@note
def stray_quotes() -> str:
    return "Some quotation marks do not enclose a whole value, and were kept as part of the text."


@note
def only_table_read(sheet: str, others: Sequence[str]) -> str:
    return f"The sheet {quoted(sheet)} was read, as there is no table on {listed(map(quoted, others))}."


@note
def workbook_errors() -> str:
    return "Errors in the sheet, such as #N/A, were read as blank."


@note
def merged_cells_filled() -> str:
    return "Where cells are merged down a column, their value was given to each of the rows."


@note
def list_read(name: str) -> str:
    return f"The cases were taken from the list {quoted(name)}."


@note
def entries_as_rows(column: str) -> str:
    return f"Each entry became a row, with its name in the column {quoted(column)}."


@note
def some_rows(first: Sequence[int], count: int, text: Private[str] = None) -> str:
    """The rows that one of the notes below is about, with the text of the first."""
    return rows_named(first, count) + (f" ({shown(text)})" if text else "")


@note
def titles_left_out(rows: Message) -> str:
    return f"Left out above the table: {rows}."


@note
def units_left_out(rows: Message) -> str:
    return f"Left out as units, types or descriptions of the columns: {rows}."


@note
def repeated_headers_left_out(rows: Message) -> str:
    return f"Left out because the column names appear again: {rows}."


@note
def blank_rows_left_out(count: int) -> str:
    return f"Left out: {counted(count, 'blank row')}."


@note
def footer_left_out(rows: Message) -> str:
    return f"Left out below the table, as totals or remarks: {rows}."


@note
def totals_left_out(rows: Message) -> str:
    return f"Left out as totals of other rows: {rows}."


@note
def rows_repeated(column: str, rows: int, cases: int) -> str:
    return f"Each row was repeated as often as {quoted(column)} says: {rows:,} rows are {cases:,} cases."


@note
def hidden_left_out(rows: Message) -> str:
    return f"Left out as hidden or filtered out: {rows}."


@note
def short_rows(rows: Message) -> str:
    return f"The last columns are blank where a line ends early: {rows}."


@note
def no_header() -> str:
    return "The file has no column names, so the columns are called column1, column2 and so on."


@note
def columns_renamed(names: Sequence[str]) -> str:
    return f"Some columns share a name, so the later ones are called {listed(map(quoted, names))}."
