"""The reviewer's marks, laid over all others, and which of them are a random sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.analysis.intervals import checked_marks
from workbench.analysis.intervals.checked_marks import DRAWN, PICKED, PICKED_LATER, TRUSTED, UNSEEN
from workbench.domain.answer_review import AnswerId, AnswerReview, digest
from workbench.domain.marks import MARKERS, Aspect, Mark, Marks
from workbench.tasks.scored import Scored
from workbench.tasks.task import Task

RULE, JUDGE, PERSON = map(MARKERS.index, ("rule", "judge", "person"))
_UNSURE = 4
"""The other kinds of mark are a rule's or a judge's right or wrong."""


def answer_id(task: Task, scored: Scored, row: int) -> AnswerId:
    assert task.answer_key and scored.row is not None and scored.reply is not None
    return str(task.answer_key.ids[scored.row[row]]), digest(scored.reply[row])


def reviews_by_row(reviews: Sequence[AnswerReview], task: Task, scored: Scored) -> dict[int, AnswerReview]:
    """Those that are about these very replies, in their own order."""
    if not reviews or task.answer_key is None or scored.row is None or scored.reply is None:
        return {}
    ids = task.answer_key.ids[scored.row]
    rows = np.flatnonzero(np.isin(ids, [each.case for each in reviews])).tolist()
    row_of = {(ids[row], digest(scored.reply[row])): row for row in rows}
    return {row_of[each.id]: each for each in reviews if each.id in row_of}


def markable(scored: Scored) -> np.ndarray:
    """Where a service failed there is no reply to mark."""
    return scored.present & (scored.status != "failed")


def random_order(task: Task, scored: Scored) -> np.ndarray:
    """Rows in the order in which they are offered for checking, which no reply and no mark can sway."""
    assert task.answer_key and scored.row is not None
    return np.argsort(task.answer_key.draw[scored.row])


def before_people(marks: Marks) -> Marks:
    while marks.beneath is not None and (marks.by == PERSON).any():
        marks = marks.beneath
    return marks


def _doubt(checks: np.ndarray, rows: np.ndarray, limit: float) -> None:
    checks["doubt"][rows], checks["room"][rows] = limit, limit * rows.sum()


def _checks(task: Task, scored: Scored, marks: Marks, reviews: dict[int, AnswerReview]) -> np.ndarray:
    """`scored` has the machine's marks, and `marks` the person's over them."""
    machine, checks = scored.marks, np.zeros(len(marks), checked_marks.CHECKS)
    assert machine is not None
    marked = [row for row, each in reviews.items() if "right" in each.marks]
    drawn = np.array([reviews[row].drawn for row in marked], dtype=bool)
    seen = np.where(marks.by == PERSON, PICKED, UNSEEN)
    seen[marked[int(drawn.argmax()) :] if drawn.any() else []] = PICKED_LATER
    # The sample ends at the first answer that was passed over, or whose reply has changed. Those beyond it
    # would be a sample of easy or of steady replies.
    order = random_order(task, scored)
    order = order[markable(scored)[order]]
    sample = order[np.logical_and.accumulate(seen[order] != UNSEEN)]
    seen[np.intersect1d(sample, np.array(marked, dtype=int)[drawn])] = DRAWN

    kinds = np.where(machine.unsure, _UNSURE, 2 * machine.by + machine.yes)
    mistaken, ruled = (seen == DRAWN) & (marks.yes != machine.yes), (machine.by == RULE) & ~machine.unsure
    # A rule's sure marks are taken as they are with no checks at all, so they are until a check finds fault.
    kinds[(ruled & ~(mistaken & ruled).any()) | ~markable(scored)] = TRUSTED
    checks["seen"], checks["kind"] = seen, kinds
    for kind in range(_UNSURE) if (seen == DRAWN).sum() >= checked_marks.FEWEST_CHECKS else ():
        own = kinds == kind
        limit = checked_marks.most_mistaken(int((mistaken & own).sum()), int((own & (seen == DRAWN)).sum()))
        _doubt(checks, own & (seen == UNSEEN), limit)
    return checks


def _borrowing(checks: np.ndarray, scored: Scored, supplied: Scored) -> None:
    """Where nothing was checked under a scenario, its marks are no surer than those that were."""
    theirs, machine = supplied.checks, scored.marks
    assert theirs is not None and machine is not None
    drawn = theirs["seen"] == DRAWN
    if drawn.sum() < checked_marks.FEWEST_CHECKS or supplied.marks is None:
        return
    mistaken = drawn & (supplied.marks.yes != before_people(supplied.marks).yes)
    kinds = np.where(machine.unsure | ~markable(scored), TRUSTED, 2 * machine.by + machine.yes)
    for kind in range(_UNSURE):
        if (own := theirs["kind"] == kind).any():
            limit = checked_marks.most_mistaken(int((mistaken & own).sum()), int((drawn & own).sum()))
            _doubt(checks, (kinds == kind) & (checks["seen"] == UNSEEN), limit)


def with_peoples_marks(
    reviews: Sequence[AnswerReview], task: Task, scored: Scored, supplied: Scored | None
) -> Scored:
    """`supplied` is the same model on the cases as supplied, where these are a scenario's."""
    # A lost reply has the same words as an empty one, which may have been marked wrong.
    answered = markable(scored)
    found = {row: each for row, each in reviews_by_row(reviews, task, scored).items() if answered[row]}
    if not found and (supplied is None or supplied.checks is None):
        return scored
    given: dict[Aspect, dict[int, Mark]] = {}
    for row, review in found.items():
        for aspect, value in review.marks.items():
            given.setdefault(aspect, {})[row] = Mark(value, "person", review.comment)
    marks = task.remarked(scored, given).marks
    assert marks is not None
    checks = _checks(task, scored, marks, found)
    sampled = (checks["seen"] == DRAWN).sum() >= checked_marks.FEWEST_CHECKS
    if supplied is not None and supplied.checks is not None and not sampled:
        _borrowing(checks, scored, supplied)
    others = {aspect: each.overlaid(given.get(aspect, {})) for aspect, each in scored.other_marks.items()}
    return task.remarked(replace(scored, checks=checks, other_marks=others, _memo={}), given)
