"""The list of cases, with each model's mark. Only the rows on screen are ever looked at."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.charts import model_styles
from workbench.results.answers.answer_sheet import AnswerSheet
from workbench.results.evaluation import ModelEntry
from workbench.ui import theme
from workbench.ui.plots.canvas import colour_of, symbol
from workbench.ui.widgets.tables import Cells, Index, plain_rows

LOOKS = {"right": ("good", "✓"), "wrong": ("problem", "✕"), "unsure": ("caution", "?")}


class _Marks(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not index.column():
            return super().paint(painter, option, index)
        if option.widget:
            option.widget.style().drawPrimitive(
                QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
            )
        if look := LOOKS.get(index.data()):
            box = QRectF(0, 0, min(26, option.rect.width() - 3), 19)
            box.moveCenter(QRectF(option.rect).center())
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(f"{look[0]}_ground"))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(theme.colour(look[0]))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, look[1])
            painter.restore()
        return None


class _Markers(QHeaderView):
    """Each model's column is headed by its marker."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.models: list[ModelEntry] = []

    def paintSection(self, painter: QPainter, rect: QRect, place: int) -> None:
        if not 0 < place <= len(self.models):
            return super().paintSection(painter, rect, place)
        who = self.models[place - 1]
        painter.save()
        painter.fillRect(rect, theme.colour("card"))
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), theme.colour("edge"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(QRectF(rect).center())
        painter.scale(9.5, 9.5)
        painter.fillPath(symbol(model_styles.marker(who)), colour_of(who))
        painter.restore()
        return None


class CaseList(QTableView):
    typed = Signal(str)
    """A letter, as a shortcut."""
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.cells, self._markers = Cells(), _Markers()
        self.rows = np.array([], dtype=int)
        self.setHorizontalHeader(self._markers)
        self.setModel(self.cells)
        plain_rows(self, "Cases, with each model’s mark")
        self.setWordWrap(True)
        self.setItemDelegate(_Marks(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() * 2 + 10)
        self._markers.setMinimumSectionSize(16)
        self.selectionModel().currentChanged.connect(self.moved)

    def show_cases(self, sheet: AnswerSheet, rows: np.ndarray, word: Callable[[int, int], str]) -> None:
        """`word` gives a model's mark on a row. It stays on its case and model, where it still has them."""
        row, model, scrolled = self.row, self.chosen_model, self.verticalScrollBar().value()
        same, self.rows, self._markers.models = rows is self.rows, rows, sheet.models

        def cell(line: int, column: int) -> tuple[str, bool]:
            row = int(rows[line])
            return word(column - 1, row) if column else " ".join(sheet.question(row)[:400].split()), False

        self.cells.load(["Question", *(who.title for who in sheet.models)], len(rows), cell)
        self._markers.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._markers.setDefaultSectionSize(32 if len(sheet.models) < 5 else 22)
        self._markers.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        if same:
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)
        kept = np.flatnonzero(rows == row)
        self.go(int(kept[0]) if len(kept) else 0, min(model, len(sheet.models) - 1))

    @property
    def line(self) -> int:
        return self.currentIndex().row()

    @property
    def row(self) -> int | None:
        """Of the sheet."""
        return int(self.rows[self.line]) if 0 <= self.line < len(self.rows) else None

    @property
    def chosen_model(self) -> int:
        return max(self.currentIndex().column() - 1, 0)

    def go(self, line: int, model: int | None = None) -> None:
        if 0 <= line < len(self.rows):
            self.setCurrentIndex(self.cells.index(line, 1 + (self.chosen_model if model is None else model)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, plain = event.text().casefold(), not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if plain and key.strip() and key.isprintable():
            self.typed.emit(key)
        else:
            super().keyPressEvent(event)
