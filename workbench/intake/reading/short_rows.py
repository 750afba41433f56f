"""Telling a row that ends early from one that lost a value in the middle, and so shifted the rest."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.domain.labels import BLANKS
from workbench.intake.reading.header import Row, type_of

_FEWEST_TO_LEARN = 20
# Log odds for a shift: of one row by itself, and of all short rows at the same place.
_ONE_ROW, _ALL_ROWS = 6.0, 3.0


def _marks(cell: str) -> tuple[object, object]:
    """What a cell has in common with others of its column: its type, and its size or wording."""
    kind = type_of(cell)
    if kind == "number" and (digits := re.fullmatch(r"(-?)0*(\d*)[.,]?(0*)(\d*)", cell)):
        sign, whole, zeros, rest = digits.groups()
        return kind, (sign, len(whole) or -len(zeros), min(len(zeros + rest), 3))
    return kind, cell.casefold() if kind is None and len(cell) < 20 else re.sub(r"\d", "0", cell)[:3]


class _Column:
    def __init__(self, cells: Sequence[str]) -> None:
        marks = [_marks(cell) for cell in cells if cell.lower() not in BLANKS]
        self.count, self.types, self.details = len(marks), Counter(kind for kind, _ in marks), Counter(marks)

    def rejects(self, cell: str) -> bool:
        return bool(self.count) and cell.lower() not in BLANKS and not self.types[type_of(cell)]

    def log_chance(self, cell: str) -> float:
        if cell.lower() in BLANKS:
            return 0.0
        # Where values seldom recur, a new one is no surprise (Witten and Bell's estimate).
        new = 0.1 * len(self.details) * (self.types[type_of(cell)] + 0.1) / (self.count + 0.1)
        return math.log((self.details[_marks(cell)] + new + 1e-3) / (self.count + len(self.details) + 1))


def first_shifted(short: Sequence[Row], whole: Sequence[Row]) -> int | None:
    """The first of the `short` rows whose values do not fit the columns, as the `whole` rows show them."""
    columns = [_Column(cells) for cells in zip(*whole, strict=True)]
    if not columns:
        return None
    # For each row, the log odds that its values belong further right from each place on.
    odds = np.zeros((len(short), len(columns)))
    for index, row in enumerate(short):
        own, right = columns[: len(row)], columns[len(columns) - len(row) :]
        cells = list(zip(row, own, right, strict=True))
        if any(here.rejects(cell) and not there.rejects(cell) for cell, here, there in cells):
            return index
        gains = [there.log_chance(cell) - here.log_chance(cell) for cell, here, there in cells]
        odds[index, : len(row)] = np.cumsum(gains[::-1])[::-1]
    if len(whole) < _FEWEST_TO_LEARN:
        return None
    if (shifted := odds.max(axis=1) > _ONE_ROW + math.log(len(short))).any():
        return int(shifted.argmax())
    totals = odds.sum(axis=0)
    return int((odds[:, totals.argmax()] > 0).argmax()) if totals.max() > _ALL_ROWS else None
