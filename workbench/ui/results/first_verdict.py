"""The part of the verdict that is known while a large study's baselines are fitted."""

from PySide6.QtWidgets import QWidget

from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.results.scoreboard import scoreboard_grids
from workbench.ui.widgets.basics import Worded, column, label, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.workspace.first_verdict import FirstVerdict


class FirstVerdictView(QWidget):
    def __init__(self, first: FirstVerdict) -> None:
        super().__init__()
        top = Card()
        top.title.hide()
        top.body.addLayout(
            column(
                label(first.headline, "headline"),
                *([label(first.lead, "lead")] if first.lead else []),
                finding_row("caution", first.waiting),
                *scoreboard_grids(first.board, lambda _: None),
                *(label(each, "quiet") for each in first.board.notes),
                spacing=4,
            )
        )
        cards: list[Card] = [top]
        if first.comparison:
            cards.append(chart := ChartCard(DotPlot()))
            chart.show_chart(first.comparison)
            chart.plot.setMinimumHeight(chart.plot.natural_height())
        self.setLayout(column(scrolling(column(*cards, None, spacing=8))))
        for each in self.findChildren(QWidget):
            if isinstance(each, Worded):
                each.reword(first.words)
