"""Marks of written answers: right, wrong or unsure, with who gave each and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np

Aspect = Literal["right", "grounded", "own", "refused"]
"""That a reply is right, keeps to the document, passes the user's own question, or is a refusal."""
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
Marker = Literal["rule", "judge", "person"]
MARKERS: tuple[Marker, ...] = get_args(Marker)
"""Each outranks those before it."""
_WORDS = {"right": ("wrong", "right", "unsure"), **dict.fromkeys(ASPECTS[1:], ("no", "yes", "unsure"))}


@dataclass(frozen=True, slots=True)
class Mark:
    """Whether one reply is right, or whether it is a refusal. `value` is None where that is unsure."""

    value: bool | None
    by: Marker = "rule"
    reason: str = ""
    """It may quote the reply."""
    guess: bool | None = None
    """Which way an unsure mark leans, if either."""

    def word(self, aspect: Aspect = "right") -> str:
        return _WORDS[aspect][2 if self.value is None else self.value]


@dataclass(frozen=True, eq=False)
class Marks:
    """One `Mark` for each case of a set, as arrays."""

    yes: np.ndarray
    """Where it is unsure, the best guess."""
    unsure: np.ndarray
    blank: np.ndarray
    """Unsure, with no guess either."""
    by: np.ndarray
    """Places in MARKERS."""
    reason: np.ndarray
    beneath: "Marks | None" = None
    """The marks that these were laid over."""

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> Self:
        return cls(
            np.array([bool(each.guess if each.value is None else each.value) for each in marks], dtype=bool),
            np.array([each.value is None for each in marks], dtype=bool),
            np.array([each.value is None and each.guess is None for each in marks], dtype=bool),
            np.array([MARKERS.index(each.by) for each in marks], dtype=np.int8),
            np.fromiter((each.reason for each in marks), dtype=object, count=len(marks)),
        )

    def __len__(self) -> int:
        return len(self.yes)

    def __getitem__(self, row: int) -> Mark:
        yes, by = bool(self.yes[row]), MARKERS[self.by[row]]
        if self.unsure[row]:
            return Mark(None, by, self.reason[row], None if self.blank[row] else yes)
        return Mark(yes, by, self.reason[row])

    @property
    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self.yes, self.unsure, self.blank, self.by, self.reason

    @property
    def of_rule(self) -> "Marks":
        return self if self.beneath is None else self.beneath.of_rule

    def words(self, aspect: Aspect = "right") -> np.ndarray:
        return np.array(_WORDS[aspect], dtype=object)[np.where(self.unsure, 2, self.yes)]

    def take(self, rows: np.ndarray) -> "Marks":
        yes, unsure, blank, by, reason = (each[rows] for each in self._arrays)
        return Marks(
            yes, unsure, blank, by, reason, None if self.beneath is None else self.beneath.take(rows)
        )

    def overlaid(self, given: Mapping[int, Mark]) -> "Marks":
        """With those marks in place of these, unless these come from someone who outranks them."""
        kept = {row: mark for row, mark in given.items() if MARKERS.index(mark.by) >= self.by[row]}
        if not kept:
            return self
        yes, unsure, blank, by, reason = arrays = [each.copy() for each in self._arrays]
        for mine, theirs in zip(arrays, Marks.of(list(kept.values()))._arrays, strict=True):
            mine[list(kept)] = theirs
        return Marks(yes, unsure, blank, by, reason, self)
