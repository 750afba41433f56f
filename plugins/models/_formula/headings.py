"""Telling a table of coefficients or points from a table of cases. It imports nothing heavy."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

_VARIABLE = (
    r"(variable|term|predictor|characteristic|feature|(risk)?factor|parameter|covariate|column)s?(name)?"
)
_LEVEL = r"(value|level|range|bin|band|attribute|categor(y|ie)|condition|interval|class|group)s?"
_COEFFICIENT = r"(regression|beta|β)?(coef+(icient)?s?|estimate|beta|β|b|weight)(beta|β|b)?"
_POINTS = r"(score(card)?)?points?|(partial)?score|pts"
_SHEETS = (".xlsx", ".xls", ".ods")


class Headings(NamedTuple):
    separator: str
    width: int
    variable: int
    level: int | None
    amount: int
    points: bool


def cells_of(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.split(r" {2,}", line.strip())
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def headings_in(line: str) -> Headings | None:
    separator = next((each for each in "\t|;," if each in line), " ")
    cells = [re.sub(r"\(.*\)|[\W_]", "", cell.casefold()) for cell in cells_of(line, separator)]

    def place(pattern: str) -> int | None:
        return next((n for n, cell in enumerate(cells) if re.fullmatch(pattern, cell)), None)

    variable, level, points = place(_VARIABLE), place(_LEVEL), place(_POINTS)
    amount = place(_COEFFICIENT) if points is None else points
    if variable is None and points is None and amount == 1 and not cells[0]:
        variable = 0  # R and pandas leave the first heading blank.
    if variable is None or amount is None:
        return None
    return Headings(separator, len(cells), variable, level, amount, points is not None)


def text_of(path: Path) -> str:
    """A workbook's first sheet comes with tabs between its cells, as it would if pasted."""
    if path.suffix.lower() in _SHEETS:
        from python_calamine import CalamineWorkbook

        with CalamineWorkbook.from_path(path) as book:
            rows = book.get_sheet_by_index(0).to_python()
        return "\n".join("\t".join(" ".join(str(cell).split()) for cell in row) for row in rows)
    data = path.read_bytes()
    try:
        return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
