"""A measure and the stability of scores, by period."""

import math
from dataclasses import dataclass
from functools import partial

from workbench.charts import catalogue
from workbench.charts.chart_types import Chart
from workbench.domain.selection import Selection
from workbench.domain.time_order import date_columns, time_column
from workbench.results.evaluation import Evaluation
from workbench.results.measures import usable_measures
from workbench.results.performance.over_time import LENGTHS, Periods, periods
from workbench.results.selected_rows import Selected, applicable
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, column

_HINT = "Drag to select periods."


@dataclass(frozen=True)
class _View:
    selected: Selected
    periods: Periods | None
    offers: dict[str, tuple[list[tuple[str, str]], str]]
    """Each menu's choices, and the one that is shown."""
    charts: list[Chart]


def _view(evaluation: Evaluation, selection: Selection, wanted: dict[str, str]) -> _View | None:
    scored_set = evaluation.scored_set_under(selection.under)
    if not (columns := date_columns(scored_set.evaluation.setup)):
        return None
    selected = Selected(scored_set, applicable(selection, scored_set.evaluation))
    first = time_column(scored_set.evaluation.cases) or columns[0]
    name = wanted["column"] if wanted.get("column") in columns else first
    found = periods(scored_set.evaluation, name, wanted.get("length"))
    measures = [(m.name, m.words.full) for m in usable_measures(scored_set, evaluation.model_entries)]
    offers = {
        "column": ([(each, each) for each in columns], name),
        "length": ([(each, LENGTHS[each]) for each in found.lengths], found.length) if found else ([], ""),
        "measure": (
            measures,
            wanted["measure"] if wanted.get("measure") in dict(measures) else scored_set.main.name,
        ),
    }
    choices = {key: shown for key, (_, shown) in offers.items()}
    return _View(
        selected,
        found,
        offers,
        [catalogue.draw(selected, "time", view=view, **choices) for view in ("measure", "stability")],
    )


class OverTimeTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.selected.connect(self.invalidate)
        self._wanted: dict[str, str] = {}
        self._periods: Periods | None = None
        self._filters = Filters(session)
        names = {
            "column": ("Date column", 12),
            "length": ("Length of a period", 8),
            "measure": ("Measure by period", 24),
        }
        self._choices = {
            key: Choice(name, partial(self._want, key), width=width) for key, (name, width) in names.items()
        }
        for choice in self._choices.values():
            choice.setProperty("role", "small")
        self.measure, self.stability = (
            ChartCard(LinePlot(), *self._choices.values(), hint=_HINT),
            ChartCard(LinePlot()),
        )
        page = column(self._filters, spacing=10)
        for card in (self.measure, self.stability):
            card.plot.ranged.connect(self._choose)
            page.addWidget(card, 1)
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)

    def _want(self, key: str, value: str) -> None:
        self._wanted[key] = value
        self.invalidate()

    def _choose(self, span: tuple[float, float] | None) -> None:
        selection = self.session.study.selection.without("time")
        if span and self._periods:
            selection = selection.with_clause(self._periods.clause(math.ceil(span[0]), math.floor(span[1])))
        self.session.select(selection)

    def refresh(self) -> None:
        selection, wanted = self.session.study.selection, dict(self._wanted)
        self.compute(lambda evaluation: _view(evaluation, selection, wanted), self._show)

    def _show(self, view: _View | None) -> None:
        if view is None:
            self._cover("These cases have no date column.")
            return
        self._periods, selected = view.periods, view.selected
        self._filters.show_selection(selected.scored_set, selected.selection, selected.count)
        for key, choice in self._choices.items():
            choice.offer(*view.offers[key])
            choice.setVisible(len(view.offers[key][0]) > 1)
        for card, chart in zip((self.measure, self.stability), view.charts, strict=True):
            card.show_chart(chart)
