"""The rater's page with its keys. A comment typed outside its box changes nothing."""

import time
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut

from workbench.panel.prose import KeyRun
from workbench.panel.rating_session import RatingSession
from workbench.ui.rating.rater_page import RaterPage
from workbench.ui.rating.stray_prose import StrayProse
from workbench.ui.widgets.basics import Action

Key, Held = Qt.Key, Qt.KeyboardModifier


class RaterView(RaterPage):
    def __init__(
        self, rating_session: RatingSession, tools: Sequence[tuple[str, Action]], farewell: str
    ) -> None:
        self._run: KeyRun[Callable[[str], None]] = KeyRun()
        super().__init__(rating_session, tools, farewell)
        self.stray = StrayProse(self._add_comment, self.setFocus)
        self._middle.insertWidget(1, self.stray)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self._next.click)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self._run.end()
        return super().eventFilter(watched, event)

    def _bookmark(self) -> Callable[[str], None]:
        """Puts things back as they are now, and holds the words that were taken for keys."""
        rating_session, active = self.rating_session, self.questions.active
        rewind, said = rating_session.bookmark(), self.status.text()
        as_typed, just_rated = self.view.as_typed, self._just_rated

        def take_back(written: str) -> None:
            self._do(rewind, said)
            self._look(flip=self.view.as_typed != as_typed)
            self.questions.activate(active.question.key if active else "")
            self._offer_afterthought(just_rated)
            place = rating_session.place
            last = place - 1 if just_rated is None and rating_session.item is None else just_rated
            near = [at for at in (last, place) if at is not None and rating_session.comment_at(at)]
            self.stray.hold(written, near)

        return take_back

    def _look(self, larger: int = 0, flip: bool = False) -> None:
        self.view.pixels = min(max(self.view.pixels + larger, 11), 30)
        self.view.as_typed ^= flip
        self.view.redraw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text, command = event.text(), event.modifiers() & (Held.ControlModifier | Held.AltModifier)
        if event.key() == Key.Key_Shift:
            return
        if command or self.questions.writing or len(text) != 1 or not text.isprintable():
            self._run.end()
        elif prose := self._run.press(text, time.monotonic(), self._bookmark()):
            written, take_back = prose
            take_back(written)
            return
        moves, once = self._actions(event, bool(command))
        # A key that is held down must not rate one item after another.
        (moves if event.isAutoRepeat() else moves | once).get(event.key(), event.ignore)()

    def _actions(self, event: QKeyEvent, command: bool) -> tuple[dict[int, Action], dict[int, Action]]:
        """By key: those that may repeat, and those that may not."""
        text, key = event.text().casefold(), event.key()
        if self.questions.writing:
            return {}, {Key.Key_Escape: lambda: self._after_typing(self.setFocus)}
        if event.matches(QKeySequence.StandardKey.Undo):
            return {}, {key: self._undo.click}
        if command:
            redo = event.matches(QKeySequence.StandardKey.Redo) or key == Key.Key_Y
            return {}, {key: self._redo.click} if redo else {}
        if text.isalpha() and event.modifiers() & Held.ShiftModifier:  # A capital starts a sentence.
            return {}, {}
        if (active := self.questions.active) is None:
            return {Key.Key_Left: self._back.click}, {}
        moves: dict[int, Action] = {
            Key.Key_Left: self._back.click,
            Key.Key_Right: self._forward,
            Key.Key_Up: lambda: self.questions.step(-1),
            Key.Key_Down: lambda: self.questions.step(1),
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
            Key.Key_C: self.questions.write_comment,
            Key.Key_T: lambda: self._look(flip=True),
            Key.Key_Delete: lambda: self._choose(active.question.key, ""),
        }
        if value := active.value_for(str(int(text)) if text.isdecimal() else text):
            once[key] = lambda: self._choose(active.question.key, value)
        return moves, once
