"""Where each model does worst, what it leans on, and which recorded outcomes look wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout

from workbench.charts import weak_spots as charts
from workbench.charts.chart_types import DotChart
from workbench.charts.mark_labels import advice, tag
from workbench.domain.finding import Finding
from workbench.domain.selection import Clause
from workbench.findings import weak_spots as findings
from workbench.results.evaluation import Evaluation
from workbench.results.tables import Grid
from workbench.results.weak_spots import tables as weak_spot_tables
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import clear, column, label, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table

_CASES_LISTED = 8
_FIGURES_TITLE = "How does the main measure look in these slices?"


@dataclass(frozen=True)
class _View:
    found: list[Finding]
    slices: DotChart
    figures: Grid
    about_figures: str
    leaning: DotChart
    columns: list[Finding]
    outcomes: Finding | None
    recheck: Grid
    caption: str
    untested: list[Finding]


def _view(evaluation: Evaluation) -> _View:
    return _View(
        findings.of_models(evaluation),
        charts.slices_chart(evaluation),
        weak_spot_tables.slices_grid(evaluation),
        weak_spot_tables.slices_caption(evaluation),
        charts.importance_chart(evaluation),
        list(findings.of_columns(evaluation)),
        findings.of_outcomes(evaluation),
        weak_spot_tables.recheck_grid(evaluation, _CASES_LISTED),
        weak_spot_tables.recheck_caption(evaluation),
        list(findings.untested(evaluation)),
    )


class WeakSpotsTab(Tab):
    opened = Signal(object)
    """A finding whose cases the user wants to see."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found: list[Finding] = []
        self._cautions, self._notes, self._outcomes, self._untested = (column(spacing=2) for _ in range(4))
        self.slices = ChartCard(DotPlot(), hint="Click a slice to see its cases.")
        self.slices.plot.chosen.connect(lambda clause, _: self._open_slice(clause))
        self.leaning, self._columns, self._caption = (
            ChartCard(DotPlot()),
            column(spacing=2),
            label(role="quiet"),
        )
        self.leaning.body.addLayout(self._columns)
        self.figures, self.recheck = Table("Main measure by slice"), Table("Outcomes worth re-checking")
        self._top = Card()
        self._more = Card("Where else are mistakes common?", "No fault of the model’s was shown in these.")
        self._figures_card = Card(_FIGURES_TITLE, " ")
        self._outcomes_card, self._untested_card = Card(charts.OUTCOMES_TITLE), Card("Not tested")
        self._top.body.addLayout(self._cautions)
        self._more.body.addLayout(self._notes)
        self._figures_card.body.addWidget(self.figures)
        self._outcomes_card.body.addLayout(column(self._outcomes, self._caption, self.recheck))
        self._untested_card.body.addLayout(self._untested)
        cards = (self._top, self.slices, self._more, self._figures_card, self.leaning, self._outcomes_card)
        page = column(*cards, self._untested_card, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))
        for card in (*cards, self._untested_card):
            card.hide()

    def refresh(self) -> None:
        self.compute(_view, self._show)

    def _open_slice(self, clause: Clause) -> None:
        for finding in self._found:
            if finding.selection and finding.selection.clauses[0] is clause:
                self.opened.emit(finding)

    def _fill(self, lines: QVBoxLayout, found: Iterable[Finding]) -> bool:
        clear(lines)
        for finding in found:
            link = ("Show cases", partial(self.opened.emit, finding)) if finding.selection else None
            lines.addWidget(
                finding_row(finding.severity, finding.message, link, tag(finding), advice(finding))
            )
        return lines.count() > 0

    def _show(self, view: _View) -> None:
        self._found = view.found
        notes = [each for each in view.found if each.severity == "note" and each.selection]
        self._fill(self._cautions, (each for each in view.found if each not in notes))
        self._top.say("Does any model have a weak spot?", _answer(view))
        self._top.show()
        self._more.setVisible(self._fill(self._notes, notes))
        self._outcomes_card.setVisible(self._fill(self._outcomes, filter(None, [view.outcomes])))
        self._untested_card.setVisible(self._fill(self._untested, view.untested))
        for card, chart in ((self.slices, view.slices), (self.leaning, view.leaning)):
            card.setVisible(not chart.empty)
            card.show_chart(chart)
            card.plot.setMinimumHeight(card.plot.natural_height())
        self._fill(self._columns, view.columns)
        self._figures_card.say(_FIGURES_TITLE, view.about_figures)
        self.figures.show_grid(view.figures)
        self._figures_card.setVisible(bool(view.figures.rows))
        self.recheck.show_grid(view.recheck)
        self._caption.setText(view.caption)
        for widget in (self._caption, self.recheck):
            widget.setVisible(bool(view.recheck.rows))


def _answer(view: _View) -> str:
    if not view.found:
        no_answers = "No model gave answers to search. See the Models page, and run again."
        return "The search could not be made; see below." if view.untested else no_answers
    how = (
        "Slices of up to three conditions are searched for in half of the cases, and checked on the other, "
        "held-out half. A condition goes with the mistakes; it need not cause them."
    )
    if any(each.severity == "caution" for each in view.found):
        return how
    if any(each.selection for each in view.found):
        return f"Mistakes are more common in the slices below, but no model is shown to be at fault. {how}"
    return f"None was found. {how}"
