"""Points with ranges, one row per model or group."""

from collections import defaultdict
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from workbench.charts.chart_types import DotChart, DotRow, Mark
from workbench.results.evaluation import ModelEntry
from workbench.ui import theme
from workbench.ui.plots.canvas import Align, Canvas, colour_of

_MARK = 12
_AXIS = 20
_MOST_LEFT, _SMALL = 0.48, 11


def _height(row: DotRow) -> float:
    return max(len(row.marks) * _MARK + 8, 21) if row.marks else 19


class DotPlot(Canvas):
    chosen = Signal(object, bool)
    """A row's clause, and whether it adds to the selection rather than replacing it."""

    chart: DotChart | None
    draws = DotChart

    def __init__(self) -> None:
        self._spans: list[tuple[float, float]] = []
        self._cursor = -1
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        super().__init__()
        self.scroller.setParent(self)
        self.scroller.setSingleStep(24)
        self.scroller.hide()
        self.scroller.valueChanged.connect(self.redraw)

    def redraw(self) -> None:
        if self.chart is not None and self.chart.empty:
            self.scroller.hide()
        super().redraw()

    def natural_height(self) -> int:
        return int(sum(map(_height, self.chart.rows)) * 1.25 + _AXIS) if self.chart else 0

    def row_rect(self, place: int) -> QRectF:
        top, height = self._spans[place]
        return QRectF(
            0, top - self.scroller.value(), self.width() - 12 * self.scroller.isVisibleTo(self), height
        )

    def _visible(self) -> Iterator[tuple[DotRow, QRectF]]:
        assert self.chart
        for place, row in enumerate(self.chart.rows):
            rect = self.row_rect(place)
            if rect.bottom() > 0 and rect.top() < self.area.bottom():
                yield row, rect

    def _marks(self) -> Iterator[tuple[Mark, float]]:
        for row, rect in self._visible():
            for place, mark in enumerate(row.marks):
                y = rect.center().y() + (place - (len(row.marks) - 1) / 2) * _MARK
                if 4 < y < self.area.bottom() - 4:
                    yield mark, y

    def _draw(self) -> None:
        assert self.chart
        rows, axis, room = self.chart.rows, self.chart.axis, self.height() - _AXIS
        total = sum(map(_height, rows))
        stretch, top = min(max(room / max(total, 1), 1), 1.8), 0.0
        self._spans = []
        for row in rows:
            self._spans.append((top, _height(row) * stretch))
            top += _height(row) * stretch
        self.scroller.blockSignals(True)
        self.scroller.setRange(0, max(int(total - room), 0))
        self.scroller.blockSignals(False)
        self.scroller.setPageStep(room)
        self.scroller.setGeometry(self.width() - 10, 0, 10, room)
        self.scroller.setVisible(total > room)
        left = min(max(self.text_width(row.label[:80], 13) for row in rows) + 22, self.width() * _MOST_LEFT)
        right = max(self.text_width(mark.text, 11) for row in rows for mark in row.marks) + 24
        height = min(top, room)
        self._place(QRectF(left, 0, max(self.width() - left - right, 10), height), (0, 1), (-height, 0))
        points: dict[ModelEntry, list[tuple[float, float]]] = defaultdict(list)
        ranges: dict[ModelEntry, list[tuple[float, float]]] = defaultdict(list)
        for mark, y in self._marks():
            found = mark.estimate
            if found.value is not None:
                points[mark.who].append((axis.place(found.value), -y))
            if found.low is not None and found.high is not None:
                ranges[mark.who] += [(axis.place(found.low), -y), (axis.place(found.high), -y)]
        for who, ends in ranges.items():
            self._segments([x for x, _ in ends], [y for _, y in ends], colour_of(who), 2)
        for who, spots in points.items():
            self._markers([x for x, _ in spots], [y for _, y in spots], who)

    def _paint_under(self, painter: QPainter) -> None:
        assert self.chart
        painter.save()
        painter.setClipRect(QRectF(0, 0, self.width(), self.area.bottom()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("tint"))
        for row, rect in self._visible():
            if row.selected:
                painter.drawRoundedRect(rect, 5, 5)
        painter.setPen(theme.colour("line"))
        for value, _ in self.chart.axis.ticks:
            x = int(self.x_at(self.chart.axis, value))
            painter.drawLine(x, 0, x, int(self.area.bottom()))
        if self.chart.reference is not None:
            x = int(self.x_at(self.chart.axis, self.chart.reference))
            painter.setPen(QPen(theme.colour("quiet"), 1, Qt.PenStyle.DashLine))
            painter.drawLine(x, 0, x, int(self.area.bottom()))
        if self.hasFocus() and 0 <= self._cursor < len(self._spans):
            painter.setPen(theme.colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.row_rect(self._cursor).adjusted(0, 0, -1, -1), 5, 5)
        painter.restore()

    def _paint_over(self, painter: QPainter) -> None:
        assert self.chart
        axis = self.chart.axis
        for row, rect in self._visible():
            # A row that is partly scrolled away keeps its name in the part that shows.
            where = rect.intersected(QRectF(2, 0, self.area.left() - 14, self.area.bottom()))
            if where.height() < 13:
                continue
            if row.marks:
                self._write_label(painter, where, row.label)
            else:
                self.write(
                    painter,
                    where,
                    Align.AlignRight,
                    row.label,
                    theme.colour("quiet"),
                    self.sized(11, bold=True),
                )
        for mark, y in self._marks():
            end = max(
                (n for n in (mark.estimate.value, mark.estimate.high) if n is not None), default=axis.low
            )
            where = QRectF(self.x_at(axis, end) + 8, y - 7, 120, 14)
            if self.chart.reference is not None:
                line = self.x_at(axis, self.chart.reference)
                if 0 <= line - where.left() < self.text_width(mark.text, 11):
                    where.moveLeft(line + 4)
            self.write(painter, where, Align.AlignLeft, mark.text, colour_of(mark.who), self.sized(11))
        self.write_ticks(painter, axis, self.area.bottom() + 3)

    def _write_label(self, painter: QPainter, where: QRectF, label: str) -> None:
        """One that is too long is set smaller, and then on two lines, before it is shortened."""
        label, lines = self.words(label), [self.words(label)]
        size = 13 if self.text_width(label, 13) <= where.width() else _SMALL
        spaces = [place for place, each in enumerate(label) if each in " _"]
        if self.text_width(label, size) > where.width() and spaces and where.height() >= 21:
            cut = min(spaces, key=lambda place: abs(place - len(label) / 2)) + 1
            lines = [label[:cut], label[cut:]]
        for place, line in enumerate(lines):
            shifted = where.translated(0, (place - (len(lines) - 1) / 2) * _SMALL)
            self.write(painter, shifted, Align.AlignRight, line, theme.colour("ink"), self.sized(size))

    def _row_at(self, point: QPointF) -> int:
        if not self.chart or self.chart.empty or point.y() > self.area.bottom():
            return -1
        return next((place for place in range(len(self._spans)) if self.row_rect(place).contains(point)), -1)

    def tip_at(self, point: QPointF) -> str:
        place = self._row_at(point)
        return (
            "\n\n".join(mark.tip for mark in self.chart.rows[place].marks)
            if self.chart and place >= 0
            else ""
        )

    def _choose(self, place: int, modifiers: Qt.KeyboardModifier) -> None:
        if self.chart and 0 <= place < len(self.chart.rows) and (clause := self.chart.rows[place].clause):
            self._cursor = place
            adding = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
            self.chosen.emit(clause, bool(modifiers & adding))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose(self._row_at(event.position()), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._row_at(event.position())
        active = self.chart and place >= 0 and self.chart.rows[place].clause
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(self.scroller.isVisible())
        self.scroller.setValue(self.scroller.value() - event.angleDelta().y() // 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        usable = [place for place, row in enumerate(self.chart.rows) if row.marks] if self.chart else []
        if usable and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            onward = usable if event.key() == Qt.Key.Key_Down else usable[::-1]
            self._cursor = onward[
                (onward.index(self._cursor) + 1) % len(onward) if self._cursor in onward else 0
            ]
            rect = self.row_rect(self._cursor)
            self.scroller.setValue(
                int(self.scroller.value() + min(rect.top(), 0) + max(rect.bottom() - self.area.bottom(), 0))
            )
            self.setAccessibleDescription(self.tip_at(self.row_rect(self._cursor).center()))
            self.viewport().update()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self._cursor, event.modifiers())
        else:
            event.ignore()
