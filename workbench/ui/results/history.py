"""The latest run against an earlier one, and the probes that watch hosted models."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from workbench.charts.mark_labels import advice, tag
from workbench.domain.finding import Finding
from workbench.domain.message import Message, joined
from workbench.domain.wording import day
from workbench.engine.host.protocol import StopSignal
from workbench.report.history import HOW, TITLE, History
from workbench.results.history import changes_grid
from workbench.ui import messages
from workbench.ui.plots.card import ChartCard
from workbench.ui.plots.lines import LinePlot
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, clear, column, holding, label, row, scrolling
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table
from workbench.workspace.models import hosted_watch
from workbench.workspace.results.history import history_of

_FIRST = (
    "There is no earlier run with other models or cases yet. Replace a model’s file and run again, or give "
    "new cases to “Next review…”: every run is kept."
)
_PROBES = (
    f"A provider can replace a model without renaming it. {hosted_watch.PROBES} fixed probes, each asked "
    "twice, reveal "
    f"that. Each asking makes {2 * hosted_watch.PROBES} requests of each hosted model, which a provider may "
    "charge for."
)
_MOST_RUNS = 100


class HistoryTab(Tab):
    opened = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wanted: int | None = None
        self._reference = Choice("Run to compare with", self._choose, width=32)
        self._reference.setProperty("role", "small")
        self._every = QCheckBox("Show every figure that was compared")
        self._every.toggled.connect(self.invalidate)
        self._top, self._findings, self.changes = (
            Card(TITLE, " ", self._reference),
            column(spacing=0),
            Table("Changes"),
        )
        self._figures = holding(column(self.changes, row(label(HOW, "quiet"), self._every, grow=0)))
        self._top.body.addLayout(column(self._findings, self._figures))
        self._asking, self._ask = session.job_runner(), button("Ask the probes now", self._sound)
        self._always = QCheckBox("Ask them after every run")
        self._always.clicked.connect(lambda on: session.edit(lambda setup: setup.with_review(watch=on)))
        self._hosted, self._probes = (
            Card("Is each hosted model still the same one?", _PROBES),
            column(spacing=0),
        )
        self._hosted.body.addLayout(column(self._probes, row(self._ask, self._always, None, spacing=14)))
        self.trend, runs, self.runs = ChartCard(LinePlot()), Card("Every run"), Table("Runs")
        self.trend.plot.setMinimumHeight(210)
        runs.body.addWidget(self.runs)
        page = column(self._top, self._hosted, self.trend, runs, None, spacing=10)
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(page)))
        for each in (self._hosted, self.trend, self._figures):
            each.hide()
        session.ran.connect(lambda: self._sound() if session.setup.review.watch else None)

    def _choose(self, number: int | None) -> None:
        self._wanted = number
        self.invalidate()

    def _sound(self) -> None:
        study, setup = self.session.study, self.session.setup

        def work(stop: StopSignal, _: object) -> list[Message]:
            opener = study.new_opener()
            try:
                return hosted_watch.check_hosted_models(study, setup, opener, stop)
            finally:
                opener.close()

        def done(problems: list[Message]) -> None:
            self.session.tell("problem" if problems else "good", joined(*problems) or messages.probes_asked())
            self.session.changed.emit()

        if hosted_watch.hosted(study, setup):
            self.session.tell("note", "Asking the probes…", ("Cancel", self._asking.cancel))
            self._asking.start(work, done)

    def refresh(self) -> None:
        study, wanted = self.session.study, self._wanted
        self._always.setChecked(study.setup.review.watch)
        self.compute(lambda _: history_of(study, wanted), self._show)

    def _fill(self, lines: QVBoxLayout, findings: tuple[Finding, ...]) -> None:
        clear(lines)
        for each in findings:
            link = ("Show cases", partial(self.opened.emit, each)) if each.selection else None
            lines.addWidget(finding_row(each.severity, each.message, link, tag(each), advice(each)))

    def _show(self, past: History) -> None:
        earlier = [(n, f"Against run {n + 1}, {day(run.finished)}") for n, run in enumerate(past.runs[:-1])][
            ::-1
        ]
        self._reference.offer(
            [*[(None, "Choose an earlier run")] * (past.reference is None), *earlier], past.reference
        )
        self._reference.setVisible(bool(earlier))
        self._top.say(TITLE, past.circumstances or _FIRST)
        self._fill(self._findings, past.findings)
        self.changes.show_grid(changes_grid(list(past.changes) if self._every.isChecked() else past.notable))
        self._figures.setVisible(bool(past.changes))
        self._fill(self._probes, past.probes)
        self._hosted.setVisible(bool(past.probes))
        self.trend.setVisible(past.trend is not None and not past.trend.empty)
        if past.trend:
            self.trend.show_chart(past.trend)
        self.runs.show_grid(past.runs_grid(_MOST_RUNS))
