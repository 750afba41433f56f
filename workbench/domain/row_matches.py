"""The rows that are no further evidence: copies of a case, and cases that the models were trained on."""

import base64
import zlib
from collections.abc import Mapping
from typing import Self

import numpy as np

from workbench.domain.frozen import Frozen

COPIES, TRAINED_ON = "copies", "trained-on"
"""The keys of the two open questions."""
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

    def settled(self, assumptions: Mapping[str, str]) -> "RowMatches":
        return RowMatches(
            copies=self.copies.given(assumptions.get(COPIES)),
            trained_on=self.trained_on.given(assumptions.get(TRAINED_ON)),
        )
