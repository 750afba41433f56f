"""A pane of formatted text, which loads nothing that the text names."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QWidget

from workbench.ui import theme
from workbench.ui.widgets.basics import label


class _Document(QTextDocument):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.pictures: dict[str, QImage] = {}

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Only the packet's own pictures. Qt would otherwise read any file that a text names."""
        return self.pictures.get(QUrl(name).toString(), QImage())


class Pane(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.page = _Document(self)
        self.setDocument(self.page)
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(60, 30)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._shown, self.more = "", label(role="strong", wrap=False)
        self.verticalScrollBar().valueChanged.connect(self._say_more)
        self.verticalScrollBar().rangeChanged.connect(self._say_more)

    def show_html(self, text: str, pixels: int) -> None:
        """The same text again keeps its place, as when one case has several answers."""
        quiet, ground, line = (theme.colour(name).name() for name in ("quiet", "ground", "line"))
        style = (
            f".name {{ color: {quiet}; font-size: 12px; margin-top: 8px; margin-bottom: 2px; }}"
            f"p, li {{ line-height: 125%; }} p {{ margin-top: 0; margin-bottom: 8px; }}"
            f"pre {{ white-space: pre-wrap; background: {ground}; }} code {{ background: {ground}; }}"
            f"h1, h2, h3, h4 {{ font-size: medium; }} th {{ background: {ground}; }} td, th "
            f"{{ padding: 3px 8px; }}"
            f"table {{ border-collapse: collapse; }} td {{ border-bottom: 1px solid {line}; }}"
            f".plain {{ white-space: pre-wrap; }} td.label {{ color: {quiet}; }} blockquote "
            f"{{ color: {quiet}; }}"
        )
        if (key := f"{pixels}{style}{text}") != self._shown:
            self._shown, font = key, self.font()
            font.setPixelSize(pixels)
            self.page.setDefaultFont(font)
            self.page.setDefaultStyleSheet(style)
            self.page.setHtml(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.verticalScrollBar().setValue(0)

    def _say_more(self) -> None:
        """What matters most may be in an answer's last lines."""
        bar = self.verticalScrollBar()
        self.more.setText("There is more below ↓" if bar.value() < bar.maximum() - 12 else "")

    def needs(self, width: int) -> int:
        copy = self.page.clone()
        for name, picture in self.page.pictures.items():
            copy.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        copy.setTextWidth(width)
        return int(copy.size().height()) + 6

    def turn_page(self, by: int) -> bool:
        """Whether there was more to show."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + by * int(bar.pageStep() * 0.9))
        return bar.value() != before
