"""Which columns a model leans on: what shuffling each one does to its answers."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals.proportions import share
from workbench.domain.answers import Answers
from workbench.domain.errors import InputError
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.shuffle_record import ROW, Shuffled
from workbench.results.evaluation import Evaluation
from workbench.results.messages import no_decisions, own_message, results_missing
from workbench.results.set_scoring import NoResult
from workbench.results.weak_spots import messages
from workbench.tasks.scored import ALL, Scored, Unscorable


@dataclass(frozen=True)
class ColumnImportance:
    """What shuffling one column does to a model: its permutation importance."""

    column: str
    loss: Estimate
    """How much worse the main measure gets."""
    changed: Estimate
    """The share of its answers that change."""


@dataclass(frozen=True)
class Importances:
    """The most needed column first. With none, `reason` says why."""

    columns: tuple[ColumnImportance, ...] = ()
    reason: Message = NO_MESSAGE


def importances(evaluation: Evaluation, name: str) -> Importances:
    """Each column's permutation importance for one model, or the reason that there is none."""
    result = evaluation.supplied.result(name)
    if isinstance(result, NoResult):
        return Importances(reason=result.reason)
    return result.memo(
        "importances", lambda scored: measured(evaluation, name, scored, evaluation.run.shuffles.get(name))
    )


def most_important_column(evaluation: Evaluation, name: str) -> ColumnImportance | None:
    """The column whose shuffling costs most. None unless that is beyond chance."""
    columns = importances(evaluation, name).columns
    most = columns[0] if columns else None
    clear = most is not None and most.loss.above(0) and (most.loss.p or 0) * len(columns) < 0.05
    return most if clear else None


def measured(evaluation: Evaluation, name: str, scored: Scored, record: Shuffled | None) -> Importances:
    """What each column's change costs the model, against its answers to the same cases as supplied."""
    if record is None or not record.columns:
        return Importances(reason=record.reason if record else messages.not_shuffled())
    table = evaluation.read(record.answers)
    size, over = divmod(len(table), len(record.columns))
    if over or not size:
        raise InputError(results_missing())
    rows, answers = table[ROW].to_numpy(), Answers(table.drop_columns(ROW))
    try:
        if answers.only_errors:
            raise Unscorable(own_message(answers.commonest_error))
        shuffled = evaluation.task.score(evaluation.setup.model(name), answers, rows)
    except Unscorable as problem:
        return Importances(reason=messages.shuffled_answers_unusable(problem.message))
    before = scored.take(rows[:size])
    found = [
        _importance(evaluation, name, column, before, shuffled.take(np.arange(size) + place * size))
        for place, column in enumerate(record.columns)
    ]
    return Importances(
        tuple(sorted(found, key=lambda each: (not each.loss.defined, -(each.loss.value or 0))))
    )


def _importance(
    evaluation: Evaluation, name: str, column: str, before: Scored, after: Scored
) -> ColumnImportance:
    main = evaluation.main
    change = evaluation.supplied.figure(main.name, [name], lambda _: main.compare(before, after, ALL))
    loss = change if main.better > 0 else change.negated()
    if before.answer is None or after.answer is None:
        return ColumnImportance(
            column, loss, Estimate.undefined(before.lacks.get("answer") or no_decisions())
        )
    rows = np.flatnonzero(before.present)
    flips = evaluation.task.flips(before.answer, after.answer)[rows]
    if loss.value == 0 and not flips.any():
        loss = replace(loss, note=loss.note or messages.no_answer_changed())
    return ColumnImportance(column, loss, share(flips, before.design.take(rows)))
