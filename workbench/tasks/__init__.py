"""Scoring answers, and the measures of each kind of task."""

from collections.abc import Sequence

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.language.prompts import CONVERSATION
from workbench.domain.task_traits import task_settings
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.binary import Binary
from workbench.tasks.language import Choice, NumberAnswer, TextAnswer
from workbench.tasks.multiclass import Multiclass
from workbench.tasks.ordinal import Ordinal
from workbench.tasks.regression import Regression
from workbench.tasks.survival import Survival
from workbench.tasks.task import Task

TASKS: dict[str, type[Task]] = {
    each.traits.name: each
    for each in (Binary, Multiclass, Ordinal, Survival, Regression, Choice, NumberAnswer, TextAnswer)
}


def task_for(cases: Cases, scorers: Sequence[Scorer] = ()) -> Task:
    """Raises InputError, with the remedy, while the study is not ready to be scored."""
    setup = cases.setup
    if CONVERSATION in cases.frame.columns and not setup.traits.language:
        return TextAnswer(cases, scorers)
    if (
        setup.outcome is None
        and not setup.traits.outcome_optional
        and CONVERSATION not in cases.frame.columns
    ):
        raise InputError(messages.no_outcome_column())
    if setup.outcome and cases.frame[setup.outcome].isna().all():
        raise InputError(messages.outcome_empty(setup.outcome))
    if setup.task not in TASKS:
        raise InputError(messages.unknown_task(setup.task, list(TASKS)))
    for name, each in task_settings().items():
        if name in setup.task_settings and each not in setup.traits.settings:
            raise InputError(messages.setting_of_another_task(each.flag, setup.task))
    task = TASKS[setup.task](cases, scorers)
    task.leave_out_uncounted()
    return task
