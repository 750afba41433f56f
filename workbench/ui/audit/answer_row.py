"""A question with its Yes and No."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.basics import button, column, frame, label, restyle, row, tip


class AnswerRow(QWidget):
    """Pressing the answer that is already given takes it back."""

    def __init__(self, question: str, detail: str, answered: Callable[[bool | None], object]) -> None:
        super().__init__()
        self._answered = answered
        self.answer: bool | None = None
        self._buttons = {}
        for answer, word in ((True, "Yes"), (False, "No")):
            made = self._buttons[answer] = button(
                word, partial(self._press, answer), name=f"{word}: {question}"
            )
            made.setToolTip(tip("Press it again to take the answer back."))
            made.setFixedWidth(68)
        self.words = column(label(question), label(detail, "quiet"), spacing=2)
        line = row(self.words, *self._buttons.values(), spacing=6, grow=0)
        line.insertSpacing(1, 8)
        for each in self._buttons.values():
            line.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        box = column(frame("rule"), line, spacing=7)
        box.setContentsMargins(0, 0, 6, 7)
        self.setLayout(box)

    def _press(self, answer: bool) -> None:
        self._answered(None if answer == self.answer else answer)

    def show_answer(self, answer: bool | None) -> None:
        if answer != self.answer:
            self.answer = answer
            for meaning, each in self._buttons.items():
                each.setText("✓ " * (meaning == answer) + ("Yes" if meaning else "No"))
                each.setAccessibleDescription("Chosen" * (meaning == answer))
                restyle(each, "role", "primary" if meaning == answer else "")
