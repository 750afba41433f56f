"""Which groups of a column are compared with each other, and which may be the reference."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from workbench.domain.cases import Cases, small_groups
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK, Labels
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.sampling_weights import read_weights
from workbench.results.groups import messages
from workbench.results.messages import too_few_people
from workbench.results.set_scoring import Columns
from workbench.tasks.scored import ALL, Rows, within

FEWEST_IN_REFERENCE = 30
TINY_SHARE = 0.02
"""New York City's rule for audits of hiring tools lets a group under this share be left out."""
MOST_BLANK = 0.05
AS_A_GROUP = "compare"
BLANKS = "blanks"
"""In place of a measure, for an open question to withhold: whether a criterion covers the blanks."""

_UNRECORDED = {
    *("", "-", "?", "n/a"),
    *("unknown", "not known", "missing", "unspecified", "undisclosed", "unreported", "no answer"),
    *(f"not {word}" for word in ("stated", "recorded", "specified", "disclosed", "given", "provided")),
    *map(" to ".join, product(("prefer not", "decline", "declined"), ("say", "state", "answer", "disclose"))),
}


def blank_key(column: str) -> str:
    """Of the question whether a column's blanks are compared as a group."""
    return f"blank-group:{column}"


def blanks(cases: Cases, column: str) -> np.ndarray:
    """For each group, whether it only says that the group is not known."""
    words = _UNRECORDED if column in cases.setup.protected else ()
    names = cases.groups(column).names
    return np.array(
        [each == BLANK or each.strip().casefold().replace("_", " ") in words for each in names], bool
    )


def blanks_to_tell(cases: Cases, column: str) -> int | None:
    """How many cases have no recorded group. None where that would count a group of under five."""
    blank = blanks(cases, column)
    return None if small_groups(cases, column)[blank].any() else int(cases.groups(column).counts[blank].sum())


def sizes(cases: Cases, column: str) -> np.ndarray:
    """Each group's cases or, if that is more, its part of them by sampling weight."""
    labels = cases.groups(column)
    with suppress(InputError):  # Faulty weights are refused where they are set.
        if (weights := read_weights(cases.frame, cases.setup)) is not None:
            weights = weights if cases.counted is None else weights * cases.counted
            totals = np.bincount(labels.codes, weights, len(labels.names))
            return np.maximum(labels.counts, totals * cases.count / (totals.sum() or 1))
    return labels.counts


def tiny(cases: Cases, column: str) -> np.ndarray:
    """For each group, whether it is small enough, in number or in share, to be set aside."""
    return sizes(cases, column) < max(FEWEST_IN_REFERENCE, TINY_SHARE * len(cases))


def set_aside(cases: Cases, column: str) -> dict[int, str]:
    """The reasons, by group. One that has outgrown its exemption in later cases is compared again."""
    labels = cases.groups(column)
    found = ((labels.find(each.group), each.reason) for each in cases.setup.column(column).set_aside)
    return {code: reason for code, reason in found if code is not None and tiny(cases, column)[code]}


@dataclass(frozen=True, eq=False)
class Membership:
    """An entry for each group."""

    left_out: tuple[Message, ...]
    """Why it is in no comparison and no criterion. Its own figures are shown all the same."""
    references: np.ndarray
    """It may be the reference, given enough cases."""
    named: str | None = None
    """The reference that the user chose."""

    @property
    def compared(self) -> np.ndarray:
        return np.array([not why for why in self.left_out], dtype=bool)

    def rows(self, labels: Labels, rows: Rows = ALL) -> Rows:
        """Those of `rows` whose group is compared."""
        return within(rows, self.compared[labels.codes]) if any(self.left_out) else rows


def membership(cases: Cases, columns: Columns) -> Membership:
    """In the order of `ScoredSet.groups`."""
    if not isinstance(columns, str):
        one, other = (membership(cases, each) for each in columns)
        left_out = tuple(a or b for a in one.left_out for b in other.left_out)
        if one.named and other.named:
            both = np.outer(one.references, other.references).ravel()
            return Membership(left_out, both, f"{one.named}, {other.named}")
        first, second = (~blanks(cases, each) for each in columns)
        return Membership(left_out, np.outer(first & one.compared, second & other.compared).ravel())
    labels, column, blank = cases.groups(columns), cases.setup.column(columns), blanks(cases, columns)
    aside, blanks_count = (
        set_aside(cases, columns),
        cases.setup.assumptions.get(blank_key(columns)) == AS_A_GROUP,
    )

    hidden = small_groups(cases, columns) if cases.setup.review.pooled else np.zeros_like(blank)

    def why(code: int) -> Message:
        if code in aside:
            return messages.set_aside(aside[code])
        if blank[code] and not blanks_count:
            return messages.group_not_known()
        return too_few_people() if hidden[code] else NO_MESSAGE

    left_out = tuple(map(why, range(len(labels.names))))
    references = ~blank & np.array([not each for each in left_out], dtype=bool)
    if column.reference is not None:
        references &= np.arange(len(references)) == labels.find(column.reference)
    return Membership(left_out, references, column.reference)
