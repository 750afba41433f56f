"""Single items: the critical ones, the disputed ones, and every rating with its history."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt, Signal

from workbench.domain.rating.packet import Shown
from workbench.panel import blinding
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import item_words, quality_checks, stages
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.quality_checks import FlaggedItem
from workbench.ui.rating.item_view import ItemView
from workbench.ui.rating.stages import ask_to_unblind
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, frame, holding, label, row, scrolling
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.workspace.rating import packets

_LISTS = {
    "pilot": ("Read differently in the pilot", "The raters are not far apart on any item of the pilot."),
    "critical": ("Marked as critical", "No rater has marked an answer as critical."),
    "disputed": ("Disputed items", "The raters are not far apart on any item."),
    "remarks": ("Flags, corrections and comments", "No rater has flagged an item or written anything."),
    "named": ("Answers that name their model", "No answer seems to name its own model."),
    "all": ("Every item", ""),
}


@dataclass(frozen=True)
class _View:
    panel: PanelResults
    lists: dict[str, list[FlaggedItem]]


def _view(evaluation: Evaluation) -> _View | None:
    if (found := evaluation.panel and evaluation.panel.whole) is None:
        return None
    ratings, named = found.ratings, {item.id for item, _, _ in blinding.giveaways(found.ratings.items)}
    every = quality_checks.every_item(ratings)
    apart = {item.id for each in stages.pilot_readings(ratings.record)[1] for item in each.apart}
    piloting = ratings.panel.stage == "pilot"
    lists = {"pilot": [each for each in every if each.item.id in apart]} if piloting or apart else {}
    lists |= {
        "critical": quality_checks.critical_answers(ratings, overruled=True),
        "disputed": quality_checks.disputes(ratings),
        "remarks": quality_checks.remarks(ratings),
        "named": [each for each in every if each.item.id in named],
        "all": every,
    }
    return _View(found, lists)


class ReviewTab(Tab):
    to_settle = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: _View | None = None
        self._picked: str | None = None
        self._reading = session.job_runner()
        self.which, self.table = Choice("Which items", self._pick, width=28), Table("Items")
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.selectionModel().currentRowChanged.connect(self._show_item)
        self.view, self.said, self._none = ItemView(14), label(), label(role="lead")
        self.said.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._settle = button("Settle…", self._ask_to_settle)
        tools = column(self._settle, button("History", self._show_history), None, spacing=4)
        words = scrolling(column(self.said, None))
        words.setFixedHeight(92)
        self._ratings = frame("card", row(words, tools, grow=0))
        self._ratings.setContentsMargins(14, 10, 10, 6)
        unblind = button("Unblind…", lambda: ask_to_unblind(session, self), "link")
        self._blind = holding(
            row(label("Models are hidden until the panel is closed.", "quiet"), unblind, grow=0)
        )
        left = frame("card", column(self.which, self._none, self.table, self._blind, grow=2))
        left.setContentsMargins(10, 10, 10, 6)
        left.setFixedWidth(380)
        page = row(left, column(self.view, self._ratings, spacing=10, grow=0), spacing=10, grow=1)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(page)

    @property
    def _list(self) -> list[FlaggedItem]:
        return self._found.lists[str(self.which.value)] if self._found else []

    @property
    def _current(self) -> FlaggedItem | None:
        line = self.table.currentIndex().row()
        return self._list[line] if 0 <= line < len(self._list) else None

    def show_pilot(self) -> None:
        self._picked = "pilot"
        self.invalidate()

    def _pick(self, which: Any) -> None:
        self._picked = which
        self._show_list(0)

    def refresh(self) -> None:
        self.compute(_view, self._show)

    def _show(self, view: _View | None) -> None:
        if view is not None:
            self._found = view
            offered = [(name, f"{_LISTS[name][0]} ({len(found):,})") for name, found in view.lists.items()]
            if self._picked not in view.lists:
                piloting = view.panel.ratings.panel.stage == "pilot"
                filled = (
                    name for name, found in view.lists.items() if found and (piloting or name != "pilot")
                )
                self._picked = next(filled, "all")
            self.which.offer(offered, self._picked)
            self._show_list(self.table.currentIndex().row())

    def _show_list(self, line: int) -> None:
        assert self._found
        found, items, ratings = self._found.panel, self._list, self._found.panel.ratings
        columns: dict[str, Callable[[FlaggedItem], str]] = {
            "Item": lambda each: f"{ratings.record.number(each.item):,}",
            "Case": lambda each: item_words.case_name(ratings, each.item),
            "Model": lambda each: item_words.models_of(found, each.item),
            "State": lambda each: "Settled" if each.settled else "Open",
            "Answer": lambda each: item_words.texts_of(ratings, each.item)[0],
        }
        # Whoever settles a dispute should be as blind as the raters were, even once the models are known.
        hidden = (
            {"Case", "Model"}
            if ratings.panel.blind
            else {"Model"}
            if self.which.value == "disputed"
            else set()
        )
        hidden |= set() if self.which.value in ("disputed", "critical") else {"State"}
        shown = [name for name in columns if name not in hidden]
        self.table.cells.load(
            shown, len(items), lambda line, place: (columns[shown[place]](items[line]), False)
        )
        self._blind.setVisible(ratings.panel.blind)
        self.table.fit_columns(120)
        self._none.setText(_LISTS[str(self.which.value)][1])
        self._none.setVisible(not items)
        for each in (self.view, self._ratings):
            each.setVisible(bool(items))
        self.table.selectRow(min(max(line, 0), len(items) - 1))
        self._show_item()

    def _show_item(self) -> None:
        if not (self._found and (noted := self._current)):
            return
        ratings, item, study = self._found.panel.ratings, noted.item, self.session.study
        every = FlaggedItem(item, ratings.panel.rubric_of(item).measured, noted.ratings, noted.settled)
        self.said.setText("\n".join(item_words.noted_words(ratings, every)) or "Not rated yet.")
        self._settle.setVisible(item.is_real and bool(noted.ratings))

        def show(fields: tuple[Shown, ...]) -> None:
            texts = item_words.texts_of(ratings, item)
            self.view.show_item(fields, texts, item_words.SIDE_TITLES if len(texts) == 2 else ())

        self._reading.start(lambda *_: packets.Fields(study, ratings.panel).of(item.row), show)

    def _ask_to_settle(self) -> None:
        if noted := self._current:
            self.to_settle.emit(noted.item)

    def _show_history(self) -> None:
        if not (self._found and (noted := self._current)):
            return
        table = Table("History")
        grid = rating_tables.history_grid(self._found.panel.ratings, noted.item)
        table.cells.load(
            grid.header, len(grid.rows), lambda line, place: (grid.rows[line][place].text, False)
        )
        table.fit_columns(420)
        dialog = Dialog(
            self, "History of this item", "Every change is kept. Each rater’s last one counts.", table
        )
        dialog.resize(760, 380)
        dialog.open()
