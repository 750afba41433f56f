"""The cards of the Decisions tab that hold the table of cut-offs and the swap sets."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workbench.domain.exposure import with_exposure
from workbench.domain.labels import label_text
from workbench.results.credit.cut_off_table import TITLE, CutOffTable
from workbench.results.tables import Cell, Grid
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, label, text_field
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.workspace.number_input import parse_number

_WITH_RANGE = ("Bad rate", "Loss", "Sensitivity", "Net benefit")
_SWAPS = "Where would the challenger decide otherwise?"


def _narrowed(grid: Grid) -> Grid:
    """The other ranges are shown on hover, so that the table fits the window."""

    def brief(title: str, cell: Cell) -> Cell:
        if title in (grid.header[0], *_WITH_RANGE) or not cell.detail:
            return cell
        return replace(cell, detail="", tip=f"95% range: {cell.detail}. {cell.tip}")

    return Grid(grid.header, tuple(tuple(map(brief, grid.header, row)) for row in grid.rows))


def ask_for_exposure(parent: QWidget, session: Session) -> None:
    setup, amounts = session.setup, Choice("Column of exposures", width=24)
    numbers = (c.name for c in setup.columns if c.kind == "number" and c.role not in ("outcome", "weight"))
    amounts.offer([(None, "None"), *((name, name) for name in numbers)], setup.review.exposure)
    share = text_field("Per cent of it that a default loses", "100")
    share.setText(label_text(round(100 * setup.review.loss_share, 6)))

    def apply() -> None:
        percent = parse_number(share.text().replace("%", "").strip() or "100", "The share lost")
        name, frame = amounts.value, session.study.cases().frame
        changed = with_exposure(frame, session.setup, str(name) if name else None, percent / 100)
        session.edit(lambda _: changed)

    intro = "The amount at stake in each case gives a second view in money. It weights no statistic."
    fields = (each for field in (amounts, share) for each in (label(field.accessibleName()), field))
    Dialog(parent, "Exposure", intro, *fields, apply=apply).open()


class CutOffsCard(Card):
    """Clicking a line tries its cut-off."""

    def __init__(self, session: Session, tried: Callable[[float | None], None]) -> None:
        columns = Choice("Columns", lambda kind: session.edit(lambda s: s.with_review(cut_off_table=kind)))
        columns.setProperty("role", "small")
        exposure = button("Exposure…", lambda: ask_for_exposure(self, session), "link")
        super().__init__(TITLE, " ", exposure, columns)
        self._columns, self._exposure, self._cuts = columns, exposure, list[float | None]()
        self.table = Table("Table of cut-offs")
        for signal in (self.table.clicked, self.table.activated):
            signal.connect(lambda index: tried(self._cuts[index.row()]))
        self.body.addWidget(self.table)

    def show_table(self, table: CutOffTable, cuts: list[float | None], grid: Grid) -> None:
        self._cuts = cuts
        kinds = [("credit", "As in lending"), ("clinical", "As in medicine")]
        self._columns.offer(kinds, "credit" if table.credit else "clinical")
        self._exposure.setVisible(table.credit)
        self.say(TITLE, f"{table.about} Click a line to try it.")
        self.table.show_grid(_narrowed(grid))


class SwapsCard(Card):
    def __init__(self, match: Callable[[], None]) -> None:
        super().__init__(_SWAPS, " ", button("Cut at the same approval rate", match, "link"))
        self.table = Table("Swap sets")
        self.body.addWidget(self.table)

    def show_swaps(self, about: str, grid: Grid) -> None:
        self.say(_SWAPS, about)
        self.table.show_grid(grid)
        self.setVisible(bool(grid.rows))
