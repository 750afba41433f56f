"""Whether a column that nearly gives the outcome is known beforehand, as last month's value is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.domain.assumptions import KNOWN, NO, key
from workbench.domain.cases import as_floats
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.intake import leakage
from workbench.intake.messages import screening as messages
from workbench.results.evaluation import Evaluation
from workbench.results.give_aways import reads
from workbench.results.performance.model_ranking import clear, lead
from workbench.results.questions.horizon_messages import repeating_misses_by
from workbench.results.questions.what_if import favoured
from workbench.tasks.scored import ALL, Scored

_NEARLY = 1.25


def _with_column(evaluation: Evaluation, column: str, like: Scored) -> Iterator[Scored]:
    """Simple methods that are given the column. They stand in for baselines, which only a run can fit."""
    task, cases = evaluation.task, evaluation.cases
    like = replace(like, answered=like.present, sign=1, _memo={})
    if task.numeric:
        yield replace(like, answer=leakage.fitted_numbers(cases, column, task.truth), _memo={})
        repeated = as_floats(cases.frame[column])
        if not np.isnan(repeated[task.known]).any():
            yield replace(like, answer=repeated, _memo={})
        return
    answer, share = leakage.fitted_classes(cases.frame[column], task.truth)
    if task.traits.positive_class:
        chance = np.where(answer == cases.classes.find(task.setup.positive), share, 1 - share)
        like = replace(like, score=chance, chance=chance)
    yield replace(like, answer=answer, _memo={})


def _upset(evaluation: Evaluation, column: str) -> Scored | None:
    """The best simple method with the column, if a model that wins without it would no longer."""
    scored_set, main = evaluation.supplied, evaluation.main
    rivals = [who.name for who in evaluation.baselines if scored_set.estimate(who.name, main).defined]
    like = scored_set.scored(rivals[-1]) if rivals else None
    if like is None:
        return None
    # A criterion may set a model against the baselines on a measure of its own.
    named = (each.metric for each in evaluation.setup.review.standing if each.form == "baselines")
    metrics = [main, *filter(None, map(evaluation.task.metrics.get, named))]
    winners = [
        (scored, metric)
        for who in evaluation.models
        for metric in metrics
        if (scored := scored_set.scored(who.name))
        and metric.paired
        and all(clear(lead(scored_set, who.name, rival, ALL, metric)) > 0 for rival in rivals)
    ]
    simple = list(_with_column(evaluation, column, like)) if winners else []
    upsets = [
        each
        for each in simple
        if any(clear(metric.compare(scored, each, ALL)) != metric.better for scored, metric in winners)
    ]
    return max(upsets, key=lambda each: main.better * (main.estimate(each, ALL).value or 0), default=None)


def _effect(evaluation: Evaluation, column: str, simple: Scored) -> Message:
    """Repeating a column is best told by its average miss, whatever the main measure."""
    task, main = evaluation.task, evaluation.main
    reached = messages.baselines_would_use(main.words.inline, main.estimate(simple, ALL).value, main.unit)
    values = as_floats(evaluation.cases.frame[column])
    if not task.numeric or main.name == "mae" or np.isnan(values[task.known]).any():
        return reached
    repeated = replace(simple, answer=values, _memo={})
    own, best = (task.metrics["mae"].estimate(each, ALL).value or 0 for each in (repeated, simple))
    return joined(reached, repeating_misses_by(own)) if own <= _NEARLY * best else reached


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    for column in map(evaluation.setup.column, evaluation.setup.named("withheld")):
        name, own = column.name, key(KNOWN, column.name)
        if not column.caution.has(messages.leaks_outcome):
            continue
        found, answered = _upset(evaluation, name), own in evaluation.setup.assumptions
        # A lead over the simple methods waits by itself. The rest matter only for those that read it.
        favourites = favoured(evaluation, "criterion", "ranking")
        readers = [who for who in favourites if reads(evaluation, who, name)]
        if found or readers or answered:
            yield OpenQuestion(
                own,
                messages.is_it_known_beforehand(name),
                (
                    Choice(
                        "yes",
                        "Known beforehand",
                        _effect(evaluation, name, found) if found else NO_MESSAGE,
                        flag("keep", name),
                        lambda setup, name=name: setup.with_column(name, role="input", chosen=True),  # type: ignore[misc]
                    ),
                    Choice(NO, "Only afterwards", messages.baselines_go_without()),
                ),
                Withheld(readers, baselines=True),
                column.caution,
            )
