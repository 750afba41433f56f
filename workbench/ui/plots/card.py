"""A plot under its question, which can be copied or saved as a picture; and the key to models' marks."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from workbench.charts import model_styles
from workbench.charts.chart_types import Chart
from workbench.domain.wording import shortened
from workbench.results.evaluation import ModelEntry
from workbench.storage.writing import replacing
from workbench.ui import theme
from workbench.ui.plots.canvas import Canvas, colour_of, symbol
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Item, add_item, tip
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.flow import Flow

P = TypeVar("P", bound=Canvas)


class Key(QWidget):
    """A model's marker, with its name unless `named` is off."""

    def __init__(self, who: ModelEntry, *, named: bool = True, widest: int = 165) -> None:
        super().__init__()
        self._who, self._text = (
            who,
            self.fontMetrics().elidedText(shortened(who.title, 200), Qt.TextElideMode.ElideMiddle, widest)
            if named
            else "",
        )
        self.setAccessibleName(who.title)
        self.setToolTip(tip(who.title))
        self.setFixedSize(self.sizeHint())

    def sizeHint(self) -> QSize:
        return QSize(16 + (self.fontMetrics().horizontalAdvance(self._text) + 10 if self._text else 0), 18)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour_of(self._who))
            painter.drawText(self.rect().adjusted(17, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._text)
            painter.translate(7, 9)
            painter.scale(9.5, 9.5)
            painter.fillPath(symbol(model_styles.marker(self._who)), colour_of(self._who))


class Legend(Flow):
    def show_models(self, models: Sequence[ModelEntry]) -> None:
        self.set_items(map(Key, models))


class ChartCard(Card, Generic[P]):
    """`also` are plots for other kinds of chart. Whichever suits the chart is shown."""

    pinned = Signal(object)

    def __init__(self, plot: P, *tools: Item, hint: str = "", also: Sequence[Canvas] = ()) -> None:
        super().__init__("", "", *tools)
        self.plot, self._hint = plot, hint
        self._plots: list[Canvas] = [plot, *also]
        self.shown: Canvas = plot
        for each in self._plots:
            self.body.addWidget(each, 1)
        for each in also:
            each.hide()
        for widget in list[QWidget]([self, *self._plots]):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(self._offer_menu)

    def show_chart(self, chart: Chart, hint: str | None = None) -> None:
        hint = self._hint if hint is None else hint
        self.say(chart.title, "" if chart.empty else f"{chart.subtitle} {hint}".strip(), chart.explanation)
        suited = next((each for each in self._plots if isinstance(chart, each.draws)), self.plot)
        if suited is not self.shown:
            before, self.shown = self.shown, suited
            suited.show()
            if before.hasFocus():
                suited.setFocus()
            before.hide()
        suited.show_chart(chart)

    def picture(self) -> QPixmap:
        """At twice the screen's size, with the legend that the page shows elsewhere."""
        legend = Legend()
        legend.resize(self.width() - 26, 18)
        legend.show_models(self.shown.chart.legend if self.shown.chart else ())
        picture = QPixmap(QSize(self.width(), self.height() + (legend.height() and legend.height() + 12)) * 2)
        picture.setDevicePixelRatio(2)
        picture.fill(theme.colour("card"))
        self.render(picture, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        legend.render(picture, QPoint(13, self.height() + 5), renderFlags=QWidget.RenderFlag.DrawChildren)
        legend.deleteLater()
        return picture

    def _save(self) -> None:
        if path := files.to_save(self, "Save chart", self.title.text(), {".png": "Picture"}):
            with replacing(path) as draft:
                if not self.picture().save(str(draft), "PNG"):
                    raise OSError("the picture could not be written")

    def _offer_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_item(menu, "Copy chart", lambda: QApplication.clipboard().setPixmap(self.picture()))
        add_item(menu, "Save chart as a picture…", self._save)
        if self.shown.chart and (pin := self.shown.chart.pin) and not self.shown.chart.empty:
            add_item(menu, "Pin to the report…", lambda: self.pinned.emit(pin))
        source = self.sender()
        menu.popup((source if isinstance(source, QWidget) else self).mapToGlobal(point))
