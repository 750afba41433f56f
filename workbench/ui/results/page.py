"""The results of the latest run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabWidget

from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE
from workbench.domain.selection import InBins, Selection
from workbench.domain.time_order import date_columns
from workbench.findings.kept_replies import age_of
from workbench.results.answers.profile import ProfileRow
from workbench.results.credit.portfolio import has_back_test
from workbench.results.evaluation import ModelEntry
from workbench.ui import messages
from workbench.ui.page import Page
from workbench.ui.plots.card import ChartCard, Legend
from workbench.ui.report.exports import Exports
from workbench.ui.report.layout import ask_for_comment
from workbench.ui.results.answers.tab import AnswersTab
from workbench.ui.results.back_test import BackTestTab
from workbench.ui.results.cost import CostTab
from workbench.ui.results.decisions import DecisionsTab
from workbench.ui.results.explore import ExploreTab
from workbench.ui.results.figures import FiguresTab
from workbench.ui.results.first_verdict import FirstVerdictView
from workbench.ui.results.follow_up import FollowUpTab
from workbench.ui.results.history import HistoryTab
from workbench.ui.results.language_profile import ProfileTab
from workbench.ui.results.over_time import OverTimeTab
from workbench.ui.results.robustness import RobustnessTab
from workbench.ui.results.selection_history import SelectionHistory
from workbench.ui.results.stability import StabilityTab
from workbench.ui.results.tab import Tab
from workbench.ui.results.verdict import VerdictTab
from workbench.ui.results.weak_spots import WeakSpotsTab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, button, column, holding, named, refill, row
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.lazy_page import LazyPage
from workbench.workspace.effective_setup import effective_setup
from workbench.workspace.first_verdict import FirstVerdict

_TABS: dict[str, tuple[str, Callable[..., Tab]]] = {
    "verdict": ("Verdict", VerdictTab),
    "answers": ("Answers", AnswersTab),
    "profile": ("Profile", ProfileTab),
    "explore": ("Explore", ExploreTab),
    "follow_up": ("Follow-up", FollowUpTab),
    "robustness": ("Robustness", RobustnessTab),
    "decisions": ("Decisions", DecisionsTab),
    "back_test": ("Back-test", BackTestTab),
    "stability": ("Stability", StabilityTab),
    "weak_spots": ("Weak spots", WeakSpotsTab),
    "over_time": ("Over time", OverTimeTab),
    "cost": ("Cost", CostTab),
    "history": ("History", HistoryTab),
}
_BY_SET = ("answers", "explore", "follow_up", "decisions", "back_test", "stability", "over_time", "figures")
_OF_TOPIC = {"time": "over_time", "grades": "back_test", "stability": "stability"}


class ResultsPage(Page):
    def __init__(self, session: Session, exports: Exports) -> None:
        super().__init__(session, "Results")
        self._legend, self.stale = Legend(), Notice()
        self.case_set = Choice("Cases shown", self._look_at, width=26)
        self._export = button("Export report", exports.report, "primary")
        self.header.takeAt(1)
        self.header.addSpacing(16)
        self.header.addWidget(self._legend, 1)
        self._next = button("Next review…", session.next_review_wanted.emit)
        self.add_tools(self._next, self.run_button(""), self._export)
        SelectionHistory.of(session)
        self.tabs = named(QTabWidget(), "Views of the results")
        builders = _TABS | {"figures": ("Figures", partial(FiguresTab, exports=exports))}
        builders["answers"] = "Answers", partial(AnswersTab, exports=exports)
        self._tabs = {name: LazyPage(partial(self._built, build)) for name, (_, build) in builders.items()}
        for name, (title, _) in builders.items():
            self.tabs.addTab(self._tabs[name], title)
        self.case_set.setProperty("role", "small")
        corner = row(self.case_set)
        corner.setContentsMargins(0, 0, 0, 4)
        self.tabs.setCornerWidget(holding(corner))
        self.tabs.currentChanged.connect(self.invalidate)
        self._waiting = Card("", " ")
        self._waiting.body.addLayout(row(self.run_button(), None))
        self._empty, self._first = holding(column(self._waiting, None)), column()
        self._first_shown: FirstVerdict | None = None
        self.body.setSpacing(4)
        for widget, stretch in ((self.stale, 0), (self._empty, 1), (self.tabs, 1)):
            self.body.addWidget(widget, stretch)
        self.body.addLayout(self._first, 0)
        self._was_running = False
        session.first_verdict_came.connect(self.invalidate)
        session.selected.connect(self.invalidate)
        session.progressed.connect(self._note_running)

    def _built(self, build: Callable[[Session], Tab]) -> Tab:
        tab = build(self.session)
        if opened := getattr(tab, "opened", None):
            opened.connect(self._open_finding)
        if isinstance(tab, ProfileTab):
            tab.read.connect(self.read_answers)
        for card in tab.findChildren(ChartCard):
            card.pinned.connect(partial(ask_for_comment, self, self.session))
        return tab

    def __getattr__(self, name: str) -> Any:
        """A tab by its name, built if need be."""
        if name in (*_TABS, "figures"):
            return self._tabs[name].held
        raise AttributeError(name)

    def _note_running(self, progress: object) -> None:
        if self.session.setup.review.watch:
            self._tabs["history"].held  # noqa: B018 - it asks the probes when the run ends
        if self._was_running != (progress is not None):
            self._was_running = progress is not None
            self.invalidate()

    def refresh(self) -> None:
        study, running = self.session.study, self.session.is_running
        run = study.run
        if (first := self.session.first_verdict) is not self._first_shown:
            self._first_shown = first
            refill(self._first, [FirstVerdictView(first)] if first else [])
            self.body.setStretchFactor(self._first, int(first is not None))
        self._empty.setVisible(run is None and first is None)
        self.tabs.setVisible(run is not None)
        self._export.setEnabled(run is not None)
        self._next.setVisible(run is not None)
        by_set = self.tabs.currentWidget() in [self._tabs[name] for name in _BY_SET]
        self.tabs.cornerWidget().setVisible(bool(run and len(run.sets) > 1 and by_set))
        if running:
            self._waiting.say(
                "Running…", "The results will appear here. You can look at the other steps in the meantime."
            )
        else:
            self._waiting.say("No results yet", "Check the cases, add your models, and press Run.")
        text = messages.results_out_of_date()
        again = "Run again" if study.out_of_date else "Run all the cases"
        if not study.out_of_date:
            whole, part = (run.sampled_from, run.setup.cases) if run else (None, None)
            text = messages.quick_check(part.rows, whole.rows) if whole and part else NO_MESSAGE
        self.stale.say("caution", text, [] if running else [(again, self.session.run)])
        if run and not text:
            self.stale.say("note", age_of(run), [] if running else [("Ask again", self.session.ask_again)])
        if run is None:
            return
        applies = {
            "over_time": date_columns(run.setup),
            "back_test": has_back_test(effective_setup(run, study.setup), run),
            "stability": run.references,
            "decisions": not (run.setup.traits.numeric or run.setup.traits.censored) and run.setup.outcome,
            "follow_up": run.setup.traits.censored,
            "weak_spots": not run.setup.traits.censored,
            "answers": run.setup.traits.language or any(each.probe for each in run.sets),
            "profile": any(each.probe for each in run.sets),
            "robustness": run.setup.scenarios,
            "cost": not all(spec.saved for spec in run.setup.models),
            "history": len(study.runs) > 1 or any("://" in spec.source for spec in run.setup.models),
        }
        for name, wanted in applies.items():
            self.tabs.setTabVisible(self.tabs.indexOf(self._tabs[name]), bool(wanted))
        self._legend.show_models(
            [ModelEntry(m.name, m.name, run.setup.look_of(m.name), False) for m in run.setup.models]
        )
        titles = {each.name: each.title for each in run.setup.scenarios} | {
            each.name: each.title for each in run.setup.probes
        }
        stressed = [
            ((s.scenario, s.strength), titles[s.scenario] + f", {s.strength:.0%} strength" * (not s.other))
            for s in run.sets
            if s.strength
        ]
        self.case_set.offer([(None, "Cases as supplied"), *stressed], study.selection.under)

    def show_changes(self) -> None:
        self.refresh()  # The tab is hidden until there are two runs.
        self.tabs.setCurrentWidget(self._tabs["history"])

    def read_answers(self, profile_row: ProfileRow | None = None) -> None:
        if profile_row:
            self.answers.look_at(profile_row)
        self.tabs.setCurrentWidget(self._tabs["answers"])

    def _look_at(self, place: Any) -> None:
        self.session.select(self.session.study.selection.without("cases").but(under=place))

    def _open_finding(self, finding: Finding) -> None:
        chosen = finding.case_set
        selection = (finding.selection or Selection()).but(
            under=chosen and (chosen.scenario, chosen.strength)
        )
        self.session.select(selection)
        if finding.measure:
            self.explore.look(
                group_measure=finding.measure, group_view=None, measure=finding.measure, comparison_view=None
            )
        if isinstance(clause := selection.clause("calibration"), InBins):
            self.explore.look(focus=clause.model, calibration_view=None)
        self.tabs.setCurrentWidget(self._tabs[_OF_TOPIC.get(finding.topic, "explore")])
