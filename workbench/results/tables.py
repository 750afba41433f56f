"""Figures as tables of text, for the window, the report and the terminal alike."""

from dataclasses import dataclass

from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.number_format import Unit, shown, shown_gap, shown_range
from workbench.domain.wording import counted


@dataclass(frozen=True)
class Cell:
    """One cell of a `Grid`, already in words."""

    text: str
    detail: str = ""
    """A second, quieter line."""
    note: Message = NO_MESSAGE
    """A reason or caution: a footnote on paper, shown on hover in the window."""
    tip: str = ""
    after: str = ""
    """Words that follow the figure and its range."""


@dataclass(frozen=True)
class Grid:
    """A table of text that both the window and the report can show."""

    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


def cell(estimate: Estimate, unit: Unit, *, gap: bool = False) -> Cell:
    """A figure and its interval as a cell, or "undefined" with the reason."""
    if estimate.value is None:
        return Cell("undefined", note=estimate.note)
    text, span = (shown_gap if gap else shown)(estimate.value, unit), shown_range(estimate, unit)
    detail = span.replace("%", "") if gap else span
    return Cell(text, detail, estimate.note, f"From {counted(estimate.n, 'case')}.")
