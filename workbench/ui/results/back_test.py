"""A model's default rates by grade, and how well each model ranks."""

from dataclasses import dataclass

from workbench.charts import catalogue
from workbench.charts.chart_types import Chart
from workbench.domain.selection import Selection
from workbench.results.credit import grades
from workbench.results.credit.challengers import ranking_grid
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Grid
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column, label, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.tables import Table
from workbench.workspace.criteria.edit_criteria import with_current

_RANKING = "How well does each model rank?"


@dataclass(frozen=True)
class _View:
    selected: Selected
    everyone: list[grades.BackTest]
    focus: grades.BackTest | None
    chart: Chart
    grid: Grid
    ranking: tuple[str, Grid]


def _view(evaluation: Evaluation, selection: Selection, name: str | None) -> _View:
    scored_set = evaluation.scored_set_under(selection.under)
    selected = Selected(scored_set, applicable(selection, scored_set.evaluation))
    everyone = grades.back_tests(scored_set, selected.rows())
    focus = min(everyone, key=lambda each: (each.who.name != name, not each.column), default=None)
    return _View(
        selected,
        everyone,
        focus,
        catalogue.draw(selected, "grades", model=focus.who.name if focus else ""),
        grades.grades_grid(scored_set, focus) if focus else Grid((), ()),
        ranking_grid(scored_set, selected.rows()),
    )


class BackTestTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.selected.connect(self.invalidate)
        self._name: str | None = None
        self._filters, self._model = Filters(session), Choice("Model", self._choose, width=18)
        self._current = Choice(
            "Model in use", lambda name: session.edit(lambda s: with_current(s, name)), width=18
        )
        for choice in (self._model, self._current):
            choice.setProperty("role", "small")
        self.chart, self._about = ChartCard(LinePlot(), self._model), label(role="quiet")
        self.chart.plot.setMinimumHeight(190)
        self.grades, self.ranking = Table("Back-test by grade"), Table("Gini and KS")
        self.chart.body.addLayout(column(self.grades, self._about, spacing=6))
        self._ranking = Card(_RANKING, " ", label("In use", "quiet", wrap=False), self._current)
        self._ranking.body.addWidget(self.ranking)
        page = column(self._filters, scrolling(column(self.chart, self._ranking, None, spacing=10)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)

    def _choose(self, name: str) -> None:
        self._name = name
        self.invalidate()

    def refresh(self) -> None:
        selection, name = self.session.study.selection, self._name
        self.compute(lambda evaluation: _view(evaluation, selection, name), self._show)

    def _show(self, view: _View) -> None:
        selected, focus, models = view.selected, view.focus, self.session.setup.models
        self._filters.show_selection(selected.scored_set, selected.selection, selected.count)
        self._model.offer(
            ((each.who.name, each.who.title) for each in view.everyone), focus and focus.who.name
        )
        self._model.setVisible(len(view.everyone) > 1)
        self._current.offer(
            [(None, "None of these"), *((spec.name, spec.name) for spec in models)],
            next((spec.name for spec in models if spec.current), None),
        )
        self.chart.show_chart(view.chart)
        self.grades.show_grid(view.grid)
        self._about.setText(grades.about(focus) if focus else "")
        self._ranking.say(_RANKING, view.ranking[0])
        self.ranking.show_grid(view.ranking[1])
        for widget in (self.grades, self._ranking):
            widget.setVisible(focus is not None)
