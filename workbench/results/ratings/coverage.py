"""Which of the drawn cases a figure from ratings rests on, and whether too many are left out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.domain.labels import Labels
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.ratings import messages
from workbench.tasks.scored import ALL, Rows

MOST_LEFT_OUT = 0.05
"""Cases that go unanswered or unrated are likely to be the hard ones, or all of one kind."""
SILENT, SKIPPED, UNRATED, CHANGED, UNJUDGED = "silent", "skipped", "unrated", "changed", "unjudged"


@dataclass(frozen=True, eq=False)
class Coverage:
    """Masks over a table of cases. Each drawn case is counted, or else missing for one reason."""

    counted: np.ndarray
    missing: dict[str, np.ndarray]
    strata: Labels | None = None
    """The groups that were drawn in equal numbers."""
    undrawn: tuple[int, ...] | None = None
    """Rows that joined the study after the draw, as has any row given as -1. None: that does not matter."""

    @property
    def lost(self) -> np.ndarray:
        return np.any([np.zeros_like(self.counted), *self.missing.values()], axis=0)

    @property
    def drawn(self) -> int:
        return int((self.counted | self.lost).sum())

    def count(self, reason: str) -> int:
        return int(self.missing[reason].sum())

    def without(self, rows: list[int], reason: str) -> Self:
        gone = np.isin(np.arange(len(self.counted)), rows) & self.counted
        return replace(self, counted=self.counted & ~gone, missing=self.missing | {reason: gone})

    def unrated_groups(self, rows: Rows = ALL) -> list[str]:
        if self.strata is None:
            return []
        codes = self.strata.codes
        return [self.strata.names[code] for code in np.setdiff1d(codes[rows], codes[self.counted])]

    def stands_for(self, rows: Rows) -> float:
        """The share of cases that the missing ones stand for. In a draw by group, a few can be most."""
        drawn, weights = self.counted | self.lost, np.ones(len(self.counted))
        if self.strata:
            sizes = np.bincount(self.strata.codes[drawn], minlength=len(self.strata.names))
            weights = (self.strata.counts / np.maximum(sizes, 1))[self.strata.codes]
        whole = (weights * drawn)[rows].sum()
        return float((weights * self.lost)[rows].sum() / whole) if whole else 0.0

    def shortfall(self, rows: Rows = ALL, group: str | None = None, rival: str | None = None) -> Message:
        """What is left out, to follow "leaves out"; nothing if the rest can speak for these cases."""
        asked = np.arange(len(self.counted)) if isinstance(rows, slice) else rows
        rows = asked[asked >= 0]
        if self.undrawn is not None:
            late = int(((asked < 0) | np.isin(asked, self.undrawn)).sum())
            if late > MOST_LEFT_OUT * len(asked):
                return messages.cases_added_since(late, len(asked), group)
        lost, size = int(self.lost[rows].sum()), int((self.counted | self.lost)[rows].sum())
        reasons = [reason for reason, cases in self.missing.items() if cases[rows].any()]
        said = messages.drawn_cases_missing(lost, size, reasons, group, rival) if lost else NO_MESSAGE
        if self.counted[rows].any() and (groups := self.unrated_groups(rows)):
            return messages.whole_groups_missing(groups, said)
        if lost > MOST_LEFT_OUT * size:
            return said
        if (share := round(self.stands_for(rows), 9)) > MOST_LEFT_OUT:
            return messages.weighty_cases_missing(share, said)
        return NO_MESSAGE
