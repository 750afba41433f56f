"""Answering open questions, and taking an answer back."""

from collections.abc import Sequence
from contextlib import suppress

from workbench.domain.errors import InputError
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import guess_task
from workbench.results.questions import about_cases
from workbench.workspace.cases.edit_cases import with_task
from workbench.workspace.study import Study


def questions_of(study: Study, setup: Setup) -> Sequence[OpenQuestion]:
    """Open or answered. Those that need results are among them only while the results are up to date."""
    if study.run and not (study.out_of_date or study.run.sampled_from):
        with suppress(InputError):
            return study.evaluation().all_questions
    return about_cases(study.cases(setup))


def with_answer(study: Study, setup: Setup, question: OpenQuestion, choice: Choice) -> Setup:
    return _guessed_again(study, setup, question.answered(setup, choice))


def without_answer(study: Study, setup: Setup, key: str) -> Setup:
    return _guessed_again(study, setup, setup.assuming(key, None))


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
