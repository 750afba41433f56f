"""Labels, buttons and layouts. Qt reads text as HTML or as shortcuts unless told not to; these tell it."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from workbench.domain.message import Message, in_full
from workbench.domain.naming import Rewording
from workbench.domain.wording import shortened

W = TypeVar("W", bound=QWidget)
Action = Callable[[], object]
Item = QWidget | QLayout | None
"""None stands for empty space that stretches."""


def tip(text: str) -> str:
    return f'<p style="white-space: pre-wrap">{html.escape(in_full(text)[:2_000])}</p>' if text else ""


def literal(text: str, most: int = 70) -> str:
    """For buttons and menus, where & would mark a shortcut."""
    return shortened(text, most).replace("&", "&&")


class Worded:
    """A widget whose sentences can take the study's own word for a case."""

    words = Rewording()

    def reword(self, words: Rewording) -> None:
        if words is not self.words:
            self.words = words
            self._show_again()

    def _show_again(self) -> None:
        raise NotImplementedError


class Label(QLabel, Worded):
    """Plain text. A message is shown in full, since the window is the user's own, and is kept."""

    def __init__(self, text: str = "", most: int | None = None) -> None:
        super().__init__()
        self._most = most
        self.message: Message | None = None
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)

    def setText(self, text: str) -> None:
        self.message = text if isinstance(text, Message) else None
        self._given, whole = text, self.words(in_full(text))
        super().setText(shortened(whole, self._most) if self._most and len(whole) > self._most else whole)

    def _show_again(self) -> None:
        self.setText(self._given)


def label(text: str = "", role: str = "", *, wrap: bool = True, most: int | None = None) -> Label:
    made = Label(text, most)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:  # One long word must not widen the whole window.
        made.setMinimumWidth(20)
    return made


def button(text: str, action: Action | None = None, role: str = "", name: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setAccessibleName(name or text)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if name or len(text) > 70:
        made.setToolTip(tip(name or text))
    if action:
        made.clicked.connect(lambda: _act(made, action))
    return made


def named(widget: W, name: str) -> W:
    """With the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def text_field(name: str, example: str = "") -> QLineEdit:
    return named(QLineEdit(placeholderText=example), name)


def finish_typing(source: QWidget) -> None:
    """A field applies its text on losing focus, which must come before whatever the user does next."""
    focused = source.window().focusWidget()
    if focused and (focused.inherits("QLineEdit") or focused.inherits("QPlainTextEdit")):
        focused.clearFocus()


def _act(source: QWidget, action: Action) -> None:
    finish_typing(source)
    action()


def add_item(menu: QMenu, text: str, action: Action) -> None:
    menu.addAction(literal(text, 90)).triggered.connect(lambda: action())


def add_items(menu: QMenu, items: Iterable[tuple[str, Action]]) -> None:
    for text, action in items:
        add_item(menu, text, action)


def menu_button(text: str, fill: Callable[[QMenu], object], role: str = "") -> QPushButton:
    """Its menu is filled afresh each time it opens."""
    made = button(text, role=role)
    menu = QMenu(made)

    def fill_afresh() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(fill_afresh)
    made.setMenu(menu)
    return made


def _filled(box: QBoxLayout, items: Iterable[Item], spacing: int) -> None:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)


def row(*items: Item, spacing: int = 8, grow: int | None = None) -> QHBoxLayout:
    """`grow` is the place of the item that takes the spare room."""
    box = QHBoxLayout()
    _filled(box, items, spacing)
    if grow is not None:
        box.setStretch(grow, 1)
    return box


def column(*items: Item, spacing: int = 8, grow: int | None = None) -> QVBoxLayout:
    box = QVBoxLayout()
    _filled(box, items, spacing)
    if grow is not None:
        box.setStretch(grow, 1)
    return box


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def frame(role: str, layout: QLayout | None = None) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    if layout is not None:
        made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout))
    return area


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def refill(layout: QBoxLayout, items: Iterable[Item], spacing: int = 0) -> None:
    """In one widget, since Qt lays the whole page out again for each one that appears."""
    clear(layout)
    if given := list(items):
        layout.addWidget(holding(column(*given, spacing=spacing)))


def restyle(widget: QWidget, name: str, value: object) -> None:
    widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


class Choice(QComboBox):
    """A list of values with their wording. `chosen` hears only what the user picks."""

    def __init__(self, name: str, chosen: Callable[[Any], object] | None = None, *, width: int = 14) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(width)
        self.setMaxVisibleItems(18)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self._values: list[object] = []
        self._texts: list[str] = []
        if chosen:
            self.activated.connect(lambda _: chosen(self.value))

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, choices: Iterable[tuple[object, str]], current: object = None) -> None:
        pairs = list(choices)
        self._values, texts = [value for value, _ in pairs], [shortened(text, 80) for _, text in pairs]
        if texts != self._texts:
            self._texts = texts
            self.clear()
            self.addItems(texts)
            widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
            self.view().setMinimumWidth(widest + 36)
        self.setCurrentIndex(self._values.index(current) if current in self._values else 0 if pairs else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, but a text that is too long ends in an ellipsis rather than half a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        elide = self.fontMetrics().elidedText
        option.currentText = elide(option.currentText, Qt.TextElideMode.ElideRight, self.width() - 36)
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys open the list, so that passing over a choice does not make it."""
        moves = (
            Qt.Key.Key_Up,
            Qt.Key.Key_Down,
            Qt.Key.Key_PageUp,
            Qt.Key.Key_PageDown,
            Qt.Key.Key_Home,
            Qt.Key.Key_End,
        )
        typed = event.text().isalnum() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() in moves or typed:
            self.showPopup()
        elif event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change a setting that passes under the pointer."""
        event.ignore()
