"""For the time to an event: risk groups over time, the follow-up, and what follows from each cut-off."""

from dataclasses import dataclass

from workbench.charts import catalogue, survival
from workbench.charts.chart_types import Chart
from workbench.domain.selection import Selection
from workbench.results.evaluation import Evaluation
from workbench.results.performance.follow_up import followed
from workbench.results.performance.follow_up_tables import cut_offs_grid, follow_up_grid
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Grid
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.tables import Table


@dataclass(frozen=True)
class _View:
    selected: Selected
    models: list[tuple[str, str]]
    focus: str
    charts: tuple[Chart, Chart]
    grids: tuple[Grid, Grid, Grid]


def _view(evaluation: Evaluation, selection: Selection, wanted: str) -> _View | None:
    if not evaluation.task.traits.censored:
        return None
    scored_set = evaluation.scored_set_under(selection.under)
    selected = Selected(scored_set, applicable(selection, scored_set.evaluation))
    models = {who.name: who.title for who in followed(scored_set, "score")}
    focus, rows = wanted if wanted in models else next(iter(models), ""), selected.rows()
    chart, at_risk = survival.curves(selected, focus)
    stating = (each for who, each in followed(scored_set, "chance").items() if who.name == focus)
    cut_offs = next((cut_offs_grid(scored_set, each, rows) for each in stating), Grid((), ()))
    charts = (
        catalogue.labelled(chart, selected, "kaplan-meier", model=focus),
        catalogue.draw(selected, "benefit"),
    )
    return _View(
        selected, list(models.items()), focus, charts, (at_risk, cut_offs, follow_up_grid(scored_set, rows))
    )


class FollowUpTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.selected.connect(self.invalidate)
        self._wanted, self._filters = "", Filters(session)
        self.model = Choice("Model", self._choose, width=18)
        self.model.setProperty("role", "small")
        self.curves, self.benefit = ChartCard(LinePlot(), self.model), ChartCard(LinePlot())
        cards = (
            self.curves,
            self.benefit,
            Card("How long were the cases followed?", "Kaplan–Meier estimates."),
        )
        self.tables = Table("Numbers at risk"), Table("At each cut-off"), Table("Follow-up by group")
        for card, table in zip(cards, self.tables, strict=True):
            card.body.addWidget(table)
        for card in (self.curves, self.benefit):
            card.plot.setMinimumHeight(230)
        page = column(self._filters, scrolling(column(*cards, None, spacing=10)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)

    def _choose(self, name: str) -> None:
        self._wanted = name
        self.invalidate()

    def refresh(self) -> None:
        selection, wanted = self.session.study.selection, self._wanted
        self.compute(lambda evaluation: _view(evaluation, selection, wanted), self._show)

    def _show(self, view: _View | None) -> None:
        if view is None:
            return
        self._filters.show_selection(view.selected.scored_set, view.selected.selection, view.selected.count)
        self.model.offer(view.models, view.focus)
        self.model.setVisible(len(view.models) > 1)
        for card, chart in zip((self.curves, self.benefit), view.charts, strict=True):
            card.show_chart(chart)
        for table, grid in zip(self.tables, view.grids, strict=True):
            table.show_grid(grid)
            table.setVisible(bool(grid.rows))
