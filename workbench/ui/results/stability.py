"""How far the scores and the inputs have moved from the development sample or an earlier review."""

from workbench.charts import catalogue, credit
from workbench.charts.chart_types import DotChart
from workbench.domain.selection import Selection
from workbench.results.credit import stability
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Grid
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column, label, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.tables import Table

_View = tuple[Selected, DotChart, Grid, Grid, Grid, str | None]


def _view(evaluation: Evaluation, selection: Selection, name: str | None) -> _View:
    scored_set = evaluation.scored_set_under(selection.under)
    selected = Selected(scored_set, applicable(selection, scored_set.evaluation))
    found = stability.moves(scored_set, selected.rows())
    scored = (each.who for each in found if each.who and each.psi.defined)
    who = next((who for who in evaluation.models if who.name == name), None) or next(scored, None)
    return (
        selected,
        catalogue.labelled(credit.moves_chart(scored_set.evaluation, found), selected, "stability"),
        stability.moves_grid(evaluation, found),
        stability.groups_grid(scored_set, selected.rows()),
        stability.bands_grid(scored_set, who, selected.rows()) if who else Grid((), ()),
        who.name if who else None,
    )


class StabilityTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.selected.connect(self.invalidate)
        self._name: str | None = None
        self._filters, self._model = Filters(session), Choice("Model", self._choose, width=18)
        self._against = Choice(
            "Compare with",
            lambda each: session.edit(lambda s: s.with_review(stability_against=each)),
            width=22,
        )
        for choice in (self._model, self._against):
            choice.setProperty("role", "small")
        self.chart = ChartCard(DotPlot(), label("Compare with", "quiet", wrap=False), self._against)
        self.chart.plot.setMinimumHeight(300)
        self.moves, self.bands = Table("Stability of scores and inputs"), Table("Scores then and now")
        self.groups = Table("Stability of scores in each group")
        self.chart.body.addWidget(self.moves)
        self.chart.body.addWidget(self.groups)
        self._bands = Card("Where have the scores moved?", "", self._model)
        self._bands.body.addWidget(self.bands)
        page = column(self._filters, scrolling(column(self.chart, self._bands, None, spacing=10)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)

    def _choose(self, name: str) -> None:
        self._name = name
        self.invalidate()

    def refresh(self) -> None:
        selection, name = self.session.study.selection, self._name
        self.compute(lambda evaluation: _view(evaluation, selection, name), self._show)

    def _show(self, view: _View) -> None:
        selected, chart, moves, groups, bands, name = view
        evaluation = selected.scored_set.evaluation
        self._filters.show_selection(selected.scored_set, selected.selection, selected.count)
        titles = ((each, stability.TITLES[each].capitalize()) for each in evaluation.run.references)
        self._against.offer(titles, stability.reference_for(evaluation))
        self._model.offer(((each, each) for each in evaluation.run.score_mixes), name)
        self.chart.show_chart(chart)
        for table, grid in ((self.moves, moves), (self.groups, groups)):
            table.show_grid(grid)
            table.setVisible(bool(grid.rows))
        self.bands.show_grid(bands)
        self._bands.setVisible(name is not None)
