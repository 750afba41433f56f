"""Whether some saved answers were made too late, or by an earlier version of the model."""

import re
from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.assumptions import NO, YES, key
from workbench.domain.cases import encode
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.time_order import OF_BIRTH, date_columns, moments
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import parts, stacked_models
from workbench.results.questions import selection_messages as messages
from workbench.results.questions.row_messages import answers_are_pooled, far_better_on
from workbench.results.questions.what_if import overturned, rests_on, scored_models
from workbench.tasks.scored import Scored

_OF_ANSWERING = {
    *("score", "scored", "scoring", "rescored", "prediction", "predicted", "pred", "forecast", "fcst"),
    *("run", "inference", "model", "alert", "calc", "calculated", "computed", "generated", "valuation"),
    *("snapshot", "asof", "refreshed"),
}
_OF_VERSIONS = {"version", "ver", "vers", "release", "revision", "build", "generation"}
_MOST_VERSIONS, _LOOKS = 12, 5


def _late(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """Answers that are far better where they are dated after something else, such as the event."""
    frame = evaluation.cases.frame
    dates = [name for name in date_columns(evaluation.setup) if name in frame and not OF_BIRTH.search(name)]
    for made in (name for name in dates if words(name) & _OF_ANSWERING):
        pairs = ((other, model) for other in dates if other != made for model in models)
        for other, model in pairs:
            rows = parts.looked_at(scored := models[model])
            own, theirs = (moments(frame[name].iloc[rows]) for name in (made, other))
            dated = ~(np.isnat(own) | np.isnat(theirs))
            if not parts.does_far_better(scored, rows[dated], (own > theirs)[dated]):
                continue
            late = moments(frame[made]) > moments(frame[other])
            if rests_on(evaluation, model, scored.only(~late)):
                yield OpenQuestion(
                    key("real", made),
                    messages.was_it_known_by_then(made, other),
                    (Choice(YES, "Count every row", answers_are_pooled()),),
                    evidence=far_better_on(evaluation.title(model), int(late.sum())),
                )
                break


def _differs(evaluation: Evaluation, scored: Scored, inside: np.ndarray) -> bool:
    """Whether its ranges inside and outside lie apart, on a measure that something is concluded from."""
    rows = parts.looked_at(scored)
    named = (evaluation.task.metrics.get(each.metric) for each in evaluation.setup.review.standing)
    for metric in (evaluation.main, *filter(None, named)):
        sides = (metric.estimate(scored, rows[side]) for side in (inside[rows], ~inside[rows]))
        own, rest = (widened(each, _LOOKS) for each in sides)
        if rest.low is not None and rest.high is not None and (own.below(rest.low) or own.above(rest.high)):
            return True
    return False


def _versions(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """A log that spans releases credits the last with the answers of those before it."""
    frame = evaluation.cases.frame
    for column in evaluation.setup.columns:
        name, own = column.name, key("stacked", column.name)
        if not words(name) & _OF_VERSIONS or column.group or column.kind == "date" or name not in frame:
            continue
        labels = encode(evaluation.cases.labels_of(name))
        if not 1 < len(labels.names) <= _MOST_VERSIONS:
            continue
        numbers = [[int(part) for part in re.findall(r"\d{1,18}", each)] for each in labels.names]
        code = max(
            range(len(numbers)), key=lambda each: (numbers[each], "new" in words(labels.names[each]), each)
        )
        last = labels.codes == code
        worse = (
            _differs(evaluation, scored, last) and overturned(evaluation, model, scored.only(last))
            for model, scored in models.items()
        )
        if any(worse) and own not in (each.key for each in stacked_models.in_cases(evaluation.cases)):
            pooled = Choice(NO, "Count every row", answers_are_pooled())
            evidence = messages.last_version_does_worse(labels.names[code])
            yield OpenQuestion(own, messages.are_versions_one_model(name), (pooled,), evidence=evidence)


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    setup = evaluation.setup
    found = {} if setup.traits.language else scored_models(evaluation)
    if models := {name: scored for name, scored in found.items() if setup.model(name).saved}:
        yield from _late(evaluation, models)
        yield from _versions(evaluation, models)
