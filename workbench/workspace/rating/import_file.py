"""Importing ratings without the dialog, as the command line and Python do."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.domain.errors import InputError
from workbench.domain.labels import label_key
from workbench.domain.message import Message
from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.table import Table
from workbench.results.measures import measures
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.rating import import_plan, messages
from workbench.workspace.rating.importing import add_imported
from workbench.workspace.study import Study

Said = Sequence[tuple[str, str]]
"""Each a question's title, and one of its answers."""


def _matched(said: Said, questions: Sequence[RubricQuestion]) -> Mapping[str, list[str]]:
    known = {
        (label_key(q.title), label_key(value)): (q.title, value) for q in questions for value in q.values
    }
    found: dict[str, list[str]] = {}
    for title, answer in said:
        if (match := known.get((label_key(title), label_key(answer)))) is None:
            raise InputError(
                messages.no_such_rating(title, answer, ["=".join(each) for each in known.values()])
            )
        found.setdefault(match[0], []).append(match[1])
    return found


def _leans_low(question: RubricQuestion, value: str) -> bool:
    return question.number(value) < sum(question.bounds) / 2


def import_file(
    study: Study, table: Table, drawn: str | None, good: Said = (), critical: Said = ()
) -> list[Message]:
    """Returns what to tell the user. `drawn` is "random", or else the name of a stratum.

    The layout is guessed, but not what yes means, nor the good end of a scale that names no merit.
    """
    layout = import_plan.guessed_layout(study, table)
    plan = import_plan.planned(study, table, layout)
    best, worst = (_matched(each, plan.guessed or plan.rubric.questions) for each in (good, critical))
    lower = []
    for question in (each for each in plan.guessed if not each.typed and each.kind != "preference"):
        if question.title in best:
            lower += [question.title] * _leans_low(question, best[question.title][0])
        elif question.title in worst:
            lower += [question.title] * (not _leans_low(question, worst[question.title][0]))
        elif question.kind != "scale" or not import_plan.MERITS.fullmatch(question.title):
            raise InputError(messages.ratings_direction_unstated(question.title, question.values))
    if not plan.guessed and not all(
        q.is_critical(value) for q in plan.rubric.questions for value in worst.get(q.title, ())
    ):
        raise InputError(messages.panel_frozen())
    plan = import_plan.planned(study, table, replace(layout, lower_is_better=tuple(lower)), worst)
    if not (drawn := " ".join((drawn or "random" * plan.every_case).split())):
        raise InputError(messages.ratings_draw_unstated(table.name))
    at_random = drawn.casefold() == "random"
    merged = add_imported(study, plan.rubric, plan.rows, at_random, table.name, "" if at_random else drawn)
    # A criterion on ratings was typed before they were read, so only now can it be checked.
    for each in filter(edit_criteria.is_on_ratings, study.setup.review.standing):
        edit_criteria.check(each, measures(study.evaluation().task))
    read_as = map(
        messages.question_read_as,
        map(import_plan.described, plan.guessed),
        (q.better > 0 for q in plan.guessed),
    )
    return [plan.describe(), *read_as, *plan.notes, merged.describe()]
