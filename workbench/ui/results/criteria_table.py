"""Each criterion by model."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout

from workbench.domain.finding import Finding
from workbench.domain.wording import shortened
from workbench.findings.verdict import VerdictCell, VerdictRow
from workbench.ui.widgets.basics import button, column, frame, label, row, tip
from workbench.ui.widgets.cards import badge

_MODELS_ACROSS = 3


def _cell(name: str, ruling: VerdictCell, show: Callable[[Finding], object]) -> QLayout:
    parts = column(row(badge(ruling.severity, ruling.word), None), spacing=2)
    if ruling.figure and ruling.finding.selection is not None:
        figure = button(
            ruling.figure,
            partial(show, ruling.finding),
            "figure",
            f"Show the cases behind this figure of {name}: {ruling.figure}",
        )
        parts.addWidget(figure)
    elif ruling.figure:
        parts.addWidget(label(ruling.figure))
    if ruling.remark:
        parts.addWidget(label(ruling.remark, "quiet"))
    parts.addStretch(1)
    return parts


def rulings_tables(lines: Sequence[VerdictRow], show: Callable[[Finding], object]) -> list[QGridLayout]:
    """A few models at a time, so that every word fits."""
    models, tables = list(lines[0].rulings) if lines else [], []
    for start in range(0, len(models), _MODELS_ACROSS):
        some, grid = models[start : start + _MODELS_ACROSS], QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(5)
        grid.setContentsMargins(0, 6, 0, 4)
        for place, title in enumerate(("Criterion", *(who.title for who in some))):
            grid.addWidget(label(shortened(title, 60), "strong"), 0, place)
        for place in range(min(len(models), _MODELS_ACROSS) + 1):
            grid.setColumnStretch(place, 5 if place else 6)
        for number, line in enumerate(lines, start=1):
            sentence = label(line.sentence)
            sentence.setToolTip(tip(line.history))
            late = [label(line.mark, "late")] if line.mark else []
            grid.addWidget(frame("rule"), 2 * number - 1, 0, 1, -1, Qt.AlignmentFlag.AlignTop)
            grid.addLayout(column(sentence, *late, None, spacing=2), 2 * number, 0)
            for place, who in enumerate(some, start=1):
                grid.addLayout(_cell(who.title, line.rulings[who], show), 2 * number, place)
        tables.append(grid)
    return tables
