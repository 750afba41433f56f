"""What the workbook reader does not tell of a sheet, and how a cell that shows a percentage is spelt."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from workbench.domain.message import Message

BUILT_IN_FORMATS = {9: "0%", 10: "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


@dataclass(frozen=True)
class SheetFacts:
    """Rows and columns are counted from 0."""

    hidden: list[int] = field(default_factory=list)
    """Rows that are hidden or filtered out."""
    unsaved: list[int] = field(default_factory=list)
    """Rows with a formula that no spreadsheet program has worked out."""
    percentages: dict[tuple[int, int], int] = field(default_factory=dict)
    """The decimals that each such cell shows, by row and column."""
    notes: list[Message] = field(default_factory=list)


def percent_styles(formats: list[str]) -> dict[int, int]:
    """The decimals of the styles whose number format shows a percentage. A quoted % multiplies nothing."""
    found = (re.search(r"(?:\.(0*)[#?]*)? ?%", _LITERAL.sub("", each).split(";")[0]) for each in formats)
    return {style: len(match[1] or "") for style, match in enumerate(found) if match}


def as_percentage(value: float, decimals: int) -> str:
    """As the sheet shows it, but with every digit that it holds."""
    exact = Decimal(repr(value)).scaleb(2).normalize()
    padded = f"{exact:.{decimals}f}"
    return f"{padded if Decimal(padded) == exact else format(exact, 'f')}%"
