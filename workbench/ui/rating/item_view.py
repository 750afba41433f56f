"""A case and its answers, as a rater reads them. Nothing in them is run, fetched or followed."""

import base64
import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.domain.rating.packet import Shown
from workbench.panel import markup
from workbench.ui.widgets.basics import column, frame, label, row
from workbench.ui.widgets.pane import Pane

_USUAL_PIXELS = 15
_SMALLEST_PICTURE = 220
_VALUES_IN_ONE_COLUMN = 6


class ItemView(QWidget):
    """The case above, and its answer or answers below; each scrolls by itself."""

    def __init__(self, pixels: int = _USUAL_PIXELS) -> None:
        super().__init__()
        self.pixels, self.as_typed = pixels, False
        self._fields: Sequence[Shown] = ()
        self._texts: Sequence[str] = ()
        self.case, self.answers = Pane("The case"), (Pane("The answer"), Pane("The second answer"))
        self._titles = [label(role="title") for _ in self.answers]
        self._about = label("The case", "title")
        self._case_card = frame(
            "card", column(row(self._about, self.case.more, grow=0), self.case, spacing=2, grow=1)
        )
        self._cards = [
            frame("card", column(row(title, pane.more, grow=0), pane, spacing=2, grow=1))
            for title, pane in zip(self._titles, self.answers, strict=True)
        ]
        for card in (self._case_card, *self._cards):
            card.setContentsMargins(14, 10, 8, 6)
        sides = row(*self._cards, spacing=10)
        for place in range(2):
            sides.setStretch(place, 1)
        self.setLayout(column(self._case_card, sides, spacing=10, grow=1))
        # The panes follow the view's size, so they must not also decide it.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(300, 200)

    def show_item(self, fields: Sequence[Shown], texts: Sequence[str], titles: Sequence[str] = ()) -> None:
        usual = ("The answer",) if len(texts) == 1 else ("Answer A", "Answer B")
        for title, text in zip(self._titles, titles or usual, strict=False):
            title.setText(text)
        self._fields, self._texts = fields, texts
        for place, card in enumerate(self._cards):
            card.setVisible(place < len(texts))
        self._case_card.setVisible(bool(fields))
        self.redraw()
        for pane in self.answers:
            pane.verticalScrollBar().setValue(0)

    def say_repeated(self, repeated: bool) -> None:
        self._about.setText("The same case, with another answer" if repeated else "The case")

    def _text(self, text: str) -> str:
        return markup.as_typed(text) if self.as_typed else markup.to_html(text)

    def _picture(self, field: Shown) -> str:
        picture, name = QImage(), f"picture:{hash(field.image)}"
        try:
            data = base64.b64decode(field.image)
        except ValueError:
            data = b""
        if not any(picture.loadFromData(data, kind) for kind in ("JPEG", "PNG")):
            return "<p>(the image could not be read)</p>"
        self.case.page.pictures[name] = picture
        wanted = max(picture.width(), picture.height(), _SMALLEST_PICTURE) / max(
            picture.width(), picture.height()
        )
        scale = min(
            wanted, (self.width() - 60) / picture.width(), max(self.height() - 220, 120) / picture.height()
        )
        scale *= max(self.pixels / _USUAL_PIXELS, 1) ** 2  # Larger text enlarges pictures too.
        width, height = (round(side * max(scale, 0.01)) for side in (picture.width(), picture.height()))
        return f'<div><img src="{name}" width="{width}" height="{height}"></div>'

    def _case_html(self) -> str:
        self.case.page.pictures.clear()
        values = [
            f'<td class="label">{html.escape(each.name)}</td><td>{html.escape(each.text)}</td>'
            for each in self._fields
            if each.kind == "value"
        ]
        letters = max(
            (len(each.name) + len(each.text) for each in self._fields if each.kind == "value"), default=0
        )
        fit = int(self.width() / (letters * self.pixels * 0.6 + 50))
        across = max(min(fit, -(-len(values) // _VALUES_IN_ONE_COLUMN)), 1)
        lines = ("<tr>" + "".join(values[at : at + across]) + "</tr>" for at in range(0, len(values), across))
        parts = [f"<table>{''.join(lines)}</table>"] * bool(values)
        for each in self._fields:
            if each.kind in ("text", "image") and len(self._fields) > 1:
                parts.append(f'<p class="name">{html.escape(each.name)}</p>')
            if each.kind in ("text", "image"):
                parts.append(self._text(each.text) if each.kind == "text" else self._picture(each))
            parts += (f'<p class="name">{html.escape(t.speaker)}</p>{self._text(t.text)}' for t in each.turns)
        return "".join(parts)

    def redraw(self) -> None:
        self.case.show_html(self._case_html(), self.pixels)
        for pane, text in zip(self.answers, self._texts, strict=False):
            pane.show_html(self._text(text), self.pixels)
        # Each gets the height that it needs; where both need more, they share it.
        room, width = self.height() - 96, self.width() - 40
        answers = max(
            (pane.needs(width // len(self._texts) - 20) for pane in self.answers[: len(self._texts)]),
            default=0,
        )
        height = (
            min(self.case.needs(width), max(room - answers - 16, room // 2)) if self._texts else room + 44
        )
        self._case_card.setFixedHeight(max(height, 30) + 44)

    def turn_page(self, by: int) -> None:
        """Through the case and then the answers, in reading order."""
        for panes in ((self.case,), self.answers)[::by]:
            if any([pane.turn_page(by) for pane in panes]):  # noqa: C419  Both sides move together.
                return

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.redraw()
