"""Single items: the critical ones, the disputed ones to settle, and every rating with its history."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt

from workbench.domain.rating.packet import Shown
from workbench.domain.rating.panel import ORGANISER
from workbench.domain.wording import shortened
from workbench.panel import blinding
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import quality_checks
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.quality_checks import FlaggedItem
from workbench.ui.rating import rubric_dialogs
from workbench.ui.rating.item_view import ItemView
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, frame, label, row, scrolling
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.workspace.rating import edit_panel, packets

_LISTS = {
    "critical": ("Critical answers", "No rater has marked an answer as critical."),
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
    if (found := evaluation.panel) is None:
        return None
    ratings, named = found.ratings, {item.id for item, _, _ in blinding.giveaways(found.ratings.items)}
    every = quality_checks.every_item(ratings)
    lists = {
        "critical": quality_checks.critical_answers(ratings),
        "disputed": quality_checks.disputes(ratings),
        "remarks": quality_checks.remarks(ratings),
        "named": [each for each in every if each.item.id in named],
        "all": every,
    }
    return _View(found, lists)


class ReviewTab(Tab):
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
        left = frame("card", column(self.which, self._none, self.table, grow=2))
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

    def _pick(self, which: Any) -> None:
        self._picked = which
        self._show_list(0)

    def refresh(self) -> None:
        self.compute(_view, self._show)

    def _show(self, view: _View | None) -> None:
        if view is not None:
            self._found = view
            offered = [(name, f"{_LISTS[name][0]} ({len(found):,})") for name, found in view.lists.items()]
            self._picked = self._picked or next((name for name, found in view.lists.items() if found), "all")
            self.which.offer(offered, self._picked)
            self._show_list(self.table.currentIndex().row())

    def _show_list(self, line: int) -> None:
        assert self._found
        found, items, blind = self._found.panel, self._list, self.which.value == "disputed"
        numbered = self.which.value == "critical"

        def cell(line: int, place: int) -> tuple[str, bool]:
            each = items[line]
            if place == 0:
                # The report knows a critical answer by this number when it may not name the case.
                number = f"{line + 1}. " * numbered
                return number + rating_tables.case_name(found.ratings, each.item), False
            if place == 1:
                # Whoever settles a dispute should be as blind as the raters were.
                state = "Settled" if each.settled else "Open"
                return state if blind else rating_tables.models_of(found, each.item), False
            return each.item.answers[0].text, False

        self.table.cells.load(("Case", "State" if blind else "Model", "Answer"), len(items), cell)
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
        every = FlaggedItem(item, ratings.rubric.measured, noted.ratings, noted.settled)
        self.said.setText("\n".join(rating_tables.noted_words(ratings, every)) or "Not rated yet.")
        self._settle.setVisible(item.drawn != "check" and bool(noted.ratings))

        def show(fields: tuple[Shown, ...]) -> None:
            titles = ("The first answer", "The second answer") if len(item.answers) == 2 else ()
            self.view.show_item(fields, [answer.text for answer in item.answers], titles)

        self._reading.start(lambda *_: packets.Fields(study, ratings.panel).of(item.row), show)

    def _ask_to_settle(self) -> None:
        if not (self._found and (noted := self._current)):
            return
        ratings, item = self._found.panel.ratings, noted.item
        questions = [question for question in ratings.rubric.asked(len(item.answers)) if not question.typed]
        old = ratings.record.current.get((item.id, ORGANISER))
        choices = rubric_dialogs.answer_choices(questions, old.answers if old else {}, "The raters’ average")

        def apply() -> None:
            edit_panel.settle(self.session.study, item, rubric_dialogs.chosen(choices))
            self.session.changed.emit()

        intro = (
            "Your answer takes the place of the raters’ average. Their own ratings are kept and still "
            "measure their agreement. You can add a critical mark but not remove one, and the report says "
            "how many items you settled."
        )
        fields = rubric_dialogs.form(*((shortened(q.title, 30), choices[q.key]) for q in questions))
        Dialog(self, "Settle this item", intro, fields, apply=apply).open()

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
