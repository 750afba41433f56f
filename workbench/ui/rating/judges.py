"""Automatic judges: what each says, and how far the panel bears it out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QMenu

from workbench.domain.errors import InputError
from workbench.domain.finding import Finding
from workbench.domain.message import in_full
from workbench.domain.rating.judges import Judge
from workbench.domain.wording import lowered
from workbench.engine.host.protocol import StopSignal
from workbench.findings.judges import about_judge
from workbench.results.evaluation import Evaluation
from workbench.results.judges import tables as judge_tables
from workbench.results.tables import Grid
from workbench.tasks.glossary import term
from workbench.ui import messages
from workbench.ui.rating.judge_form import KINDS, JudgeDialog
from workbench.ui.results.tab import Tab
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_items, button, clear, column, label, menu_button, row, scrolling
from workbench.ui.widgets.cards import Card, Notice, finding_row
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table
from workbench.workspace.rating import judges

_INTRO = (
    "A judge is a model that scores answers. Its scores are kept apart from people’s. With a panel’s "
    "ratings of "
    "a random sample, the judge is checked, and the two give a more precise figure than the ratings alone."
)


@dataclass(frozen=True)
class _Shown:
    judge: Judge
    about: str
    waiting: bool
    findings: list[Finding]
    grids: tuple[tuple[str, str, Grid], ...]


def _gather(evaluation: Evaluation) -> list[_Shown]:
    helped = term("judge_assisted")
    return [
        _Shown(
            audit.judge,
            f"{judge_tables.about(audit.judged)}\n{judge_tables.progress(audit.judged)}".strip(),
            bool(audit.judged.progress[0]),
            about_judge(audit),
            (
                (
                    "How do the models do?",
                    f"“{helped.title}” is {lowered(helped.explanation)}" * bool(audit.panel),
                    judge_tables.estimates_grid(audit),
                ),
                ("Can the judge be trusted?", judge_tables.ON_BIASES, judge_tables.checks_grid(audit)),
                ("Is it as good in every group?", "", judge_tables.groups_grid(audit)),
            )[: 3 * bool(audit.judge.kind == "columns" or audit.judged.progress[1])],
        )
        for audit in judge_tables.audits(evaluation)
    ]


class JudgesTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._asking, self._scoring = session.job_runner(), session.job_runner()
        self._add = menu_button("Add a judge ▾", self._kinds)
        self._notice, self._cards = Notice(), column(spacing=10)
        page = column(
            row(label(_INTRO, "quiet"), self._add, grow=0), self._notice, scrolling(column(self._cards, None))
        )
        page.setContentsMargins(0, 10, 0, 0)
        self.setLayout(page)

    def _kinds(self, menu: QMenu) -> None:
        add_items(
            menu, ((f"{title}…", partial(self._edit, judges.blank(kind))) for kind, title in KINDS.items())
        )

    def refresh(self) -> None:
        self._add.setEnabled(self.session.study.run is not None)
        if self.session.study.run is None:
            clear(self._cards)
            self._cards.addWidget(label("Run the study first, so that there are answers to judge."))
        self.compute(_gather, self._show)

    def _show(self, found: list[_Shown]) -> None:
        clear(self._cards)
        for each in found:
            judge = each.judge
            tools = [
                button("Edit…", partial(self._edit, judge), name=f"Edit {judge.name}"),
                button("Remove…", partial(self._remove, judge), name=f"Remove {judge.name}"),
            ]
            if each.waiting and not self._scoring.busy:
                tools.insert(0, button("Score the answers…", partial(self._ask, judge), "primary"))
            card = Card(f"{judge.name} (a model)", each.about, *tools)
            self._cards.addWidget(card)
            for finding in each.findings:
                card.body.addWidget(finding_row(finding.severity, finding.message))
            for title, explanation, grid in (grid for grid in each.grids if grid[2].rows):
                card.body.addSpacing(8)
                card.body.addWidget(label(title, "strong"))
                if explanation:
                    card.body.addWidget(label(explanation, "quiet"))
                card.body.addWidget(table := Table(f"{title} {judge.name}"))
                table.show_grid(grid)
                for note in dict.fromkeys(cell.note for line in grid.rows for cell in line if cell.note):
                    card.body.addWidget(label(f"* {in_full(note)}", "quiet"))

    def _edit(self, judge: Judge) -> None:
        JudgeDialog(self.session, self, judge).open()

    def _remove(self, judge: Judge) -> None:
        def apply() -> None:
            judges.remove(self.session.study, judge)
            self.session.changed.emit()

        lost = "The columns stay in your table." if judge.kind == "columns" else "Its scores will be deleted."
        Dialog(self, f"Remove {judge.name}?", f"{lost} People’s ratings are not touched.", apply=apply).open()

    def _ask(self, judge: Judge) -> None:
        def confirm(job: judges.Job) -> None:
            title, what = f"Let {judge.name} score the answers?", label(job.describe())
            intro = "You can stop at any time, and go on later."
            Dialog(self, title, intro, what, None, apply=lambda: self._score(job)).open()

        self._asking.start(lambda *_: judges.planned(self.session.study, judge), confirm)

    def _score(self, job: judges.Job) -> None:
        session = self.session
        if self._scoring.busy:
            raise InputError(messages.judge_busy())

        def work(stop: StopSignal, report: Callable[[float], None]) -> None:
            # An opener of its own, so that stopping it stops nothing else, and the model's memory is freed.
            opener = session.study.new_opener()
            try:
                judges.score(session.study, opener, job, stop, report)
            finally:
                opener.close()

        def progressed(done: float) -> None:
            self._notice.say("note", f"{job.judge.name} is scoring: {done:.0%} done.", [("Stop", stop)])

        def ended(error: object = None) -> None:
            self._notice.hide()
            session.changed.emit()
            if error:
                session.failed.emit(error)

        def stop() -> None:
            self._scoring.cancel()
            ended()
            session.tell("note", messages.judge_stopped(job.judge.name))

        session.allow(*[job.spec] * bool(job.risk))
        self._scoring.start(work, ended, ended, progressed)
        progressed(0)
