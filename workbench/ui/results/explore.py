"""Four linked views. Each reports gestures to the study, and none calls another."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu

from workbench.charts.chart_types import HeatMap
from workbench.charts.comparison_views import DISAGREEMENTS
from workbench.charts.fairness import BY_CLASS
from workbench.charts.messages import no_chances, no_group_column
from workbench.domain.selection import Clause, InBins, Picked, Selection
from workbench.ui import messages
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.dots import DotPlot
from workbench.ui.plots.heat import HeatPlot
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.card_grid import CardGrid
from workbench.ui.results.case import CaseDialog
from workbench.ui.results.filters import Filters
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    Choice,
    add_item,
    button,
    column,
    menu_button,
    named,
    row,
    scrolling,
    tip,
)
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.tables import Table
from workbench.workspace.results.linked_views import (
    Exploration,
    ViewChoices,
    explore,
    toggled,
    with_patch,
    with_picked,
)
from workbench.workspace.results.what_if import fields_of

_MOST_PICKED = 5_000
_CHOICES = {
    "focus": "Model whose answers a drag selects",
    "group_measure": "Measure to compare between groups",
    "measure": "Measure to compare between models",
}
_VIEWS = {
    "calibration_view": "View of calibration",
    "group_view": "View of the groups",
    "comparison_view": "View of the comparison",
}


class ExploreTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Exploration | None = None
        self._viewpoint, self._restoring = ViewChoices(), False
        # Marking the user's own pick again would cut short a drag across the rows.
        self._picked_here: Selection | None = None
        session.selected.connect(self.invalidate)
        self.filters = Filters(session)
        self.choices = {field: self._choice(name, field) for field, name in _CHOICES.items()}
        self._menus = {
            field: named(menu_button("View ▾", partial(self._offer_views, field), "link"), name)
            for field, name in _VIEWS.items()
        }
        heat = HeatPlot(), HeatPlot()
        self.calibration = ChartCard(LinePlot(), hint="Drag to select cases.")
        self.fairness = ChartCard(DotPlot(), hint="Click a group to select it.", also=heat[:1])
        self.comparison = ChartCard(DotPlot(), hint="Click one for its cases.", also=heat[1:])
        for each in self._menus.values():
            each.setEnabled(False)
        self.details = Table("Calibration in figures"), Table("Gaps between groups")
        for card, *tools in zip(
            (self.calibration, self.fairness, self.comparison),
            self.choices.values(),
            self._menus.values(),
            strict=True,
        ):
            card.top.addLayout(row(*tools, spacing=2))
        for card, table in zip((self.calibration, self.fairness), self.details, strict=True):
            card.body.addWidget(table)
            table.hide()
        self.calibration.plot.ranged.connect(self._choose_range)
        for dots, patches in zip((self.fairness.plot, self.comparison.plot), heat, strict=True):
            dots.chosen.connect(self._choose)
            patches.chosen.connect(lambda patch: session.select(with_patch(session.study.selection, patch)))

        self._open = button("Open a case…", self._open_case, "link")
        self.table, self._cases = Table("The selected cases"), Card("Cases", " ", self._open)
        self.table.activated.connect(lambda _: self._open_case())
        self._asking = session.job_runner()
        self._cases.body.addWidget(self.table, 1)
        self.table.selectionModel().selectionChanged.connect(self._pick)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self.views = CardGrid((self.calibration, self.fairness, self.comparison, self._cases))
        self.views.enlarged.connect(lambda place: self.look(enlarged=place))
        page = column(self.filters, scrolling(column(self.views)), grow=1)
        page.setContentsMargins(0, 8, 0, 0)
        self.setLayout(page)
        QShortcut(Qt.Key.Key_Escape, self).activated.connect(lambda: session.select(Selection()))

    def _choice(self, name: str, field: str) -> Choice:
        choice = Choice(name, lambda value: self.look(**{field: value}), width=9)
        choice.setProperty("role", "small")
        return choice

    def _offer_views(self, field: str, menu: QMenu) -> None:
        assert self.shown
        menu.setStyleSheet("menu-scrollable: 1;")
        for value, wording in self.shown.offers[field]:
            add_item(menu, wording, partial(self.look, **{field: value}))
            menu.actions()[-1].setCheckable(True)
            menu.actions()[-1].setChecked(value == getattr(self.shown.choices, field))

    def look(self, **changes: Any) -> None:
        self._viewpoint = replace(self._viewpoint, **changes)
        self.invalidate()

    def refresh(self) -> None:
        study, choices, last = self.session.study, self._viewpoint, self.shown
        selection = study.selection

        self.compute_in_stages(
            lambda evaluation: explore(
                study, evaluation.scored_set_under(selection.under), selection, choices, last
            ),
            self._show,
        )

    def _show(self, found: Exploration) -> None:
        last, self.shown, seen = self.shown, found, found.choices
        self.filters.show_selection(found.scored_set, found.selection, found.count)
        unused = {
            "group_measure": found.scored_set.evaluation.setup.groups == ()
            and seen.group_measure != BY_CLASS,
            "group_view": seen.group_measure == BY_CLASS,
            "measure": isinstance(found.comparison, HeatMap) or seen.comparison_view == DISAGREEMENTS,
        }
        for field, choice in self.choices.items():
            choice.offer(found.offers[field], getattr(seen, field))
            choice.setToolTip(tip(f"{_CHOICES[field]}: {choice.currentText()}"))
        for field, tool in (*self.choices.items(), *self._menus.items()):
            tool.setEnabled(True)
            tool.setVisible(len(found.offers[field]) > 1 and not unused.get(field))
        for place, table in enumerate(self.details):
            table.setVisible(place == seen.enlarged and bool(found.details.rows))
            if place == seen.enlarged:
                table.show_grid(found.details)
        self.views.make_room(self.details[seen.enlarged].height() if found.details.rows else 0)
        self._open.setEnabled(bool(len(found.order)))
        empty = enumerate((found.calibration.empty, found.fairness.empty))
        self.views.leave_out({place for place, why in empty if why in (no_chances(), no_group_column())})
        self.calibration.show_chart(found.calibration)
        self.fairness.show_chart(found.fairness)
        self.comparison.show_chart(found.comparison)
        column, descending = seen.sort
        how = "Largest errors first" if found.scored_set.evaluation.task.numeric else "Mistakes first"
        if column is not None:
            how = f"By {found.table.header[column][:30]}, {'falling' if descending else 'rising'}"
        self._cases.say("Cases", f"{how}. {found.table.key} Click a heading to sort, or rows to select them.")
        self._restoring = True
        if last is None or last.order is not found.order:
            self.table.show_thumbnails(found.thumbnails)
            self.table.cells.load(
                found.table.header, len(found.order), lambda r, c: found.table.cell(found.order, r, c)
            )
            if last is None or last.table is not found.table:
                self.table.fit_columns(420 if found.scored_set.case_set.attacked else 260)
            self._mark_picked(found)
        elif found.selection.clause("cases") is None:
            self.table.clearSelection()
        elif found.selection == self.session.study.selection != self._picked_here:
            self._picked_here = None
            self._mark_picked(found)
        self._restoring = False

    def _mark_picked(self, found: Exploration) -> None:
        if isinstance(picked := found.selection.clause("cases"), Picked):
            rows = (
                found.order
                if isinstance(found.scored_set.rows, slice)
                else found.scored_set.rows[found.order]
            )
            marked, index = QItemSelection(), self.table.cells.index
            for line in np.flatnonzero(np.isin(rows, picked.rows)).tolist():
                marked.select(index(line, 0), index(line, len(found.table.header) - 1))
            self.table.selectionModel().select(marked, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _choose(self, clause: Clause, adding: bool) -> None:
        self.session.select(toggled(self.session.study.selection, clause, adding))

    def _choose_range(self, span: tuple[float, float] | None) -> None:
        selection = self.session.study.selection.without("calibration")
        for who, bins in self.shown.binned.items() if self.shown and span else ():
            if self.shown and span and who.name == self.shown.choices.focus:
                clause = InBins(
                    model=who.name,
                    low=span[0],
                    high=span[1],
                    wording=bins.wording(who.title, *span),
                    positive=self.shown.scored_set.evaluation.setup.positive,
                    equal_counts=bins.scale == "chance" and bins.equal_counts,
                    values=bins.ends(*span),
                )
                selection = selection.with_clause(clause)
        self.session.select(selection)

    def _pick(self) -> None:
        if self.shown and not self._restoring:
            lines = self.table.selected_lines(_MOST_PICKED + 1)
            if _MOST_PICKED < len(lines) < self.table.cells.lines:
                self.session.tell("note", messages.too_many_picked(_MOST_PICKED))
            rows = (
                []
                if len(lines) > _MOST_PICKED
                else [self.shown.table.row(self.shown.order[line]) for line in lines]
            )
            self._picked_here = with_picked(self.session.study.selection, rows)
            self.session.select(self._picked_here)

    def _open_case(self) -> None:
        if not (self.shown and len(self.shown.order)):
            return
        evaluation, key = self.shown.scored_set.evaluation, self.shown.table.key
        place = self.shown.table.row(self.shown.order[max(self.table.currentIndex().row(), 0)])
        self._asking.start(
            lambda *_: fields_of(evaluation, place),
            lambda fields: CaseDialog(
                self, self.session, self._asking, evaluation, place, fields, key
            ).open(),
        )

    def _sort(self, column: int) -> None:
        cycle = {(column, False): (column, True), (column, True): (None, False)}
        self.look(sort=cycle.get(self._viewpoint.sort, (column, False)))  # type: ignore[arg-type]
