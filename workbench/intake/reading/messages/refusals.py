"""Why a file cannot be read. Each cause is worded to follow the file's name, in `unreadable`."""

from pathlib import Path
from typing import Literal

from workbench.domain.message import Message, Private, problem
from workbench.domain.wording import counted, quoted

Format = Literal["pdf", "picture", "rtf", "database", "pickle", "markup"]
_FORMATS: dict[Format, str] = {
    "pdf": "a PDF document",
    "picture": "a picture",
    "rtf": "a formatted text document",
    "database": "a database",
    "pickle": "a saved Python object, perhaps a model",
    "markup": "a web page or an XML file",
}
_SAVE_AS = "Save the table as CSV or as an Excel workbook, and choose that file."


@problem
def unreadable(file: str, cause: Message) -> str:
    return f"{file} cannot be read: {cause}"


@problem
def unusable_frame(name: str, cause: Message) -> str:
    return f"{name} cannot be used: {cause}"


@problem
def empty_frame() -> str:
    return "it has no cases. Pass a table with at least one row and one column."


@problem
def no_such_file(folder: Private[Path]) -> str:
    return f"there is no such file in {folder or 'its folder'}. Check the name, or choose it again."


@problem
def not_a_file() -> str:
    return f"it is not an ordinary file. {_SAVE_AS}"


@problem
def no_permission() -> str:
    return "permission was refused. Close it in other programs, or ask its owner for access."


@problem
def system_error(reason: Private[str]) -> str:
    return f"{reason or 'it cannot be opened'}. Copy it to this computer and try again."


@problem
def empty() -> str:
    return "it is empty. Export it again."


@problem
def damaged_gzip() -> str:
    return "the compressed file is damaged or cut short. Get a new copy."


@problem
def other_format(found: Format) -> str:
    return f"it is {_FORMATS[found]}, not a table. {_SAVE_AS}"


@problem
def wrong_suffix(suffix: str) -> str:
    return f"it is damaged, or not really a {suffix} file. Export it again."


@problem
def not_text() -> str:
    return (
        f"it holds neither text nor a kind of table that can be opened. {_SAVE_AS} "
        "If it is text after all, name its encoding."
    )


@problem
def unknown_encoding(encoding: str) -> str:
    return f"{quoted(encoding)} is not a known encoding. Try utf-8 or cp1252."


@problem
def wrong_encoding(encoding: str, line: int) -> str:
    return f"line {line:,} is not {encoding} text. Choose another encoding, or save the file again as UTF-8."


@problem
def bad_separator(separator: str) -> str:
    return f"{quoted(separator)} cannot separate cells. Choose a comma, a semicolon or a tab."


@problem
def negative_skip() -> str:
    return "the number of rows to skip is negative. Give 0 or more."


@problem
def all_skipped(count: int) -> str:
    return f"nothing is left after skipping {counted(count, 'row')}. Skip fewer."


@problem
def blank_rows_may_be_cases(count: int) -> str:
    return (
        f"each column holds one value or nothing, so its {count:,} empty rows may be cases that are “no” "
        "throughout. Write “no” in the empty cells, or add a column of ids."
    )


@problem
def only_header() -> str:
    return "it has column names but no cases below them. Export it again with its rows."


@problem
def long_row(row: int, values: int, columns: int) -> str:
    return (
        f"row {row:,} has {values:,} values, but the table has {counted(columns, 'column')}, so values "
        "would land in the wrong columns. Put quotation marks around any value that contains the separator, "
        "or add the missing column name."
    )


@problem
def shifted_row(row: int, values: int, columns: int) -> str:
    return (
        f"row {row:,} has {counted(values, 'value')} for {columns:,} columns, and they do not fit the first "
        "of them, so one is missing from the middle. Export it again, with a separator for each empty cell."
    )


@problem
def bad_json(line: int, character: int, after_comma: bool) -> str:
    return (
        f"the JSON has {'a comma with nothing after it' if after_comma else 'a mistake'} in line {line:,}, "
        f"at character {character:,}. Correct that line, or export the file again."
    )


@problem
def json_cut_short() -> str:
    return "the JSON ends in the middle, so the file was probably cut short. Export it again."


@problem
def huge_number() -> str:
    return "it holds a number thousands of digits long. Put it in quotation marks."


@problem
def more_after_records() -> str:
    return "there is more after the end of its list of records. Export it again."


@problem
def uneven_rows() -> str:
    return "its rows do not all have one value for each column. Export it again."


@problem
def uneven_lists() -> str:
    return "its lists differ in length, so they are not the columns of a table. Export it again."


@problem
def no_records() -> str:
    return "it holds no records. Export it again with its rows."


@problem
def damaged_parquet() -> str:
    return "the Parquet file is damaged or cut short. Export it again."


@problem
def empty_parquet() -> str:
    return "it has no cases. Export it again with its rows."


@problem
def password_protected() -> str:
    return "it is protected by a password. Save a copy without one."


@problem
def unsaved_formulas(row: int) -> str:
    return (
        f"its formulas, as in row {row:,}, were never worked out. Open it in a spreadsheet program, have it "
        "recalculate, and save it."
    )


@problem
def damaged_workbook() -> str:
    return (
        "it is damaged, protected by a password, or not a workbook. Open it in a spreadsheet program and "
        "save a new copy."
    )


@problem
def zip_archive() -> str:
    return "it is a zip archive, not a workbook. Unpack it and choose the table inside."


@problem
def empty_workbook() -> str:
    return "every sheet is empty. Export it again."


@problem
def empty_sheet(sheet: str) -> str:
    return f"the sheet {quoted(sheet)} is empty. Choose another sheet."


@problem
def sheet_too_large(rows: int, columns: int, most: int) -> str:
    return (
        f"a sheet reaches to row {rows:,} and column {columns:,}, past the limit of {most:,} cells. "
        "Delete stray cells far from the table, or save it as CSV."
    )


@problem
def too_many_rows(most: int) -> str:
    return f"it has more than {most:,} rows, which is the limit. Use a sample of the rows."


@problem
def too_many_columns(most: int) -> str:
    return f"it has more than {most:,} columns, which is the limit. Keep only the columns you need."


@problem
def too_many_cells(most: int) -> str:
    return f"it has more than {most:,} cells, which is the limit. Use fewer rows or columns."


@problem
def too_many_bytes(most: int) -> str:
    return f"unpacked, it is larger than {most / 1e9:g} GB, which is the limit. Use a sample of the rows."


@problem
def long_cell(row: int, most: int) -> str:
    return (
        f"a cell in row {row:,} has more than {most:,} characters, which is the limit. "
        "Shorten it or remove its column."
    )


@problem
def too_deep(most: int) -> str:
    return f"its fields are nested more than {most} deep, which is the limit. Export it as a flat table."


@problem
def out_of_memory() -> str:
    return "it needs more memory than is free. Use a sample of the rows."


@problem
def not_a_count(column: str, row: int) -> str:
    return f"{quoted(column)} counts cases, so it needs whole numbers, not all 0. See case {row:,}."
