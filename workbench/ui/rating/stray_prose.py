"""Holds words that were typed outside the comment box, until the rater says which item they are about."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from workbench.ui.widgets.basics import Action, button, clear, label, named, row


class StrayProse(QFrame):
    """`add` puts the words in the comment at a place, and says whether they were saved."""

    def __init__(self, add: Callable[[int, str], bool], closed: Action) -> None:
        super().__init__()
        self._add, self._closed = add, closed
        self.field, self._homes = named(QLineEdit(), "What you typed"), row(spacing=6)
        said = label("You typed outside the comment box, so nothing was changed.", wrap=False)
        line = row(said, self.field, self._homes, button("Discard", self._close), grow=1)
        line.setContentsMargins(11, 6, 8, 6)
        self.setLayout(line)
        self.setProperty("level", "caution")
        self.hide()

    def hold(self, text: str, places: Sequence[int]) -> None:
        clear(self._homes)
        for place in places:
            self._homes.addWidget(button(f"Add to item {place + 1:,}", partial(self._put, place)))
        self.show()
        self.field.setFocus()
        self.field.setText(f"{self.field.text()} {text}".lstrip())

    def _put(self, place: int) -> None:
        if self._add(place, self.field.text()):
            self._close()

    def _close(self) -> None:
        self.field.clear()
        self.hide()
        self._closed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key goes on from here to the item."""
        if event.key() == Qt.Key.Key_Escape:
            self._close()
