"""The manual, read from the same pages that are in docs/."""

import re
from pathlib import Path, PurePosixPath

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from workbench import paths
from workbench.ui import theme
from workbench.ui.widgets.basics import button, column, named, row, text_field

INDEX = "index.md"
_PICTURE_WIDTH = 780


def pages() -> dict[str, Path]:
    """By file name, which no two share, so that a link needs no folder to be followed."""
    return {path.name: path for path in paths.bundled("docs").rglob("*.md")}


def anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", re.sub("<[^>]+>", "", heading).lower()).replace(" ", "-")


def as_html(markdown: str) -> str:
    page = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    page = re.sub(
        r"<h(\d)>(.*?)</h", lambda found: f'<h{found[1]}><a name="{anchor(found[2])}">{found[2]}</a></h', page
    )
    return page.replace("<table>", '<table border="1" cellspacing="0" cellpadding="5" width="100%">')


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Only the manual's own pages and pictures."""
        folder, file = paths.bundled("docs"), PurePosixPath(QUrl(name).path()).name
        if kind == QTextDocument.ResourceType.ImageResource:
            scale = self.devicePixelRatioF()
            picture = QImage(str(folder / "pictures" / file))
            picture = picture.scaledToWidth(
                int(_PICTURE_WIDTH * scale), Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(scale)
            return picture
        return as_html(pages().get(file, folder / INDEX).read_text(encoding="utf-8"))


class Manual(QDialog):
    def __init__(self, parent: QWidget, page: str = INDEX) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages = named(_Pages(openLinks=False), "Manual")
        line, accent = theme.colour("edge").name(), theme.colour("accent").name()
        self.pages.document().setDefaultStyleSheet(
            f"table {{ border-collapse: collapse; border-color: {line}; margin: 8px 0; }} th "
            f"{{ text-align: left; }}"
            f"a[href] {{ color: {accent}; }} p, li {{ line-height: 125%; }} pre {{ white-space: pre-wrap; }}"
        )
        self.pages.anchorClicked.connect(self._follow)
        search = text_field("Find on this page", "Find on this page")
        search.returnPressed.connect(lambda: self._find(search.text()))
        tools = button("← Back", self.pages.backward), button("Contents", lambda: self.show_page(INDEX))
        for each in tools:
            each.setAutoDefault(False)
        box = column(row(*tools, None, search), self.pages, grow=1)
        box.setContentsMargins(16, 12, 12, 12)
        self.setLayout(box)
        self.resize(860, min(760, self.screen().availableSize().height() - 60))
        self.show_page(page)

    def show_page(self, page: str) -> None:
        self.pages.setSource(QUrl(page), QTextDocument.ResourceType.HtmlResource)

    def _follow(self, link: QUrl) -> None:
        if link.isRelative():
            page = PurePosixPath(link.path() or self.pages.source().path()).name
            self.show_page(f"{page}#{link.fragment()}" if link.hasFragment() else page)

    def _find(self, text: str) -> None:
        if not self.pages.find(text):
            self.pages.moveCursor(self.pages.textCursor().MoveOperation.Start)
            self.pages.find(text)
