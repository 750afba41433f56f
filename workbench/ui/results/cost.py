"""What each model costs to run, beside how well it does."""

from workbench.charts.chart_types import LineChart
from workbench.charts.cost import cost_chart
from workbench.results.evaluation import Evaluation
from workbench.results.performance import cost
from workbench.results.tables import Grid
from workbench.tasks.glossary import term
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.tables import Table

_TITLE = "What does each model cost to run?"
_NOT_YET = "Not measured yet. It takes some seconds for each model. Close other busy programs first."


class CostTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        measure = button("Measure now", lambda: session.run(cost=True))
        session.progressed.connect(lambda progress: measure.setEnabled(progress is None))
        self._card, self.table = Card(_TITLE, _NOT_YET, measure), Table("Costs")
        self._card.body.addWidget(self.table)
        self._which = Choice("Kind of cost", lambda _: self.invalidate(), width=28)
        self._which.setProperty("role", "small")
        self.chart = ChartCard(LinePlot(), self._which)
        self.chart.plot.setMinimumHeight(190)
        page = column(self._card, self.chart, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))
        self.table.hide()
        self.chart.hide()

    def refresh(self) -> None:
        wanted = self._which.value

        def work(evaluation: Evaluation) -> tuple[Grid, LineChart, str, list[str]]:
            offered = cost.measured(evaluation)
            measure = next((name for name in offered if name == wanted), offered[0])
            grid = cost.cost_grid(evaluation, list(cost.costed(evaluation)))
            return grid, cost_chart(evaluation, measure), cost.conditions(evaluation), offered

        self.compute(work, lambda found: self._show(*found))

    def _show(self, grid: Grid, chart: LineChart, conditions: str, offered: list[str]) -> None:
        self._which.offer(((name, term(name).title) for name in offered), self._which.value)
        measured = len(grid.header) > 1
        self._card.say(_TITLE, f"{conditions} Point at a * for a note." if measured else _NOT_YET)
        self.table.show_grid(grid)
        self.table.setVisible(measured)
        self.chart.show_chart(chart)
        self.chart.setVisible(measured)
