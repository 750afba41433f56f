"""Reading further files into an open study."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.domain.errors import InputError, Question
from workbench.domain.message import NO_MESSAGE, joined
from workbench.domain.setup import Setup
from workbench.domain.table import ReadOptions, Table
from workbench.intake import typed_questions
from workbench.intake.reading import read_table
from workbench.sdk import Setting
from workbench.ui import file_questions, messages
from workbench.ui.cases.questions import QuestionsDialog
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.forms import Dialog, Form
from workbench.workspace.cases import edit_cases, next_file
from workbench.workspace.cases.messages import new_cases_lack_columns
from workbench.workspace.overwriting import keep_last_review
from workbench.workspace.start import review_templates, template_messages

_READING = (
    Setting(name="header", title="First row names the columns", kind="choice", choices=("yes", "no")),
    Setting(name="skip_rows", title="Rows to skip at the top", kind="whole", minimum=0),
    Setting(name="sheet", title="Sheet"),
    Setting(
        name="separator", title="Separator", kind="choice", choices=(",", ";", "tab", "|", "space", "none")
    ),
    Setting(name="decimal", title="Decimal mark", kind="choice", choices=(".", ",")),
    Setting(
        name="date_order",
        title="Dates",
        kind="choice",
        choices=("dmy", "mdy"),
        help="dmy: day first. mdy: month first.",
    ),
    Setting(name="year", title="The year in 24-01-31", kind="choice", choices=("first", "last")),
    Setting(name="hidden_rows", title="Hidden or filtered rows", kind="choice", choices=("keep", "skip")),
    Setting(name="encoding", title="Encoding", help="Such as utf-8, cp1252 or shift_jis."),
)


def read_into(
    session: Session,
    path: Path,
    use: Callable[[Setup, Table], Setup],
    options: ReadOptions | None = None,
    then: Callable[[], None] | None = None,
    read: Callable[[Path, ReadOptions], Table] = read_table,
    anyway: Callable[[], None] | None = None,
) -> None:
    given = options or ReadOptions()

    def failed(error: Exception) -> None:
        if isinstance(error, Question):
            choices = file_questions.choices_for(
                error, given, lambda new: read_into(session, path, use, new, then, read, anyway)
            )
            session.tell("question", error.message, *choices)
        elif isinstance(error, InputError) and anyway and error.message.has(new_cases_lack_columns):
            session.tell("problem", error.message, ("Go on without", anyway))
        else:
            session.failed.emit(error)

    session.edit_later(lambda setup: use(setup, read(path, given)), failed, then)


class Sources:
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._study, self._parent = session, session.study, parent

    def _replace(self, path: Path, options: ReadOptions | None = None, *, checked: bool = False) -> None:
        """With `options`, the file is read afresh, and otherwise as the last one was."""

        kept = NO_MESSAGE

        def use(setup: Setup, table: Table) -> Setup:
            nonlocal kept
            new = (next_file.with_next_files if checked else edit_cases.with_new_cases)(
                self._study, setup, table
            )
            kept = kept or keep_last_review(self._study.file, new)
            return new

        self._session.source = path
        before = {column.name for column in self._session.setup.columns if column.role == "answers"}

        def warn() -> None:
            if lost := sorted(before - {column.name for column in self._session.setup.columns}):
                self._session.tell(
                    "caution", joined(messages.saved_answers_lost(lost), kept), ("Undo", self._session.undo)
                )
            elif kept:
                self._session.tell("note", kept)

        read = read_table if options else partial(next_file.read_next, self._session.setup)
        read_into(self._session, path, use, options, warn, read, partial(self._replace, path))

    def choose_replacement(self) -> None:
        if path := files.to_open(self._parent, "Choose the new table of cases", files.TABLES):
            self._replace(path, checked=True)

    def edit_questions(self) -> None:
        def use(table: Table) -> None:
            kept = NO_MESSAGE

            def edit(setup: Setup) -> Setup:
                nonlocal kept
                new = edit_cases.with_new_cases(self._study, setup, table)
                kept = kept or keep_last_review(self._study.file, new)
                return new

            self._session.edit_later(edit, then=lambda: self._session.tell("note", kept))

        QuestionsDialog(self._parent, use, typed_questions.rows_of(self._study.cases().cells.read)).open()

    def read_differently(self) -> None:
        path = self._session.source or files.to_open(self._parent, "Choose the table of cases", files.TABLES)
        if path is None:
            return
        form = Form().ask_for(_READING)

        def apply() -> None:
            options = ReadOptions()
            for name, value in form.values().items():
                options = file_questions.answered(options, name, str(value))
            self._replace(path, options)

        Dialog(
            self._parent,
            "Read the file differently",
            "Whatever is not set here is detected.",
            form,
            apply=apply,
        ).open()

    def save_template(self) -> None:
        kinds = {files.TEMPLATE: "Review template"}
        if path := files.to_save(self._parent, "Save as a template", self._session.setup.title, kinds):
            try:
                review_templates.save_template(self._study, path)
                self._session.tell("good", template_messages.template_saved(path.name))
            except InputError as error:
                self._session.failed.emit(error)

    def choose_training(self) -> None:
        if path := files.to_open(
            self._parent, "Choose the file that the models were trained on", files.TABLES
        ):
            self.read_training(path)

    def read_training(self, path: Path) -> None:
        read_into(
            self._session, path, lambda setup, table: edit_cases.with_training(self._study, setup, table)
        )

    def remove_training(self) -> None:
        self._session.edit_later(lambda setup: edit_cases.with_training(self._study, setup, None))
