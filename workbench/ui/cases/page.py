"""The cases, with what was guessed about them shown and open to correction."""

from functools import partial

from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar

from workbench.domain.wording import counted, quoted, shortened
from workbench.findings.messages.limitations import suspect_column_withheld
from workbench.intake import typed_questions
from workbench.ui.cases.columns import ColumnsTable
from workbench.ui.cases.found_models import FoundModels
from workbench.ui.cases.kinds import Kinds
from workbench.ui.cases.sources import Sources
from workbench.ui.cases.understood import Understood
from workbench.ui.open_questions import QuestionCards
from workbench.ui.page import Page
from workbench.ui.session import Session
from workbench.ui.widgets.basics import (
    add_item,
    button,
    clear,
    column,
    menu_button,
    named,
    scrolling,
)
from workbench.ui.widgets.cards import Card, finding_row
from workbench.ui.widgets.tables import Table
from workbench.workspace.cases import edit_cases
from workbench.workspace.cases.edit_assumptions import questions_of
from workbench.workspace.cases.overview import Overview, overview
from workbench.workspace.models.saved_outputs import Offer, suggestions
from workbench.workspace.results.case_table import value_text


class CasesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Cases")
        self._job_runner, self.sources = session.job_runner(), Sources(session, self)
        self._asking = session.job_runner()
        self._frame: object = None
        self._to_models = self.next_button("Models")
        self._to_criteria = button(
            "Next: check the criteria", lambda: session.went.emit("criteria"), "primary"
        )
        self._to_criteria.hide()
        self.tabs, stack = (
            named(QTabBar(drawBase=False, expanding=False), "Views of the cases"),
            QStackedWidget(),
        )
        self.header.insertSpacing(1, 14)
        self.header.insertWidget(2, self.tabs)
        self.add_tools(menu_button("Files ▾", self._fill_files), self._to_models, self._to_criteria)
        self._kinds, self.understood, self._models = Kinds(session), Understood(session), FoundModels(session)
        self.questions, self._notes, self.notes = QuestionCards(session), column(spacing=0), Card()
        self.notes.title.hide()
        self.notes.body.addLayout(self._notes)
        self.columns, self.preview = ColumnsTable(session), Table("The cases")
        columns = Card(
            "What does each column mean?", "These are guesses. Click a kind or a role to change it."
        )
        columns.body.addWidget(self.columns, 1)
        self._table_card = Card("The cases", " ")
        self._table_card.body.addWidget(self.preview, 1)
        cards = self._kinds, self.understood, self.questions, self._models, self.notes
        set_up = scrolling(column(*cards, None, spacing=8))
        for title, view in (("Set-up", set_up), ("Columns", columns), ("The table", self._table_card)):
            self.tabs.addTab(title)
            stack.addWidget(view)
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.body.addWidget(stack, 1)

    def _fill_files(self, menu: QMenu) -> None:
        if (cases := self.session.setup.cases) and cases.name == typed_questions.NAME:
            add_item(menu, "Edit the questions…", self.sources.edit_questions)
        if self.session.study.run:
            add_item(menu, "Next review…", self.session.next_review_wanted.emit)
        else:
            add_item(menu, "Replace the cases…", self.sources.choose_replacement)
        add_item(menu, "Save as a template…", self.sources.save_template)
        add_item(menu, "Read the file differently…", self.sources.read_differently)
        if training := self.session.setup.training:
            add_item(menu, f"Remove the training file {quoted(training.name)}", self.sources.remove_training)
        else:
            add_item(menu, "Add the training file…", self.sources.choose_training)

    def refresh(self) -> None:
        study, setup = self.session.study, self.session.setup
        self._job_runner.start(
            lambda *_: (overview(study, setup), suggestions(study.cases(setup))),
            lambda both: self._show(*both),
        )
        self._asking.start(
            lambda *_: questions_of(study, setup), lambda found: self.questions.show_questions(found, setup)
        )

    def _show(self, found: Overview, offers: list[Offer]) -> None:
        setup = found.setup
        assert setup.cases
        self._kinds.show_kind(setup)
        self.understood.show_overview(found)
        self._models.show_models(setup, found.frame, offers)
        # Saved answers need no permission and take no scenario, so nothing is left to do on those pages.
        all_saved = bool(setup.models) and all(spec.saved for spec in setup.models)
        self._to_models.setVisible(not all_saved)
        self._to_criteria.setVisible(all_saved)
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
        rows = [finding_row("note", found.setup.origin)] if found.setup.origin else []
        for finding in found.findings:
            part = finding.message.part(suspect_column_withheld)
            name = part.fields["column"] if part else None
            link = ("Use it anyway", partial(self._restore, name)) if name else None
            rows.append(finding_row(finding.severity, finding.message, link))
        for each in rows:
            self._notes.addWidget(each)
            each.show()
        self.notes.setVisible(self._notes.count() > 0)

    def _restore(self, name: str) -> None:
        self.session.edit_later(lambda setup: edit_cases.with_role(self.session.study, setup, name, "input"))
