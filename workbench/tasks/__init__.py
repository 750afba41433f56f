"""Scoring answers, and the measures of each kind of task."""

from collections.abc import Sequence

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.language.prompts import CONVERSATION
from workbench.domain.setup import LANGUAGE_TASKS, TEXT_ANSWER
from workbench.domain.wording import listed, quoted
from workbench.sdk import Scorer
from workbench.tasks.binary import Binary
from workbench.tasks.language import Choice, NumberAnswer, TextAnswer
from workbench.tasks.multiclass import Multiclass
from workbench.tasks.regression import Regression
from workbench.tasks.task import Task

KINDS: tuple[type[Task], ...] = (Binary, Multiclass, Regression, Choice, NumberAnswer, TextAnswer)


def task_for(cases: Cases, scorers: Sequence[Scorer] = ()) -> Task:
    """Raises InputError, with the remedy, while the study is not ready to be scored."""
    setup = cases.setup
    if CONVERSATION in cases.frame.columns and setup.task not in LANGUAGE_TASKS:
        return TextAnswer(cases, scorers)
    if setup.outcome is None and setup.task != TEXT_ANSWER and CONVERSATION not in cases.frame.columns:
        raise InputError("Choose the column that holds the true outcome.")
    if setup.outcome and cases.frame[setup.outcome].isna().all():
        raise InputError(f"The outcome column {quoted(setup.outcome)} is empty.")
    for kind in KINDS:
        if kind.name == setup.task:
            return kind(cases, scorers)
    known = listed((kind.name for kind in KINDS), last="or")
    raise InputError(f"This version cannot evaluate the task {quoted(setup.task)}. It handles {known}.")
