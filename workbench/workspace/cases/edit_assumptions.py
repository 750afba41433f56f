"""Answering open questions, and taking an answer back."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import joined
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import guess_task
from workbench.intake.counted_rows import COUNTS, are_repeated
from workbench.results.questions import about_cases
from workbench.tasks import task_for
from workbench.tasks.task import Task
from workbench.workspace.cases.edit_cases import as_table, with_table, with_task
from workbench.workspace.study import Study


def questions_of(study: Study, setup: Setup) -> Sequence[OpenQuestion]:
    """Open or answered. Those that need results are among them only while the results are up to date."""
    if study.run and not (study.out_of_date or study.run.sampled_from):
        with suppress(InputError):
            return study.evaluation().all_questions
    return about_cases(study.cases(setup))


def with_answer(study: Study, setup: Setup, question: OpenQuestion, choice: Choice) -> Setup:
    """The settings once that answer to an open question is given."""
    return _guessed_again(study, setup, with_counts(study, question.answered(setup, choice)))


def with_counts(study: Study, setup: Setup) -> Setup:
    """With a row for each case, once a column is said to count them."""
    if not (setup.cases and COUNTS in setup.assumptions.values()) or are_repeated(setup):
        return setup
    return with_table(study, setup, as_table(study.cases(setup)))


def without_answer(study: Study, setup: Setup, key: str) -> Setup:
    """The settings once the answer to an open question is taken back."""
    return _guessed_again(study, setup, setup.assuming(key, None))


def check_percent_names(setup: Setup, names: Iterable[str]) -> None:
    """Raises InputError for a name that is neither a model's nor a column's."""
    for name in set(names) - {spec.name for spec in setup.models}:
        setup.column(name)


def open_about_cases(cases: Cases) -> list[OpenQuestion]:
    """Those that withhold every figure."""
    found = (each.withholding(cases.setup) for each in about_cases(cases))
    return [each for each in found if each and each.withholds == Withheld()]


def task_or_question(cases: Cases) -> Task:
    """Where an open question may be why the cases do not suit the task, the error asks it."""
    try:
        return task_for(cases)
    except InputError as error:
        if found := open_about_cases(cases):
            raise InputError(joined(*(each.in_full for each in found))) from error
        raise


def _guessed_again(study: Study, old: Setup, new: Setup) -> Setup:
    """Without its -999, an outcome of three classes may be yes or no. A task that the user chose stays."""
    if new.outcome is None or new.outcome != old.outcome or new.traits.language:
        return new
    then, now = (guess_task(study.cases(each).frame[new.outcome]) for each in (old, new))
    if then == new.task != now:
        return with_task(study, new, now)
    if new.positive and study.cases(new).classes.find(new.positive) is None:
        return with_task(study, new, new.task)
    return new
