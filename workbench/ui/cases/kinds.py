"""The kind of review, or the organisation's own template."""

from functools import partial
from pathlib import Path

from workbench.domain.setup import Setup
from workbench.ui import file_questions
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import button
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.flow import Flow
from workbench.workspace.cases.next_file import MissingColumns, Renamed
from workbench.workspace.start import review_kinds, review_templates, template_messages


def apply_template(session: Session, path: Path, renamed: Renamed | None = None) -> None:
    study, answered = session.study, renamed or {}

    def edit(setup: Setup) -> Setup:
        return review_templates.onto(study, setup, review_templates.read_template(path), answered)

    def failed(error: Exception) -> None:
        if isinstance(error, MissingColumns):
            asked, choices = file_questions.about_column(
                error, answered, partial(apply_template, session, path)
            )
            session.tell("question", asked, *choices)
        else:
            session.failed.emit(error)

    def then() -> None:
        template = review_templates.read_template(path)
        review_templates.draft_panel(study, template)
        session.changed.emit()
        if absent := review_templates.models_not_given(template, session.setup):
            session.tell("caution", template_messages.models_not_given(absent))

    session.edit_later(edit, failed, then)


class Kinds(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._buttons, line = session, {}, Flow()
        for name, kind in review_kinds.kinds().items():
            self._buttons[name] = button(kind.title, partial(self._choose, name), "toggle")
            self._buttons[name].setCheckable(True)
        line.set_items(
            [*self._buttons.values(), button("Our own template…", self._choose_template, "toggle")]
        )
        self.body.insertWidget(1, line)
        self.show_kind(session.setup)

    def show_kind(self, setup: Setup) -> None:
        about = "This chooses the words, criteria, scenarios and report sections to start from."
        self.say("What is being reviewed?", "" if setup.review.kind else about)
        for name, each in self._buttons.items():
            each.setChecked(name == setup.review.kind)

    def _choose(self, name: str) -> None:
        self._session.edit_later(lambda setup: review_kinds.with_kind(self._session.study, setup, name))

    def _choose_template(self) -> None:
        if path := files.to_open(self, "Choose a review template", "Review templates (*.review)"):
            apply_template(self._session, path)
