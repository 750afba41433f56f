"""The page on which a rater works: one item at a time, and nothing else of the study."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractButton, QProgressBar, QStackedWidget, QWidget

from workbench.domain.errors import InputError
from workbench.domain.wording import counted, shortened
from workbench.panel.rating_session import RatingSession, Step
from workbench.ui.rating.item_view import ItemView
from workbench.ui.rating.last_screen import last_screen
from workbench.ui.rating.questions import QuestionList
from workbench.ui.widgets.basics import (
    Action,
    button,
    clear,
    column,
    frame,
    holding,
    label,
    named,
    restyle,
    row,
    tip,
)
from workbench.ui.widgets.cards import Notice

_PAUSE_MS, _FLASH_MS = 800, 700


class RaterPage(QWidget):
    """`tools` go at the top right, and `farewell` says what to do at the end."""

    ended = Signal()

    def __init__(
        self, rating_session: RatingSession, tools: Sequence[tuple[str, Action]], farewell: str
    ) -> None:
        super().__init__()
        self.rating_session, self._farewell, self._typing = rating_session, farewell, False
        self._just_rated: int | None = None
        """The place from which the page has moved on by itself."""
        self.view, self.notice = ItemView(), Notice(closable=True)
        self.questions = QuestionList(rating_session, self._choose)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.keep_typing)
        for each in self.questions.typed:
            each.field.textChanged.connect(self._pause.start)
            each.field.textChanged.connect(lambda: self._offer_afterthought(self._just_rated))
        self._ending, self._stack = row(), QStackedWidget()
        self._stack.addWidget(holding(row(self.view, self.questions, spacing=18, grow=0)))
        self._stack.addWidget(holding(column(None, row(None, self._ending, None), None)))
        self._middle = column(self._strip(), self.notice, self._stack, grow=2)
        self._middle.setContentsMargins(20, 0, 14, 12)
        self.setLayout(column(self._top(tools), self._middle, self._bottom(), spacing=0, grow=1))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Rating")
        for pressed in self.findChildren(QAbstractButton):
            if pressed is not self._back:
                pressed.installEventFilter(self)
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The second click of a double click would land on the next item, or take back the first."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def _top(self, tools: Sequence[tuple[str, Action]]) -> QWidget:
        packet = self.rating_session.packet
        self.progress = label(role="quiet", wrap=False)
        self._bar = named(QProgressBar(textVisible=False, maximum=max(len(packet.items), 1)), "Progress")
        self._bar.setFixedWidth(140)
        who = label(f"{shortened(packet.title, 45)} · {shortened(packet.rater_name, 30)}", "title")
        left = button("What is left", partial(self._visit, (), len(packet.items)))
        buttons = (button(text, partial(self._after_typing, action)) for text, action in tools)
        top = row(who, self.progress, self._bar, left, *buttons, spacing=12, grow=0)
        top.setContentsMargins(20, 10, 20, 8)
        return holding(top)

    def _strip(self) -> QWidget:
        """Where the rater is, and what their last action did."""
        self.place, self.status = (
            label(role="title", wrap=False),
            label("Click an answer, or press its number and then Enter."),
        )
        self._afterthought = button("Comment on the last item", self._comment_on_last, "link")
        strip = frame("", row(self.place, self.status, self._afterthought, spacing=14, grow=1))
        strip.setContentsMargins(12, 2, 8, 2)
        strip.setMinimumHeight(36)
        strip.setProperty("level", "note")
        self._flash = QTimer(self, singleShot=True, interval=_FLASH_MS)
        self._flash.timeout.connect(lambda: restyle(strip, "level", "note"))
        self._lit = partial(restyle, strip, "level", "good")
        return strip

    def _bottom(self) -> QWidget:
        rating_session = self.rating_session
        self._back = button("← Back", lambda: self._do(lambda: rating_session.turn(-1)))
        self._undo = button(
            "Undo", partial(self._replay, rating_session.undo, "Undone", " Redo brings it back.")
        )
        self._redo = button("Redo", partial(self._replay, rating_session.redo, "Redone"))
        self._flag = button("Flag", self._toggle_flag)
        self._flag.setToolTip(tip("Ask the organiser to look at this item. You can still rate it."))
        self._skip, self._next = button("Skip", self._pass_over), button("Next →", self._forward)
        bar = frame("bar", row(self._back, self._undo, self._redo, None, self._flag, self._skip, self._next))
        bar.setContentsMargins(20, 8, 20, 8)
        return bar

    def keep_typing(self) -> bool:
        """Saves any words not yet saved. If that fails they stay on the screen, and so does the item."""
        self._pause.stop()
        rating_session = self.rating_session
        try:
            for each in (box for box in self.questions.typed if box.question in rating_session.questions):
                text, key = each.field.toPlainText().strip(), each.question.key
                if text.split() != rating_session.answers.get(key, "").split():
                    rating_session.answer(key, text, join=self._typing)
                    self._typing = True
                    self.status.setText(self._saved(each.question.title))
                    self._undo.setEnabled(True)
                    self._redo.setEnabled(False)
        except InputError as error:
            self.notice.say("problem", error.message)
            return False
        return True

    def _saved(self, what: str) -> str:
        return f"Item {self.rating_session.place + 1:,} saved. {what}."

    def _after_typing(self, action: Action) -> None:
        warned = self.notice.property("level") == "problem" and not self.notice.isHidden()
        if self.keep_typing() or warned:
            action()

    def _do(self, action: Action, done: str = "") -> bool:
        """Whether it was done. If not, the notice says why."""
        place = self.rating_session.place
        try:
            if not self.keep_typing():
                return False
            action()
        except InputError as error:
            self.notice.say("problem", error.message)
            return False
        finally:
            self.questions.show_answers()
        if self.notice.property("level") == "problem":
            self.notice.hide()
        self._typing = False
        self.status.setText(done)
        self._show(place)
        return True

    def _choose(self, key: str, value: str) -> None:
        rating_session, question = self.rating_session, self.rating_session.packet.rubric.question(key)
        assert question
        place, correcting = rating_session.place, not rating_session.is_open(key)
        self.questions.picked.pop(key, None)
        said = self._saved(
            f"{question.title.rstrip('?')}: {question.words_for(value) if value else 'cleared'}"
        )
        if not self._do(partial(rating_session.answer, key, value), said):
            return
        self.questions.activate(key, onward=bool(value) and not correcting)
        finished = not correcting and rating_session.is_done(place)
        if question.is_critical(value) or (finished and rating_session.unexplained(place)):
            self.questions.write_comment()
        elif finished and self._do(rating_session.move_on, said):
            self._offer_afterthought(place)

    def _say_picked(self) -> None:
        if self.questions.picked:
            self.status.setText("Not saved yet. Press Enter to save, or Esc to take it back.")

    def _unpick(self) -> None:
        if self.questions.unpick():
            self.status.clear()

    def _save_picked(self) -> None:
        place = self.rating_session.place
        # Corrections go first, since the last open answer moves on.
        picked = sorted(
            self.questions.unpick().items(), key=lambda each: self.rating_session.is_open(each[0])
        )
        for key, value in picked:
            self._choose(key, value)
        if picked and self.rating_session.place == place and self.rating_session.unexplained(place):
            self.questions.write_comment()

    def _offer_afterthought(self, place: int | None) -> None:
        self._just_rated = place
        self._afterthought.setVisible(place is not None and bool(self.rating_session.comment_at(place)))
        verb = "Move this comment to" if self.questions.new_words else "Comment on"
        self._afterthought.setText(f"{verb} item {(place or 0) + 1:,}")
        self._afterthought.setAccessibleName(self._afterthought.text())

    def _comment_on_last(self) -> None:
        """Words written just after the page has moved on may be about the item before."""
        rating_session, last, words = self.rating_session, self._just_rated, self.questions.new_words
        here, comment = rating_session.place, rating_session.comment_at(rating_session.place)
        if last is None or not self._add_comment(last, words):
            return

        def take_away() -> None:
            assert comment
            rating_session.go(here)
            try:
                rating_session.answer(comment.key, "")
            finally:
                rating_session.go(last)

        if words:
            self._do(take_away, self._saved("Comment moved here"))
        self.questions.write_comment()

    def _add_comment(self, place: int, words: str) -> bool:
        rating_session, comment = self.rating_session, self.rating_session.comment_at(place)
        assert comment
        if place != rating_session.place and not self._do(partial(rating_session.go, place)):
            return False

        def add() -> None:
            had = rating_session.answers.get(comment.key, "")
            rating_session.answer(comment.key, f"{had}\n{words}".strip())

        return not words or self._do(add, self._saved(comment.title))

    def _replay(self, action: Callable[[], Step], verb: str, more: str = "") -> None:
        steps: list[Step] = []
        # Words not yet saved are a new change, after which there is nothing to redo.
        if (
            self.keep_typing()
            and (more or self.rating_session.can_redo)
            and self._do(lambda: steps.append(action()))
        ):
            part = next(iter(steps[0].after))
            question = self.rating_session.packet.rubric.question(part)
            what = question.title if question else part.strip(":").capitalize()
            self.status.setText(f"{verb} on item {steps[0].place + 1:,}: “{what}”.{more}")
            self.questions.activate(part)

    def _toggle_flag(self) -> None:
        flagged = self.rating_session.entry and self.rating_session.entry.flagged
        self._do(
            self.rating_session.flag, self._saved("Flag removed" if flagged else "Flagged for the organiser")
        )

    def _pass_over(self) -> None:
        place = self.rating_session.place
        said = f"Item {place + 1:,} skipped. The last screen lists it."
        self._do(self.rating_session.skip, "" if self.rating_session.is_done(place) else said)

    def _forward(self) -> None:
        rating_session = self.rating_session
        if self.questions.picked:
            self._save_picked()
        # From the reason for a critical answer, the item's other questions come first.
        elif (
            self.questions.writing
            and rating_session.critical
            and not rating_session.is_done(rating_session.place)
        ):
            self._do(self.questions.begin)
        else:
            self._do(partial(rating_session.turn, 1))

    def _visit(self, places: Sequence[int], first: int) -> None:
        self._do(partial(self.rating_session.go_through, places, first))

    def _show(self, came_from: int | None = None) -> None:
        rating_session = self.rating_session
        item, items, place = rating_session.item, rating_session.packet.items, rating_session.place
        if came_from != place and self.questions.unpick():
            self.status.setText(f"The numbers for item {(came_from or 0) + 1:,} were not saved: Enter saves.")
        self.questions.digits *= bool(self.questions.picked)
        self._say_picked()
        self.setFocus()
        self._stack.setCurrentIndex(item is None)
        left, tour = rating_session.minutes_left, rating_session.tour
        time = f" · about {counted(round(left), 'minute')} left" if left and left >= 1 else ""
        self.progress.setText(f"{rating_session.done:,} rated{time}")
        among = f" · {tour.index(place) + 1:,} of the {len(tour):,} listed" if tour else ""
        self.place.setText(f"Item {place + 1:,} of {len(items):,}{among}" if item else "The end")
        self._bar.setValue(rating_session.done)
        self._back.setEnabled(place > 0 or bool(tour))
        self._undo.setEnabled(rating_session.can_undo)
        self._redo.setEnabled(rating_session.can_redo)
        for each in (self._flag, self._skip, self._next):
            each.setEnabled(item is not None)
        self._flag.setText("⚑ Flagged" if rating_session.entry and rating_session.entry.flagged else "Flag")
        self._offer_afterthought(None)
        self.questions.show_item()
        self._pause.stop()
        if item is None:
            clear(self._ending)
            self._ending.addWidget(last_screen(rating_session, self._farewell, self._visit))
            self.ended.emit()
        elif came_from != place:
            before = items[came_from] if came_from is not None and came_from < len(items) else None
            self.view.say_repeated(before is not None and before.fields == item.fields)
            self.view.show_item(item.fields, item.answers)
            self.questions.begin()
            if came_from is not None:
                self._lit()
                self._flash.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()
