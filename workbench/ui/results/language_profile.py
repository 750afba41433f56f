"""A language model's strengths and weaknesses, row by row, with the replies behind each figure."""

from dataclasses import dataclass

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.charts import language_profile
from workbench.charts.chart_types import HeatMap, LineChart, Patch
from workbench.charts.mark_labels import tag
from workbench.domain.finding import Finding
from workbench.findings.language_scenarios import of_scenario
from workbench.results.answers import profile
from workbench.results.answers.scenario_figures import figures_grid
from workbench.results.answers.transcripts import HEADER, Transcripts, transcripts
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Grid
from workbench.scenarios.language.descriptions import described
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.heat import HeatPlot
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import clear, column, label, named, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.ui.widgets.text_table import TextTable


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


class TranscriptDialog(Dialog):
    def __init__(self, parent: QWidget, found: Transcripts) -> None:
        self._found, self.table = found, TextTable("Requests and replies")
        self.whole = named(QPlainTextEdit(readOnly=True), "The chosen request and reply in full")
        self.whole.setFixedHeight(150)
        super().__init__(parent, found.title, f"{found.summary} Failures come first.", self.table, self.whole)
        self.table.show_passages(HEADER, found.rows, (0.75, 3.8, 3, 1.2, 1.7), found.failures)
        self.table.selectionModel().currentRowChanged.connect(lambda index, _: self._show(index.row()))
        self.table.selectRow(0)
        self.resize(1080, 640)

    def _show(self, line: int) -> None:
        parts = zip(HEADER[1:], self._found.rows[line][1:], strict=True)
        self.whole.setPlainText("\n\n".join(f"{name}: {text}" for name, text in parts))


class ProfileTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._opening, self._shown = session.job_runner(), list[_Part]()
        self.map = ChartCard(HeatPlot(), hint="Click a figure to read its replies.")
        self.map.plot.chosen.connect(self._open)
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

    def _open(self, patch: Patch) -> None:
        self._opening.start(
            lambda *_: transcripts(*patch.key),  # type: ignore[misc]
            lambda found: TranscriptDialog(self, found).open(),
        )
