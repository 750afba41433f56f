"""A language model's strengths and weaknesses, row by row, with the replies behind each figure."""

from dataclasses import dataclass

from PySide6.QtCore import Signal

from workbench.charts import language_profile
from workbench.charts.chart_types import HeatMap, LineChart
from workbench.charts.mark_labels import tag
from workbench.domain.finding import Finding
from workbench.findings.language_scenarios import of_scenario
from workbench.results.answers import profile
from workbench.results.answers.scenario_figures import figures_grid
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Grid
from workbench.scenarios.language.descriptions import described
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.heat import HeatPlot
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import clear, column, label, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table


@dataclass(frozen=True)
class _Part:
    title: str
    settings: str
    findings: list[Finding]
    grid: Grid
    chart: LineChart | None


def _view(evaluation: Evaluation) -> tuple[HeatMap, list[_Part]]:
    names = [who.name for who in evaluation.models]
    parts = [
        _Part(
            probe.title,
            " ".join(described(probe)),
            list(of_scenario(evaluation, probe)),
            figures_grid(evaluation, probe, names),
            language_profile.refusal_chart(evaluation, probe) if probe.kind == "refusals" else None,
        )
        for probe in profile.language_scenarios_run(evaluation)
    ]
    return language_profile.profile_chart(evaluation, evaluation.models), parts


class ProfileTab(Tab):
    read = Signal(object)
    """The ProfileRow whose replies the user wants to read."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = list[_Part]()
        self.map = ChartCard(HeatPlot(), hint="Click a figure to read its replies.")
        self.map.plot.chosen.connect(lambda patch: self.read.emit(patch.key[0]))
        self._parts = column(spacing=10)
        page = column(self.map, self._parts, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))

    def refresh(self) -> None:
        self.compute(_view, lambda found: self._show(*found))

    def _show(self, chart: HeatMap, parts: list[_Part]) -> None:
        self.map.show_chart(chart)
        self.map.plot.setFixedHeight(max(self.map.plot.natural_height(), 120))
        if parts != self._shown:
            self._shown = parts
            clear(self._parts)
            for part in parts:
                self._add(part)

    def _add(self, part: _Part) -> None:
        self._parts.addWidget(card := Card(part.title))
        for finding in part.findings:
            card.body.addWidget(finding_row(finding.severity, finding.message, None, tag(finding)))
        if part.grid.rows:
            card.body.addWidget(table := Table(f"Figures of {part.title}"))
            table.show_grid(part.grid)
        card.body.addWidget(label(part.settings, "quiet"))
        if part.chart:
            self._parts.addWidget(plot := ChartCard(LinePlot()))
            plot.plot.setMinimumHeight(280)
            plot.show_chart(part.chart)
