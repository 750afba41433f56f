"""Values before and after, with each new value highlighted."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.domain.message import NO_MESSAGE
from workbench.domain.wording import shortened
from workbench.ui import theme
from workbench.ui.widgets.tables import Index, Table
from workbench.workspace.scenarios.previews import Preview

_LONG, _TWO_LINES = 28, 42


class _Highlighter(QStyledItemDelegate):
    preview = Preview((), NO_MESSAGE)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        old, new = self.preview.rows[index.row()][index.column()]
        rect, metrics = option.rect.adjusted(7, 0, -2, 0), option.fontMetrics
        painter.save()
        painter.setClipRect(option.rect)
        painter.setPen(theme.colour("line"))
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        painter.setPen(theme.colour("ink"))
        if old in self.preview.pictures:
            self._paint_pictures(painter, rect, (old, new or old))
            painter.restore()
            return
        if new is not None and rect.height() >= _TWO_LINES and len(old) > _LONG:
            self._paint_stacked(painter, rect, old, new)
            painter.restore()
            return
        fits = new is None or metrics.horizontalAdvance(f"{old[:200]} → {new[:200]}") + 8 <= rect.width()
        room = rect.width() if fits else rect.width() // 2 - 14
        before = metrics.elidedText(shortened(old, 200), Qt.TextElideMode.ElideRight, room)
        before += "" if new is None else " → "
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, before)
        if new is not None:
            left = rect.left() + metrics.horizontalAdvance(before)
            after = metrics.elidedText(
                shortened(new, 200), Qt.TextElideMode.ElideRight, rect.right() - left - 6
            )
            mark = QRect(left, rect.top() + 4, metrics.horizontalAdvance(after) + 8, rect.height() - 8)
            painter.fillRect(mark, theme.colour("caution_ground"))
            painter.drawText(mark, Qt.AlignmentFlag.AlignCenter, after)
        painter.restore()

    def _paint_stacked(self, painter: QPainter, rect: QRect, old: str, new: str) -> None:
        """One above the other, where a changed letter can be spotted."""
        half = rect.height() // 2 - 2
        lines = [QRect(rect.left(), rect.top() + 2 + line * half, rect.width(), half) for line in (0, 1)]
        painter.fillRect(lines[1], theme.colour("caution_ground"))
        for where, text in zip(lines, (old, new), strict=True):
            shown = painter.fontMetrics().elidedText(
                shortened(text, 300), Qt.TextElideMode.ElideRight, where.width()
            )
            painter.drawText(where, Qt.AlignmentFlag.AlignVCenter, shown)

    def _paint_pictures(self, painter: QPainter, rect: QRect, paths: tuple[str, str]) -> None:
        side = rect.height() - 6
        painter.drawText(
            QRect(rect.left() + side, rect.top(), 30, rect.height()), Qt.AlignmentFlag.AlignCenter, "→"
        )
        for left, path in zip((rect.left(), rect.left() + side + 30), paths, strict=True):
            picture = QImage.fromData(self.preview.pictures.get(path, b""))
            painter.drawImage(
                left, rect.top() + 3, picture.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
            )


class PreviewTable(Table):
    def __init__(self) -> None:
        super().__init__("Cases before and after")
        self._highlighter = _Highlighter(self)
        self.setItemDelegate(self._highlighter)
        self.setSelectionMode(Table.SelectionMode.NoSelection)

    def show_preview(self, preview: Preview) -> None:
        def text(line: int, column: int) -> tuple[str, bool]:
            old, new = preview.rows[line][column]
            return old if new is None else f"{old} → {new}", False

        self._highlighter.preview = preview
        self.cells.load(preview.header, len(preview.rows), text)
        texts = any(new is not None and len(old) > _LONG for cells in preview.rows for old, new in cells)
        self.verticalHeader().setDefaultSectionSize(84 if preview.pictures else _TWO_LINES if texts else 27)
        self.fit_columns(230 if preview.pictures else 360 if len(preview.header) > 4 else 430)
