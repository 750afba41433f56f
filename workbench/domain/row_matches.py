"""The rows that are no further evidence: copies of a case, and cases that the models were trained on."""

import base64
import zlib
from collections.abc import Mapping
from typing import Self

import numpy as np

from workbench.domain.frozen import Frozen

COPIES, TRAINED_ON, NEW_UNITS = KEYS = "copies", "trained-on", "new-units"
"""The keys of the open questions."""
REAL, CHANCE = "yes", "no"


class RowSet(Frozen):
    """Row numbers, packed so that a run can hold a million."""

    packed: str = ""

    @classmethod
    def of(cls, rows: np.ndarray) -> Self:
        steps = np.diff(rows, prepend=0).astype("<i4").tobytes()
        return cls(packed=base64.b64encode(zlib.compress(steps)).decode() if len(rows) else "")

    @property
    def rows(self) -> np.ndarray:
        steps = zlib.decompress(base64.b64decode(self.packed)) if self.packed else b""
        return np.frombuffer(steps, "<i4").cumsum()


class Matched(Frozen):
    """Rows that equal another, where chance does not explain it."""

    left_out: RowSet = RowSet()
    repeats: RowSet = RowSet()
    """Rows that ask what an earlier row asks, with another answer or outcome. They count with it as one."""
    repeated: RowSet = RowSet()
    """That earlier row, for each."""
    by_chance: int | None = None
    """How many chance would give, where that leaves it in doubt."""

    @property
    def count(self) -> int:
        return len(self.left_out.rows) + len(self.repeats.rows)

    def given(self, answer: str | None) -> "Matched":
        """Nothing, unless it is plain or the user has said that the matches are real."""
        return self if self.by_chance is None or answer == REAL else Matched()


class RowMatches(Frozen):
    """What was found in one table of cases."""

    copies: Matched = Matched()
    trained_on: Matched = Matched()
    same_units: Matched = Matched()
    """Rows of a person who has rows in the training file. Only the user knows whether new people matter."""
    unit: str = ""
    """The column that names those people."""

    @property
    def left_out(self) -> np.ndarray:
        return np.union1d(self.copies.left_out.rows, self.trained_on.left_out.rows)

    def settled(self, assumptions: Mapping[str, str]) -> "RowMatches":
        """Rows of people who were trained on are then among `trained_on`, or nowhere."""
        trained_on = self.trained_on.given(assumptions.get(TRAINED_ON))
        if assumptions.get(NEW_UNITS) == REAL and self.same_units.count:
            rows = np.union1d(trained_on.left_out.rows, self.same_units.left_out.rows)
            trained_on = Matched(left_out=RowSet.of(rows))
        return RowMatches(copies=self.copies.given(assumptions.get(COPIES)), trained_on=trained_on)
