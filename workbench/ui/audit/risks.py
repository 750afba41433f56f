"""What the answers leave open, what would help most, and how other benchmarks compare."""

from PySide6.QtWidgets import QVBoxLayout

from workbench.analysis.audit.benchrisk_catalogue import AREAS
from workbench.charts.audit import scores_chart
from workbench.domain.audit import Area
from workbench.results.audit import benchrisk
from workbench.results.audit.benchrisk import RiskReview
from workbench.ui.page import Live
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.session import Session
from workbench.ui.widgets.basics import button, clear, column, label, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table

_FIRST_SHOWN = 4


class RisksTab(Live):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._everything = False
        self._next, self._steps = Card(benchrisk.NEXT_TITLE, " "), column(spacing=0)
        self._next.body.addLayout(self._steps)
        self._toggle = button("Show all", self._show_all, "link")
        areas = Card(benchrisk.OPEN_TITLE, f"{benchrisk.OPEN_MEANS} {benchrisk.OUR_AREAS}", self._toggle)
        self._areas = {area: column(spacing=5) for area in AREAS}
        columns = row(spacing=22)
        for each in self._areas.values():
            columns.addLayout(each, 1)
        areas.body.addSpacing(4)
        areas.body.addLayout(columns)
        self.chart, self.published = ChartCard(DotPlot()), Table("Published benchmarks")
        self.chart.plot.setFixedHeight(200)
        self.chart.body.addWidget(self.published)
        self._scope = label(role="quiet")
        page = column(self._next, areas, self.chart, self._scope, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))

    def _show_all(self) -> None:
        self._everything = not self._everything
        self._toggle.setText("Show fewer" if self._everything else "Show all")
        self.invalidate()

    def refresh(self) -> None:
        review = RiskReview(self.session.setup)
        steps = review.next_steps()
        self._next.say(
            benchrisk.NEXT_TITLE,
            benchrisk.NEXT_MEANS if steps else "No step is left that would raise the scores.",
        )
        clear(self._steps)
        for query, gain in steps:
            said = " (Not answered yet.)" if review.answer(query) is None else ""
            self._steps.addWidget(finding_row("note", query.text + said, word=benchrisk.gain_text(gain)))
        for area, box in self._areas.items():
            self._fill(box, review, area)
        self.chart.setVisible(review.chatbot)
        self._scope.setText(review.scope)
        if review.chatbot:
            self.chart.show_chart(scores_chart(review))
            self.chart.say("How does it compare with published benchmarks?", benchrisk.PUBLISHED_MEANS)
            self.published.show_grid(benchrisk.published_grid(review))

    def _fill(self, box: QVBoxLayout, review: RiskReview, area: Area) -> None:
        clear(box)
        box.addWidget(label(area.title(), "strong"))
        box.addWidget(label(review.area_summary(area), "quiet"))
        found = review.open_risks(area)
        for mode in found if self._everything else found[:_FIRST_SHOWN]:
            box.addWidget(label(f"• {mode.description}"))
        if not self._everything and len(found) > _FIRST_SHOWN:
            box.addLayout(row(button(f"{len(found) - _FIRST_SHOWN} more", self._show_all, "link"), None))
        others = [mode for mode in review.catalogue.modes if mode.area == area and mode not in found]
        for mode in others if self._everything else ():
            box.addWidget(
                label(f"{'Mostly guarded' if mode.severity else 'Not scored'}: {mode.description}", "quiet")
            )
        box.addStretch(1)
