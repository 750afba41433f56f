"""The panels that pages are made of."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QPushButton, QSizePolicy, QWidget

from workbench.domain.message import Message
from workbench.domain.wording import shortened
from workbench.ui.widgets.basics import (
    Action,
    Item,
    add_items,
    button,
    clear,
    column,
    finish_typing,
    label,
    menu_button,
    restyle,
    row,
    tip,
)

_SIGNS = {"good": "✓ ", "problem": "✕ ", "caution": "! ", "note": ""}


class Card(QFrame):
    """Its title is the question that a reader would ask."""

    def __init__(self, title: str = "", subtitle: str = "", *tools: Item) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title, self.subtitle = label(title, "title"), label(subtitle, "quiet")
        self.top = row(self.title, *tools, spacing=6, grow=0)
        self.body = column(self.top, self.subtitle, spacing=4)
        self.body.setContentsMargins(13, 10, 13, 10)
        self.setLayout(self.body)
        self.say(title, subtitle)

    def say(self, title: str, subtitle: str, explanation: str = "") -> None:
        self.title.setText(title)
        self.subtitle.setText(subtitle)
        self.subtitle.setVisible(bool(subtitle))
        self.subtitle.setToolTip(tip(explanation))
        self.setAccessibleName(title)


class Tile(QPushButton):
    """A button with a title and a quieter line."""

    def __init__(self, title: str, detail: str, action: Action, role: str = "tile") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._title, self._detail = (
            label(title, "title" if role == "tile" else "strong"),
            label(detail, "quiet"),
        )
        self._box = column(self._title, self._detail, None, spacing=2)
        self._box.setContentsMargins(*((12, 9, 12, 9) if role == "tile" else (10, 7, 6, 7)))
        self.setLayout(self._box)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAccessibleName(title)
        self.set_detail(detail)
        self.pressed.connect(lambda: finish_typing(self))
        self.clicked.connect(lambda: action())

    def set_detail(self, detail: str) -> None:
        self._detail.setText(detail)
        self.setAccessibleDescription(self._detail.text())

    def sizeHint(self) -> QSize:
        return self._box.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._box.minimumSize()


class Notice(QFrame):
    """A message in place, with buttons for its remedies. It is hidden while it has nothing to say."""

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self._closable = closable
        self._text = label(most=900)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons = row(spacing=6)
        self._box = row(self._text, self._buttons, grow=0)
        self.setLayout(self._box)
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    @property
    def message(self) -> Message | None:
        return None if self.isHidden() else self._text.message

    def say(self, level: str, text: str, actions: Sequence[tuple[str, Action]] = ()) -> "Notice":
        """At the level "question" it looks like the card of an open question, with the answers below."""
        clear(self._buttons)
        self._text.setText(text)
        self.setAccessibleName(self._text.text())
        asks, directions = level == "question", QBoxLayout.Direction
        restyle(self, "role", "question" if asks else "")
        restyle(self, "level", level)
        restyle(self._text, "role", "title" if asks else "")
        self._box.setDirection(directions.TopToBottom if asks else directions.LeftToRight)
        # The window sets a question in from its edges, by a margin that the layout does not see.
        self._box.setContentsMargins(*((33, 20, 33, 10) if asks else (11, 6, 8, 6)))
        if len(actions) > 5:
            self._buttons.addWidget(menu_button("Choose ▾", lambda menu: add_items(menu, actions)))
        for title, action in actions if len(actions) <= 5 else ():
            self._buttons.addWidget(button(shortened(title, 40), action, name=title * (len(title) > 40)))
        if asks:
            self._buttons.addStretch()
        if self._closable:
            self._buttons.addWidget(button("✕", self.hide, "link", "Close this message"))
        if self.parentWidget() is not None:
            self.setVisible(bool(text))
        return self


def notice_in(layout: QLayout, level: str, text: str, actions: Sequence[tuple[str, Action]] = ()) -> None:
    notice = Notice()
    layout.addWidget(notice)
    notice.say(level, text, actions)


def badge(level: str, word: str) -> QLabel:
    tag = label(_SIGNS[level] + word, wrap=False)
    tag.setProperty("level", level)
    tag.setAlignment(Qt.AlignmentFlag.AlignCenter)
    tag.ensurePolished()
    tag.setFixedSize(max(tag.sizeHint().width() + 12, 80), 19)
    return tag


def finding_row(
    level: str, text: str, link: tuple[str, Action] | None = None, word: str = "", more: str = ""
) -> QWidget:
    tag = badge(level, word or level.title())
    sentence = label(text)
    sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    words = column(sentence, *([label(more, "quiet")] if more else []), spacing=2)
    box = row(tag, words, spacing=10, grow=1)
    box.setAlignment(tag, Qt.AlignmentFlag.AlignTop)
    if link:
        box.addWidget(button(link[0], link[1], "link"), alignment=Qt.AlignmentFlag.AlignTop)
    box.setContentsMargins(0, 3, 0, 3)
    made = QWidget()
    made.setLayout(box)
    return made
