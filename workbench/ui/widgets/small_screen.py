"""Room for a page on a small screen."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget


class _Holder(QWidget):
    """It has no layout, so the wishes of what it holds never make the window outgrow the screen."""

    def __init__(self, held: QWidget) -> None:
        super().__init__()
        self._held = held
        held.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._held.setGeometry(self.rect())


def roomy(widget: QWidget, width: int, height: int) -> QScrollArea:
    """Gives the widget at least this size, and scrolls where there is less."""
    holder, area = _Holder(widget), QScrollArea()
    holder.setMinimumSize(width, height)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder)
    return area
