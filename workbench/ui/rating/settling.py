"""The queue in which the organiser settles disputes and critical marks, blind and from the keyboard."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Shown
from workbench.domain.rating.panel import ORGANISER, Item
from workbench.domain.rating.rubric import Option, RubricQuestion
from workbench.domain.wording import listed
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import item_words
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.quality_checks import FlaggedItem
from workbench.results.ratings.stages import for_settling, settling_queue
from workbench.ui.rating.item_view import ItemView
from workbench.ui.rating.questions import OptionButton, keys_for
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    button,
    clear,
    column,
    frame,
    holding,
    label,
    named,
    restyle,
    row,
    scrolling,
    text_field,
)
from workbench.ui.widgets.cards import Notice
from workbench.workspace.rating import edit_panel, packets, stages

_KEYS = "A number chooses · Enter settles · ↑ ↓ question · ← → item"


def _view(evaluation: Evaluation) -> tuple[Ratings, list[FlaggedItem]] | None:
    ratings = evaluation.panel.whole.ratings if evaluation.panel else None
    return (ratings, settling_queue(ratings)) if ratings else None


class SettleTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._reading = session.job_runner()
        self._ratings: Ratings | None = None
        self._queue: list[FlaggedItem] = []
        self.item: Item | None = None
        self._asked_for: Item | None = None
        """One that is outside the queue, or is to be settled on every question."""
        self._given: dict[str, str] = {}
        self._active = 0
        self._buttons: dict[str, list[tuple[str, OptionButton]]] = {}
        self.view, self.heading, self._count = (
            ItemView(14),
            label(role="title"),
            label(role="quiet", wrap=False),
        )
        self._bar = named(QProgressBar(textVisible=False), "Items settled")
        self._bar.setFixedWidth(180)
        self._questions, self.notice = column(spacing=4), Notice()
        self._by, self._why = (
            text_field("Your name", "Your name"),
            text_field("Reason", "Why it is not critical"),
        )
        about = label("This overrules a critical mark. The report gives both counts.", "strong")
        self._overruling = holding(column(about, row(self._by, self._why, grow=1), spacing=4))
        self._by.setFixedWidth(130)
        self._settle, self._undo = button("Settle", self._save, "primary"), button("Unsettle", self._unsettle)
        self._scroll = scrolling(column(self._questions, None))
        foot = row(label(_KEYS, "quiet"), self._undo, self._settle, grow=0)
        side = frame("card", column(self._scroll, self._overruling, self.notice, foot, grow=0))
        side.setContentsMargins(12, 10, 10, 10)
        side.setFixedWidth(460)
        self._said = label()
        said = frame(
            "card",
            column(label("What each rater said", "title"), scrolling(column(self._said, None)), spacing=4),
        )
        said.setContentsMargins(14, 10, 8, 6)
        said.setFixedHeight(150)
        self._why.textEdited.connect(self.notice.hide)
        self._work = holding(row(column(self.view, said, spacing=10, grow=0), side, spacing=10, grow=0))
        back, on = (
            button(t, partial(self._step, by), name=n)
            for t, by, n in (("←", -1, "Item before"), ("→", 1, "Next item"))
        )
        self._rest = QWidget()
        page = column(
            row(self.heading, self._bar, self._count, back, on, grow=0), self._work, self._rest, grow=1
        )
        page.setContentsMargins(0, 10, 0, 0)
        page.setStretch(2, 1)
        self.setLayout(page)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def _current(self) -> FlaggedItem | None:
        return next((each for each in self._queue if self.item and each.item.id == self.item.id), None)

    def open_item(self, item: Item) -> None:
        self._asked_for, self.item = item, None
        self.invalidate()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.setFocus()

    def refresh(self) -> None:
        self.compute(_view, self._show, quietly=True)

    def _show(self, view: tuple[Ratings, list[FlaggedItem]] | None) -> None:
        if view is None:
            return
        self._ratings, self._queue = ratings, queue = view
        if (extra := self._asked_for) and (extra := ratings.record.items.get(extra.id)):
            keys = {q.key for q in ratings.panel.rubric_of(extra).asked(len(extra.answers))}
            place = next((at for at, each in enumerate(queue) if each.item.id == extra.id), len(queue))
            queue[place : place + 1] = [for_settling(ratings, extra, keys)]
        settled = sum(each.settled for each in queue)
        self._bar.setRange(0, max(len(queue), 1))
        self._bar.setValue(settled)
        self._count.setText(f"{settled:,} of {len(queue):,} settled")
        if self._current:
            self._draw()  # What has been chosen or typed stays.
        else:
            self._go(
                extra if extra and not self.item else next((e.item for e in queue if not e.settled), None)
            )

    def _go(self, item: Item | None) -> None:
        self.item, self._active = item, 0
        self._why.clear()
        self.notice.hide()
        self._work.setVisible(item is not None)
        self._rest.setVisible(item is None)
        self.setFocus()
        if item is None or (ratings := self._ratings) is None:
            self.heading.setText("Nothing is left to settle. Close the panel under Panel.")
            return
        old = edit_panel.current(self.session.study).current.get((item.id, ORGANISER))
        self._given = dict(old.answers) if old else {}
        if old and old.overruling:
            self._by.setText(old.overruling.by)
            self._why.setText(old.overruling.reason)
        study, texts = self.session.study, item_words.texts_of(ratings, item)

        def show(fields: tuple[Shown, ...]) -> None:
            self.view.show_item(fields, texts, item_words.SIDE_TITLES if len(texts) == 2 else ())

        show(())  # Never the last item's answer beside this one's ratings.
        self._reading.start(lambda *_: packets.Fields(study, ratings.panel).of(item.row), show)
        self._draw()

    def _step(self, by: int) -> None:
        if self._queue:
            place = self._queue.index(self._current) + by if self._current else min(by, 0)
            self._go(self._queue[place % len(self._queue)].item)

    def _options(self, noted: FlaggedItem, question: RubricQuestion) -> list[tuple[str, OptionButton]]:
        """Each answer, with the raters who gave it."""
        ratings, item, found = self._ratings, noted.item, []
        assert ratings
        options = question.options[:: -1 if item_words.turned(ratings, item) else 1]
        for key, option in zip(keys_for(question), options, strict=True):
            names = []
            for rater in ratings.panel.raters:
                rivals = ratings.record.conflicts.get((item.id, rater.id), {}).get(question.key, ())
                rating = ratings.record.current.get((item.id, rater.id))
                if option.value in rivals or (rating and rating.answers.get(question.key) == option.value):
                    names.append(
                        rater.name + " (in one copy)" * bool(rivals) + " (left out)" * bool(rater.left_out)
                    )
            words = item_words.answer_words(ratings, item, question, option.value)
            words = option.title if question.kind == "scale" and key else words[:1].upper() + words[1:]
            by = f"  —  {listed(names, most=4)}" * bool(names)
            shown = Option(value=option.value, label=words + " (critical)" * option.critical + by)
            found.append((option.value, made := OptionButton(key, shown)))
            made.clicked.connect(partial(self._choose, question, option.value))
        return found

    def _draw(self) -> None:
        noted, ratings = self._current, self._ratings
        assert noted and ratings
        item = noted.item
        about = (
            f"Item {ratings.record.number(item):,}",
            item_words.origin_of(ratings, item),
            "settled" * noted.settled,
        )
        self.heading.setText(" · ".join(filter(None, about)))
        clear(self._questions)
        self._buttons = {question.key: self._options(noted, question) for question in noted.questions}
        every = FlaggedItem(item, ratings.panel.rubric_of(item).measured, noted.ratings, noted.settled)
        self._said.setText("\n".join(item_words.noted_words(ratings, every)))
        for question in noted.questions:
            self._questions.addSpacing(4)
            self._questions.addWidget(label(question.wording, "title"))
            for _, each in self._buttons[question.key]:
                self._questions.addWidget(each)
        self._undo.setVisible(bool(ratings.record.current.get((item.id, ORGANISER))) and bool(self._given))
        self._mark()

    def _mark(self) -> None:
        assert self.item
        for place, (key, options) in enumerate(self._buttons.items()):
            for value, each in options:
                each.setChecked(self._given.get(key) == value)
                restyle(each.key, "active", place == self._active)
            if place == self._active:
                self._scroll.ensureWidgetVisible(options[-1 if place else 0][1])
        record = edit_panel.current(self.session.study)
        self._overruling.setVisible(bool(stages.marks_against(record, self.item, self._given)))

    def _choose(self, question: RubricQuestion, value: str, *_: object) -> None:
        self._given[question.key] = value
        self._active = min(list(self._buttons).index(question.key) + 1, len(self._buttons) - 1)
        self.notice.hide()
        self._mark()
        if self._overruling.isVisible() and set(self._buttons) <= set(self._given):
            (self._why if self._by.text().strip() else self._by).setFocus()

    def _keep(self, answers: dict[str, str]) -> bool:
        assert self.item
        try:
            stages.settle(self.session.study, self.item, answers, (self._by.text(), self._why.text()))
        except InputError as error:
            self.notice.say("problem", error.message)
            (self._why if self._by.text().strip() else self._by).setFocus()
            return False
        return True

    def _unsettle(self) -> None:
        if self._keep({}):
            self._go(self.item)
            self.session.changed.emit()

    def _save(self) -> None:
        if (noted := self._current) is None:
            return
        if not (self._given and (self._asked_for == noted.item or set(self._buttons) <= set(self._given))):
            self._active = next(at for at, key in enumerate(self._buttons) if key not in self._given)
            self._mark()
            self.notice.say("note", "Choose an answer to each question first.")
        elif self._keep(self._given):
            place, self._asked_for = self._queue.index(noted), None
            self._queue[place] = FlaggedItem(noted.item, noted.questions, noted.ratings, True)
            self._go(
                next((e.item for e in (*self._queue[place:], *self._queue[:place]) if not e.settled), None)
            )
            self.session.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, noted, typing = Qt.Key(event.key()), self._current, isinstance(self.focusWidget(), QLineEdit)
        if event.isAutoRepeat():
            return
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.focusWidget() is self._by and self._by.text().strip():
                self._why.setFocus()
            else:
                self._save()
        elif key == Qt.Key.Key_Escape:
            self.setFocus()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not typing:
            self._step(1 if key == Qt.Key.Key_Right else -1)
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            self.view.turn_page(1 if key == Qt.Key.Key_PageDown else -1)
        elif noted and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._active = (self._active + (1 if key == Qt.Key.Key_Down else -1)) % len(noted.questions)
            self.setFocus()
            self._mark()
        elif noted and event.text() and not typing:
            question = noted.questions[min(self._active, len(noted.questions) - 1)]
            for value, each in self._buttons[question.key]:
                if each.key.text() == event.text():
                    self._choose(question, value)
        else:
            super().keyPressEvent(event)
