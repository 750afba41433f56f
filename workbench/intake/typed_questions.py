"""Questions that are typed or pasted, as a table of cases."""

import csv
import io
import re
from collections.abc import Sequence

import pandas as pd

from workbench.domain.errors import InputError
from workbench.domain.table import Table
from workbench.intake.conversations import EXPECTED, QUESTION
from workbench.intake.messages import conversations as messages

NAME, DOCUMENT = "Typed questions", "document"
COLUMNS = (QUESTION, EXPECTED, DOCUMENT)
_HEADINGS = (
    r"questions?|prompts?|quer(y|ies)",
    r".*(answers?|expected|reference)",
    r".*(documents?|context|article)",
)
_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")


def pasted(text: str) -> list[list[str]]:
    """Rows from a spreadsheet, or a list with a question to a line. Headings say which column is which."""
    if "\t" in re.sub(r"(?m)^(?:[-*•]|\d+[.)])\t", "", text):
        rows = [
            row for row in csv.reader(io.StringIO(text, newline=""), "excel-tab") if any(map(str.strip, row))
        ]
    else:
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        listed = len(lines) > 1 and all(map(_BULLET.match, lines))
        rows = [[_BULLET.sub("", line, count=1) if listed else line] for line in lines]
    names = [re.sub(r"^\w+[ _](?=question)", "", each.strip().casefold()) for each in (rows or [[]])[0]]
    places = [
        next((n for n, name in enumerate(names) if re.fullmatch(each, name)), None) for each in _HEADINGS
    ]
    if places[0] is None:
        return rows
    return [[row[n] if n is not None and n < len(row) else "" for n in places] for row in rows[1:]]


def as_table(rows: Sequence[Sequence[str]]) -> Table:
    """Each row is a question, its expected answer and its document. Every cell stays text, as typed."""
    cells = [[cell.strip() or None for cell in row] for row in rows]
    if lacking := next((n + 1 for n, row in enumerate(cells) if any(row) and not row[0]), None):
        raise InputError(messages.question_missing(lacking))
    if not any(map(any, cells)):
        raise InputError(messages.no_questions())
    frame = pd.DataFrame(list(filter(any, cells)), columns=list(COLUMNS), dtype="str")
    frame = frame.dropna(axis="columns", how="all")
    return Table(frame, dict.fromkeys(frame, "text"), NAME, conversations=True)


def rows_of(frame: pd.DataFrame) -> list[list[str]]:
    return frame.reindex(columns=list(COLUMNS)).astype(object).fillna("").astype(str).to_numpy().tolist()
