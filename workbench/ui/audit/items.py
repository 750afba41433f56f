"""Each item's welfare, improvability and variance: where they come from, the frontier and the ranks."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
from PySide6.QtWidgets import QCheckBox, QMenu

from workbench.charts.audit import Scatter, frontier_chart
from workbench.domain.audit import AxisName, Source
from workbench.domain.selection import Selection
from workbench.domain.wording import counted, shortened
from workbench.results.audit.item_axes import NAMES
from workbench.results.audit.item_tables import RANKS, ItemLines
from workbench.results.audit.items import ItemAudit
from workbench.tasks.glossary import term
from workbench.ui.audit import axis_sources
from workbench.ui.audit.base_tab import ItemTab
from workbench.ui.audit.scatter import ScatterPlot
from workbench.ui.plots.card import ChartCard, Legend
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, add_item, add_items, button, column, menu_button, row
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.tables import Table
from workbench.workspace.audit import items

_MOST_DESCRIBED = 4


@dataclass(frozen=True, eq=False)
class _View:
    lines: ItemLines
    offers: items.Offers
    pairs: list[tuple[AxisName, AxisName]]
    chart: Scatter
    selected: np.ndarray | None
    order: np.ndarray
    doubt: str


class ItemsTab(ItemTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._files = session.job_runner(must_finish=True)
        self._view: _View | None = None
        self._sort: tuple[str, bool] | None = None
        self._axes, top = {}, row(spacing=10)
        for name in NAMES:
            choose = menu_button("Set ▾", partial(self._fill, name), "link")
            choose.setAccessibleName(f"Set {name}")
            card = self._axes[name] = Card(name.title(), " ", choose)
            card.body.addStretch(1)
            top.addWidget(card, 1)
        self._pair = Choice("Axes shown", lambda _: self.invalidate(), width=22)
        self._pair.setProperty("role", "small")
        self._by_rank, self._legend = QCheckBox("Spread out by rank"), Legend()
        self._by_rank.toggled.connect(self.invalidate)
        self.chart = ChartCard(ScatterPlot(), hint="Click or drag to select.")
        self.chart.body.addWidget(self._legend)
        self.chart.body.addLayout(row(self._pair, self._by_rank, None))
        self.chart.plot.picked.connect(lambda rows: self.pick(rows, "picked in the audit's scatter"))
        self.chart.plot.describe = self._describe
        self.table = Table("Items")
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.table.selectionModel().selectionChanged.connect(self._point_out)
        tools = menu_button("Select ▾", self._fill_selections, "link"), button("Save…", self._save, "link")
        self._cells, self._doubt = Choice("Cells show", lambda _: self.invalidate(), width=7), Notice()
        self._cells.setProperty("role", "small")
        self._cells.offer((("ranks", "Ranks"), ("figures", "Figures")))
        self._listing = Card("", " ", self._cells, *tools)
        self._listing.body.addWidget(self._doubt)
        self._listing.body.addWidget(self.table, 1)
        below = row(spacing=10)
        below.addWidget(self.chart, 2)
        below.addWidget(self._listing, 3)
        page = column(top, below, spacing=10, grow=1)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(page)
        session.selected.connect(self.invalidate)

    def refresh(self) -> None:
        pair, by_rank, sort = self._pair.value, self._by_rank.isChecked(), self._sort
        selection, known = self.session.study.selection, self._view

        def work(audit: ItemAudit) -> _View:
            lines, pairs = ItemLines(audit), [(b.name, a.name) for a, b in combinations(audit.present, 2)]
            across, up = next((each for each in pairs if each == pair), pairs[0] if pairs else NAMES[:2])
            order = lines.order(lines.header.index(sort[0]) if sort and sort[0] in lines.header else None)
            order = order[::-1] if sort and sort[1] else order
            selected = items.selected_rows(audit.subject, selection)
            same = known and known.lines.audit is audit
            return _View(
                lines,
                known.offers if known and same else items.offers(audit.subject),
                pairs,
                frontier_chart(audit, across, up, by_rank=by_rank),
                selected,
                order if selected is None else order[np.isin(order, selected)],
                audit.doubt,
            )

        self.audit(work, self._show)

    def _show(self, view: _View) -> None:
        self._view, audit = view, view.lines.audit
        for name, card in self._axes.items():
            axis, words = audit.axes[name], term(name)
            title = words.full if axis.figures else f"{name.title()}: missing"
            card.say(title, shortened(axis.about, 150), f"{words.explanation}\n{axis.about}")
        self._doubt.say("caution", view.doubt)
        self._pair.offer(((p, f"{p[1].title()} by {p[0]}") for p in view.pairs), self._pair.value)
        self._pair.setVisible(len(view.pairs) > 1)
        self._by_rank.setVisible(not view.chart.empty)
        self._legend.show_models(view.chart.legend)
        self.chart.show_chart(view.chart)
        self.chart.plot.show_selected(view.selected)
        chosen = f"Selected: {self.session.study.selection.describe()}. " * (view.selected is not None)
        title = f"{len(view.order):,} of " * (view.selected is not None) + counted(audit.size, "item")
        hint = (
            "Rank 1 is best; brackets hold its 95% range. Click a heading to sort." if audit.present else ""
        )
        self._listing.say(title, chosen + hint, RANKS)

        ranks = self._cells.value == "ranks"

        def text(line: int, place: int) -> tuple[str, bool]:
            return view.lines.cell(int(view.order[line]), place, as_rank=ranks).text, False

        self._cells.setVisible(bool(audit.present))
        header = [
            f"{each} rank" if ranks and each in view.lines.ranked else each for each in view.lines.header
        ]
        self.table.cells.load(header, len(view.order), text)
        self.table.cells.hint = lambda line, _: self._describe(view.order[line : line + 1])
        self.table.fit_columns(170)
        self.table.setColumnWidth(0, 150 if len(view.lines.header) > 3 else 280)

    def _describe(self, rows: np.ndarray) -> str:
        assert self._view
        lines = self._view.lines
        if len(rows) != 1:
            more = [f"and {len(rows) - _MOST_DESCRIBED:,} more"] * (len(rows) > _MOST_DESCRIBED)
            return "\n".join([*(lines.audit.subject.name(each) for each in rows[:_MOST_DESCRIBED]), *more])
        cells = zip(lines.header, lines.grid(rows).rows[0], strict=True)
        return "\n".join(
            f"{title}: {cell.text}{', ' * bool(cell.detail)}{cell.detail}" for title, cell in cells
        )

    def _point_out(self) -> None:
        """Rows marked in the table light up in the scatter, without changing the study's selection."""
        if view := self._view:
            marked = self.table.selected_lines(10_000)
            self.chart.plot.show_selected(view.order[marked] if marked else view.selected)

    def _sort_by(self, place: int) -> None:
        if self._view:
            title = self._view.lines.header[place]
            self._sort = title, self._sort == (title, False)
            self.invalidate()

    def _fill_selections(self, menu: QMenu) -> None:
        if view := self._view:
            counts = view.lines.audit.dominated_by
            if not view.chart.empty:
                add_item(
                    menu, "The frontier", partial(self.pick, np.flatnonzero(counts == 0), "on the frontier")
                )
                add_item(
                    menu,
                    "The outdone items",
                    partial(self.pick, np.flatnonzero(counts > 0), "outdone by another"),
                )
            if marked := self.table.selected_lines(len(view.order)):
                add_item(
                    menu,
                    "The rows marked here",
                    partial(self.pick, view.order[marked], "picked in the audit"),
                )
        add_item(menu, "All items", partial(self.session.select, Selection()))

    def _fill(self, name: AxisName, menu: QMenu) -> None:
        if self._view is None:
            return
        offers, evaluation = self._view.offers, self._view.lines.audit.subject.evaluation

        def use(source: Source | None) -> None:
            self.session.edit(partial(items.with_source, name=name, source=source))

        if name == "welfare" and offers.groups:
            add_item(
                menu,
                "Sliders by topic or group…",
                partial(axis_sources.ask_for_levels, self, self.session, offers.groups),
            )
        if name != "welfare" and evaluation and len(evaluation.model_entries) > 1:
            order = partial(axis_sources.ask_for_series, self, self.session, evaluation.model_entries, name)
            add_item(menu, "A series of models…" if name == "improvability" else "Seeds of a model…", order)
        if name == "welfare" and offers.ratings:
            rated = (
                (title, partial(use, Source(kind="ratings", name=key)))
                for key, title in offers.ratings.items()
            )
            add_items(menu.addMenu("The panel's ratings"), rated)
        for title, inverse in (("A column", False), ("A column of costs", True))[
            : 1 + (name == "improvability")
        ]:
            if offers.numbers:
                given = (
                    (n, partial(use, Source(kind="column", name=n, inverse=inverse))) for n in offers.numbers
                )
                add_items(menu.addMenu(title), given)
        add_item(menu, "Import from a file…", partial(self._import, name))
        if name in self.session.setup.audit.sources:
            add_item(menu, "Clear", partial(use, None))

    def _import(self, name: AxisName) -> None:
        if path := files.to_open(self, f"Import {name}", files.TABLES):
            axis_sources.read_then(
                self.session,
                self._files,
                path,
                partial(axis_sources.ask_for_import, self, self.session, name),
            )

    def _save(self) -> None:
        view = self._view
        if view and (
            path := files.to_save(self, "Save the items", "Item audit", {".csv": "Table", ".xlsx": "Excel"})
        ):
            self._files.start(
                lambda *_: items.save_items(path, view.lines.audit),
                lambda _: self.session.tell(
                    "good", f"Saved all {counted(view.lines.audit.size, 'item')} in {path.name}."
                ),
            )
