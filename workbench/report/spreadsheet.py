"""Tables as CSV or Excel, with users' text kept as text and never run as a formula."""

import io
import re

import pandas as pd

from workbench.domain.frames import assigned

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def defused(text: str) -> str:
    """CSV has no types, so text that a spreadsheet would run gets its usual mark for text: an apostrophe."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if risky and len(text) > 1 and not _NUMBER.fullmatch(text) else text


def as_csv(table: pd.DataFrame) -> str:
    """The table as CSV, in which no text can run as a spreadsheet's formula."""
    words = table.select_dtypes(exclude="number").columns
    safe = assigned(
        table,
        {
            name: table[name].astype(object).map(lambda v: defused(v) if isinstance(v, str) else v)
            for name in words
        },
    )
    return str(safe.to_csv(index=False, lineterminator="\n"))


def for_people(csv: str) -> str:
    """Excel takes a CSV file for UTF-8 only after a byte-order mark. ASCII needs none."""
    return csv if csv.isascii() else f"\ufeff{csv}"


def as_file(table: pd.DataFrame, suffix: str) -> bytes:
    """For a person to open: a workbook for .xlsx, and otherwise CSV."""
    return as_excel(table) if suffix.lower() == ".xlsx" else for_people(as_csv(table)).encode()


def as_excel(table: pd.DataFrame) -> bytes:
    """The table as an Excel workbook, in which text is never a formula."""
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Results")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.columns) - 1, 16)
        for row, values in enumerate([table.columns, *table.itertuples(index=False)]):
            for column, value in enumerate(values):
                if isinstance(value, str) and value:
                    sheet.write_string(row, column, value)
                elif not isinstance(value, str) and not pd.isna(value):
                    sheet.write_number(row, column, value)
    return data.getvalue()
