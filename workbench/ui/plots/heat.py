"""A grid of shaded figures, any of which can be chosen."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent

from workbench.charts.chart_types import HeatMap, Patch
from workbench.domain.message import in_full
from workbench.ui import theme
from workbench.ui.plots.canvas import Align, Canvas

_HEAD = 32
_ROW = 38
_MOVES = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}


class HeatPlot(Canvas):
    chosen = Signal(object)
    """The Patch."""

    chart: HeatMap | None
    draws = HeatMap

    def __init__(self) -> None:
        self._cursor = 0, 0
        super().__init__()

    def natural_height(self) -> int:
        return _HEAD + _ROW * len(self.chart.rows) + 4 if self.chart else 0

    def _draw(self) -> None:
        assert self.chart
        names = (*self.chart.rows, self.chart.down)
        left = min(max(self.text_width(name[:80]) for name in names) + 14, self.width() * 0.35)
        height = min(self.height() - _HEAD - 2, 2 * _ROW * len(self.chart.rows))
        self.area = QRectF(left, _HEAD, self.width() - left - 2, height)
        self._cursor = (
            min(self._cursor[0], len(self.chart.rows) - 1),
            min(self._cursor[1], len(self.chart.columns) - 1),
        )

    def patch_rect(self, row: int, column: int) -> QRectF:
        assert self.chart
        width, height = self.area.width() / len(self.chart.columns), self.area.height() / len(self.chart.rows)
        return QRectF(self.area.left() + column * width, self.area.top() + row * height, width, height)

    def _paint_under(self, painter: QPainter) -> None:
        assert self.chart
        for row, patches in enumerate(self.chart.patches):
            for column, patch in enumerate(patches):
                rect = self.patch_rect(row, column).adjusted(1, 1, -1, -1)
                painter.fillRect(rect, theme.colour("ground"))
                if patch.shade is not None:
                    colour = theme.colour("problem" if patch.alarming else "accent")
                    colour.setAlphaF(0.04 + 0.42 * patch.shade)
                    painter.fillRect(rect, colour)
                if patch.unsure:
                    painter.fillRect(rect, QBrush(theme.colour("edge"), Qt.BrushStyle.BDiagPattern))
                if patch.selected or (self.hasFocus() and (row, column) == self._cursor):
                    painter.setPen(QPen(theme.colour("ink" if patch.selected else "accent"), 2))
                    painter.drawRect(rect.adjusted(1, 1, -1, -1))

    def _paint_over(self, painter: QPainter) -> None:
        assert self.chart
        chart, ink, quiet = self.chart, theme.colour("ink"), theme.colour("quiet")
        heading, side = self.sized(11, bold=True), self.area.left() - 8
        self.write(
            painter,
            QRectF(self.area.left(), 0, self.area.width(), 14),
            Align.AlignHCenter,
            chart.across,
            quiet,
            heading,
        )
        self.write(painter, QRectF(0, 15, side, 16), Align.AlignRight, chart.down, quiet, heading)
        for column, name in enumerate(map(in_full, chart.columns)):
            rect = self.patch_rect(0, column)
            self.write(
                painter,
                QRectF(rect.left(), 15, rect.width(), 16),
                Align.AlignHCenter,
                name,
                ink,
                self.sized(12),
            )
        for row, patches in enumerate(chart.patches):
            rect = self.patch_rect(row, 0)
            size = 12 if rect.height() >= 14 else 9
            self.write(
                painter,
                QRectF(0, rect.top(), side, rect.height()),
                Align.AlignRight,
                chart.rows[row],
                ink,
                self.sized(size),
            )
            for column, patch in enumerate(patches):
                self._write_patch(painter, self.patch_rect(row, column), patch, size)

    def _write_patch(self, painter: QPainter, rect: QRectF, patch: Patch, size: int) -> None:
        """Only what fits whole is written, since half a number misleads. The rest is on hover."""
        ink = theme.colour("ink")
        if self.text_width(patch.text, size) + 4 > rect.width():
            return
        if patch.detail and rect.height() >= 30 and self.text_width(patch.detail, 10) + 6 <= rect.width():
            self.write(painter, rect.translated(0, 7), Align.AlignHCenter, patch.detail, ink, self.sized(10))
            rect = rect.translated(0, -7)
        self.write(
            painter,
            rect.adjusted(-4, 0, 4, 0),
            Align.AlignHCenter,
            patch.text,
            ink,
            self.sized(size, bold=not patch.unsure),
        )

    def _place_at(self, point: QPointF) -> tuple[int, int] | None:
        if not self.chart or self.chart.empty or not self.area.contains(point):
            return None
        cell, inside = self.patch_rect(0, 0), point - self.area.topLeft()
        row, column = int(inside.y() // cell.height()), int(inside.x() // cell.width())
        return min(row, len(self.chart.rows) - 1), min(column, len(self.chart.columns) - 1)

    def tip_at(self, point: QPointF) -> str:
        place = self._place_at(point)
        return self.chart.patches[place[0]][place[1]].tip if self.chart and place else ""

    def _choose(self) -> None:
        if (
            self.chart
            and not self.chart.empty
            and (patch := self.chart.patches[self._cursor[0]][self._cursor[1]]).choosable
        ):
            self.chosen.emit(patch)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place_at(event.position())):
            self._cursor = place
            self._choose()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        active = self.chart and place and self.chart.patches[place[0]][place[1]].choosable
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.chart and not self.chart.empty and event.key() in _MOVES:
            (row, column), (down, right) = self._cursor, _MOVES[Qt.Key(event.key())]
            self._cursor = (row + down) % len(self.chart.rows), (column + right) % len(self.chart.columns)
            self.setAccessibleDescription(self.tip_at(self.patch_rect(*self._cursor).center()))
            self.viewport().update()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            event.ignore()
