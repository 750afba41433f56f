"""The rater's page with its keys. No key that writes saves anything, so prose cannot change a rating."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut

from workbench.panel.rating_session import RatingSession
from workbench.ui.rating.rater_page import RaterPage
from workbench.ui.rating.stray_prose import StrayProse
from workbench.ui.widgets.basics import Action

Key, Held = Qt.Key, Qt.KeyboardModifier


class RaterView(RaterPage):
    def __init__(
        self, rating_session: RatingSession, tools: Sequence[tuple[str, Action]], farewell: str
    ) -> None:
        super().__init__(rating_session, tools, farewell)
        self.stray = StrayProse(self._add_comment, self.setFocus)
        self._middle.insertWidget(1, self.stray)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self._next.click)

    def _look(self, larger: int = 0, flip: bool = False) -> None:
        self.view.pixels = min(max(self.view.pixels + larger, 11), 30)
        self.view.as_typed ^= flip
        self.view.redraw()

    def _write(self, text: str) -> None:
        """A number chooses an answer, for Enter to save. Anything else shows that it began a sentence."""
        rating_session, questions = self.rating_session, self.questions
        if text.isdecimal() and rating_session.item:
            self.setFocus()  # A space after it must not press a button.
            questions.pick(text)
            self._say_picked()
            return
        written, place, last = questions.digits + text, rating_session.place, self._just_rated
        self._unpick()
        last = place - 1 if last is None and rating_session.item is None else last
        near = [at for at in (last, place) if at is not None and rating_session.comment_at(at)]
        self.stray.hold(written, near)

    def _space(self) -> None:
        self.questions.digits += " " * bool(self.questions.digits)
        self.view.turn_page(1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves, once = self._actions(event)
        # A key that is held down must not rate one item after another.
        (moves if event.isAutoRepeat() else moves | once).get(event.key(), event.ignore)()

    def _actions(self, event: QKeyEvent) -> tuple[dict[int, Action], dict[int, Action]]:
        """By key: those that may repeat, and those that may not."""
        text, key = event.text(), event.key()
        if self.questions.writing:
            return {}, {Key.Key_Escape: lambda: self._after_typing(self.setFocus)}
        if event.matches(QKeySequence.StandardKey.Undo):
            return {}, {key: self._undo.click}
        # Ctrl with Alt is AltGr, which writes.
        if event.modifiers() & (Held.ControlModifier | Held.AltModifier) == Held.ControlModifier:
            if event.matches(QKeySequence.StandardKey.Redo) or key == Key.Key_Y:
                return {}, {key: self._redo.click}
            larger = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}.get(Key(key), 0)
            return {key: lambda: self._look(larger)} if larger else {}, {}
        if text.strip() and text.isprintable():
            return {}, {key: lambda: self._write(text)}
        if (active := self.questions.active) is None:
            return {Key.Key_Left: self._back.click}, {}
        moves: dict[int, Action] = {
            Key.Key_Left: self._back.click,
            Key.Key_Right: self._forward,
            Key.Key_Up: lambda: self.questions.step(-1),
            Key.Key_Down: lambda: self.questions.step(1),
            Key.Key_Space: self._space,
            Key.Key_PageDown: lambda: self.view.turn_page(1),
            Key.Key_PageUp: lambda: self.view.turn_page(-1),
        }
        return moves, {
            Key.Key_Return: self._save_picked,
            Key.Key_Enter: self._save_picked,
            Key.Key_Escape: self._unpick,
            Key.Key_Backspace: self._unpick,
            Key.Key_Delete: lambda: self._choose(active.question.key, ""),
            Key.Key_F2: self.questions.write_comment,
            Key.Key_F4: self._toggle_flag,
            Key.Key_F8: self._skip.click,
            Key.Key_F9: lambda: self._look(flip=True),
        }
