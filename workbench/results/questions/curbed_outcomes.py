"""Outcomes that something held down, which favours a model that predicts too little."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import hypergeom

from workbench.domain.assumptions import YES, key
from workbench.domain.cases import as_floats
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.intake.reading.messages.values import read_at_limit
from workbench.results.evaluation import Evaluation
from workbench.results.questions import parts
from workbench.results.questions import selection_messages as messages
from workbench.results.questions.follow_up_messages import are_newest_final
from workbench.results.questions.row_messages import answers_are_pooled
from workbench.results.questions.unripe_outcomes import open_cases
from workbench.results.questions.value_messages import errors_are_unknown, may_limits_stand_in
from workbench.results.questions.what_if import favoured, loses_its_lead, overturned, scored_models
from workbench.tasks.scored import Scored

_FEWEST, _SIZEABLE, _FEWEST_CEILINGS = 50, 0.05, 3
_SHORT, _CLEARLY, _FEW_CUT_SHORT = 0.85, 4.5, 0.01
_LEVEL, _FALL, _MOST_BESIDE = 1e-5, 0.7, 0.2


def _capped(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """Sales stop at the stock, and a payment at the policy's limit, whatever the demand or the loss."""
    frame, first = evaluation.cases.frame, next(iter(models.values()))
    truth = first.truth[rows := parts.looked_at(first)]
    for name in (each.name for each in parts.free(evaluation) if each.kind == "number"):
        some = as_floats(frame[name].iloc[rows])
        reached = (truth == some) & (truth > 0)
        if reached.sum() < max(_FEWEST, _SIZEABLE * len(rows)) or reached.all() or (truth > some).any():
            continue
        if len(np.unique(some[reached])) < _FEWEST_CEILINGS:
            continue
        ceiling = as_floats(frame[name])
        held = {
            model: replace(each, answer=np.where(each.answer > ceiling, ceiling, each.answer), _memo={})
            for model, each in models.items()
            if each.answer is not None
        }
        if loses_its_lead(evaluation, held):
            yield OpenQuestion(
                key("ceiling", name),
                messages.should_they_foresee_ceiling(name),
                (Choice(YES, "Yes", messages.excess_is_error()),),
                evidence=messages.stops_at_ceiling(int((first.truth == ceiling).sum())),
            )


def _still_open(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """What has been paid on an open claim is only part of its cost."""
    for column, waiting in open_cases(evaluation.cases, parts.free(evaluation)):

        def short(scored: Scored, waiting: np.ndarray = waiting) -> bool:
            assert scored.answer is not None
            rows = parts.looked_at(scored)
            truth, said, inside = scored.truth[rows], scored.answer[rows], waiting[rows]
            if not said[~inside].sum() > 0:
                return False
            expected = said * truth[~inside].sum() / said[~inside].sum()
            clearly = parts.lead_inside(expected - truth, inside)[1] > _CLEARLY
            return bool(clearly and truth[inside].sum() < _SHORT * expected[inside].sum())

        if all(map(short, models.values())) and any(
            overturned(evaluation, name, scored.only(~waiting)) for name, scored in models.items()
        ):
            yield OpenQuestion(
                key("final", column.name),
                are_newest_final(column.name),
                (Choice(YES, "Every outcome is final", answers_are_pooled()),),
                evidence=messages.open_ones_fall_short(int(waiting.sum())),
            )


def _chance_of_fall(event: np.ndarray, above: int) -> float:
    """A p-value, if events in order of risk grow commoner up to that place, and then suddenly rarer."""
    width, found = min(above // 2, len(event) - above, int(_MOST_BESIDE * len(event))), 1.0
    for size in (each for each in (width, width // 2) if each >= _FEWEST):
        before, after = event[above - size : above].sum(), event[above : above + size].sum()
        if after < _FALL * before and before / size > event[: above - size].mean():
            found = min(found, float(hypergeom.cdf(after, 2 * size, before + after, size)))
    return found


def _falls(evaluation: Evaluation, scored: Scored) -> float:
    """At its own cut-off, or where a column of decisions divides its scores."""
    rows = parts.looked_at(scored)
    if scored.happened is None or scored.score is None or not scored.sign or len(rows) < 3 * _FEWEST:
        return 1.0
    rows = rows[np.argsort(scored.sign * scored.score[rows], kind="stable")]
    splits = [codes for _, codes, _ in parts.markers(evaluation, rows)]
    splits += [] if scored.answer is None else [scored.answer[rows]]
    changes = [np.flatnonzero(np.diff(each)) + 1 for each in splits]
    cuts = {int(cut) for each in changes if len(each) <= 2 for cut in each}
    return min((_chance_of_fall(scored.happened[rows], cut) for cut in cuts), default=1.0)


def _acted_on(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """Those whom a model flagged were treated, kept or declined, so its best warnings look like mistakes."""
    chance, name = min((_falls(evaluation, scored), name) for name, scored in models.items())
    if chance < _LEVEL and favoured(evaluation):
        yield OpenQuestion(
            key("untouched", name),
            messages.were_outcomes_left_alone(evaluation.title(name)),
            (Choice(YES, "Yes", answers_are_pooled()),),
            evidence=messages.events_fall_at_cut_off(),
        )


def _cut_short(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """An outcome written as ">10000" is read as 10000, which hides how far off a model is."""
    setup, cases = evaluation.setup, evaluation.cases
    told = (each.part(read_at_limit) for each in (setup.cases.notes if setup.cases else ()))
    if not (setup.outcome and any(each and each.fields["column"] == setup.outcome for each in told)):
        return
    # Below a limit, as of detection, an outcome has little room to differ.
    above = cases.cells.text(setup.outcome).str.contains(r"(?i)[>≥]|\+$|over|above|more", na=False).sum()
    if above > _FEW_CUT_SHORT * len(cases) and favoured(evaluation):
        yield OpenQuestion(
            key("ceiling", setup.outcome),
            may_limits_stand_in(setup.outcome),
            (Choice(YES, "Yes, only that much matters"),),
            evidence=errors_are_unknown(int(above)),
        )


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    traits = evaluation.setup.traits
    models = {} if traits.language or traits.censored else scored_models(evaluation)
    if models and evaluation.task.numeric:
        yield from _capped(evaluation, models)
        yield from _still_open(evaluation, models)
        yield from _cut_short(evaluation)
    elif models and traits.positive_class:
        yield from _acted_on(evaluation, models)
