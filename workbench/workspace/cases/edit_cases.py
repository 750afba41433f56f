"""Bringing cases into a study and saying what their columns mean. Each function returns new settings."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.domain.assumptions import NO, UNSEEN, key
from workbench.domain.cases import Cases, encode
from workbench.domain.cells import Cells
from workbench.domain.dated_title import undated
from workbench.domain.errors import InputError
from workbench.domain.follow_up import read_times, with_follow_up
from workbench.domain.frames import assigned
from workbench.domain.labels import label_key
from workbench.domain.language.logged_scores import score_columns
from workbench.domain.language.prompts import check_template
from workbench.domain.message import NO_MESSAGE
from workbench.domain.setup import Column, Join, ModelSpec, PromptSettings, Role, Setup
from workbench.domain.table import Kind, Logged, Table, endings_column
from workbench.domain.task_traits import BINARY, MULTICLASS, NUMBER_ANSWER, TEXT_ANSWER, traits_of
from workbench.findings.messages.limitations import about_training_file
from workbench.intake import column_guesses
from workbench.intake.conversations import EXPECTED, PARTS, QUESTION
from workbench.intake.counted_rows import count_column, one_row_each
from workbench.intake.prompt_guesses import (
    guess_language,
    guess_language_task,
    guess_parts,
    tools_column,
    written_task,
)
from workbench.intake.row_codes import mostly_shared
from workbench.intake.typed_questions import DOCUMENT
from workbench.workspace.cases import messages
from workbench.workspace.cases.screening import screened
from workbench.workspace.study import Study

_TITLE = "Model review"


def with_table(study: Study, setup: Setup, table: Table) -> Setup:
    """Columns that the study already knows by name keep their meaning."""
    known = {column.name: column for column in setup.columns}
    columns, counts = [], count_column(setup, table)
    guesses = column_guesses.guess_columns(table)
    table = one_row_each(table, counts)
    for guess in guesses:
        old = known.get(guess.name)
        taken = guess.role in ("id", "unit") and setup.only(guess.role) in table.frame.columns
        columns.append(old.but(kind=guess.kind) if old else guess.but(role="ignored") if taken else guess)
    if counts:  # An id there names a row of the cross table, and no case.
        unused = (each.name == counts or each.role == "id" for each in columns)
        columns = [
            c.but(role="ignored", chosen=True) if off else c for c, off in zip(columns, unused, strict=True)
        ]
    setup = _without_part(setup, *(name for name in known if name not in table.frame.columns))
    if any(spec.tuned for spec in setup.models) and not _much_the_same(study, setup, table):
        setup = setup.but(models=tuple(spec.but(tuned=False) for spec in setup.models))
    # Never the file's name, which may be a person's, and would be printed.
    title = _TITLE if not setup.cases and setup.title == Setup().title else setup.title
    setup = setup.but(cases=study.keep(table), columns=tuple(columns), title=title)
    if table.conversations:
        return _as_conversations(study, setup, table, first=not known)
    return _as_logged(setup, table.logged) if table.logged else setup


def _much_the_same(study: Study, setup: Setup, table: Table) -> bool:
    """A cut-off stays tuned on cases that come again in another order, or with more rows or columns."""
    if setup.cases is None or setup.cases.file_hash == table.file_hash:
        return True
    old = study.frame(setup.cases)
    names = [each.name for each in setup.columns if each.name in old and each.name in table.frame]
    # An id may only number the rows, and so change with their order.
    without_id = [name for name in names if name != setup.only("id")]
    return any(mostly_shared(old, table.frame, each) for each in (names, without_id) if each)


def _as_conversations(study: Study, setup: Setup, table: Table, *, first: bool) -> Setup:
    """Their last turns are written answers, however few and short they are."""
    names, written = set(table.frame.columns), first
    setup = setup.with_column(QUESTION, role="input", chosen=True).but(main_input=QUESTION)
    if EXPECTED in names and setup.outcome is None:
        setup = setup.with_column(EXPECTED, role="outcome", chosen=True)
    elif setup.outcome is None and first and (found := guess_language(table.frame, setup)) and found.outcome:
        setup = setup.with_column(found.outcome, role="outcome")
    elif setup.outcome is None and first and len(names - {QUESTION, DOCUMENT, *PARTS.values(), "tools"}):
        written = False  # Another column may hold classes, which the usual guesses will find.
    if written:
        numbers = setup.outcome and written_task(table.frame[setup.outcome]).asks_for_number
        setup = with_task(study, setup, (NUMBER_ANSWER if numbers else TEXT_ANSWER).name)
    parts = {part: name for part, name in PARTS.items() if name in names}
    documents = tuple(dict.fromkeys((*setup.asking.documents, *names & {DOCUMENT})))
    return _with_parts(setup, setup.asking.but(**parts, documents=documents, tools=tools_column(table.frame)))


def _as_logged(setup: Setup, logged: Logged) -> Setup:
    names = {column.name for column in setup.columns}
    roles = {"id": "id", "prompt": "input", "expected": "outcome"} | dict.fromkeys(logged.models, "answers")
    endings = {name: {"statuses": ends} for name in logged.models if (ends := endings_column(name)) in names}
    roles |= dict.fromkeys(map(endings_column, endings), "answers")
    roles |= {column: "answers" for each in score_columns(names).values() for column in each.values()}
    for name in names & set(roles):
        setup = setup.with_column(name, role=roles[name], chosen=True)
    parts = PromptSettings(
        options=("options",) * ("options" in names), turns="history" if "history" in names else None
    )
    kept = [spec for spec in setup.models if not spec.saved and spec.name not in logged.models]
    saved = [
        ModelSpec(
            name=name,
            loader="saved-predictions",
            settings={"predictions": name, **endings.get(name, {})},
            saved=True,
        )
        for name in logged.models
    ]
    return _with_parts(setup, parts).but(
        task=logged.task,
        main_input="prompt",
        positive=None,
        favourable=None,
        models=tuple(spec.but(look=place) for place, spec in enumerate((*saved, *kept))),
    )


def with_new_cases(study: Study, setup: Setup, table: Table) -> Setup:
    """Replaces the cases. The old ones' origin, date and decision do not hold for these."""
    new = with_table(study, setup, table).but(origin="", synthetic=False)
    if setup.cases and new.cases and setup.cases.fingerprint != new.cases.fingerprint:
        named_by_file = setup.title == Path(setup.cases.name).stem.replace("_", " ").strip()
        title = "" if named_by_file else undated(setup.title)
        new = new.but(title=title or _TITLE, review=new.review.for_next_review())
        for own in (key(UNSEEN, spec.name) for spec in new.models):
            if new.assumptions.get(own) == NO:  # That answer called for other cases, and here they are.
                new = new.assuming(own, None)
    return with_guesses(study, new)


def with_guesses(study: Study, setup: Setup) -> Setup:
    """Guess whatever the window would otherwise have to ask."""
    frame = study.cases(setup).cells.read
    if (
        setup.outcome is None
        and not setup.traits.outcome_optional
        and (found := guess_language(frame, setup))
    ):
        setup = with_outcome(study, setup, found.outcome) if found.outcome else setup
        setup = with_task(study, setup.but(main_input=found.prompt), found.task)
        for name in column_guesses.guess_groups(frame, setup.columns):
            setup = with_group(study, setup, name, True)
    elif (
        setup.outcome is None
        and not setup.traits.outcome_optional
        and (outcome := column_guesses.guess_outcome(frame, setup.columns))
    ):
        setup = with_outcome(study, setup, outcome)
        for name in column_guesses.guess_groups(frame, setup.columns):
            setup = with_group(study, setup, name, True)
    elif setup.outcome and setup.positive and study.cases(setup).classes.find(setup.positive) is None:
        setup = with_task(study, setup, setup.task)  # A new table spells its outcomes differently.
    return screened(study, setup)


def with_outcome(study: Study, setup: Setup, name: str) -> Setup:
    """Makes that column the true outcome, and guesses the task from it."""
    role = "input" if setup.column(name).role == "context" else setup.column(name).role
    setup = _without_part(setup, name).with_column(
        name, role="outcome", caution=NO_MESSAGE, chosen=True, former="input" if role == "outcome" else role
    )
    cells = study.cases(setup).cells
    codes = cells.are_codes(name) and cells.column(name, "label").nunique() > 2
    task = MULTICLASS.name if codes else column_guesses.guess_task(cells.read[name])
    task = setup.task if setup.traits.censored and traits_of(task).classes else task
    return with_task(study, setup, guess_language_task(cells.read, setup) or task)


def without_outcome(study: Study, setup: Setup) -> Setup:
    """For open answers, which ratings or a judge will score."""
    if setup.outcome:
        setup = setup.with_column(setup.outcome, role="ignored", chosen=True)
    return with_task(study, setup, TEXT_ANSWER.name)


def with_prompt_settings(setup: Setup, asking: PromptSettings) -> Setup:
    """The columns that it shows beside the prompt take that role, and others give it up."""
    check_template(asking.template, setup.but(asking=asking))
    return _with_parts(setup, asking)


def _with_parts(setup: Setup, asking: PromptSettings) -> Setup:
    for name in setup.named("context"):
        setup = setup if name in asking.columns else setup.with_column(name, role="input")
    for name in asking.columns:
        setup = setup.with_column(name, role="context")
    return setup.but(asking=asking)


def with_task(study: Study, setup: Setup, task: str) -> Setup:
    """Changes the task, and guesses afresh what depends on it, such as the positive outcome."""
    positive = None
    if traits_of(task).positive_class and setup.outcome and (classes := study.cases(setup).classes).names:
        positive = column_guesses.likely_positive(classes)
    models = tuple(spec.but(score_of=None) for spec in setup.models)
    if task != setup.task:
        asking = setup.asking.but(options=(), scorer=None, run_code=False)
        guessed = guess_parts(study.cases(setup).cells.read, setup, task) if traits_of(task).language else {}
        setup = _with_parts(setup, asking.but(**guessed)).but(task_settings={})
    return setup.but(task=task, positive=positive, favourable=None, main_measure=None, models=models)


def with_positive(setup: Setup, positive: str) -> Setup:
    """Each score and cut-off goes on speaking of the outcome that it did."""

    def kept(spec: ModelSpec) -> ModelSpec:
        if spec.facts and spec.facts.score_range is None and spec.threshold is None and not spec.reversed:
            return spec
        meant = spec.score_of or setup.positive
        return spec.but(score_of=None if label_key(meant) == label_key(positive) else meant)

    return setup.but(positive=positive, models=tuple(map(kept, setup.models)))


def with_role(study: Study, setup: Setup, name: str, role: Role) -> Setup:
    """Gives a column its role, as the user's own choice, which no later guess overrules."""
    if role == "outcome":
        return with_outcome(study, setup, name)
    if role == "follow_up":
        return with_follow_up(
            setup if setup.traits.positive_class else with_task(study, setup, BINARY.name), name
        )
    return _without_part(setup, name).with_column(name, role=role, chosen=True)


def _without_part(setup: Setup, *gone: str) -> Setup:
    asking = setup.asking
    lists = {
        part: tuple(n for n in getattr(asking, part) if n not in gone) for part in ("options", "documents")
    }
    single = {part: None for part in ("turns", "system", "tools", "steps") if getattr(asking, part) in gone}
    return setup.but(asking=asking.but(**lists, **single))


def with_group(
    study: Study, setup: Setup, name: str, on: bool, bands: tuple[float, ...] | None = None
) -> Setup:
    """Turns the breakdown by a column on or off. Numbers get guessed bands where none are given."""
    column = setup.column(name)
    if not on:
        return setup.with_column(name, group=False, bands=())
    if column.role == "outcome":
        raise InputError(messages.outcome_as_group(name))
    if bands and column.kind != "number":
        raise InputError(messages.bands_need_numbers(name))
    values = (cases := study.cases(setup)).frame[name]
    if bands is None:
        codes = values.nunique() <= column_guesses.MOST_GROUPS and cases.cells.are_codes(name)
        amounts = column.kind == "number" and not codes
        bands = column.bands or (column_guesses.guess_bands(values) if amounts else ())
    if not bands and (count := values.nunique()) > column_guesses.MOST_GROUPS:
        raise InputError(messages.too_many_groups(name, count, column_guesses.MOST_GROUPS))
    return setup.with_column(name, group=True, bands=tuple(sorted(set(bands))))


def parse_bands(text: str) -> tuple[float, ...]:
    """Where each band starts, from a typed list such as 30, 45, 60."""
    try:
        # "30,45,60" is a list, but "2,500" may be one number.
        if re.search(r"(?<![\d,])\d{1,2},\d{3}(?![\d,])|,0\d\d", text) or re.search(
            r"\d,\d.*[\s;]|[\s;].*\d,\d", text.strip()
        ):
            raise InputError(messages.bands_unclear(text))
        cuts = tuple(float(part) for part in text.replace(";", " ").replace(",", " ").split())
    except ValueError:
        cuts = (float("nan"),)
    if not all(abs(cut) < float("inf") for cut in cuts) or list(cuts) != sorted(set(cuts)):
        raise InputError(messages.bands_not_rising(text))
    return cuts


def as_table(cases: Cases) -> Table:
    """The cases as a table again, with their kinds and notes."""
    setup = cases.setup
    assert setup.cases
    kinds = {column.name: column.kind for column in setup.columns}
    kept, cells = setup.cases, cases.cells
    return Table(
        cells.read,
        kinds,
        kept.name,
        kept.notes,
        file_hash=kept.file_hash,
        written=cells.load(),
        options=kept.options,
        types=kept.types,
    )


def with_kind(study: Study, setup: Setup, name: str, kind: Kind) -> Setup:
    """Says what a column holds. Text that becomes numbers is converted, with a note on what is lost."""
    cases = study.cases(setup)
    values = cases.cells.read[name]
    if kind == "number" and not pd.api.types.is_numeric_dtype(values):
        from workbench.intake.reading import as_numbers
        from workbench.intake.reading.messages.values import blanked_as_numbers

        numbers, unread = as_numbers(values)
        if numbers.isna().all():
            raise InputError(messages.no_numbers(name))
        table = as_table(cases)
        notes = (*table.notes, blanked_as_numbers(name, unread)) if unread else table.notes
        written = {**table.written, name: cases.cells.text(name)}
        table = replace(table, frame=assigned(table.frame, {name: numbers}), notes=notes, written=written)
        setup = setup.but(cases=study.keep(table))
    elif kind in ("date", "image") and pd.api.types.is_numeric_dtype(values):
        raise InputError(messages.holds_numbers(name, kind))
    setup = setup.with_column(name, kind=kind, bands=(), group=False)
    return with_group(study, setup, name, True) if cases.setup.column(name).group else setup


def with_joined(study: Study, setup: Setup, other: Table, ids: tuple[str, str] | None = None) -> Setup:
    """Add a second file's columns by id. Except for a unit, they are taken to be saved answers."""
    from workbench.intake.join import join_by_id, likely_ids

    table = as_table(study.cases(setup))
    own = setup.only("id")
    if ids is None and own and setup.column(own).chosen and own in other.frame.columns:
        ids = own, own
    if (ids := ids or likely_ids(table, other)) is None:
        raise InputError(messages.no_shared_ids(other.name))
    joined = with_table(study, setup, join_by_id(table, other, *ids))
    known = {column.name for column in setup.columns}

    def placed(column: Column) -> Column:
        return column if column.name in known or column.role == "unit" else column.but(role="answers")

    added = (column.name for column in joined.columns if column.name not in known)
    theirs = (name for name in other.frame.columns if name != ids[1])
    how = Join(cases_id=ids[0], other_id=ids[1], columns=dict(zip(theirs, added, strict=False)))
    earlier = (each for each in setup.joins if known >= set(each.columns.values()))
    return joined.but(columns=tuple(map(placed, joined.columns)), joins=(*earlier, how))


def with_training(study: Study, setup: Setup, table: Table | None) -> Setup:
    """Sets the table that the baselines are fitted on, or removes it."""
    if table is None:
        return setup.but(training=None)
    if setup.traits.language:
        raise InputError(messages.training_unsuited())
    needed = setup.named("outcome", "input") + setup.named("follow_up") * setup.traits.censored
    if missing := [name for name in needed if name not in table.frame.columns]:
        raise InputError(messages.training_lacks_columns(table.name, missing))
    if setup.has_classes:
        theirs, ours = (
            encode(Cells.of(table).frame(setup)[setup.outcome]).names,
            study.cases(setup).classes.names,
        )
        if not set(map(label_key, theirs)) & set(map(label_key, ours)):
            raise InputError(messages.training_outcomes_differ(theirs, ours))
    if setup.traits.censored and setup.outcome and setup.task_settings:
        frame = Cells.of(table).frame(setup)
        try:
            read_times(frame, setup, encode(frame[setup.outcome], label_key))
        except InputError as error:
            raise InputError(about_training_file(error.message)) from error
    return setup.but(training=study.keep(one_row_each(table, count_column(setup, table))))
