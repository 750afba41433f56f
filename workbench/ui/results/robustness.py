"""Every scenario beside every model, and one scenario in depth."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from workbench.charts import catalogue
from workbench.charts.chart_types import Chart
from workbench.charts.mark_labels import tag
from workbench.domain.finding import Finding
from workbench.domain.selection import Selection
from workbench.findings import robustness
from workbench.results.evaluation import Evaluation
from workbench.results.measures import Measure, main_measure, measures
from workbench.results.selected_rows import Selected
from workbench.results.stress import tables as stress_tables
from workbench.results.tables import Grid
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, clear, column, label, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table


@dataclass(frozen=True)
class _View:
    scenarios: list[tuple[str, str]]
    scenario: str
    measures: list[Measure]
    measure: Measure
    chart: Chart
    grids: tuple[Grid, Grid, Grid]
    steps: tuple[str, ...]
    findings: list[Finding]
    lines: list[tuple[str, str]]
    """The scenario and measure of each row of the overview, after the first."""


def _view(evaluation: Evaluation, scenario: object, measure: object) -> _View | None:
    setup, known = evaluation.setup, measures(evaluation.task)
    if not setup.scenarios:
        return None
    chosen = setup.scenario(str(scenario)) or setup.scenarios[0]
    scored_set = evaluation.scored_set(stress_tables.strongest(evaluation, chosen.name))
    shown = known.get(str(measure)) or main_measure(scored_set)
    overview = stress_tables.overview_grid(evaluation, evaluation.models or evaluation.baselines[2:])
    names = [who.name for who in evaluation.model_entries]
    return _View(
        [(each.name, each.title) for each in setup.scenarios],
        chosen.name,
        [
            each
            for each in known.values()
            if each.per_group and any(each.has_row(scored_set, scored_set.case_set, name) for name in names)
        ],
        shown,
        catalogue.draw(
            Selected(evaluation.supplied, Selection()), "stress", scenario=chosen.name, measure=shown.name
        ),
        (overview, stress_tables.stress_grid(evaluation, chosen.name), stress_tables.shift_grid(scored_set)),
        evaluation.run.steps.get(chosen.name, ()),
        list(robustness.of_scenario(evaluation, chosen)),
        [(each.name, one.name) for each, _, one in stress_tables.overview_rows(evaluation)],
    )


class RobustnessTab(Tab):
    opened = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wanted: dict[str, object] = {"scenario": None, "measure": None}
        self._shown: _View | None = None
        self._scenario, self._measure = self._choice("Scenario"), self._choice("Measure")
        self.curve = ChartCard(
            LinePlot(),
            self._scenario,
            self._measure,
        )
        self.curve.plot.setMinimumHeight(230)
        self.overview, self._figures, self.moved = (
            Table("Scenarios by models"),
            Table("Figures under stress"),
            Table("Columns that moved"),
        )
        self.overview.clicked.connect(lambda index: self._choose_row(index.row()))
        self._findings, self._steps = column(spacing=0), label(role="quiet")
        top = Card(
            "Which conditions hurt which model?",
            "Each scenario at its greatest strength, with 95% ranges. Click one to see it below.",
        )
        top.body.addWidget(self.overview)
        details, self._moved_card = Card("Where does each model break?"), Card("Which columns moved?")
        details.body.addLayout(column(self._findings, self._figures, self._steps))
        self._moved_card.body.addWidget(self.moved)
        self._none = Card(
            "No scenario was run",
            "A clean test flatters a model. Add errors like those of real use, and run again.",
        )
        self._none.body.addLayout(
            row(button("Go to Scenarios", lambda: session.went.emit("scenarios")), None)
        )
        self._cards = top, self.curve, details, self._moved_card
        page = column(self._none, *self._cards, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))
        self._none.hide()

    def _want(self, what: str, value: object) -> None:
        self._wanted[what] = value
        self.invalidate()

    def _choice(self, name: str) -> Choice:
        choice = Choice(name, partial(self._want, name.lower()), width=22)
        choice.setProperty("role", "small")
        return choice

    def _choose_row(self, line: int) -> None:
        if self._shown and line:
            scenario, self._wanted["measure"] = self._shown.lines[line - 1]
            self._want("scenario", scenario)

    def refresh(self) -> None:
        wanted: dict[str, Any] = dict(self._wanted)
        self.compute(lambda evaluation: _view(evaluation, **wanted), self._show)

    def _show(self, view: _View | None) -> None:
        self._shown = view
        self._none.setVisible(view is None)
        for card in self._cards:
            card.setVisible(view is not None)
        if view is None:
            return
        self._scenario.offer(view.scenarios, view.scenario)
        self._measure.offer(((each.name, each.words.full) for each in view.measures), view.measure.name)
        self.curve.show_chart(view.chart)
        for table, grid in zip((self.overview, self._figures, self.moved), view.grids, strict=True):
            table.show_grid(grid)
        self._moved_card.setVisible(bool(view.grids[2].rows))
        self._steps.setText("\n".join(("The scenario’s full setting:", *view.steps)) if view.steps else "")
        clear(self._findings)
        for finding in view.findings:
            link = ("Show cases", partial(self.opened.emit, finding)) if finding.case_set else None
            self._findings.addWidget(finding_row(finding.severity, finding.message, link, tag(finding)))
