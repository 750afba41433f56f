"""Reading next month's file of cases as the study's own was read, and with the same columns."""

import codecs
from dataclasses import replace
from pathlib import Path

from workbench.domain.errors import InputError, Question
from workbench.domain.exposure import read_exposure
from workbench.domain.language.prompts import slots
from workbench.domain.setup import Setup
from workbench.domain.table import ReadOptions, Table, plain_name
from workbench.intake.reading import read_table
from workbench.sdk import Loader
from workbench.workspace.cases import messages
from workbench.workspace.models import edit_models
from workbench.workspace.study import Study


def read_next(setup: Setup, path: Path, given: ReadOptions) -> Table:
    """What was said of the last file holds, unless this one is plainly laid out otherwise."""
    earlier = setup.cases.options if setup.cases else ReadOptions()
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


def check_columns(study: Study, setup: Setup, table: Table) -> None:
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
        *study.cases(setup).unit_columns,
        *setup.groups,
        *slots(setup.asking.template, setup),
        *(name for spec in setup.models for name in slots(spec.prompt.template, setup)),
        *setup.asking.columns,
        *saved,
        *(name for spec in setup.models if spec.facts for name in spec.facts.inputs),
        *(setup.named("input") if setup.baselines and not setup.traits.language else ()),
    }
    if missing := [c.name for c in setup.columns if c.name in needed and c.name not in table.frame]:
        raise InputError(messages.new_cases_lack_columns(table.name, missing))
    read_exposure(table.frame, setup)
