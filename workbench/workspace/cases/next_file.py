"""Reading next month's file of cases as the study's own was read, and with the same columns."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.domain.errors import InputError, Question
from workbench.domain.exposure import read_exposure
from workbench.domain.language.prompts import slots
from workbench.domain.setup import Join, Setup
from workbench.domain.table import ReadOptions, Table, plain_name
from workbench.intake.join import join_by_id, likely_ids
from workbench.intake.reading import read_table
from workbench.sdk import Loader
from workbench.workspace.cases import edit_cases, messages
from workbench.workspace.models import edit_models
from workbench.workspace.models.saved_outputs import columns_in
from workbench.workspace.study import Study

Renamed = Mapping[str, str | None]
"""For columns of last time, what each is called now. None: the review goes on without it."""


class MissingColumns(InputError):
    """`candidates` are the columns that are new, which the missing ones may have become."""

    def __init__(self, file: str, missing: Sequence[str], candidates: Sequence[str], outcome: str | None):
        super().__init__(messages.new_cases_lack_columns(file, missing))
        self.file, self.missing, self.candidates, self.outcome = file, missing, candidates, outcome


def read_next(setup: Setup, path: Path, given: ReadOptions, earlier: ReadOptions | None = None) -> Table:
    """What was said of the last file holds, unless this one is plainly laid out otherwise."""
    earlier = earlier or (setup.cases.options if setup.cases else ReadOptions())
    if earlier.encoding and _is_utf8(path):
        earlier = replace(earlier, encoding=None)
    afresh = replace(earlier, header=None, skip_rows=None, separator=None, encoding=None)
    try:
        table = _under_known_names(read_table(path, given.over(earlier)), setup)
    except InputError as error:
        if isinstance(error, Question) and error.option != "sheet":
            raise
        # A sheet named after the month is gone, and where one table is left, it is the one.
        afresh = replace(afresh, sheet=None) if isinstance(error, Question) else afresh
        if given.over(afresh) == given.over(earlier):
            raise
    else:
        if afresh == earlier or any(column.name in table.frame for column in setup.columns):
            return table
    return _under_known_names(read_table(path, given.over(afresh)), setup)


def _is_utf8(path: Path) -> bool:
    """Other encodings' accents hardly ever pass as UTF-8."""
    try:
        with path.open("rb") as file:
            return not codecs.getincrementaldecoder("utf-8")().decode(file.read(1 << 24)).isascii()
    except (OSError, UnicodeError):
        return False


def _under_known_names(table: Table, setup: Setup) -> Table:
    """`mrn` is the study's `MRN`, where neither side has another column of that name."""
    known = [column.name for column in setup.columns]
    gone = [name for name in known if name not in table.frame]
    new = [name for name in table.frame.columns if name not in known]
    names = {}
    for name in new:
        ours, theirs = (
            [each for each in side if plain_name(each) == plain_name(name)] for side in (gone, new)
        )
        if len(ours) == len(theirs) == 1:
            names[name] = ours[0]
    return table.renamed(names)


def _check_columns(study: Study, setup: Setup, table: Table) -> None:
    """Refuses a table without a column that the figures rest on, as they would quietly become others."""
    saved = (
        name
        for spec in setup.models
        if spec.saved
        for name in edit_models.columns_of(study.registry.get(Loader, spec.loader), spec.settings)
    )
    needed = {
        setup.outcome,
        setup.main_input,
        setup.review.exposure,
        *setup.named("unit", "weight", "follow_up"),
        *(study.cases(setup).unit_columns if setup.cases else ()),
        *setup.groups,
        *slots(setup.asking.template, setup),
        *(name for spec in setup.models for name in slots(spec.prompt.template, setup)),
        *setup.asking.columns,
        *saved,
        *(name for spec in setup.models if spec.facts for name in spec.facts.inputs),
        *(setup.named("input") if setup.cases and setup.baselines and not setup.traits.language else ()),
    }
    if missing := [c.name for c in setup.columns if c.name in needed and c.name not in table.frame]:
        known = {column.name for column in setup.columns}
        new = [name for name in table.frame.columns if name not in known]
        raise MissingColumns(table.name, missing, new, setup.outcome)
    read_exposure(table.frame, setup)


def joins_for(setup: Setup, other: Table) -> list[Join]:
    """Last time's files of scores that this one is laid out like."""
    names = set(map(plain_name, other.frame.columns))
    return [each for each in setup.joins if names >= set(map(plain_name, (each.other_id, *each.columns)))]


def _joined(setup: Setup, table: Table, other: Table, own: set[str]) -> Table:
    fitting, theirs = joins_for(setup, other), {plain_name(name): name for name in other.frame.columns}
    ids = likely_ids(table, other)
    if fitting and fitting[0].cases_id in table.frame:
        ids = fitting[0].cases_id, theirs[plain_name(fitting[0].other_id)]
    if ids is None:
        raise InputError(messages.no_shared_ids(other.name))
    names = {theirs[plain_name(old)]: ours for each in fitting for old, ours in each.columns.items()}
    if len(fitting) > 1:  # Two vendors' files look alike, and a guess could swap their scores.
        names = {name: f"{Path(other.name).stem}.{name}" for name in names}
    other = other.renamed(names)
    if fitting or not setup.joins:  # The cases may still carry old scores under the same name.
        saved = {name for spec in setup.models if spec.saved for name in columns_in(spec.settings)}
        stale = saved & own & set(other.frame.columns) & set(table.frame.columns)
        table = table.renamed({name: f"{Path(table.name).stem}.{name}" for name in stale})
    return join_by_id(table, other, *ids)


def _without(setup: Setup, gone: set[str]) -> Setup:
    """A model goes with the first column of its answers, and otherwise only loses that part."""
    for spec in (each for each in setup.models if each.saved):
        lost = [part for part, name in spec.settings.items() if gone & set(columns_in({part: name}))]
        if {"scores", "predictions", "probabilities"} & set(lost):
            setup = edit_models.without_model(setup, spec.name)
        elif lost:
            kept = {part: name for part, name in spec.settings.items() if part not in lost}
            setup = setup.with_model(spec.name, spec.but(settings=kept))
    return setup.with_review(exposure=None) if setup.review.exposure in gone else setup


def with_next_files(
    study: Study, setup: Setup, table: Table, joined: Sequence[Table] = (), renamed: Renamed | None = None
) -> Setup:
    """The set-up on new cases, with their files of scores. Raises MissingColumns for what no longer fits."""
    renamed, known = renamed or {}, {column.name for column in setup.columns}
    names = {new: old for old, new in renamed.items() if new}
    table = _under_known_names(table, setup)
    own = set(table.frame.columns)
    for other in joined:
        table = _joined(setup, table, other, own)
    table = _under_known_names(table, setup)
    for new, old in names.items():
        if old not in known or old in table.frame or new not in table.frame:
            raise InputError(messages.not_renamed(old, new))
    added = [name for name in table.frame.columns if name not in {*own, *known, *names}]
    table, gone = table.renamed(names), {old for old, new in renamed.items() if new is None}
    try:
        _check_columns(study, setup, table)
    except MissingColumns as error:
        if left := [name for name in error.missing if name not in gone]:
            raise MissingColumns(error.file, left, error.candidates, error.outcome) from None
    changed = edit_cases.with_new_cases(study, _without(setup, gone), table)
    for name in (each.name for each in changed.columns if each.name in added and each.role != "unit"):
        changed = changed.with_column(name, role="answers")
    if setup.positive and changed.positive != setup.positive:
        raise InputError(messages.new_cases_lack_positive(table.name, setup.positive))
    return changed
