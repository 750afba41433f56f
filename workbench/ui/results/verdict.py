"""The headline, the criteria as a picture, and the main concerns. The rest is folded away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.charts import catalogue
from workbench.charts.chart_types import Chart, DotChart
from workbench.charts.mark_labels import advice, tag
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE
from workbench.domain.open_question import OpenQuestion
from workbench.domain.selection import Selection
from workbench.domain.wording import counted
from workbench.findings import Summary
from workbench.report.overview import Overview, overview
from workbench.report.overview.concerns import Concern
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import Selected
from workbench.ui import messages
from workbench.ui.open_questions import QuestionCards
from workbench.ui.plots.card import ChartCard, Key
from workbench.ui.plots.dots import DotPlot
from workbench.ui.plots.lines import LinePlot
from workbench.ui.report.responses import ask_for_response
from workbench.ui.results.criteria_table import rulings_tables
from workbench.ui.results.scoreboard import scoreboard_grids
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Action, Choice, Item, button, column, label, refill, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.lazy_page import NextTurn
from workbench.workspace.results.history import summary_of
from workbench.workspace.study import Study

_CHART_HEIGHT = 104


@dataclass(frozen=True)
class _View:
    summary: Summary
    overview: Overview
    comparison: Chart
    measures: list[tuple[str, str]]
    main: str
    main_is_usual: bool
    questions: Sequence[OpenQuestion]
    all_withheld: bool


def _view(study: Study, evaluation: Evaluation) -> _View:
    summary = summary_of(study)
    return _View(
        summary,
        overview(evaluation, summary),
        catalogue.draw(Selected(evaluation.supplied, Selection()), "comparison"),
        [(name, evaluation.task.metrics[name].words.full) for name in evaluation.main_choices],
        evaluation.main.name,
        evaluation.setup.main_measure is None,
        evaluation.all_questions,
        evaluation.all_withheld,
    )


class VerdictTab(Tab):
    opened = Signal(object)
    """A finding whose cases the user wants to see."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self._lead = label("Working out the figures…", "headline"), label(role="lead")
        self._board, self._concerns, self._unfolded = (column(spacing=0) for _ in range(3))
        self.questions = QuestionCards(session, rerun=True)
        top = Card()
        top.title.hide()
        top.body.addLayout(column(self.headline, self._lead, self.questions, self._board, spacing=4))
        self.main = Choice("Main measure", self._choose_main, width=17)
        self._usual_main: str | None = None
        self.main.setProperty("role", "small")
        self.main.setToolTip("The main measure: it decides comparisons, stress curves and the headline.")
        self.comparison = ChartCard(DotPlot(), self.main)
        self.comparison.plot.chosen.connect(
            lambda clause, _: self.opened.emit(
                Finding("", NO_MESSAGE, selection=Selection(clauses=(clause,)))
            )
        )
        self._view: _View | None = None
        self._open: str | None = None
        self._folds: dict[str, QPushButton] = {
            name: button("", partial(self._unfold, name), "fold", name)
            for name in ("Further findings", "Not tested", "Criteria in full")
        }
        self._below = NextTurn(self, self._show_below)
        folds = row(*self._folds.values(), None, spacing=8)
        self._page = column(top, self.comparison, self._concerns, folds, self._unfolded, None, spacing=8)
        self._page.setContentsMargins(0, 8, 0, 0)
        self._scroller = scrolling(self._page)
        self.setLayout(column(self._scroller))

    def _choose_main(self, name: str) -> None:
        # Going back to the usual one is no change to a criterion that speaks of the main measure.
        chosen = None if name == self._usual_main else name
        self.session.edit(lambda setup: setup.but(main_measure=chosen))

    def refresh(self) -> None:
        self.compute(partial(_view, self.session.study), self._show)

    def _show(self, view: _View) -> None:
        self._view, board = view, view.overview.board
        self.headline.setText(view.overview.headline)
        self._lead.setText(view.overview.lead)
        self._lead.setVisible(bool(view.overview.lead))
        self.questions.show_questions(view.questions, self.session.setup)
        self.main.offer(view.measures, view.main)
        if view.main_is_usual:
            self._usual_main = view.main
        self.comparison.show_chart(view.comparison)
        self.comparison.plot.setMinimumHeight(self.comparison.plot.natural_height())
        parts: list[Item] = [*scoreboard_grids(board, self.opened.emit)]
        parts += [label(each, "quiet") for each in board.notes]
        parts += self._rows(view.summary.about("depth", "criteria"))
        if not board.strips:
            ask = "Set criteria", partial(self.session.went.emit, "criteria")
            parts.append(finding_row("note", messages.no_criteria(), ask))
        refill(self._board, parts, spacing=3)
        self._below.start()

    def _show_below(self) -> None:
        assert self._view
        cards = row(*map(self._card, self._view.overview.concerns), spacing=8)
        for place in range(cards.count()):
            cards.setStretch(place, 1)
        refill(self._concerns, [cards] * bool(cards.count()))
        self._show_folds()

    def _card(self, concern: Concern) -> Card:
        card, finding, chart = (
            Card(concern.title, concern.chart.subtitle if concern.chart else ""),
            concern.finding,
            concern.chart,
        )
        if concern.who:
            card.top.insertWidget(0, Key(concern.who, named=False))
        if chart:
            plot = DotPlot() if isinstance(chart, DotChart) else LinePlot()
            plot.setMinimumSize(160, _CHART_HEIGHT)
            plot.show_chart(chart)
            card.body.addWidget(plot, 1)
        else:
            card.body.addLayout(column(label(finding.message, most=330), None), 1)
        if concern.step:
            card.body.addWidget(label(concern.step))
        links = [("Details", partial(ask_for_response, self, self.session, finding)), self._link(finding)]
        card.body.addLayout(row(*(button(*each, "link") for each in links if each), None, spacing=0))
        return card

    def _unfold(self, name: str) -> None:
        self._open = None if self._open == name else name
        self._show_folds()
        if self._open:
            NextTurn(
                self, lambda: self._scroller.verticalScrollBar().setValue(self._folds[name].y() - 8)
            ).start()

    def _show_folds(self) -> None:
        if self._view is None:
            return
        found, board = self._view.overview, self._view.overview.board
        lines = [line for strip in board.strips for line in strip.lines]
        further = [counted(len(found.further), "more concern")] * bool(found.further)
        folded: dict[str, tuple[str, Callable[[], Iterable[Item]]]] = {
            "Further findings": (
                ", ".join(further + [counted(len(found.notes), "note")] * bool(found.notes)),
                lambda: self._rows([*found.further, *found.notes]),
            ),
            "Not tested": (
                f"{counted(len(found.untested), 'thing')} not tested" * bool(found.untested),
                lambda: self._rows(found.untested),
            ),
            "Criteria in full": (
                "Criteria in full" * bool(lines),
                lambda: rulings_tables(lines, self.opened.emit),
            ),
        }
        for name, (title, _) in folded.items():
            self._folds[name].setText(f"{'▾' if name == self._open else '▸'} {title}")
            self._folds[name].setVisible(bool(title))
        opened = []
        if self._open and folded[self._open][0]:
            opened = [Card(self._open)]
            opened[0].body.addLayout(column(*folded[self._open][1](), spacing=0))
        refill(self._unfolded, opened)
        # With criteria, the comparison on the main measure is one of their details.
        self._page.removeWidget(self.comparison)
        self._page.insertWidget(self._page.count() - 1 if lines else 1, self.comparison)
        wanted = not lines or self._open == "Criteria in full"
        self.comparison.setVisible(wanted and not self._view.all_withheld)

    def _link(self, finding: Finding) -> tuple[str, Action] | None:
        if finding.selection or finding.case_set:
            return "Show cases", partial(self.opened.emit, finding)
        if finding.page:
            return f"Go to {finding.page.title()}", partial(self.session.went.emit, finding.page)
        return None

    def _rows(self, findings: Iterable[Finding]) -> list[QWidget]:
        return [finding_row(f.severity, f.message, self._link(f), tag(f), advice(f)) for f in findings]
