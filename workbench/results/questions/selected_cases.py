"""Whether the cases, or those that were checked, were chosen by their scores or their outcomes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.domain.assumptions import YES, key
from workbench.domain.labels import label_text
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.intake.column_guesses import looks_like_answers
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.questions import parts
from workbench.results.questions import selection_messages as messages
from workbench.results.questions.columns import saved
from workbench.results.questions.model_messages import figures_stand
from workbench.results.questions.what_if import favoured_on, scored_models
from workbench.tasks.scored import Scored

_FEWEST, _EDGE, _MOST_LOOKED_AT = 200, 30, 10_000
_SETS, _LARGEST_SET, _MOST_CONTROLS = 30, 21, 5
_AMONG_FLAGGED = ("precision",)
_AMONG_PASSED = ("npv", "bad_rate", "loss_rate")
_OF_RANKING = ("auc", "gini", "ks")
_WITHIN_OUTCOMES = (
    *(*_OF_RANKING, "recall", "specificity", "false_positive_rate", "false_negative_rate"),
    *("balanced_accuracy", "calibration_slope"),
)
"""These do not depend on how common the outcome is."""


def _ask(
    evaluation: Evaluation,
    own: str,
    asked: Message,
    evidence: Message,
    sound: tuple[str, ...],
    models: list[str],
) -> Iterator[OpenQuestion]:
    """If a conclusion rests on a measure that this choice of cases would bend: any but the `sound`."""
    bent = [name for name in evaluation.task.metrics if name not in sound]
    if any(favoured_on(evaluation, name).intersection(bent) for name in models):
        choices = (Choice(YES, "Yes", figures_stand()),)
        yield OpenQuestion(own, asked, choices, Withheld(models, measures=bent), evidence)


def _stops_short(ordered: np.ndarray, end: float, edge: int) -> bool:
    """Whether scores are as dense at their `end`, which they start from, as further in. A tail thins out."""
    near, far = np.abs(ordered[[edge, 2 * edge]] - end)
    return bool(near <= 2 * (far - near))


def _gap(ordered: np.ndarray) -> tuple[float, float] | None:
    """A stretch with no score, in which as many as a tenth of the cases would be expected."""
    edge = max(_EDGE, len(ordered) // 20)
    at = int(np.diff(ordered)[2 * edge : -2 * edge].argmax()) + 2 * edge
    sides = ordered[at::-1], ordered[at + 1 :]
    low, high = sides[0][0], sides[1][0]
    abrupt = all(
        len(np.unique(side[:edge])) >= _EDGE / 2
        and high - low > 2 * abs(side[edge] - side[0])
        and _stops_short(side, side[0], edge)
        for side in sides
    )
    return (float(low), float(high)) if abrupt else None


def _an_input_parts(evaluation: Evaluation, rows: np.ndarray, above: np.ndarray) -> bool:
    """One strong input, such as an earlier default, puts its cases' scores apart from all the others."""
    frame, setup = evaluation.cases.frame, evaluation.setup
    scores = saved(evaluation.cases, "scores", "chances")
    for name in (each.name for each in setup.columns if each.name in frame):
        if name in scores or looks_like_answers(name):
            continue
        values = frame[name].iloc[rows]
        if values.dtype.kind in "iuf" and values.nunique() > _EDGE:
            if values[above].min() > values[~above].max() or values[above].max() < values[~above].min():
                return True
        elif values.nunique() <= _EDGE and not values[above].isin(values[~above].unique()).any():
            return True
    return False


def _by_score(evaluation: Evaluation, who: ModelEntry, scored: Scored) -> Iterator[OpenQuestion]:
    """As in a file of alerts or of approved loans, or one from which the doubtful cases were dropped."""
    assert scored.score is not None
    rows = np.flatnonzero(scored.decided)
    rows = rows[:: len(rows) // _MOST_LOOKED_AT + 1]
    ordered, cut = np.sort(scored.score[rows]), evaluation.setup.model(who.name).threshold
    if len(rows) < _FEWEST or ordered[0] == ordered[-1]:
        return
    cut = scored.chance_cut_off if cut is None else cut
    own, asked = key("whole", who.name), messages.were_cases_chosen_by_score(who.title)
    if cut is not None and not ordered[0] < cut < ordered[-1]:
        higher = cut <= ordered[0]
        if _stops_short(ordered if higher else ordered[::-1], cut, len(rows) // 20):
            sound = (*(_AMONG_FLAGGED if higher == (scored.sign > 0) else _AMONG_PASSED), *_OF_RANKING)
            sound += ("observed_expected", "calibration_intercept", "calibration_slope", "worst_grade", "ece")
            yield from _ask(evaluation, own, asked, messages.scores_end_at_cut_off(), sound, [who.name])
    elif (gap := _gap(ordered)) and not _an_input_parts(evaluation, rows, scored.score[rows] > gap[0]):
        yield from _ask(evaluation, own, asked, messages.no_scores_between(*gap), (), [who.name])


def _matched(evaluation: Evaluation, event: np.ndarray) -> Message:
    """A column of small sets that each hold one event."""
    frame, share = evaluation.cases.frame, event.mean()
    sizes = [size for size in range(2, _LARGEST_SET + 1) if np.isclose(size * share, 1, rtol=0, atol=1e-9)]
    for column in evaluation.setup.columns if sizes else ():
        if column.role not in ("outcome", "answers") and column.kind != "date" and column.name in frame:
            codes = pd.factorize(frame[column.name], use_na_sentinel=False)[0]
            if codes.max() + 1 == event.sum() >= _SETS and (np.bincount(codes, event) == 1).all():
                return messages.matched_in_sets(column.name, sizes[0])
    return NO_MESSAGE


def _by_outcome(evaluation: Evaluation, models: dict[str, Scored], event: np.ndarray) -> Message:
    """Controls were matched, or drawn so many to an event, and the chances are those of a rarer outcome."""
    if evaluation.setup.only("weight") or len(event) < _FEWEST or not event.any() or len(event) % event.sum():
        return NO_MESSAGE
    size = len(event) // int(event.sum())
    stated = [
        float(each.chance[each.usable].mean())
        for each in models.values()
        if each.chance is not None and each.usable.any()
    ]
    if 1 < size <= _MOST_CONTROLS + 1 and stated and max(stated) < 0.6 / size:
        return messages.share_is_round(size, max(stated))
    return _matched(evaluation, event)


def _unchecked(evaluation: Evaluation, scored: Scored, event: np.ndarray) -> Iterator[tuple[str, object]]:
    """A part with no event, which is most of the cases up to some score and none above it.

    So it is where only alerts, and a few others, are looked into, and the rest are recorded as "no".
    """
    rows = parts.looked_at(scored)
    event, ranks = event[rows], scored.ranks[rows]
    for name, codes, values in parts.markers(evaluation, rows) if len(rows) >= _FEWEST else ():
        for code in np.flatnonzero(np.bincount(codes, event) == 0):
            inside = codes == code
            below = np.flatnonzero(ranks <= ranks[inside].max())
            nearest = below[np.argsort(ranks[below])[-2 * _EDGE :]]
            # Events among the others there, or else just above, show that these are not just the safe cases.
            lower = ~inside & (ranks <= np.quantile(ranks[inside], 0.9))
            abrupt = inside[nearest].mean() > 0.5 and (~event).sum() - (~event[below]).sum() >= _EDGE
            next_up = event[np.argsort(ranks)[len(below) :][: 3 * _EDGE]]
            missed = event[lower].sum() >= 3 if lower.any() else next_up.sum() >= _EDGE / 3
            if abrupt and missed and inside.sum() >= _FEWEST:
                yield name, values[code]


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    setup, classes = evaluation.setup, evaluation.cases.classes
    if not setup.traits.positive_class or setup.traits.censored or setup.traits.language:
        return
    models, event = scored_models(evaluation), classes.codes == classes.find(setup.positive or "")
    outcome, asked_of = setup.naming.outcome(setup.positive), set()
    if evidence := _by_outcome(evaluation, models, event):
        own, asked = key("share", str(setup.outcome)), messages.is_the_share_real(outcome)
        yield from _ask(evaluation, own, asked, evidence, _WITHIN_OUTCOMES, list(models))
    for who in evaluation.models:
        if (scored := models.get(who.name)) is None or scored.score is None or not scored.sign:
            continue
        yield from _by_score(evaluation, who, scored)
        for name, value in _unchecked(evaluation, scored, event) if event.any() else ():
            if name not in asked_of:
                asked_of.add(name)
                asked = messages.were_they_checked(name, "" if pd.isna(value) else label_text(value))
                count = int(evaluation.cases.frame[name].isin([value]).sum())
                evidence = messages.none_where_unflagged(count, outcome)
                yield from _ask(
                    evaluation, key("checked", name), asked, evidence, _AMONG_FLAGGED, list(models)
                )
