"""What both kinds of plot share. pyqtgraph draws the data; words are painted as plain text, never HTML."""

from collections.abc import Sequence
from functools import cache, lru_cache

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsScene, QGraphicsView, QToolTip

from workbench.charts import model_styles
from workbench.charts.chart_types import Axis, Chart
from workbench.domain.message import in_full
from workbench.results.evaluation import ModelEntry
from workbench.ui import theme
from workbench.ui.plots.marks import Cloud, Curve, Markers, Marks, Wanted
from workbench.ui.widgets.basics import Worded, tip

Align = Qt.AlignmentFlag
_MANY_MARKERS = 100
_ON_ONE_LINE = Align.AlignVCenter.value | Qt.TextFlag.TextDontClip.value


def colour_of(who: ModelEntry, opacity: float = 1.0) -> QColor:
    colour = QColor(model_styles.colour(who, theme.is_dark()))
    colour.setAlphaF(opacity)
    return colour


@cache
def symbol(outline: model_styles.Outline) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*corner) for corner in outline]))
    path.closeSubpath()
    return path


@cache
def _font(family: str, pixels: int, bold: bool) -> QFont:
    font = QFont(family)
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@lru_cache(4_096)
def _width(family: str, pixels: int, text: str) -> int:
    return QFontMetrics(_font(family, pixels, False)).horizontalAdvance(text)


@lru_cache(4_096)
def _fitted(family: str, pixels: int, bold: bool, text: str, width: int) -> str:
    measures = QFontMetrics(_font(family, pixels, bold))
    return measures.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideMiddle, width)


class Canvas(pg.GraphicsView, Worded):
    """Subclasses lay out and add their items in `_draw`, and paint words in `_paint_over`."""

    draws: type[Chart] = Chart

    def __init__(self) -> None:
        self.chart: Chart | None = None
        self.area = QRectF()
        self._wanted: list[Wanted] = []
        self._placed: tuple[object, ...] = ()
        self._family = QApplication.font().family()
        super().__init__(background=None)
        self.setFrameShape(QFrame.Shape.NoFrame)
        # Every change asks for one repaint itself. The scene would ask for a second.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumSize(220, 110)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        # Markers at the very edge of the data must be drawn whole.
        self.box.setFlag(self.box.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self.addItem(self.box)
        self._items = Marks(self.box)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_chart(self, chart: Chart) -> None:
        if chart is self.chart:
            return
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setAccessibleDescription(in_full(chart.empty or chart.subtitle))
        self.redraw()

    def _show_again(self) -> None:
        self.viewport().update()

    def redraw(self) -> None:
        if self.chart is not None:
            self._wanted = []
            if not self.chart.empty:
                self._draw()
            self._items.show(self._wanted)
            self.viewport().update()

    def _place(self, area: QRectF, across: tuple[float, float], up: tuple[float, float]) -> None:
        if (area, across, up) != self._placed:
            self.area, self._placed = area, (area, across, up)
            self.box.setGeometry(area)
            self.box.setRange(xRange=across, yRange=up, padding=0)

    def _curve(
        self,
        xs: Sequence[float],
        ys: Sequence[float],
        pen: QPen,
        connect: str = "all",
        fill: QColor | None = None,
    ) -> None:
        filled = {"brush": fill, "fillLevel": None if fill is None else "enclosed"}
        data = {"x": list(xs), "y": list(ys), "pen": pen, "connect": connect, "antialias": True}
        self._wanted.append((Curve, data | filled))

    def _segments(self, xs: Sequence[float], ys: Sequence[float], colour: QColor, width: float) -> None:
        if xs:
            self._curve(xs, ys, pg.mkPen(colour, width=width), "pairs")

    def _markers(
        self,
        xs: Sequence[float],
        ys: Sequence[float],
        who: ModelEntry,
        size: float | list[float] = 8.5,
        opacity: float = 1.0,
    ) -> None:
        if xs:
            data = {"x": list(xs), "y": list(ys), "symbol": symbol(model_styles.marker(who)), "size": size}
            data["brush"] = colour_of(who, opacity)
            few = len(xs) <= _MANY_MARKERS and not isinstance(size, list)
            self._wanted.append((Markers, data) if few else (Cloud, data | {"pen": None, "antialias": True}))

    def sized(self, pixels: int, *, bold: bool = False) -> QFont:
        return _font(self._family, pixels, bold)

    def text_width(self, text: str, pixels: int = 12) -> int:
        return _width(self._family, pixels, text)

    def write(
        self,
        painter: QPainter,
        where: QRectF,
        align: Qt.AlignmentFlag,
        text: str,
        colour: QColor,
        font: QFont,
    ) -> None:
        painter.setFont(font)
        painter.setPen(colour)
        line = _fitted(self._family, font.pixelSize(), font.bold(), self.words(text), int(where.width()))
        painter.drawText(where, align.value | _ON_ONE_LINE, line)

    def x_at(self, axis: Axis, value: float) -> float:
        return self.area.left() + axis.place(value) * self.area.width()

    def y_at(self, axis: Axis, value: float) -> float:
        return self.area.bottom() - axis.place(value) * self.area.height()

    def write_side_ticks(self, painter: QPainter, axis: Axis) -> None:
        every = 1 + int(15 * (len(axis.ticks) - 1) // self.area.height())
        for value, text in axis.ticks[::every]:
            where = QRectF(0, self.y_at(axis, value) - 8, self.area.left() - 9, 16)
            self.write(painter, where, Align.AlignRight, text, theme.colour("quiet"), self.sized(12))

    def write_ticks(self, painter: QPainter, axis: Axis, top: float) -> None:
        widest = max((self.text_width(text) for _, text in axis.ticks), default=0) + 8
        every = 1 + int(widest * (len(axis.ticks) - 1) // max(self.area.width(), 1))
        for value, text in axis.ticks[::every]:
            where = QRectF(self.x_at(axis, value) - 60, top, 120, 16)
            self.write(painter, where, Align.AlignHCenter, text, theme.colour("quiet"), self.sized(12))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.redraw()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, theme.colour("card"))
        if self.chart and not self.chart.empty:
            self._paint_under(painter)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.chart and self.chart.empty:
            painter.setFont(self.sized(13))
            painter.setPen(theme.colour("quiet"))
            where = QRectF(self.rect()).adjusted(24, 0, -24, 0)
            painter.drawText(where, Align.AlignCenter | Qt.TextFlag.TextWordWrap, in_full(self.chart.empty))
        elif self.chart:
            self._paint_over(painter)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent)
            and event.type() == QEvent.Type.ToolTip
            and self.chart
            and not self.chart.empty
        ):
            QToolTip.showText(event.globalPos(), tip(self.words(self.tip_at(QPointF(event.pos())))), self)
            return True
        return bool(super().viewportEvent(event))

    def tip_at(self, point: QPointF) -> str:
        raise NotImplementedError

    def _draw(self) -> None:
        raise NotImplementedError

    def _paint_under(self, painter: QPainter) -> None:
        raise NotImplementedError

    def _paint_over(self, painter: QPainter) -> None:
        raise NotImplementedError
