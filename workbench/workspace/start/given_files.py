"""Several files given at once: which holds the cases, and what each of the others is for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.domain.cases import encode
from workbench.domain.errors import InputError, Question
from workbench.domain.review_template import SUFFIX, ReviewTemplate
from workbench.domain.setup import Setup
from workbench.domain.table import ReadOptions, Table, plain_name
from workbench.intake.join import likely_ids
from workbench.intake.reading import read_table
from workbench.registry import discover
from workbench.sdk import Loader
from workbench.workspace.cases import edit_cases, next_file
from workbench.workspace.cases.screening import screened
from workbench.workspace.models import edit_models
from workbench.workspace.start import review_kinds, review_templates
from workbench.workspace.start import template_messages as messages
from workbench.workspace.study import Study

_TRAINING = re.compile(r"(?i)(?<![a-z])(train|dev(?![a-z])|development)")


@dataclass(frozen=True)
class Given:
    """The files, with what the user has answered about them so far."""

    tables: Sequence[Path]
    others: Sequence[Path] = ()
    """Models, and at most one template."""
    options: Mapping[Path, ReadOptions] = field(default_factory=dict)
    renamed: next_file.Renamed = field(default_factory=dict)


class FileQuestion(InputError):
    """A reader's question, with the file that it is about."""

    def __init__(self, path: Path, question: Question) -> None:
        super().__init__(question.message)
        self.path, self.question = path, question


@dataclass
class Sorted:
    """What each file turned out to be."""

    source: Path
    cases: Table
    template: ReviewTemplate | None
    joined: list[Table] = field(default_factory=list)
    training: Table | None = None
    models: list[Path] = field(default_factory=list)
    unplaced: list[Path] = field(default_factory=list)


def _names(table: Table) -> set[str]:
    return set(map(plain_name, table.frame.columns))


def _with_models_apart(given: Given) -> Given:
    """A scorecard, or a model in a .json, .txt or .sav file, has the ending of a table."""
    if len(given.tables) < 2:
        return given
    loaders = [each for each in discover().all(Loader) if each.source_kind == "file"]

    def is_model(path: Path) -> bool:
        try:
            return any(loader.accepts(str(path)) for loader in loaders)
        except Exception:  # Reading it as a table will name the fault.
            return False

    models = list(filter(is_model, given.tables))
    tables = [path for path in given.tables if path not in models]
    return replace(given, tables=tables, others=[*given.others, *models])


def sort_files(given: Given, last: Setup | None = None) -> Sorted:
    """With a template among them, or the `last` review, the cases are read as they were then."""
    given = _with_models_apart(given)
    templates = [path for path in given.others if path.suffix.lower() == SUFFIX]
    template = review_templates.read_template(templates[0]) if templates else None
    known, tables = template.setup if template else last, {}
    earlier = template.reading if template else None
    for path in given.tables:
        options = given.options.get(path, ReadOptions())
        try:
            tables[path] = (
                next_file.read_next(known, path, options, earlier) if known else read_table(path, options)
            )
        except Question as question:
            raise FileQuestion(path, question) from None
    if templates and not tables:
        raise InputError(messages.template_needs_cases(templates[0].name))
    if not tables:
        raise InputError(messages.no_table_among_files())

    def likeness(path: Path) -> tuple[bool, int, int]:
        names = _names(tables[path])
        shared = sum(plain_name(each.name) in names for each in known.columns) if known else 0
        return not _TRAINING.search(path.stem), shared, len(names)

    source = max(tables, key=likeness)
    found = Sorted(source, tables.pop(source), template)
    found.models = [path for path in given.others if path not in templates]
    for path, table in tables.items():
        alike = len(_names(table) & _names(found.cases)) > max(2, len(_names(found.cases)) / 2)
        if _TRAINING.search(path.stem) and found.training is None:
            found.training = table
        elif not alike and (likely_ids(found.cases, table) or (known and next_file.joins_for(known, table))):
            found.joined.append(table)
        else:
            found.unplaced.append(path)
    return found


def _with_answers_apart(study: Study, setup: Setup, training: Table) -> Setup:
    """Chances or outcomes in a column that the training file lacks are a model's, whatever it is called."""
    cases = study.cases(setup)
    for name in set(setup.named("input") if setup.has_classes else ()) - set(training.frame.columns):
        values = cases.frame[name].dropna()
        chances = values.dtype.kind == "f" and values.between(0, 1).all()
        if chances or all(cases.classes.find(each) is not None for each in encode(values).names):
            setup = setup.with_column(name, role="answers")
    return setup


def set_up(study: Study, found: Sorted, renamed: next_file.Renamed) -> None:
    """Gives the study these files: as its first, under a template, or as those of its next review."""
    if found.template:
        setup = review_templates.applied(study, found.template, found.cases, found.joined, renamed)
    elif study.setup.cases:
        setup = next_file.with_next_files(study, study.setup, found.cases, found.joined, renamed)
    else:
        setup = edit_cases.with_guesses(study, edit_cases.with_table(study, study.setup, found.cases))
        for table in found.joined:
            setup = edit_cases.with_joined(study, setup, table)
        setup = review_kinds.with_words(study, setup)
        setup = _with_answers_apart(study, setup, found.training) if found.training else setup
    if found.training:
        setup = edit_cases.with_training(study, setup, found.training)
    for path in found.models:
        spec = edit_models.from_source(study, str(path))
        if old := next((each for each in setup.models if each.name == spec.name and not each.saved), None):
            newer = old.but(loader=spec.loader, source=spec.source, fingerprint=spec.fingerprint, typed="")
            setup = setup.with_model(old.name, newer)
        else:
            setup = edit_models.with_model(
                study, setup, spec.but(name=edit_models.free_name(setup, spec.name))
            )
    if found.template:
        setup = review_templates.with_models_read_alike(found.template, setup)
    study.change(screened(study, setup) if found.joined or found.training else setup, undoable=False)
    if found.template:
        review_templates.draft_panel(study, found.template)
