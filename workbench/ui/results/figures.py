"""Every measure as a table, for the selected cases."""

import numpy as np

from workbench.domain.wording import counted
from workbench.results.evaluation import Evaluation
from workbench.results.measures.tables import measures_grid
from workbench.results.participants.case_flow import flow_grid
from workbench.results.participants.characteristics import TITLE, characteristics
from workbench.results.performance.tables import pairs_grid
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Grid
from workbench.tasks.scored import ALL
from workbench.ui.report.exports import Exports
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import button, column, scrolling
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.tables import Table


def _described(selected: Selected) -> tuple[str, Grid]:
    scored_set, evaluation = selected.scored_set, selected.scored_set.evaluation
    rows = np.arange(len(evaluation.cases))[scored_set.rows][selected.rows()]
    caption, grid = characteristics(evaluation, ALL if len(rows) == len(evaluation.cases) else rows)
    return "As supplied, before the scenario. " * (scored_set is not evaluation.supplied) + caption, grid


class FiguresTab(Tab):
    def __init__(self, session: Session, exports: Exports) -> None:
        super().__init__(session)
        session.selected.connect(self.invalidate)
        self._filters = Filters(session)
        self.measures, self.pairs, self._rows = (
            Table("All measures"),
            Table("Differences"),
            Table("Rows accounted for"),
        )
        self._tables = self.measures, self.pairs, Table("Measures of the simple methods"), self._rows
        hint = "In brackets: 95% ranges. Point at a measure for its meaning, or at a * for a note."
        cards = (
            Card(
                "How well does each model do?", hint, button("Export all figures…", exports.results, "link")
            ),
            Card(
                "Are the differences real?",
                "Each pair is compared on the same cases. "
                "A p below 0.05 means that chance is an unlikely explanation.",
            ),
            Card("How well do the simple methods do?"),
            Card("Is every row accounted for?", " "),
        )
        for card, table in zip(cards, self._tables, strict=True):
            card.body.addWidget(table)
        self._accounting, self._who = cards[-1], Card(TITLE, " ")
        self.participants, self._describing = Table("Who is in the data"), session.job_runner()
        self._who.body.addWidget(self.participants)
        self._who.hide()
        page = column(self._filters, scrolling(column(*cards, self._who, None, spacing=10)))
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)

    def refresh(self) -> None:
        selection = self.session.study.selection

        def work(evaluation: Evaluation) -> tuple[Selected, Grid, Grid, Grid, Grid]:
            scored_set = evaluation.scored_set_under(selection.under)
            selected = Selected(scored_set, applicable(selection, scored_set.evaluation))
            rows = selected.rows()
            models, simple = (
                measures_grid(scored_set, each, rows) for each in (evaluation.models, evaluation.baselines)
            )
            return (
                selected,
                models,
                pairs_grid(scored_set, rows),
                simple,
                flow_grid(scored_set, evaluation.models),
            )

        self.compute(work, lambda found: self._show(*found))

    def _show_participants(self, caption: str, grid: Grid) -> None:
        self._who.say(TITLE, caption)
        self.participants.show_grid(grid)
        self._who.setVisible(bool(grid.rows))

    def _show(self, selected: Selected, *grids: Grid) -> None:
        scored_set = selected.scored_set
        self._filters.show_selection(scored_set, selected.selection, selected.count)
        self._accounting.say(
            "Is every row accounted for?", f"Of all {counted(scored_set.size, 'case')}, whatever is selected."
        )
        # It reads every column, so the figures do not wait for it.
        self._describing.start(
            lambda *_: _described(selected),
            lambda found: self._show_participants(*found),
        )
        for table, grid in zip(self._tables, grids, strict=True):
            table.show_grid(grid)
            table.parentWidget().setVisible(bool(grid.rows))  # type: ignore[union-attr]
