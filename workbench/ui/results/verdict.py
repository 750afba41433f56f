"""The headline, each criterion by model, what to look into, and what was not tested."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from workbench.charts import catalogue
from workbench.charts.calibration import calibration_chart
from workbench.charts.chart_types import Chart, LineChart
from workbench.charts.mark_labels import advice, tag
from workbench.charts.stress import stress_chart
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE
from workbench.domain.open_question import OpenQuestion
from workbench.domain.selection import Selection
from workbench.domain.wording import counted
from workbench.findings import Summary, verdict
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import Selected
from workbench.ui import messages
from workbench.ui.open_questions import QuestionCards
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.criteria_table import rulings_tables
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, holding, label, refill, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.lazy_page import NextTurn
from workbench.workspace.results.history import summary_of
from workbench.workspace.study import Study


@dataclass(frozen=True)
class _View:
    summary: Summary
    comparison: Chart
    second: LineChart
    measures: list[tuple[str, str]]
    main: str
    main_is_usual: bool
    lines: list[verdict.VerdictRow]
    questions: Sequence[OpenQuestion]
    all_withheld: bool


def _view(study: Study, evaluation: Evaluation) -> _View:
    everything, task = Selected(evaluation.supplied, Selection()), evaluation.task
    curves = (stress_chart(evaluation, each.name) for each in evaluation.setup.scenarios)
    second = next((chart for chart in curves if not chart.empty), None) or calibration_chart(everything)
    measures = [(name, task.metrics[name].words.full) for name in evaluation.main_choices]
    return _View(
        summary_of(study),
        catalogue.draw(everything, "comparison"),
        second,
        measures,
        evaluation.main.name,
        evaluation.setup.main_measure is None,
        verdict.lines(evaluation),
        evaluation.all_questions,
        evaluation.all_withheld,
    )


class VerdictTab(Tab):
    opened = Signal(object)
    """A finding whose cases the user wants to see."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self._detail = label("Working out the figures…", "headline"), label(role="lead")
        self._verdicts, self._concerns, self._untested, self._rest = (column(spacing=0) for _ in range(4))
        top = Card()
        top.title.hide()
        self._rulings = column(spacing=6)
        self.questions = QuestionCards(session, rerun=True)
        top.body.addLayout(
            column(self.headline, self._detail, self.questions, self._rulings, self._verdicts, spacing=5)
        )
        self.main = Choice("Main measure", self._choose_main, width=17)
        self._usual_main: str | None = None
        self.main.setProperty("role", "small")
        self.main.setToolTip("The main measure: it decides comparisons, stress curves and the headline.")
        self.comparison, self._second = ChartCard(DotPlot(), self.main), ChartCard(LinePlot())
        self.comparison.plot.chosen.connect(
            lambda clause, _: self.opened.emit(
                Finding("", NO_MESSAGE, selection=Selection(clauses=(clause,)))
            )
        )
        charts = row(self.comparison, self._second, spacing=10)
        charts.setStretch(0, 1)
        charts.setStretch(1, 1)
        self._others = holding(self._rest)
        self._further: list[Finding] = []
        self._untried: list[Finding] = []
        self._below = NextTurn(self, lambda: refill(self._untested, self._rows(self._untried)))
        self._toggle = button("Show", self._toggle_others, "link", "Show or hide the other findings")
        self._also = Card("Also found", " ", self._toggle)
        self._also.body.addWidget(self._others)
        self._others.hide()
        lists = self._card("Look into this", self._concerns), charts, self._card("Not tested", self._untested)
        page = column(top, *lists, self._also, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))

    def _card(self, title: str, lines: QVBoxLayout) -> Card:
        card = Card(title)
        card.body.addLayout(lines)
        card.body.addStretch(1)
        return card

    def _choose_main(self, name: str) -> None:
        # Going back to the usual one is no change to a criterion that speaks of the main measure.
        chosen = None if name == self._usual_main else name
        self.session.edit(lambda setup: setup.but(main_measure=chosen))

    def _toggle_others(self) -> None:
        self._others.setVisible(self._others.isHidden())
        refill(self._rest, self._rows([] if self._others.isHidden() else self._further))
        self._toggle.setText("Show" if self._others.isHidden() else "Hide")

    def refresh(self) -> None:
        self.compute(partial(_view, self.session.study), self._show)

    def _show(self, view: _View) -> None:
        summary = view.summary
        self.headline.setText(summary.headline)
        self._detail.setText(summary.detail)
        self._detail.setVisible(bool(summary.detail))
        self.questions.show_questions(view.questions, self.session.setup)
        self.main.offer(view.measures, view.main)
        if view.main_is_usual:
            self._usual_main = view.main
        self.comparison.show_chart(view.comparison)
        self.comparison.setVisible(not view.all_withheld)
        self.comparison.plot.setMinimumHeight(max(self.comparison.plot.natural_height(), 200))
        self._second.show_chart(view.second)
        self._second.setVisible(not view.second.empty)
        refill(self._rulings, rulings_tables(view.lines, self.opened.emit), spacing=6)
        first = [*summary.about("depth", "criteria"), *([] if view.lines else summary.about("baselines"))]
        concerns = summary.risks(has_criteria=bool(view.lines))
        shown = [*first, *concerns, *summary.about("untested", "breaking")]
        rows = self._rows(first)
        if not view.lines:
            ask = "Set criteria", partial(self.session.went.emit, "criteria")
            rows.append(finding_row("note", messages.no_criteria(), ask))
        refill(self._verdicts, rows)
        none = "The other tests raised no further concern. See also what was not tested."
        if any(not each.chosen(self.session.setup) for each in view.questions):
            none = "More may be found once the questions are answered."
        refill(self._concerns, self._rows(concerns) or [label(none, "quiet")])
        self._untried = summary.about("untested")
        self._below.start()
        rest = [each for each in summary.findings if each not in shown]
        self._also.say("Also found", f"{counted(len(rest), 'further finding')}, with nothing to act on.")
        self._further = rest
        refill(self._rest, self._rows([] if self._others.isHidden() else rest))

    def _rows(self, findings: list[Finding]) -> list[QWidget]:
        rows = []
        for finding in findings:
            link = None
            if finding.selection or finding.case_set:
                link = "Show cases", partial(self.opened.emit, finding)
            elif finding.page:
                link = f"Go to {finding.page.title()}", partial(self.session.went.emit, finding.page)
            rows.append(finding_row(finding.severity, finding.message, link, tag(finding), advice(finding)))
        return rows
