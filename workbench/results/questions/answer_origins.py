"""Whether some saved answers were made too late, or by an earlier version of the model."""

import re
from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.assumptions import NO, YES, key
from workbench.domain.cases import as_floats, encode
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.time_order import OF_BIRTH, date_columns, moments
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import parts, stacked_models
from workbench.results.questions import selection_messages as messages
from workbench.results.questions.row_messages import answers_are_pooled, far_better_on
from workbench.results.questions.what_if import in_favour, overturned, rests_on, scored_models
from workbench.tasks.scored import Scored

_OF_ANSWERING = {
    *("score", "scored", "scoring", "rescored", "prediction", "predicted", "pred", "forecast", "fcst"),
    *("run", "inference", "model", "alert", "calc", "calculated", "computed", "generated", "valuation"),
    *("snapshot", "asof", "refreshed"),
}
_OF_VERSIONS = {"version", "ver", "vers", "release", "revision", "build", "generation"}
_OF_STARTING = {*_OF_ANSWERING, "index", "baseline", "landmark", "enrolment", "enrollment"}
_OF_LEAD_TIMES = {"ahead", "horizon", "lead", "lag"}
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


def _before_the_start(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """Events that are dated before the prediction, as of patients who had the diagnosis already."""
    frame = evaluation.cases.frame
    dates = [name for name in date_columns(evaluation.setup) if name in frame and not OF_BIRTH.search(name)]
    first = next(iter(models.values()))
    if not (starts := [name for name in dates if words(name) & _OF_STARTING]) or first.happened is None:
        return
    event = first.happened[rows := parts.looked_at(first)]
    for name in dates:
        # Only an event has a date of its event.
        if not np.array_equal(frame[name].iloc[rows].notna(), event):
            continue
        for start in starts:
            early = moments(frame[name]) < moments(frame[start])
            if 0 < early[rows].sum() < event.sum() and any(
                overturned(evaluation, model, scored.only(~early)) for model, scored in models.items()
            ):
                yield OpenQuestion(
                    key("real", name),
                    messages.do_earlier_events_count(name, start),
                    (Choice(YES, "Count every row", answers_are_pooled()),),
                    evidence=messages.verdict_rests_on(int(early.sum())),
                )
                break


def _lead_times(evaluation: Evaluation, models: dict[str, Scored]) -> Iterator[OpenQuestion]:
    """A forecast for next week beats a better model's for two months ahead."""
    frame = evaluation.cases.frame
    named = [each.name for each in evaluation.setup.columns if each.kind in ("number", "category")]
    named = [name for name in named if words(name) & _OF_LEAD_TIMES and name in frame and name not in models]
    own = {
        model: name
        for name in named
        for model in models
        if [each for each in models if _tokens(each) & _tokens(name)] == [model]
    }
    for kind, model, rival in in_favour(evaluation) if len(own) > 1 else ():
        if kind == "ranking" and model in own and rival in own:
            near, far = own[model], own[str(rival)]
            if np.mean(as_floats(frame[near]) < as_floats(frame[far])) > 0.5:
                yield OpenQuestion(
                    key("horizon", near),
                    messages.are_lead_times_as_in_use(near, far),
                    (Choice(YES, "Yes", answers_are_pooled()),),
                    evidence=messages.leader_looks_less_far(evaluation.title(model)),
                )
                return


def _tokens(name: str) -> set[str]:
    return words(name) | set(re.findall(r"\d+", name))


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
        yield from _lead_times(evaluation, models)
    if found and setup.traits.positive_class:
        yield from _before_the_start(evaluation, found)
