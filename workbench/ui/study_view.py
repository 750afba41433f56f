"""An open study: its steps down the left, the current page, and a run's progress below."""

from datetime import date
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QProgressBar, QStackedWidget, QWidget

from workbench.domain.naming import Rewording
from workbench.domain.wording import counted, shortened
from workbench.engine.run.progress import Progress
from workbench.findings.criterion_text import scenario_titles
from workbench.findings.history import overdue
from workbench.ui.audit.page import AuditPage
from workbench.ui.audit.page import state as audit_state
from workbench.ui.cases.page import CasesPage
from workbench.ui.criteria.page import CriteriaPage, state_of
from workbench.ui.models.checks import Checks
from workbench.ui.models.page import ModelsPage
from workbench.ui.rating.page import RatingPage
from workbench.ui.report.exports import Exports
from workbench.ui.report.page import ReportPage
from workbench.ui.results.page import ResultsPage
from workbench.ui.scenarios.page import ScenariosPage
from workbench.ui.session import Session
from workbench.ui.steps import STEPS
from workbench.ui.widgets.basics import button, column, frame, label, row, scrolling, tip
from workbench.ui.widgets.cards import Tile
from workbench.ui.widgets.lazy_page import LazyPage
from workbench.ui.widgets.small_screen import roomy
from workbench.workspace.rating import edit_panel


class StudyView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.exports = session, Exports(session, self)
        checks = Checks(session)
        self.results = ResultsPage(session, self.exports)
        self._lazy_pages: dict[str, LazyPage[Any]] = {
            "cases": LazyPage(lambda: CasesPage(session)),
            "models": LazyPage(lambda: ModelsPage(session, checks)),
            "scenarios": LazyPage(lambda: ScenariosPage(session, checks)),
            "criteria": LazyPage(lambda: CriteriaPage(session)),
            "rating": LazyPage(lambda: RatingPage(session)),
            "audit": LazyPage(lambda: AuditPage(session)),
            "report": LazyPage(lambda: ReportPage(session, self.exports)),
        }
        self._pages: dict[str, QWidget] = {name: self._lazy_pages.get(name, self.results) for name in STEPS}
        self._stack = QStackedWidget()
        self.steps: dict[str, Tile] = {}
        group = QButtonGroup(self)
        for name, page in self._pages.items():
            self._stack.addWidget(page)
            step = self.steps[name] = Tile(name.title(), " ", partial(self.go, name), "step")
            step.setCheckable(True)
            group.addButton(step)
        self._title, self._saved = label(role="title"), label(role="quiet")
        for each in (self._title, self._saved):
            each.setContentsMargins(9, 6, 0, 8)
        steps = scrolling(column(self._title, *self.steps.values(), None, self._saved, spacing=1))
        side = frame("side", column(steps))
        side.setFixedWidth(184)
        side.setContentsMargins(9, 9, 9, 4)
        self.doing, self._progress = label(), QProgressBar(textVisible=False, maximum=1_000)
        self._progress.setFixedWidth(240)
        self._progress.setAccessibleName("Progress of the run")
        self._bar = frame(
            "bar", row(self._progress, self.doing, button("Cancel", session.cancel_run), spacing=14, grow=1)
        )
        self._bar.setContentsMargins(20, 6, 20, 6)
        self.setLayout(
            row(side, column(roomy(self._stack, 980, 560), self._bar, spacing=0, grow=0), spacing=0, grow=1)
        )
        self._bar.hide()
        self._page_at_start = ""
        session.changed.connect(self._show_states)
        session.progressed.connect(self._show_progress)
        session.went.connect(self.go)
        session.first_verdict_came.connect(self._show_first_verdict)
        session.ran.connect(self._after_run)
        rating = session.study.ratings and session.study.ratings.sealed
        self.go("rating" if rating else "results" if session.study.run else "cases")
        self._show_states()
        if late := overdue(session.setup, date.today()):
            session.tell("caution", late, ("Go to Report", partial(self.go, "report")))

    def __getattr__(self, name: str) -> Any:
        """A page by its name, built if need be."""
        if name in STEPS:
            return self._lazy_pages[name].held
        raise AttributeError(name)

    @property
    def current(self) -> str:
        return next(name for name, page in self._pages.items() if page is self._stack.currentWidget())

    def showEvent(self, event: QShowEvent) -> None:
        """Otherwise the first step takes the focus, and looks chosen beside the one that is."""
        if not event.spontaneous():
            self._stack.setFocus()

    def go(self, name: str) -> None:
        if name == "answers":
            self.go("results")
            self.results.read_answers()
            return
        self._stack.setCurrentWidget(self._pages[name])
        self.steps[name].setChecked(True)

    def _show_states(self) -> None:
        study, setup = self.session.study, self.session.setup
        models = counted(len(setup.models), "model") if setup.models else "None yet"
        if study.run is None:
            results = "Not run yet"
        elif study.out_of_date:
            results = "Out of date"
        else:
            results = "Quick check only" if study.run.sampled_from else "Up to date"
        cases = setup.cases and counted(setup.cases.rows, "synthetic case" if setup.synthetic else "case")
        states = {
            "cases": shortened(Rewording(setup.naming)(cases), 26) if cases else "None yet",
            "models": models,
            "scenarios": counted(scenarios, "scenario")
            if (scenarios := len(scenario_titles(setup)))
            else "None chosen",
            "criteria": state_of(setup),
            "results": "Running…" if self.session.is_running else results,
            "rating": edit_panel.state(study),
            "audit": audit_state(setup),
            "report": "Ready to export" if study.run else "Needs a run",
        }
        for name, state in states.items():
            self.steps[name].set_detail(state)
        self._title.setText(shortened(setup.title, 80))
        self._saved.setText(f"Saved as you work, in {shortened(study.file.path.name, 50)}")
        self._saved.setToolTip(tip(str(study.file.path)))

    def _show_progress(self, progress: Progress | None) -> None:
        if self._bar.isHidden() != (progress is None):
            self._bar.setVisible(progress is not None)
            self._page_at_start = self.current if progress else self._page_at_start
            self._show_states()
        if progress:
            self._progress.setValue(int(progress.done * 1_000))
            self.doing.setText(
                " · ".join(filter(None, (shortened(progress.doing, 70), progress.time_left())))
            )

    def _show_first_verdict(self) -> None:
        if self.current == self._page_at_start and self.session.first_verdict:
            self.go("results")
            self._page_at_start = self.current

    def _after_run(self) -> None:
        # Someone who has moved on or changed a setting is still working, and is not pulled away.
        if self.current == self._page_at_start and not self.session.study.out_of_date:
            self.go("results")
        elif self.current != "results":
            self.session.tell("good", "The run has finished.", ("See results", lambda: self.go("results")))
