"""The models' scores and order under equal, welfare and suggested weights."""

from functools import partial

from workbench.charts.audit import weights_chart
from workbench.charts.chart_types import DotChart
from workbench.domain.finding import Finding
from workbench.domain.message import Message, in_full
from workbench.findings.audit import ranking
from workbench.results.audit.item_tables import weights_grid, weights_notes
from workbench.results.audit.items import ItemAudit
from workbench.results.tables import Grid
from workbench.ui.audit.base_tab import ItemTab
from workbench.ui.plots.card import ChartCard, Legend
from workbench.ui.plots.dots import DotPlot
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, clear, column, label, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table
from workbench.workspace.audit.benchrisk_answers import with_audit

_AVERSIONS = {0.0: "None", 0.25: "Slight", 0.5: "Mild", 1.0: "Usual", 2.0: "Strong", 4.0: "Very strong"}


class WeightsTab(ItemTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart, self._legend, self._findings = ChartCard(DotPlot()), Legend(), column(spacing=0)
        self.chart.body.insertLayout(1, self._findings)
        self.chart.body.addWidget(self._legend)
        self.table, self._notes = Table("Scores under each set of weights"), label(role="quiet")
        self._aversion = Choice("Aversion to noise", lambda r: session.edit(partial(with_audit, aversion=r)))
        self._aversion.setProperty("role", "small")
        self._aversion_title = label("Aversion to noise", "quiet", wrap=False)
        self._card = Card("The figures", "", self._aversion_title, self._aversion)
        self._card.body.addWidget(self.table)
        self._card.body.addLayout(row(self._notes))
        page = column(self.chart, self._card, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))
        self._card.hide()

    def refresh(self) -> None:
        def work(audit: ItemAudit) -> tuple[DotChart, list[Finding], Grid | None, list[Message], bool]:
            grid, notes = (weights_grid(audit), weights_notes(audit)) if audit.weightings else (None, [])
            return weights_chart(audit), list(ranking(audit)), grid, notes, audit.suggestion is not None

        aversion = self.session.setup.audit.aversion
        words = {aversion: "Your own"} | _AVERSIONS
        self._aversion.offer(((r, f"{words[r]} ({r:g})") for r in sorted(words)), aversion)
        self.audit(work, lambda found: self._show(*found))

    def _show(
        self, chart: DotChart, found: list[Finding], grid: Grid | None, notes: list[Message], suggested: bool
    ) -> None:
        self.chart.show_chart(chart)
        self.chart.plot.setFixedHeight(max(self.chart.plot.natural_height(), 120))
        self._legend.show_models(chart.legend)
        clear(self._findings)
        for finding in found:
            self._findings.addWidget(finding_row(finding.severity, finding.message))
        self._card.setVisible(grid is not None)
        for each in (self._aversion, self._aversion_title):
            each.setVisible(suggested)
        if grid:
            self.table.show_grid(grid)
            self._notes.setText("\n".join(map(in_full, notes)))
