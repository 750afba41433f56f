"""The page on which a rater works: one item at a time, and nothing else of the study."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from workbench.domain.errors import InputError
from workbench.domain.wording import counted, shortened
from workbench.panel.rating_session import RatingSession
from workbench.ui.rating.item_view import ItemView
from workbench.ui.rating.questions import ChoiceControl, TextControl
from workbench.ui.widgets.basics import (
    Action,
    button,
    clear,
    column,
    frame,
    holding,
    label,
    named,
    row,
    scrolling,
    tip,
)
from workbench.ui.widgets.cards import Notice

Key = Qt.Key
_PAUSE_MS = 800
_KEYS = (
    "A number answers the question whose keys are lit; ↑ and ↓ change question; Delete clears. "
    "← → back and on. S skip. F flag. C comment, Esc to leave it. Space scrolls. "
    "T shows texts as typed. + and − change their size."
)


class RaterView(QWidget):
    """`tools` go at the top right, and `farewell` says what to do at the end."""

    def __init__(
        self, rating_session: RatingSession, tools: Sequence[tuple[str, Action]], farewell: str
    ) -> None:
        super().__init__()
        self.rating_session, self._farewell, packet = rating_session, farewell, rating_session.packet
        self._active, self._typing = 0, False
        self.view, self.notice = ItemView(), Notice(closable=True)
        self._choosing = [ChoiceControl(q, partial(self._choose, q.key)) for q in packet.rubric.measured]
        self._typed = [TextControl(question) for question in packet.rubric.questions if question.typed]
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.keep_typing)
        for each in self._typed:
            each.field.textChanged.connect(self._pause.start)
        guidance = [label(packet.rubric.guidance, "quiet")] if packet.rubric.guidance else []
        side = column(*guidance, *self._choosing, *self._typed, label(_KEYS, "quiet"), None, spacing=12)
        side.setContentsMargins(0, 0, 6, 0)
        self._side = scrolling(side)
        self._side.setFixedWidth(372)
        self._ending = column(spacing=12)
        self._stack = QStackedWidget()
        self._stack.addWidget(holding(row(self.view, self._side, spacing=18, grow=0)))
        self._stack.addWidget(holding(column(None, row(None, self._ending, None), None)))
        middle = column(self.notice, self._stack, grow=1)
        middle.setContentsMargins(20, 0, 14, 12)
        self.setLayout(column(self._top(tools), middle, self._bottom(), spacing=0, grow=1))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Rating")
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self._forward)
        self._show()

    def _top(self, tools: Sequence[tuple[str, Action]]) -> QWidget:
        packet = self.rating_session.packet
        self.progress = label(role="quiet", wrap=False)
        self._bar = named(QProgressBar(textVisible=False, maximum=max(len(packet.items), 1)), "Progress")
        self._bar.setFixedWidth(180)
        who = label(f"{shortened(packet.title, 45)} · {shortened(packet.rater_name, 30)}", "title")
        buttons = (button(text, partial(self._after_typing, action)) for text, action in tools)
        top = row(who, self.progress, self._bar, *buttons, spacing=12, grow=0)
        top.setContentsMargins(20, 10, 20, 10)
        return holding(top)

    def _bottom(self) -> QWidget:
        rating_session = self.rating_session
        self._back = button("← Back", lambda: self._do(lambda: rating_session.go(rating_session.place - 1)))
        self._undo = button("Undo", lambda: self._do(rating_session.undo, "Undone."))
        self._flag = button("Flag", self._toggle_flag)
        self._flag.setToolTip(tip("Ask the organiser to look at this item. You can still rate it."))
        self._skip = button(
            "Skip", lambda: self._do(rating_session.skip, "Skipped. You can come back to it at the end.")
        )
        self._next = button("Next →", self._forward)
        self.status = label(
            "Press a number to answer, S to skip, F to flag. Each answer is saved as you give it.", "quiet"
        )
        controls = row(self._back, self._undo, self.status, self._flag, self._skip, self._next, grow=2)
        bar = frame("bar", controls)
        bar.setContentsMargins(20, 8, 20, 8)
        return bar

    @property
    def _asked(self) -> list[ChoiceControl]:
        return [each for each in self._choosing if each.question in self.rating_session.questions]

    def keep_typing(self) -> bool:
        """Saves any words not yet saved. If that fails they stay on the screen, and so does the item."""
        self._pause.stop()
        try:
            for each in self._typed:
                text, key = each.field.toPlainText().strip(), each.question.key
                if (
                    each.question in self.rating_session.questions
                    and text != self.rating_session.answers.get(key, "").strip()
                ):
                    self.rating_session.answer(key, text, join=self._typing)
                    self._typing = True
                    self.status.setText(f"Saved: {each.question.title}.")
                    self._undo.setEnabled(True)
        except InputError as error:
            self.notice.say("problem", error.message)
            return False
        return True

    def _after_typing(self, action: Action) -> None:
        warned = self.notice.property("level") == "problem" and not self.notice.isHidden()
        if self.keep_typing() or warned:
            action()

    def _do(self, action: Action, done: str = "", active: Callable[[], int] | None = None) -> None:
        place = self.rating_session.place
        if not self.keep_typing():
            self._show_answers()
            return
        try:
            action()
        except InputError as error:
            self.notice.say("problem", error.message)
            self._show_answers()
            return
        if self.notice.property("level") == "problem":
            self.notice.hide()
        self._typing = False
        self.status.setText(done)
        self._show(place, active() if active and place == self.rating_session.place else None)

    def _choose(self, key: str, value: str) -> None:
        rating_session, asked = self.rating_session, [each.question for each in self._asked]
        place = next(place for place, question in enumerate(asked) if question.key == key)
        was_done, number = rating_session.is_done(rating_session.place), rating_session.place + 1

        def rate() -> None:
            rating_session.answer(key, value)
            if (
                value
                and rating_session.is_done(rating_session.place)
                and (not was_done or place == len(asked) - 1)
            ):
                rating_session.move_on()

        def then() -> int:
            open_ = [at for at, question in enumerate(asked) if question.key not in rating_session.answers]
            return next(
                (at for at in open_ if at >= place), open_[0] if open_ else min(place + 1, len(asked) - 1)
            )

        said = asked[place].words_for(value) if value else "cleared"
        self._do(rate, f"Saved for item {number:,}. {asked[place].title}: {said}.", then)

    def _toggle_flag(self) -> None:
        flagged = self.rating_session.entry and self.rating_session.entry.flagged
        self._do(
            self.rating_session.flag,
            "Flag removed." if flagged else "Flagged for the organiser.",
            lambda: self._active,
        )

    def _forward(self) -> None:
        rating_session = self.rating_session
        self._do(lambda: rating_session.go(rating_session.place + 1))

    def _show_answers(self) -> None:
        for place, each in enumerate(self._asked):
            each.show_answer(self.rating_session.answers.get(each.question.key), place == self._active)

    def _show(self, came_from: int | None = None, active: int | None = None) -> None:
        rating_session, item, items = (
            self.rating_session,
            self.rating_session.item,
            self.rating_session.packet.items,
        )
        self.setFocus()
        self._stack.setCurrentIndex(item is None)
        left = rating_session.minutes_left
        parts = [f"Item {rating_session.place + 1:,} of {len(items):,}"] * bool(item) + [
            f"{rating_session.done:,} rated"
        ]
        parts += [f"about {counted(round(left), 'minute')} left"] if left and left >= 1 else []
        self.progress.setText(" · ".join(parts))
        self._bar.setValue(rating_session.done)
        self._back.setEnabled(rating_session.place > 0)
        self._undo.setEnabled(rating_session.can_undo)
        for each in (self._flag, self._skip, self._next):
            each.setEnabled(item is not None)
        self._flag.setText("⚑ Flagged" if rating_session.entry and rating_session.entry.flagged else "Flag")
        if item is None:
            self._show_ending(came_from or 0)
            return
        for box in self._choosing:
            box.setVisible(box.question in rating_session.questions)
        for typed in self._typed:
            typed.setVisible(typed.question in rating_session.questions)
            typed.field.setPlainText(rating_session.answers.get(typed.question.key, ""))
        self._pause.stop()
        if came_from != rating_session.place:
            before = items[came_from] if came_from is not None and came_from < len(items) else None
            self.view.say_repeated(before is not None and before.fields == item.fields)
            self.view.show_item(item.fields, item.answers)
            self._side.verticalScrollBar().setValue(0)
        unanswered = (
            at for at, box in enumerate(self._asked) if box.question.key not in rating_session.answers
        )
        self._activate(next(unanswered, 0) if active is None else active)

    def _activate(self, place: int) -> None:
        self._active = min(max(place, 0), len(self._asked) - 1)
        self._show_answers()
        if self._active > 0:
            self._side.ensureWidgetVisible(self._asked[self._active], 0, 30)
        else:
            self._side.verticalScrollBar().setValue(0)

    def _show_ending(self, came_from: int) -> None:
        rating_session, count = self.rating_session, len(self.rating_session.packet.items)
        unseen = [
            place
            for place in range(count)
            if not rating_session.is_done(place) and place not in rating_session.skipped
        ]

        def after(places: list[int]) -> int:
            """So that skipping one again does not keep the rater from the others."""
            return next((place for place in places if place > came_from), places[0])

        offers = [
            (f"Go on with the {len(unseen):,} not yet rated", unseen),
            (f"Go to the {len(rating_session.skipped):,} skipped", rating_session.skipped),
            (f"Go to the {len(rating_session.flagged):,} flagged", rating_session.flagged),
            ("Look through from the start", [0] * bool(count)),
        ]
        buttons = (
            button(text, partial(self._do, partial(rating_session.go, after(at))))
            for text, at in offers
            if at
        )
        title = (
            "That is all. Thank you."
            if rating_session.done == count
            else f"You have rated {rating_session.done:,} of {count:,}."
        )
        farewell = label(self._farewell, "lead")
        farewell.setFixedWidth(620)
        farewell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        clear(self._ending)
        self._ending.addLayout(column(label(title, "hero"), farewell, row(*buttons, None), spacing=12))

    def _comment(self) -> None:
        if boxes := [each for each in self._typed if each.isVisible()]:
            self._side.ensureWidgetVisible(boxes[0])
            boxes[0].field.setFocus()
            boxes[0].field.moveCursor(boxes[0].field.textCursor().MoveOperation.End)

    def _look(self, larger: int = 0, flip: bool = False) -> None:
        self.view.pixels = min(max(self.view.pixels + larger, 11), 30)
        self.view.as_typed ^= flip
        self.view.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held, text = event.isAutoRepeat(), event.text().casefold()
        command = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        if event.matches(QKeySequence.StandardKey.Undo) and not held:
            self._undo.click()
        elif event.key() == Key.Key_Left and not any(each.field.hasFocus() for each in self._typed):
            self._back.click()
        elif self.rating_session.item is None or not self._asked or command:
            super().keyPressEvent(event)
        elif event.key() == Key.Key_Escape:
            self.keep_typing()
            self.setFocus()
        elif any(each.field.hasFocus() for each in self._typed):
            event.ignore()
        # A key that is held down must not rate one item after another.
        elif value := self._asked[self._active].value_for(str(int(text)) if text.isdecimal() else text):
            if not held:
                self._choose(self._asked[self._active].question.key, value)
        else:
            moves: dict[int, Action] = {
                Key.Key_Right: self._forward,
                Key.Key_Up: lambda: self._activate(self._active - 1),
                Key.Key_Down: lambda: self._activate(self._active + 1),
                Key.Key_Space: lambda: self.view.turn_page(1),
                Key.Key_PageDown: lambda: self.view.turn_page(1),
                Key.Key_PageUp: lambda: self.view.turn_page(-1),
                Key.Key_Plus: lambda: self._look(1),
                Key.Key_Equal: lambda: self._look(1),
                Key.Key_Minus: lambda: self._look(-1),
            }
            once: dict[int, Action] = {
                Key.Key_S: self._skip.click,
                Key.Key_F: self._toggle_flag,
                Key.Key_C: self._comment,
                Key.Key_T: lambda: self._look(flip=True),
                Key.Key_Delete: lambda: self._choose(self._asked[self._active].question.key, ""),
            }
            (moves if held else moves | once).get(event.key(), event.ignore)()
