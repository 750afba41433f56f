"""Whether saved answers that are blank or absent are failures, or were never asked for."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.domain.assumptions import ASKED, NO, YES, key
from workbench.domain.message import NO_MESSAGE
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.intake.reading.messages import logs
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead
from workbench.results.questions import model_messages as messages
from workbench.results.questions.what_if import answering, favoured, in_favour
from workbench.tasks.marking import blanks
from workbench.tasks.scored import Scored

_FEWEST, _MOST_OF = 10, 0.95


def _rests_on(evaluation: Evaluation, name: str, scored: Scored, rows: np.ndarray) -> bool:
    """Whether a conclusion in any model's favour would go, were those replies not known."""
    assert scored.marks and scored.refusals
    marks, refusals = (replace(each, unsure=each.unsure | rows) for each in (scored.marks, scored.refusals))
    trial = answering(evaluation, name, replace(scored, marks=marks, refusals=refusals, _memo={}))
    return bool(now := set(in_favour(evaluation))) and not now <= set(in_favour(trial))


def _blank_replies(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Wherever they stand, if a lead or a criterion rests on them. A log records what the model said."""
    setup, wanted = evaluation.setup, evaluation.task.answer_key
    for who in () if evaluation.task.logged else evaluation.models:
        scored = evaluation.supplied.scored(who.name) if setup.model(who.name).saved else None
        if not (wanted and scored and scored.marks and scored.reply is not None):
            continue
        blank = np.array(blanks(scored.reply, wanted.expected), dtype=bool)
        blank &= scored.present & (scored.status != "failed")
        question = OpenQuestion(
            key(ASKED, who.name),
            messages.did_it_say_nothing(who.title),
            (
                Choice(YES, "Yes, it gave no reply", messages.blanks_are_wrong()),
                Choice(NO, "No, the replies are missing", messages.blanks_left_out()),
            ),
            Withheld([who.name]),
            messages.blank_replies(int(blank.sum())) if blank.any() else NO_MESSAGE,
        )
        if question.chosen(setup) or (blank.any() and _rests_on(evaluation, who.name, scored, blank)):
            yield question


def _unfinished_log(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """The cases that a run finishes first are the early and the quick ones, which may be the easy ones.

    So may those that several logs share. They are fair for a comparison, but not for a criterion.
    """
    notes = evaluation.setup.cases.notes if evaluation.setup.cases else ()
    stopped = any(each.has(logs.unfinished_run) for each in notes)
    parts = filter(None, (each.part(logs.only_shared_cases) for each in notes))
    cut = next((each for each in parts if each.fields["used"] < _MOST_OF * each.fields["total"]), None)
    if not (stopped or cut):
        return
    question = OpenQuestion(
        "part-run",
        logs.are_finished_cases_typical(),
        (Choice(YES, "Yes, they are typical", logs.only_finished_cases_count()),),
        evidence=cut if cut and not stopped else logs.run_was_stopped(len(evaluation.cases)),
    )
    if question.chosen(evaluation.setup) or (
        in_favour(evaluation) if stopped else favoured(evaluation, "criterion")
    ):
        yield question


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    yield from _unfinished_log(evaluation)
    yield from _blank_replies(evaluation) if evaluation.task.language else _stopped_early(evaluation)


def _stopped_early(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where a rival leads by them."""
    supplied = evaluation.supplied
    for who in evaluation.models if len(evaluation.models) > 1 and evaluation.main.counts_failures else ():
        scored = supplied.scored(who.name)
        if not (evaluation.setup.model(who.name).saved and scored and scored.answered.any()):
            continue
        rows = np.flatnonzero(scored.answered)
        if (blank := len(scored.answered) - int(rows[-1] - rows[0]) - 1) < _FEWEST:
            continue
        asked = np.arange(rows[0], rows[-1] + 1)
        ahead = (
            name for kind, name, rival in in_favour(evaluation) if (kind, rival) == ("ranking", who.name)
        )
        if any(clear(lead(supplied, name, who.name, asked)) < 1 for name in ahead):
            yield OpenQuestion(
                key(ASKED, who.name),
                messages.was_it_given_every_case(who.title),
                (Choice(YES, "Yes, it failed on them", messages.figures_stand()),),
                Withheld([who.name]),
                messages.blank_in_a_row(blank),
            )
