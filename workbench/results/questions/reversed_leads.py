"""A lead that comes from one batch of the cases, while the rival is clearly better on all the rest."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.domain.assumptions import YES, key
from workbench.domain.labels import label_text
from workbench.domain.message import Message
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.domain.time_order import moments, time_column
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead
from workbench.results.questions import mismatches, parts
from workbench.results.questions import selection_messages as messages
from workbench.results.questions.row_messages import answers_are_pooled
from workbench.results.questions.what_if import in_favour, leaves_its_range, scored_models
from workbench.tasks.scored import Scored

_FEWEST, _MOST_SERIES, _MOST_KINDS, _GLANCED_AT = 200, 6, 12, 200
_STANDS_OUT, _REVERSED = 6, 0.01
"""In standard errors, which allows for the search; and the level at which the rest must favour the rival."""


def _stands_out(gains: np.ndarray, inside: np.ndarray) -> bool:
    return parts.lead_inside(gains, inside)[1] > _STANDS_OUT and gains[~inside].mean() < 0


def _best_stretch(gains: np.ndarray, places: np.ndarray) -> np.ndarray | None:
    """The first and last place of the stretch that adds most to the lead, if it stands out."""
    order = np.argsort(places, kind="stable")
    sums = np.append(0, (gains[order] - gains.mean()).cumsum())
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    first, last = places[order[[int(sums[: end or 1].argmin()), end - 1]]]
    return np.array([first, last]) if _stands_out(gains, (places >= first) & (places <= last)) else None


def _stretches(
    evaluation: Evaluation, rows: np.ndarray, gains: np.ndarray
) -> Iterator[tuple[Message, np.ndarray]]:
    """Of time, and of the file."""
    frame = evaluation.cases.frame
    if (name := time_column(evaluation.cases)) and name in frame:
        dated = ~np.isnat(some := moments(frame[name].iloc[rows]))
        if dated.sum() >= _FEWEST and (ends := _best_stretch(gains[dated], some[dated])) is not None:
            dates = moments(frame[name])
            first, last = (str(each)[:10] for each in ends)
            yield messages.rows_dated(name, first, last), (dates >= ends[0]) & (dates <= ends[1])
    if (ends := _best_stretch(gains, rows)) is not None:
        places = np.arange(len(frame))
        where = messages.rows_numbered(*(each.item() + 1 for each in ends))
        yield where, (places >= ends[0]) & (places <= ends[1])


def _series(values: pd.Series) -> pd.Series:
    return values.astype("str").str.replace(r"\d.*", "", regex=True)


def _batches(
    evaluation: Evaluation, rows: np.ndarray, gains: np.ndarray, behind: Scored
) -> Iterator[tuple[Message, np.ndarray]]:
    """Each model may well suit its own kind of case, so a kind counts only where the rival seems misread."""
    frame = evaluation.cases.frame
    for where, inside in _stretches(evaluation, rows, gains):
        if not parts.sorted_by_kind(evaluation, rows, inside[rows]):
            yield where, inside
    for name in (each for each in evaluation.setup.named("id") if each in frame):
        if 1 < _series(frame[name].iloc[rows[:: len(rows) // _GLANCED_AT]]).nunique() <= _MOST_SERIES:
            codes, starts = pd.factorize(_series(frame[name].iloc[rows]))
            for code, start in enumerate(starts[:_MOST_SERIES]):
                if _stands_out(gains, codes == code):
                    yield messages.rows_in_series(name), (_series(frame[name]) == start).to_numpy(bool)
    for name, codes, values in parts.markers(evaluation, rows, _MOST_KINDS):
        for code, value in enumerate(values):
            if _stands_out(gains, codes == code) and mismatches.seems_misread(behind, rows[codes == code]):
                where = messages.rows_with(name, "" if pd.isna(value) else label_text(value))
                yield where, frame[name].isin([value]).to_numpy(bool)


def _leads(evaluation: Evaluation, ahead: str, behind: str) -> bool:
    """An odd batch widens one range, which may blur a lead that the headline would still give."""
    if ("ranking", ahead, behind) in in_favour(evaluation):
        return True
    figures = [evaluation.supplied.estimate(name, evaluation.main) for name in (ahead, behind)]
    return (lead(evaluation.supplied, ahead, behind).value or 0) > 0 and leaves_its_range(
        figures, figures[::-1]
    )


def questions(evaluation: Evaluation, others: Sequence[OpenQuestion]) -> Iterator[OpenQuestion]:
    """As where one was trained on that batch, or the other's answers to it were pasted in wrongly.

    Any of the `others` that is open and withholds the lead says more about the cause.
    """
    setup, asked_of = evaluation.setup, set()
    waiting = [each for each in others if each.withholding(setup)]
    models = {} if setup.traits.language or not evaluation.main.paired else scored_models(evaluation)
    for pair in combinations(models, 2):
        if any(each.withholds.covers(evaluation.main.name, pair) for each in waiting):
            continue
        rows = parts.looked_at(models[pair[0]])
        if len(rows := rows[models[pair[1]].usable[rows]]) < _FEWEST:
            continue
        if (gains := parts.gains(models[pair[0]], models[pair[1]], rows)) is None:
            continue
        ahead, behind = pair if gains.mean() > 0 else pair[::-1]
        for where, inside in _batches(evaluation, rows, gains * np.sign(gains.mean()), models[behind]):
            if ahead in asked_of or not _leads(evaluation, ahead, behind):
                break
            if clear(lead(evaluation.supplied, ahead, behind, np.flatnonzero(~inside)), _REVERSED) < 0:
                asked_of.add(ahead)
                titles = evaluation.title(ahead), evaluation.title(behind)
                yield OpenQuestion(
                    key("throughout", ahead),
                    messages.is_batch_like_the_rest(where),
                    (Choice(YES, "Count every row", answers_are_pooled()),),
                    Withheld(models=[ahead, behind]),
                    messages.leads_only_there(*titles, int(inside.sum())),
                )
