"""A sentence whose parts can be changed."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.ui.widgets.basics import Choice, label, tip
from workbench.ui.widgets.flow import Flow

_WIDEST = 260


class Pick(Choice):
    """A list that is as wide as what it says."""

    def __init__(self, name: str, chosen: Callable[[Any], object], explanation: str = "") -> None:
        super().__init__(name, chosen, width=1)
        self.setProperty("role", "part")
        self.setToolTip(tip(explanation or name))

    def of(self, choices: Iterable[tuple[object, str]], current: object) -> "Pick":
        self.offer(choices, current)
        return self

    def sizeHint(self) -> QSize:
        self.ensurePolished()
        return QSize(min(self.fontMetrics().horizontalAdvance(self.currentText()) + 42, _WIDEST), 27)


class Word(QLineEdit):
    """A few typed words. `typed` hears them once the user has finished."""

    def __init__(self, name: str, typed: Callable[[str], object], explanation: str = "") -> None:
        super().__init__()
        self._typed = typed
        self.setAccessibleName(name)
        self.setProperty("role", "part")
        self.setToolTip(tip(explanation or name))
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._typed(self.text().strip())

    def of(self, text: str, example: str = "") -> "Word":
        self.setPlaceholderText(example)
        if not self.isModified() and text != self.text():
            self.setText(text)
        return self

    def sizeHint(self) -> QSize:
        self.ensurePolished()
        wide = self.fontMetrics().horizontalAdvance(self.text() or self.placeholderText())
        return QSize(min(max(wide + 24, 72), _WIDEST), 27)


class Sentence(Flow):
    """Its controls outlast its words, so that saying it afresh interrupts no typing."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: tuple[str | QWidget, ...] = ()

    def say(self, *parts: str | QWidget) -> None:
        if parts != self._parts:
            for item, part in zip(self._items, self._parts, strict=True):
                if isinstance(part, str):
                    item.hide()
                    item.deleteLater()
                elif part not in parts:
                    item.hide()
            self._parts = parts
            self._items = [label(each, wrap=False) if isinstance(each, str) else each for each in parts]
            for item in self._items:
                if item.parentWidget() is not self:
                    item.setParent(self)
                item.show()
        self.setVisible(bool(parts))
        self.arrange()

    @property
    def controls(self) -> list[QWidget]:
        return [each for each in self._parts if not isinstance(each, str)]
