"""The criteria as pictures: each model's range against the limit, and its sign."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from workbench.charts import model_styles
from workbench.domain.finding import Finding
from workbench.domain.message import in_full
from workbench.report.overview.messages import too_few_sign
from workbench.report.overview.scoreboard import MOST_SIDE_BY_SIDE, Entry, Scoreboard, Strip
from workbench.ui import theme
from workbench.ui.plots.canvas import colour_of, symbol
from workbench.ui.plots.card import Key
from workbench.ui.widgets.basics import button, column, frame, label, named, restyle, tip

Show = Callable[[Finding], object]
_STEP, _LABELS, _CRITERIA_ACROSS = 8, 14, 4
_CENTRE = Qt.AlignmentFlag.AlignCenter


def _told(entry: Entry) -> str:
    cell = entry.cell
    return ". ".join(filter(None, (f"{entry.who.title}: {cell.word}", cell.figure, in_full(cell.remark))))


class RangeStrip(QWidget):
    """The passing side of the limit is green. With no entries it shows only the limits' labels."""

    def __init__(self, strip: Strip, entries: Sequence[Entry], *, labelled: bool = True) -> None:
        super().__init__()
        self._strip, self._entries = strip, entries
        self._tall = len(entries) * _STEP + 5 * bool(entries)
        self.setFixedHeight(self._tall + _LABELS * labelled)
        self.setMinimumWidth(70)
        named(self, strip.sentence).setToolTip(tip("\n".join((strip.sentence, *map(_told, entries)))))

    def _x(self, value: float) -> float:
        return self._strip.axis.place(value) * self.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_limits(painter)
            for place, entry in enumerate(self._entries):
                if (found := entry.cell.estimate) is None or found.value is None:
                    continue
                y, colour = 2.5 + (place + 0.5) * _STEP, colour_of(entry.who)
                painter.resetTransform()
                if found.low is not None and found.high is not None:
                    painter.setPen(QPen(colour, 2))
                    painter.drawLine(QLineF(self._x(found.low), y, self._x(found.high), y))
                painter.translate(self._x(found.value), y)
                painter.scale(8.5, 8.5)
                painter.fillPath(symbol(model_styles.marker(entry.who)), colour)

    def _paint_limits(self, painter: QPainter) -> None:
        if ticks := self._strip.axis.ticks:
            left, right = map(self._x, self._strip.passing)
            painter.fillRect(QRectF(left, 0, max(right - left, 0), self._tall), theme.colour("good_ground"))
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        free = 0.0
        for value, text in sorted(ticks):
            x, width = self._x(value), painter.fontMetrics().horizontalAdvance(text) + 4
            painter.setPen(QPen(theme.colour("good"), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x, 0, x, self._tall))
            painter.setPen(theme.colour("quiet"))
            start = max(min(x - width / 2, self.width() - width), free)
            painter.drawText(QRectF(start, self._tall, width, _LABELS), _CENTRE, text)
            free = start + width


def _chip(strip: Strip, entry: Entry, show: Show) -> QWidget:
    cell, text = entry.cell, f"{entry.sign} {entry.text}"
    name = f"{strip.sentence}. {_told(entry)}"
    chip = button(
        text, partial(show, cell.finding) if cell.finding.selection is not None else None, "sign", name
    )
    restyle(chip, "level", cell.severity)
    return chip


def _title(strip: Strip) -> QLayout:
    title = label(strip.title, "strong", most=90)
    title.setToolTip(tip("\n".join(f"{line.sentence}. {line.history}" for line in strip.lines)))
    said = ((strip.measure, "quiet"), (strip.mark, "late"))
    return column(None, title, *(label(text, role, most=120) for text, role in said if text), None, spacing=0)


def _side_by_side(board: Scoreboard, show: Show) -> QGridLayout:
    grid = QGridLayout()
    how = too_few_sign() if board.unsettled else "Lines show how sure we can be."
    grid.addWidget(label("Your criteria", "strong"), 0, 0)
    grid.addWidget(label(f"Green is a pass. {how}", "quiet"), 0, 1)
    for place, who in enumerate(board.models, start=2):
        grid.addWidget(Key(who, widest=420 // max(len(board.models), 3)), 0, place, _CENTRE)
    for number, strip in enumerate(board.strips, start=1):
        grid.addWidget(frame("rule"), 2 * number - 1, 0, 1, -1)
        grid.addLayout(_title(strip), 2 * number, 0)
        grid.addWidget(RangeStrip(strip, strip.entries), 2 * number, 1)
        for place, entry in enumerate(strip.entries, start=2):
            grid.addWidget(_chip(strip, entry, show), 2 * number, place, _CENTRE)
    grid.setColumnStretch(0, 4)
    grid.setColumnStretch(1, 5)
    return grid


def _model_by_model(board: Scoreboard, strips: Sequence[Strip], show: Show) -> QGridLayout:
    grid = QGridLayout()
    if board.unsettled:
        grid.addWidget(label(too_few_sign(), "quiet"), 0, 0, 2, 1)
    for number, who in enumerate(board.models, start=2):
        grid.addWidget(Key(who), number, 0)
    for place, strip in enumerate(strips):
        grid.addLayout(_title(strip), 0, 2 * place + 1, 1, 2)
        grid.addWidget(RangeStrip(strip, ()), 1, 2 * place + 1)
        grid.setColumnStretch(2 * place + 1, 1)
        for number, entry in enumerate(strip.entries, start=2):
            grid.addWidget(RangeStrip(strip, (entry,), labelled=False), number, 2 * place + 1)
            grid.addWidget(_chip(strip, entry, show), number, 2 * place + 2)
    return grid


def scoreboard_grids(board: Scoreboard, show: Show) -> list[QGridLayout]:
    if len(board.models) <= MOST_SIDE_BY_SIDE:
        grids = [_side_by_side(board, show)] if board.strips else []
    else:
        starts = range(0, len(board.strips), _CRITERIA_ACROSS)
        grids = [_model_by_model(board, board.strips[n : n + _CRITERIA_ACROSS], show) for n in starts]
    for grid in grids:
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(2)
    return grids
