"""What the panel found, and whether it can be relied on."""

from dataclasses import dataclass

from PySide6.QtWidgets import QVBoxLayout

from workbench.charts import ratings as charts
from workbench.charts.chart_types import DotChart
from workbench.domain.finding import Finding
from workbench.domain.message import joined
from workbench.domain.selection import Clause, Selection
from workbench.findings import ratings as findings
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import tables as rating_tables
from workbench.results.tables import Grid
from workbench.tasks.glossary import term
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.rating.stages import ask_to_unblind
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, clear, column, holding, label, row, scrolling
from workbench.ui.widgets.cards import Card, Notice, finding_row
from workbench.ui.widgets.tables import Table


class _GridCard(Card):
    """Hidden while it has no rows."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__(title, subtitle)
        self.table = Table(title)
        self.body.addWidget(self.table)
        self.body.addStretch(1)

    def show_grid(self, grid: Grid) -> None:
        self.table.show_grid(grid)
        self.setVisible(bool(grid.rows))


def _fill(lines: QVBoxLayout, found: list[Finding]) -> None:
    clear(lines)
    for each in found:
        lines.addWidget(finding_row(each.severity, joined(each.message, each.advice)))


@dataclass(frozen=True)
class _View:
    headline: str
    findings: list[Finding]
    measures: list[tuple[str, str]]
    key: str
    columns: list[str]
    column: str | None
    first: DotChart
    second: DotChart | None
    grids: tuple[Grid, ...]
    strata: dict[str, Grid]
    changes: Grid


def _view(evaluation: Evaluation, key: str, by: str | None) -> _View | str | None:
    """Only a sentence while the panel is blind."""
    panel = evaluation.panel
    if panel is None or panel.sealed:
        return findings.headline(panel) if panel else None
    ratings, columns = panel.ratings, charts.group_columns(panel, evaluation.setup)
    key = key if key in ratings.measures else next(iter(ratings.measures))
    by = by if by in columns else next(iter(columns), None)
    question, ranked = panel.rubric.question(key), ratings.measures[key].paired and len(ratings.models) > 2
    verdict = findings.verdict_on(panel, key)
    return _View(
        findings.headline(panel),
        [
            *findings.critical(panel),
            *findings.standing(panel),
            *findings.between_groups(panel),
            *[Finding("", joined(verdict))] * bool(verdict),
        ],
        [(name, measure.words.title) for name, measure in ratings.measures.items()],
        key,
        columns,
        by,
        (charts.ranking_chart if ranked else charts.ratings_chart)(panel, key),
        charts.groups_chart(panel, key, evaluation.setup, by) if by else None,
        (
            rating_tables.overview_grid(panel, ratings.models),
            rating_tables.differences_grid(panel, key),
            rating_tables.spread_grid(panel, question, ratings.models) if question else Grid((), ()),
            rating_tables.overview_grid(panel, ratings.models, "picked")
            if ratings.has_other_picked
            else Grid((), ()),
        ),
        {name: rating_tables.overview_grid(part, ratings.models) for name, part in panel.named.items()},
        rating_tables.changes_grid(panel),
    )


class RatingsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.headline, self._findings, top = label(role="headline"), column(spacing=0), Card()
        top.title.hide()
        top.body.addLayout(column(self.headline, self._findings, spacing=5))
        self._question, self._by = (
            Choice(name, lambda _: self.invalidate()) for name in ("Question", "Groups")
        )
        for choice in (self._question, self._by):
            choice.setProperty("role", "small")
        self.chart = ChartCard(DotPlot(), self._question)
        self.groups = ChartCard(DotPlot(), self._by, hint="Click a group to select its cases.")
        self.groups.plot.chosen.connect(lambda clause, _: self._select(clause))
        self.cards = (
            _GridCard(
                "Every question", "On the cases drawn at random, with 95% ranges. Point at a * for a note."
            ),
            _GridCard("Is the difference real?", " "),
            _GridCard("Which ratings were given?", " "),
            _GridCard(
                "The cases that were picked",
                "Not drawn at random, so not typical. They count toward no criterion.",
            ),
        )
        sides = row(self.chart, self.groups, spacing=10)
        for place in range(2):
            sides.setStretch(place, 1)
        self.changes, self._strata = (
            _GridCard("What has changed since the models were known?"),
            column(spacing=10),
        )
        page = column(
            top, sides, self.changes, self.cards[0], self._strata, *self.cards[1:], None, spacing=10
        )
        page.setContentsMargins(0, 10, 0, 0)
        self._page, self._blind = scrolling(page), Notice()
        self._hidden = holding(column(self._blind, None))
        self._hidden.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(self._hidden, self._page, spacing=0))
        self._hidden.hide()

    def _select(self, clause: Clause) -> None:
        self.session.select(Selection(clauses=(clause,)))
        self.session.tell(
            "note",
            f"Selected the cases where {clause.describe()}.",
            ("Go to Results", lambda: self.session.went.emit("results")),
        )

    def refresh(self) -> None:
        key, by = str(self._question.value), self._by.value
        self.compute(lambda evaluation: _view(evaluation, key, str(by) if by else None), self._show)

    def _show(self, view: _View | str | None) -> None:
        self._hidden.setVisible(isinstance(view, str))
        self._page.setVisible(not isinstance(view, str))
        if isinstance(view, str):
            self._blind.say("note", view, [("Unblind…", lambda: ask_to_unblind(self.session, self))])
        if not isinstance(view, _View):
            return
        self.headline.setText(view.headline)
        _fill(self._findings, view.findings)
        self._question.offer(view.measures, view.key)
        self._by.offer(((name, name) for name in view.columns), view.column)
        self.groups.setVisible(view.second is not None)
        for card, chart in ((self.chart, view.first), (self.groups, view.second)):
            if chart:
                card.show_chart(chart)
                card.plot.setMinimumHeight(
                    min(max(0 if chart.empty else card.plot.natural_height(), 120), 420)
                )
        for table, grid in zip(self.cards, view.grids, strict=True):
            table.show_grid(Grid((), ()) if view.first.empty and table is not self.cards[-1] else grid)
        self.changes.show_grid(view.changes)
        clear(self._strata)
        for name, grid in view.strata.items():
            self._strata.addWidget(
                stratum := _GridCard(name, "A stratum, with figures and criteria of its own.")
            )
            stratum.show_grid(grid)
        title = dict(view.measures)[view.key]
        self.cards[1].subtitle.setText(f"{title}, on the same cases. “Beyond chance” allows for every pair.")
        self.cards[2].subtitle.setText(f"{title}: single ratings of the cases drawn at random.")


class ReliabilityTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._findings, top = column(spacing=0), Card("Can the ratings be relied on?")
        top.body.addLayout(self._findings)
        self.cards = (
            _GridCard(
                "Do the raters agree?",
                f"{term('rater_agreement').term}: {term('rater_agreement').explanation}",
            ),
            _GridCard("Do they agree on the rare marks?", rating_tables.ON_MARKS),
            _GridCard("How has each rater worked?", rating_tables.ON_RATERS),
            _GridCard(
                "Does the automatic score agree with the raters?", term("score_against_raters").explanation
            ),
        )
        page = column(top, *self.cards, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))

    def refresh(self) -> None:
        def work(evaluation: Evaluation) -> tuple[list[Finding], list[Grid]]:
            if (panel := evaluation.panel) is None:
                return [], []
            tables = rating_tables.agreement_grid, rating_tables.marks_grid, rating_tables.raters_grid
            grids = [each(panel.whole.ratings) for each in tables]
            said = [*findings.reliability(panel.whole), *findings.against_score(panel)]
            return sorted(said, key=lambda each: each.severity == "note"), [
                *grids,
                rating_tables.score_grid(panel),
            ]

        self.compute(work, lambda found: self._show(*found))

    def _show(self, found: list[Finding], grids: list[Grid]) -> None:
        _fill(self._findings, found)
        for card, grid in zip(self.cards, grids, strict=False):
            card.show_grid(grid)
