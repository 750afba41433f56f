"""Lines with whiskers or bands, over which a range can be dragged."""

from bisect import bisect_left
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QWheelEvent

from workbench.charts.chart_types import Line, LineChart
from workbench.ui import theme
from workbench.ui.plots.canvas import Align, Canvas, colour_of

_STRIP = 26
_NAME = 14


class LinePlot(Canvas):
    ranged = Signal(object)
    """The low and high edge of the chosen bins, or None to clear them."""

    moved = Signal(float)
    """Where the cursor has been dragged to."""
    stepped = Signal(int)
    """The cursor is asked to go one step left or right."""

    chart: LineChart | None
    draws = LineChart

    def __init__(self) -> None:
        self._drag: tuple[int, int] | None = None
        super().__init__()

    @property
    def _strip(self) -> int:
        return _STRIP if self.chart and self.chart.bars else 0

    def _draw(self) -> None:
        assert self.chart
        chart = self.chart
        left = max(self.text_width(text) for _, text in chart.y.ticks) + 12
        names = (
            min(max(self.text_width(line.who.title) for line in chart.lines) + 16, self.width() // 4)
            if chart.bands and not chart.callout
            else 0
        )
        below = (40 if chart.x.title else 22) + self._strip
        area = QRectF(left, 9, self.width() - left - max(names, 22), max(self.height() - 9 - below, 10))
        self._place(area, (0, 1), (0, 1))
        for who, spots in chart.cloud:
            self._markers(
                [chart.x.place(x) for x, _ in spots], [chart.y.place(y) for _, y in spots], who, 4, 0.3
            )
        for line in reversed(chart.lines):
            if chart.opacity(line.who) == 1:
                self._draw_ranges(line)
        for line in reversed(chart.lines):
            xs = [chart.x.place(mark.x) for mark in line.marks]
            ys = [chart.y.place(mark.estimate.value or 0) for mark in line.marks]
            dashed = line.who.baseline and line.who.place % 2 == 0
            style, opacity = (
                Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
                chart.opacity(line.who),
            )
            self._curve(xs, ys, pg.mkPen(colour_of(line.who, opacity), width=2, style=style))
            if not line.plain:
                self._markers(xs, ys, line.who, 7.5 if len(xs) > 1 else 10, opacity)

    def _draw_ranges(self, line: Line) -> None:
        assert self.chart
        x, y = self.chart.x, self.chart.y
        spans = [
            (x.place(mark.x), y.place(low), y.place(high))
            for mark in line.marks
            if (low := mark.estimate.low) is not None and (high := mark.estimate.high) is not None
        ]
        level = [
            (x.place(end), y.place(m.estimate.value or 0)) for m in line.marks for end in m.x_range or ()
        ]
        self._segments([at for at, _ in level], [at for _, at in level], colour_of(line.who), 1.2)
        if self.chart.bands and len(spans) > 1:
            xs, lows, highs = map(list, zip(*spans, strict=True))
            self._curve(xs + xs[::-1], lows + highs[::-1], pg.mkPen(None), fill=colour_of(line.who, 0.14))
        elif not line.plain:
            self._segments(
                [s[0] for s in spans for _ in (0, 1)],
                [end for s in spans for end in s[1:]],
                colour_of(line.who),
                1.2,
            )

    def _paint_under(self, painter: QPainter) -> None:
        assert self.chart
        chart, area = self.chart, self.area
        if span := self._dragged() or chart.chosen:
            left, right = (self.x_at(chart.x, edge) for edge in span)
            painter.fillRect(
                QRectF(left, area.top(), right - left, area.height() + self._strip), theme.colour("tint")
            )
        painter.setPen(theme.colour("line"))
        for value, _ in chart.y.ticks:
            painter.drawLine(
                int(area.left()),
                int(self.y_at(self.chart.y, value)),
                int(area.right()),
                int(self.y_at(self.chart.y, value)),
            )
        for bar in chart.bars:
            left, right, tall = (
                self.x_at(chart.x, bar.left),
                self.x_at(chart.x, bar.right),
                max(bar.height * (_STRIP - 7), 1),
            )
            painter.fillRect(
                QRectF(left, area.bottom() + _STRIP - tall, max(right - left - 1, 1), tall),
                colour_of(bar.who, 0.45),
            )
        if self.hasFocus():
            painter.setPen(theme.colour("accent"))
            painter.drawRect(area.adjusted(0, 0, 0, self._strip))
        if chart.cursor is not None:
            x = self.x_at(chart.x, chart.cursor)
            painter.fillRect(QRectF(x - 1, area.top(), 2, area.height()), theme.colour("accent"))
            painter.fillRect(QRectF(x - 5, area.top() - 6, 10, 14), theme.colour("accent"))
        if chart.ideal:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("quiet"), 1, Qt.PenStyle.DashLine))
            start, end = (QPointF(self.x_at(chart.x, x), self.y_at(self.chart.y, y)) for x, y in chart.ideal)
            painter.drawLine(start, end)
            painter.restore()

    def _paint_over(self, painter: QPainter) -> None:
        assert self.chart
        chart, area, quiet, font = self.chart, self.area, theme.colour("quiet"), self.sized(12)
        self.write_side_ticks(painter, chart.y)
        below = area.bottom() + self._strip + 4
        self.write_ticks(painter, chart.x, below)
        self.write(
            painter, QRectF(0, below + 18, self.width(), 16), Align.AlignHCenter, chart.x.title, quiet, font
        )
        if chart.callout:
            self._paint_callout(painter, chart)
        elif chart.bands:
            for line, y in self._name_places():
                where = QRectF(area.right() + 10, y - 7, self.width() - area.right() - 10, _NAME)
                self.write(painter, where, Align.AlignLeft, line.who.title, colour_of(line.who), font)

        for line in chart.lines if chart.named_points else ():
            x, y = (
                self.x_at(chart.x, line.marks[0].x),
                self.y_at(self.chart.y, line.marks[0].estimate.value or 0),
            )
            left = x > area.center().x()
            where = QRectF(x - 210 if left else x + 10, y - 7, 200, _NAME)
            self.write(
                painter,
                where,
                Align.AlignRight if left else Align.AlignLeft,
                line.who.title,
                colour_of(line.who),
                font,
            )

    def _paint_callout(self, painter: QPainter, chart: LineChart) -> None:
        assert chart.callout
        said, area, (right, top) = chart.callout, self.area, chart.callout_corner
        width, colour = min(self.text_width(said.text) * 1.15, area.width() - 8), colour_of(said.who)
        left = area.right() - width if right else area.left() + 8
        where = QRectF(left, area.top() if top else area.bottom() - _NAME - 2, width, _NAME)
        spot = QPointF(self.x_at(chart.x, said.x), self.y_at(chart.y, said.y))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(spot, 7, 7)
        across = min(max(spot.x(), where.left() + 6), where.right() - 6)
        painter.drawLine(spot, QPointF(across, where.bottom() if top else where.top()))
        self.write(painter, where, Align.AlignLeft, said.text, colour, self.sized(12, bold=True))

    def _name_places(self) -> list[tuple[Line, float]]:
        """At the end of each line, pushed apart where they would overlap."""
        assert self.chart
        ends = sorted(
            (
                (line, self.y_at(self.chart.y, line.marks[-1].estimate.value or 0))
                for line in self.chart.lines
            ),
            key=lambda pair: pair[1],
        )
        places = [y for _, y in ends]
        for place in range(1, len(places)):
            places[place] = max(places[place], places[place - 1] + _NAME)
        for place in reversed(range(len(places))):
            places[place] = min(
                places[place], places[place + 1] - _NAME if place + 1 < len(places) else self.area.bottom()
            )
        return [(line, y) for (line, _), y in zip(ends, places, strict=True)]

    def tip_at(self, point: QPointF) -> str:
        assert self.chart
        spots = (
            (
                (
                    QPointF(
                        self.x_at(self.chart.x, mark.x), self.y_at(self.chart.y, mark.estimate.value or 0)
                    )
                    - point
                ).manhattanLength(),
                mark.tip,
            )
            for line in self.chart.lines
            for mark in line.marks
        )
        return "\n\n".join(text for distance, text in sorted(spots)[:4] if distance < 22)

    def _value_at(self, point: QPointF) -> float:
        assert self.chart
        axis, share = self.chart.x, (point.x() - self.area.left()) / self.area.width()
        return axis.value_at(min(max(share, 0), 1))

    def _bin_at(self, point: QPointF) -> int:
        assert self.chart
        return bisect_left(self.chart.edges[1:-1], self._value_at(point))

    def _move_cursor(self, event: QMouseEvent) -> None:
        if self.chart and self.chart.cursor is not None and event.buttons() & Qt.MouseButton.LeftButton:
            self.chart = replace(self.chart, cursor=self._value_at(event.position()))
            self.viewport().update()
            self.moved.emit(self.chart.cursor)

    def _dragged(self) -> tuple[float, float] | None:
        if self._drag is None or self.chart is None or max(self._drag) + 1 >= len(self.chart.edges):
            return None
        return self.chart.edges[min(self._drag)], self.chart.edges[max(self._drag) + 1]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._move_cursor(event)
        if event.button() == Qt.MouseButton.LeftButton and self.chart and self.chart.edges:
            self._drag = (self._bin_at(event.position()),) * 2
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_cursor(event)
        selectable = self.chart and (self.chart.edges or self.chart.cursor is not None)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if selectable else Qt.CursorShape.ArrowCursor)
        if self._drag and selectable:
            self._drag = self._drag[0], self._bin_at(event.position())
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and self.chart and self.chart.edges:
            self._drag = self._drag[0], self._bin_at(event.position())
            span, self._drag = self._dragged(), None
            self.ranged.emit(None if span == self.chart.chosen else span)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        sideways = event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if self.chart and self.chart.cursor is not None and sideways:
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1)
            return
        if not (self.chart and self.chart.edges and sideways):
            event.ignore()
            return
        edges, chosen, right = self.chart.edges, self.chart.chosen, event.key() == Qt.Key.Key_Right
        if chosen is None:
            place = 0 if right else len(edges) - 2
        else:
            place = bisect_left(edges, chosen[1]) if right else bisect_left(edges, chosen[0]) - 1
        place = min(max(place, 0), len(edges) - 2)
        low, high = edges[place], edges[place + 1]
        if chosen and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            low, high = min(low, chosen[0]), max(high, chosen[1])
        self.ranged.emit((low, high))
