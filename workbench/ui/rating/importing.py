"""Importing ratings from a spreadsheet: the guessed layout, to correct, beside what it would add."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.domain.errors import InputError, Question
from workbench.domain.message import joined
from workbench.domain.table import ReadOptions, Table
from workbench.domain.wording import quoted
from workbench.intake.rating_tables import ColumnOrValue, RatingLayout
from workbench.intake.reading import read_table
from workbench.ui import file_questions, messages
from workbench.ui.rating.imported_scales import ImportedScales
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, clear, column, label, row, scrolling, text_field
from workbench.ui.widgets.cards import notice_in
from workbench.ui.widgets.checklist import Checklist
from workbench.ui.widgets.forms import Dialog
from workbench.workspace import unexpected_errors
from workbench.workspace.number_input import parse_number
from workbench.workspace.rating import import_plan
from workbench.workspace.rating.import_plan import Plan
from workbench.workspace.rating.importing import add_imported

_STRATUM = "High risk"
_DRAWN = (
    (None, "Choose…"),
    (True, "At random, or all of them"),
    (_STRATUM, "As high-risk cases: a stratum with figures and criteria of its own"),
    (False, "In another way, or not known: keep them out of the headline figures"),
)


def import_ratings(session: Session, parent: QWidget) -> None:
    try:
        import_plan.results(session.study)
    except InputError as error:
        session.failed.emit(error)
        return
    if path := files.to_open(parent, "Choose the spreadsheet of ratings", files.TABLES):
        _read(session, parent, path, ReadOptions())


def _read(session: Session, parent: QWidget, path: Path, options: ReadOptions) -> None:
    def work(*_: object) -> tuple[Table, RatingLayout]:
        table = read_table(path, options)
        return table, import_plan.guessed_layout(session.study, table)

    def failed(error: Exception) -> None:
        if isinstance(error, Question):
            choices = file_questions.choices_for(
                error, options, lambda new: _read(session, parent, path, new)
            )
            session.tell("question", error.message, *choices)
        else:
            session.failed.emit(error)

    session.job_runner().start(work, lambda found: ImportDialog(session, parent, *found).open(), failed)


class ImportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, table: Table, guess: RatingLayout) -> None:
        self._session, self._table, self._job_runner = session, table, session.job_runner()
        self._plan: Plan | None = None
        self._meanings = ImportedScales(self._look)
        self._form, self._preview = QFormLayout(), column(spacing=4)
        self._form.setVerticalSpacing(4)
        self._ask(guess)
        self._ticks = Checklist("Columns of ratings")
        self._ticks.offer(list(table.frame.columns), guess.ratings)
        self._ticks.list.setMinimumHeight(120)
        self._ticks.list.itemChanged.connect(self._look)
        sides = row(
            self._form, column(label("Columns of ratings", "strong"), self._ticks, spacing=4), spacing=18
        )
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        preview = scrolling(column(self._preview, None))
        preview.setMinimumHeight(110)
        intro = (
            f"Check how {quoted(table.name)} is read. It must hold people’s ratings; add a model’s as a "
            "judge."
        )
        super().__init__(parent, "Import ratings", intro, column(sides, preview, grow=1), apply=self._import)
        self.finished.connect(self._job_runner.close)
        self.resize(900, 640)
        self._look()

    def _choice(self, title: str, choices: Any, current: object) -> Choice:
        made = Choice(title, self._look, width=30)
        made.offer(choices, current)
        self._form.addRow(label(title, wrap=False), made)
        return made

    def _ask(self, guess: RatingLayout) -> None:
        study, names = self._session.study, list(self._table.frame.columns)
        setup, rubric = import_plan.results(study).setup, import_plan.frozen_rubric(study)
        columns = [(ColumnOrValue(name), f"In the column {quoted(name)}") for name in names]
        models = [(ColumnOrValue(fixed=spec.name), f"Always {spec.name}") for spec in setup.models]
        asked = (rubric or import_plan.drafted_rubric(study)).questions
        titles = dict.fromkeys([question.title for question in asked] + ["Rating"] * (rubric is None))
        own = [(each.name, f"Its column {quoted(each.name)}") for each in setup.columns]
        alone = Path(self._table.name).stem
        self._case = self._choice("The case", columns, ColumnOrValue(guess.case))
        self._matches = self._choice("In the study, that is", [*own, (None, "Its row number")], guess.matches)
        self._model = self._choice("The model", [*columns, *models], guess.model)
        rivals = [(None, "None: each answer was rated alone"), *columns, *models]
        self._rival = self._choice("The model of answer B", rivals, guess.rival)
        raters = [
            (None, "Each ticked column is a rater"),
            *columns,
            (ColumnOrValue(fixed=alone), f"Always {alone}"),
        ]
        self._rater = self._choice("The rater", raters, guess.rater)
        questions = [(None, "Each ticked column is a question"), *columns]
        questions += [(ColumnOrValue(fixed=title), f"Always {quoted(title)}") for title in titles]
        self._question = self._choice("The question", questions, guess.question)
        self._ends = text_field("Lowest point", "Guessed"), text_field("Highest point", "Guessed")
        if rubric is None:
            self._form.addRow(
                label("Scales run from", wrap=False), row(self._ends[0], label("to"), self._ends[1])
            )
            for end in self._ends:
                end.textEdited.connect(self._look)
        self._drawn = Choice("How the cases were picked", width=30)
        self._drawn.offer(_DRAWN)
        self._form.addRow(label("How the cases were picked", wrap=False), self._drawn)

    def _layout(self) -> RatingLayout:
        ends = [end.text().strip() for end in self._ends]
        if any(ends) and not all(ends):
            raise InputError(messages.half_a_scale())
        chosen: dict[str, Any] = {
            name: getattr(self, f"_{name}").value
            for name in ("case", "matches", "model", "rival", "rater", "question")
        }
        low, high = (parse_number(end or "0", "An end of the scale") for end in ends)
        return RatingLayout(
            **chosen | {"case": chosen["case"].column},
            ratings=tuple(self._ticks.ticked),
            scale=(low, high) if all(ends) else None,
            lower_is_better=self._meanings.lower_is_better,
        )

    def _look(self, *_: object) -> None:
        self._plan, study, table = None, self._session.study, self._table
        critical = dict(self._meanings.critical)
        self.notice.hide()
        try:
            layout = self._layout()
        except InputError as error:
            self._job_runner.cancel()
            self._refused(error)
        else:
            self._job_runner.start(
                lambda *_: import_plan.planned(study, table, layout, critical), self._show, self._refused
            )

    def _refused(self, error: Exception) -> None:
        clear(self._preview)
        notice_in(self._preview, "problem", unexpected_errors.message_for(error))

    def _show(self, plan: Plan) -> None:
        self._plan = plan
        clear(self._preview)
        self._preview.addWidget(label(plan.describe(), "strong"))
        self._preview.addWidget(label(plan.example, "quiet"))
        if plan.every_case and self._drawn.value is None:
            self._drawn.offer(_DRAWN, True)
        for note in plan.notes:
            notice_in(self._preview, "caution", note)
        for question in plan.kept:
            self._preview.addWidget(label(import_plan.described_as_kept(question)))
        for question in plan.guessed:
            self._preview.addLayout(self._meanings.fields(question))

    def _import(self) -> None:
        session, plan, at_random, name = self._session, self._plan, self._drawn.value, self._table.name
        if plan is None:
            raise InputError(messages.still_checking() if self._job_runner.busy else messages.problem_above())
        if at_random is None:
            raise InputError(messages.sampling_unstated())

        if undecided := [each.title for each in plan.guessed if self._meanings.undecided(each)]:
            raise InputError(messages.good_answer_unstated(undecided))

        def done(merged: Any) -> None:
            session.changed.emit()
            session.tell("note", joined(merged.describe(), *(n for n in plan.notes if n.startswith("Left"))))

        session.job_runner(must_finish=True).start(
            lambda *_: add_imported(
                session.study,
                plan.rubric,
                plan.rows,
                at_random is True,
                name,
                _STRATUM * (at_random == _STRATUM),
            ),
            done,
        )
