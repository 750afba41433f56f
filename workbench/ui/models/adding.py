"""The ways of adding a model."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workbench.domain.errors import InputError, Question
from workbench.domain.message import joined
from workbench.domain.setup import Setup
from workbench.domain.table import ReadOptions, Table
from workbench.domain.wording import quoted
from workbench.intake.join import likely_ids
from workbench.intake.reading import read_table
from workbench.sdk import Loader, Setting
from workbench.sdk.address_secrets import remember_secrets
from workbench.ui import file_questions, messages
from workbench.ui.session import Session
from workbench.ui.widgets import files
from workbench.ui.widgets.basics import Choice, label, text_field
from workbench.ui.widgets.forms import Dialog, Form
from workbench.workspace.cases import edit_cases
from workbench.workspace.models import edit_models, found_models


class Adding:
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._study, self._parent = session, session.study, parent
        self._job_runner = session.job_runner()

    def recognises(self, path: Path) -> bool:
        if not files.looks_like_table(path):
            return True
        try:
            return bool(self._study.registry.loader_for(str(path)))
        except InputError:
            return False

    def file_kinds(self) -> str:
        suffixes = sorted(
            {suffix for loader in self._study.registry.all(Loader) for suffix in loader.suffixes}
        )
        models = " ".join(f"*{suffix}" for suffix in suffixes)
        return f"Models ({models} MLmodel);;Scorecards (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"

    def choose_files(self) -> None:
        self.add_sources(
            map(str, files.several_to_open(self._parent, "Choose model files", self.file_kinds()))
        )

    def choose_folder(self) -> None:
        if path := files.folder(self._parent, "Choose the model’s folder"):
            self.add_sources([str(path)])

    def add_sources(self, sources: Iterable[str]) -> None:
        for source in sources:
            self._session.edit_later(partial(self._with_source, source=source))

    def _with_source(self, setup: Setup, source: str) -> Setup:
        spec = edit_models.from_source(self._study, source)
        remember_secrets(spec.source)
        return edit_models.with_model(
            self._study, setup, spec.but(name=edit_models.free_name(setup, spec.name))
        )

    def ask_for_source(self, title: str, intro: str, example: str) -> None:
        field = text_field(title, example)

        def apply() -> None:
            if not (source := field.text().strip()):
                raise InputError(messages.source_missing(example))
            if ("://" in source) != ("://" in example):
                raise InputError(messages.source_malformed(example))
            self._study.registry.loader_for(source)
            self.add_sources([source])

        Dialog(self._parent, title, intro, field, apply=apply).open()

    def add_saved(self, loader: str, settings: Mapping[str, Any]) -> None:
        self._session.edit_later(lambda setup: found_models.with_saved(self._study, setup, loader, settings))

    def ask_for_columns(self) -> None:
        setup = self._session.setup
        loaders = [each for each in self._study.registry.ready(Loader) if each.source_kind == "columns"]
        names = [
            each.name
            for each in sorted(setup.columns, key=lambda c: c.role != "answers")
            if each.role != "outcome"
        ]
        form, about = Form(names), label(role="quiet")

        def show(loader: Any) -> None:
            about.setText(loader.explanation)
            form.ask_for(loader.settings, after=kind)
            QTimer.singleShot(0, form, lambda: form.window().adjustSize())

        def apply() -> None:
            loader: Any = kind.value
            edit_models.from_columns(self._study, self._session.setup, loader.name, form.values())
            self.add_saved(loader.name, form.values())

        kind = Choice("Kind of answers", show)
        kind.offer(((each, each.title) for each in loaders), loaders[0 if setup.traits.positive_class else 1])
        show(kind.value)
        intro = "Use a model’s answers that are already in your table. The model itself is not needed."
        Dialog(self._parent, "Add saved answers", intro, kind, about, form, apply=apply).open()

    def choose_second_file(self) -> None:
        if path := files.to_open(self._parent, "Choose the file of saved answers", files.TABLES):
            self.join(path)

    def join(self, path: Path, options: ReadOptions | None = None) -> None:
        given, own = options or ReadOptions(), edit_cases.as_table(self._study.cases())

        def read(*_: object) -> tuple[Table, tuple[str, str] | None]:
            other = read_table(path, given)
            return other, likely_ids(own, other)

        def failed(error: Exception) -> None:
            if isinstance(error, Question):
                choices = file_questions.choices_for(error, given, lambda new: self.join(path, new))
                self._session.tell("question", error.message, *choices)
            else:
                self._session.failed.emit(error)

        self._job_runner.start(read, lambda found: self._ask_for_ids(own, *found), failed)

    def _ask_for_ids(self, own: Table, other: Table, guess: tuple[str, str] | None) -> None:
        def ids_of(name: str, title: str, table: Table) -> Setting:
            return Setting(name=name, title=title, kind="choice", choices=tuple(table.frame.columns))

        settings = (
            ids_of("own", "Id column of the cases", own),
            ids_of("other", "Id column of the answers", other),
        )
        form = Form().ask_for(settings, dict(zip(("own", "other"), guess or (), strict=False)))

        def apply() -> None:
            if len(ids := form.values()) < 2:
                raise InputError(messages.no_id_column())
            before = {each.name for each in self._session.setup.columns}
            self._session.edit_later(
                lambda setup: edit_cases.with_joined(self._study, setup, other, (ids["own"], ids["other"])),
                then=lambda: self._after_join(before, len(own.notes)),
            )

        intro = f"Rows of {quoted(other.name)} are matched to the cases by id, in whatever order they come."
        Dialog(self._parent, "Match the answers to the cases", intro, form, apply=apply).open()

    def _after_join(self, before: set[str], old_notes: int) -> None:
        setup = self._session.setup
        assert setup.cases
        added = [each.name for each in setup.columns if each.name not in before]
        self._session.went.emit("models")
        self._session.tell("note", joined(messages.columns_added(added), *setup.cases.notes[old_notes:]))
        self.ask_for_columns()
