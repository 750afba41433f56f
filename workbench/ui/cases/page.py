"""The cases, with what was guessed about them shown and open to correction."""

from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from workbench.domain.task_traits import TASK_TRAITS, task_settings
from workbench.domain.wording import counted, quoted, shortened
from workbench.findings.messages.limitations import suspect_column_withheld
from workbench.intake import typed_questions
from workbench.ui.cases.columns import ColumnsTable
from workbench.ui.cases.groups import GroupsDialog
from workbench.ui.cases.naming import NamingDialog
from workbench.ui.cases.prompt import PromptDialog
from workbench.ui.cases.sources import Sources
from workbench.ui.models.marking_judge import MarkingJudgeDialog
from workbench.ui.open_questions import QuestionCards
from workbench.ui.page import Page
from workbench.ui.results.cut_offs import ask_for_exposure
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    Choice,
    add_item,
    button,
    clear,
    column,
    holding,
    label,
    menu_button,
    row,
    scrolling,
    text_field,
    tip,
)
from workbench.ui.widgets.cards import Card, Notice, finding_row
from workbench.ui.widgets.tables import Table
from workbench.workspace.cases import edit_cases
from workbench.workspace.cases.edit_assumptions import questions_of
from workbench.workspace.cases.edit_groups import group_entries
from workbench.workspace.cases.overview import Overview, overview
from workbench.workspace.results.case_table import value_text


def _field(control: QWidget, explanation: str) -> QWidget:
    control.setToolTip(tip(explanation))
    return holding(column(label(control.accessibleName(), "quiet", wrap=False), control, spacing=3))


class CasesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Cases")
        self._job_runner, self.sources, study = session.job_runner(), Sources(session, self), session.study
        self._asking = session.job_runner()
        self._frame: object = None
        self._note_rows: list[QWidget] = []
        self.add_tools(menu_button("Files ▾", self._fill_files), self.next_button("Models"))
        self.outcome = Choice("True outcome", self._choose_outcome)
        self.task = Choice(
            "Kind of outcome",
            lambda task: session.edit_later(lambda s: edit_cases.with_task(study, s, str(task))),
        )
        self.positive = Choice(
            "Outcome to look for", lambda name: session.edit(lambda s: edit_cases.with_positive(s, name))
        )
        self.favourable = Choice(
            "Decision that benefits the person", lambda name: session.edit(lambda s: s.but(favourable=name))
        )
        self.impact_limit = Choice(
            "Flag impact ratios under",
            lambda limit: session.edit(lambda s: s.but(impact_limit=limit)),
            width=4,
        )
        self.prompt = button("Prompt and marking…", lambda: PromptDialog(session, self).open())
        self.judge = button("Judge…", lambda: MarkingJudgeDialog(session, self).open())
        self._found: Overview | None = None
        self.naming = button("Your words…", self._ask_for_words)
        self.naming.setToolTip(
            tip("Name the outcomes, the decisions and the cases, for results and reports.")
        )
        self._question = Card("What should the models predict?", " ", self.naming, self.prompt, self.judge)
        self.problem = Notice()
        self._question.body.addLayout(
            row(
                _field(self.outcome, "The column that says what really happened in each case."),
                _field(
                    self.task,
                    "Whether the outcome is yes or no, a class, a quantity, or a language model’s answer.",
                ),
                _field(
                    self.positive, "The outcome that the models look for, such as a disease or a default."
                ),
                _field(self.favourable, "Groups are compared on how often they get this decision."),
                _field(
                    self.impact_limit,
                    "A group that gets that decision less often than this, against the reference group, "
                    "is flagged. 0.8 is a convention.",
                ),
                spacing=12,
            )
        )
        self.follow_up = Choice("Follow-up", self._choose_follow_up)
        further = [
            _field(self.follow_up, "How long each case was followed: to the event, or until last seen.")
        ]
        self._settings = {each: text_field(each.title, each.example) for each in task_settings().values()}
        for setting, line in self._settings.items():
            line.editingFinished.connect(partial(self._typed, setting.name, line))
            further.append(_field(line, setting.explanation))
        for field in further:
            field.hide()
        self._question.body.addLayout(row(*further, spacing=12))
        self._question.body.addWidget(self.problem)
        self.columns, self.preview = ColumnsTable(session), Table("The cases")
        self.groups, self._reader = button("Compare groups…", self._ask_about_groups), session.job_runner()
        self.exposure = button("Exposure…", lambda: ask_for_exposure(self, session), "link")
        left = Card(
            "What does each column mean?",
            "These are guesses. Click a kind or a role to change it, and tick the groups to compare.",
            self.exposure,
            self.groups,
        )
        left.body.addWidget(self.columns, 1)
        left.setFixedWidth(630)
        self._table_card = Card("The cases", " ")
        self._table_card.body.addWidget(self.preview, 1)
        self.questions = QuestionCards(session)
        self._notes = column(spacing=0)
        self.notes, self._scroller = Card(), scrolling(self._notes)
        self.notes.title.hide()
        self.notes.body.addWidget(self._scroller)
        # Questions lengthen the page, rather than squeeze what is on it.
        left.setMinimumHeight(280)
        tables = row(left, self._table_card, spacing=10, grow=1)
        parts = column(self._question, self.questions, self.notes, tables, spacing=10, grow=3)
        self.body.addWidget(scrolling(parts), 1)

    def _choose_outcome(self, name: Any) -> None:
        if name is None and self.session.setup.outcome:
            self.session.edit_later(lambda setup: edit_cases.without_outcome(self.session.study, setup))
        elif name not in (None, self.session.setup.outcome):
            self.session.edit_later(lambda setup: edit_cases.with_outcome(self.session.study, setup, name))

    def _choose_follow_up(self, name: Any) -> None:
        if name not in (None, self.session.setup.only("follow_up")):
            self.session.edit_later(lambda s: edit_cases.with_role(self.session.study, s, name, "follow_up"))

    def _ask_about_groups(self) -> None:
        study, setup = self.session.study, self.session.setup
        self._reader.start(
            lambda *_: {name: group_entries(study.cases(setup), name) for name in setup.groups},
            lambda entries: GroupsDialog(self.session, self, entries).open(),
        )

    def _ask_for_words(self) -> None:
        if self._found:
            NamingDialog(self.session, self, self._found.classes, self._found.positive).open()

    def _typed(self, name: str, line: QLineEdit) -> None:
        if line.isModified():
            line.setModified(False)
            self.session.edit(lambda setup: setup.with_task_setting(name, line.text()))

    def _fill_files(self, menu: QMenu) -> None:
        if (cases := self.session.setup.cases) and cases.name == typed_questions.NAME:
            add_item(menu, "Edit the questions…", self.sources.edit_questions)
        add_item(menu, "Replace the cases…", self.sources.choose_replacement)
        add_item(menu, "Read the file differently…", self.sources.read_differently)
        if training := self.session.setup.training:
            add_item(menu, f"Remove the training file {quoted(training.name)}", self.sources.remove_training)
        else:
            add_item(menu, "Add the training file…", self.sources.choose_training)

    def refresh(self) -> None:
        study, setup = self.session.study, self.session.setup
        self._job_runner.start(lambda *_: overview(study, setup), self._show)
        self._asking.start(
            lambda *_: questions_of(study, setup), lambda found: self.questions.show_questions(found, setup)
        )

    def _show(self, found: Overview) -> None:
        setup, binary = found.setup, found.setup.traits.positive_class
        assert setup.cases
        unset: list[tuple[object, str]] = [] if setup.outcome else [(None, "Choose a column")]
        if setup.traits.outcome_optional:
            unset = [(None, "None: people or a judge will rate")]
        written = setup.traits.language
        self._found, naming = found, setup.naming
        self.naming.setVisible(not written)
        self.judge.setVisible(self.session.setup.traits.language)
        self.prompt.setVisible(written or any(map(self.session.study.opener.generates, setup.models)))
        for each in (self.positive, self.favourable, self.impact_limit):
            if field := each.parentWidget():
                field.setVisible(not written)
        for setting, line in self._settings.items():
            if field := line.parentWidget():
                field.setVisible(setting in setup.traits.settings)
            if not line.isModified():
                line.setText(setup.task_settings.get(setting.name, ""))
        self.outcome.offer([*unset, *((each.name, each.name) for each in setup.columns)], setup.outcome)
        timed = setup.only("follow_up")
        times = [
            (c.name, c.name)
            for c in setup.columns
            if c.name == timed or (c.kind == "number" and c.role != "outcome")
        ]
        self.follow_up.offer([*[(None, "Choose a column")] * (not timed), *times], timed)
        if field := self.follow_up.parentWidget():
            field.setVisible(setup.traits.censored)
        self.task.offer(((kind.name, kind.title) for kind in TASK_TRAITS.values()), setup.task)
        classes = [(name, naming.outcome(name)) for name in found.classes]
        decisions = [(name, naming.decision(name)) for name in found.classes]
        self.positive.offer(classes if binary and classes else [(None, "Does not apply")], found.positive)
        self.positive.setEnabled(binary and bool(classes))
        default = "Not set" if binary else "None"
        self.favourable.offer(
            [(None, default if classes else "Does not apply"), *decisions], found.favourable
        )
        self.favourable.setEnabled(bool(classes))
        limits = sorted({setup.impact_limit, *(step / 20 for step in range(10, 20))})
        self.impact_limit.offer(((limit, f"{limit:g}") for limit in limits), setup.impact_limit)
        self.impact_limit.setEnabled(bool(setup.protected and (binary or setup.favourable)))
        self.groups.setEnabled(bool(setup.groups))
        self.exposure.setVisible(binary and not setup.traits.censored)
        self._question.say(
            "What should the models predict?", f"Check these before you go on. {found.outcomes}"
        )
        self.problem.say("problem", found.problem)
        self.columns.columns.load(setup.columns, found.blanks)
        training = (
            f" Training file: {setup.training.name}, {counted(setup.training.rows, 'row')}."
            if setup.training
            else ""
        )
        size = f"{counted(setup.cases.rows, 'row')} and {counted(len(setup.columns), 'column')}"
        self._table_card.say("The cases", f"{shortened(setup.cases.name, 50)}: {size}.{training}")
        if found.frame is not self._frame:
            self._frame = frame = found.frame
            self.preview.show_thumbnails(found.thumbnails)
            self.preview.cells.load(
                list(frame.columns), len(frame), lambda r, c: (value_text(frame.iat[r, c]), False)
            )
            self.preview.fit_columns()
        self._show_notes(found)

    def _show_notes(self, found: Overview) -> None:
        clear(self._notes)
        self._note_rows = [finding_row("note", found.setup.origin)] if found.setup.origin else []
        for finding in found.findings:
            part = finding.message.part(suspect_column_withheld)
            name = part.fields["column"] if part else None
            link = ("Use it anyway", partial(self._restore, name)) if name else None
            self._note_rows.append(finding_row(finding.severity, finding.message, link))
        for each in self._note_rows:
            self._notes.addWidget(each)
            each.show()
        self.notes.setVisible(self._notes.count() > 0)
        self._fit_notes()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_notes()

    def _fit_notes(self) -> None:
        needed = sum(each.heightForWidth(self.width() - 80) for each in self._note_rows)
        self._scroller.setFixedHeight(min(needed, self.height() // 5))

    def _restore(self, name: str) -> None:
        self.session.edit_later(lambda setup: edit_cases.with_role(self.session.study, setup, name, "input"))
