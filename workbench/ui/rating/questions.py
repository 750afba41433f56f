"""The rubric's questions, as controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from workbench.domain.rating.rubric import Option, RubricQuestion
from workbench.ui.widgets.basics import column, label, named, restyle, row


def keys_for(question: RubricQuestion) -> list[str]:
    """A scale's own digits, so that pressing 1 never rates 0; otherwise each option's place."""
    if question.kind == "scale" and all(len(value) == 1 for value in question.values):
        return list(question.values)
    if question.kind == "scale" and question.values[:9] != tuple("123456789"):
        return [""] * len(question.options)
    return [str(place % 10) if place <= 10 else "" for place in range(1, len(question.options) + 1)]


class OptionButton(QPushButton):
    def __init__(self, key: str, option: Option) -> None:
        super().__init__()
        self.setProperty("role", "option")
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(option.title)
        self.setAccessibleDescription(option.description)
        self.key = label(key, "key", wrap=False)
        self.key.setFixedSize(20, 20)
        self.key.setAlignment(Qt.AlignmentFlag.AlignCenter)
        about = [label(option.description, "quiet")] if option.description else []
        self._box = row(self.key, column(label(option.title, "strong"), *about, spacing=0), spacing=9, grow=1)
        self._box.setContentsMargins(8, 4, 6, 4)
        self.key.setVisible(bool(key))
        self.setLayout(self._box)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._box.minimumSize()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has moved on, so the second would rate an item that nobody has read."""


class ChoiceControl(QWidget):
    def __init__(self, question: RubricQuestion, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self.question, self.keys = question, keys_for(question)
        self.buttons = [
            OptionButton(key, option) for key, option in zip(self.keys, question.options, strict=True)
        ]
        for button, value in zip(self.buttons, question.values, strict=True):
            button.clicked.connect(partial(lambda value, *_: chosen(value), value))
        across = question.kind == "yes-no" and not any(option.description for option in question.options)
        guidance = [label(question.guidance, "quiet")] if question.guidance else []
        options = (row if across else column)(*self.buttons, spacing=4)
        self.setLayout(column(label(question.wording, "title"), *guidance, options, spacing=4))
        self.setAccessibleName(question.wording)

    def value_for(self, key: str) -> str | None:
        if self.question.kind == "yes-no" and key in ("y", "n"):
            return self.question.values[key == "n"]
        return self.question.values[self.keys.index(key)] if key and key in self.keys else None

    def show_answer(self, value: str | None, active: bool) -> None:
        for button, own in zip(self.buttons, self.question.values, strict=True):
            button.setChecked(own == value)
            if button.key.property("active") != active:
                restyle(button.key, "active", active)


class TextControl(QWidget):
    def __init__(self, question: RubricQuestion) -> None:
        super().__init__()
        self.question = question
        self.field = named(QPlainTextEdit(), question.wording)
        self.field.setPlaceholderText("Optional. Write it before your last answer.")
        self.field.setTabChangesFocus(True)
        self.field.setFixedHeight(58)
        guidance = [label(question.guidance, "quiet")] if question.guidance else []
        self.setLayout(column(label(question.wording, "strong"), *guidance, self.field, spacing=4))
