"""Parts of the cases that stand out by their values, whatever their column is called."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from workbench.domain.cases import as_floats
from workbench.domain.setup import Column
from workbench.intake.column_guesses import guess_groups, names_a_protected_trait
from workbench.results.evaluation import Evaluation
from workbench.results.give_aways import reads
from workbench.results.questions.clusters import names_a_place
from workbench.tasks.scored import Scored
from workbench.tasks.serial_errors import case_errors

_MOST_LOOKED_AT, _MOST_VALUES, _MOST_COMPARED = 10_000, 6, 30
_FEWEST, _MOST_FOLDS = 50, 12
_ANOTHER_UNIT = 5
_CLEARLY, _BETTER = 4.5, 0.25
"""In standard errors; and in standard deviations, as between AUCs of 0.85 and 0.75."""
_LEVEL, _RELATED, _DERIVED, _DRIFTING = 0.001, 0.1, 0.7, 0.25
_GOOD_SIDE = {"wrong": -1, "size": -1, "place": 1}


def looked_at(scored: Scored) -> np.ndarray:
    rows = np.flatnonzero(scored.usable)
    return rows[:: len(rows) // _MOST_LOOKED_AT + 1]


def free(evaluation: Evaluation) -> list[Column]:
    return [
        each
        for each in evaluation.setup.columns
        if each.role in ("input", "withheld", "ignored")
        and each.kind in ("number", "category")
        and each.name in evaluation.cases.frame
    ]


def markers(
    evaluation: Evaluation, rows: np.ndarray, most: int = _MOST_VALUES
) -> Iterator[tuple[str, np.ndarray, pd.Index]]:
    """Columns of a few values, with their codes. What the user named, or a person's trait, marks nothing."""
    for column in free(evaluation):
        if column.group or (column.chosen and column.role == "input") or names_a_protected_trait(column.name):
            continue
        own = evaluation.cases.frame[column.name]
        if own.iloc[:200].nunique() <= most:
            codes, values = pd.factorize(own.iloc[rows], use_na_sentinel=False)
            if 1 < len(values) <= most:
                yield column.name, codes, values


def lead_inside(values: np.ndarray, inside: np.ndarray) -> tuple[float, float]:
    """How far their mean inside is above that outside: in standard deviations, and in standard errors."""
    sides = values[inside], values[~inside]
    if min(map(len, sides)) < _FEWEST or not np.isfinite(values).all():
        return 0.0, 0.0
    if not (error := np.sqrt(sum(each.var() / len(each) for each in sides))):
        return 0.0, 0.0
    lead = sides[0].mean() - sides[1].mean()
    return float(lead / values.std()), float(lead / error)


def _related(values: pd.Series, inside: np.ndarray, least: float = _RELATED) -> bool:
    """Whether they differ between the two sides, beyond chance and materially (Cramér's V)."""
    if values.dtype.kind in "iuf" and values.nunique() > _MOST_VALUES:
        numbers = as_floats(values)
        values = pd.Series(np.searchsorted(np.nanquantile(numbers, [0.1, 0.3, 0.5, 0.7, 0.9]), numbers))
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    counts, share = np.bincount(codes), inside.mean()
    statistic = ((np.bincount(codes, inside) - share * counts) ** 2 / counts).sum() / (share * (1 - share))
    degrees = len(counts) - 1
    return bool(
        degrees and chdtrc(degrees, statistic) < _LEVEL and statistic - degrees > least**2 * len(codes)
    )


def _restates(merits: np.ndarray, codes: np.ndarray) -> bool:
    """As a column such as "correct" does: one of its values has only the best answers."""
    worst = pd.Series(merits).groupby(codes).agg(["min", "size"])
    sizeable = worst[worst["size"] >= _FEWEST]
    return any(each >= np.quantile(merits[codes != code], 0.99) for code, each in sizeable["min"].items())


def _checked_unevenly(evaluation: Evaluation, scored: Scored, name: str) -> bool:
    """Outcomes are sought more often for one real kind of case than another."""
    rows = np.flatnonzero(scored.present)[:: len(scored.known) // _MOST_LOOKED_AT + 1]
    return not scored.known[rows].all() and _related(
        evaluation.cases.frame[name].iloc[rows], scored.known[rows]
    )


def _is_a_kind(evaluation: Evaluation, name: str, rows: np.ndarray, inside: np.ndarray) -> bool:
    """A real kind of case differs from the others in its outcomes, or in a fair share of its inputs."""
    frame, setup = evaluation.cases.frame, evaluation.setup
    if names_a_place(column := setup.column(name)) or guess_groups(frame.iloc[rows], (column,)):
        return True
    if setup.training and len(evaluation.tables(setup.training).get(name, pd.Series()).unique()) > 1:
        return True
    answers = (each for each in setup.named("answers") if each in frame)
    if any(_related(frame[each].iloc[rows], inside, _DERIVED) for each in answers):  # A band of confidence.
        return True
    others = [each.name for each in free(evaluation) if each.name != name][:_MOST_COMPARED]
    related = sum(_related(frame[each].iloc[rows], inside) for each in others)
    return related > _DRIFTING * len(others) or _related(frame[setup.outcome].iloc[rows], inside)


def _seen_as_another_kind(scored: Scored, rows: np.ndarray, inside: np.ndarray) -> bool:
    """Whether its scores lean one way inside, whatever the outcome. On rows that it learnt, they part."""
    if scored.score is None or scored.happened is None:
        return False
    places, event = pd.Series(scored.score[rows]).rank().to_numpy(), scored.happened[rows] == 1
    common = event if event.mean() > 0.5 else ~event
    lean, rare = lead_inside(places[common], inside[common])[0], places[~common]
    within = inside[~common]
    if abs(lean) <= _BETTER or within.all() or not within.any():
        return False
    return bool(np.sign(lean) * (rare[within].mean() - rare[~within].mean()) > _BETTER * rare.std())


def sorted_by_kind(evaluation: Evaluation, rows: np.ndarray, inside: np.ndarray) -> bool:
    """Whether a stretch has other outcomes than the rest, or is one shop's, as in a sorted file."""
    frame = evaluation.cases.frame
    kinds = (frame[name].iloc[rows] for name, _, _ in markers(evaluation, rows, _MOST_COMPARED))
    outcomes = frame[evaluation.setup.outcome].iloc[rows]
    return _related(outcomes, inside, _DRIFTING) or any(_related(each, inside, _DERIVED) for each in kinds)


def gains(first: Scored, second: Scored, rows: np.ndarray) -> np.ndarray | None:
    """What each case adds to the first's lead. Scores go by rank, since their scales may differ."""
    if first.score is not None and second.score is not None and first.happened is not None:
        scores = first.sign * first.score[rows], second.sign * second.score[rows]
        own, other = (pd.Series(each).rank().to_numpy() for each in scores)
        return np.asarray((own - other) * (first.happened[rows] - first.happened[rows].mean()))
    if first.answer is None or second.answer is None:
        return None
    return np.asarray(_merits(first, rows)[0] - _merits(second, rows)[0])


def _merits(scored: Scored, rows: np.ndarray) -> list[np.ndarray]:
    merits = [_GOOD_SIDE[kind] * each for kind, each in case_errors(scored, rows) if kind in _GOOD_SIDE]
    return merits or [-np.abs(each) for _, each in case_errors(scored, rows)]  # For the time to an event.


def _far_better(merits: list[np.ndarray], inside: np.ndarray) -> bool:
    leads = (lead_inside(each, inside) for each in merits)
    return any(size > _BETTER and sureness > _CLEARLY for size, sureness in leads)


def does_far_better(scored: Scored, rows: np.ndarray, inside: np.ndarray) -> bool:
    """Whether, among those rows, its answers are clearly and materially better inside."""
    return len(rows) >= 2 * _FEWEST and _far_better(_merits(scored, rows), inside)


def _sides(codes: np.ndarray, values: pd.Index, merits: np.ndarray) -> list[np.ndarray]:
    """The codes of each part: one of a few values; or, of numbered folds, the better side of the best cut."""
    if len(values) <= _MOST_VALUES:
        return list(np.arange(len(values))[:, None])
    sizes = np.bincount(codes)
    if values.dtype.kind not in "iuf" or values.hasnans or sizes.max() > 2 * sizes.min():
        return []
    order = values.argsort()
    above, before = np.bincount(codes, merits - merits.mean())[order].cumsum(), sizes[order].cumsum()
    cut = (above**2 / (before * (len(codes) - before)).clip(1))[:-1].argmax()
    return [order[: cut + 1] if above[cut] > 0 else order[cut + 1 :]]


def flattering(evaluation: Evaluation, model: str, scored: Scored) -> Iterator[tuple[str, list[object]]]:
    """Each column and values whose cases are like the others, except that the model does far better on them.

    So it is with the rows that it was trained on, and with those that were made up to resemble them.
    """
    if len(rows := looked_at(scored)) < 2 * _FEWEST or not (merits := _merits(scored, rows)):
        return
    for name, codes, values in markers(evaluation, rows, _MOST_FOLDS):
        for side in _sides(codes, values, merits[-1]):
            if _far_better(merits, inside := np.isin(codes, side)):
                if any(_restates(each, codes) for each in merits):
                    break
                is_input = not evaluation.setup.model(model).saved and reads(evaluation, model, name)
                if not (
                    is_input
                    or _seen_as_another_kind(scored, rows, inside)
                    or _checked_unevenly(evaluation, scored, name)
                    or _is_a_kind(evaluation, name, rows, inside)
                ):
                    yield name, list(values[side])


def appended(scored: Scored) -> np.ndarray | None:
    """The last rows, if all have a rarer outcome and get far better answers than the others that have it.

    That is where SMOTE and its kin put the rows that they make up. A sorted file has no such sudden start.
    """
    truth = scored.truth
    if (
        len(truth) < 4 * _FEWEST
        or (truth[-_FEWEST:] != truth[-1]).any()
        or (same := truth == truth[-1]).all()
    ):
        return None
    start = int(np.flatnonzero(~same)[-1]) + 1
    before = same[max(start - 4 * _FEWEST, 0) : start]
    if before.mean() > 0.4 or np.count_nonzero(np.diff(before)) < 4:
        return None
    rows = np.flatnonzero(same & scored.usable)
    rows = rows[:: len(rows) // _MOST_LOOKED_AT + 1]
    found = len(rows) and _far_better(_merits(scored, rows), rows >= start)
    return np.arange(len(truth)) >= start if found else None


def on_other_scales(evaluation: Evaluation, scored: Scored) -> Iterator[tuple[str, list[np.ndarray]]]:
    """Each column, with its parts, where one's outcomes are many times another's, as yen are dollars."""
    if len(rows := looked_at(scored)) < 2 * _FEWEST:
        return
    sizes = np.abs(scored.truth[rows])
    for name, codes, values in markers(evaluation, rows):
        kept = np.flatnonzero(np.bincount(codes) >= _FEWEST)
        if evaluation.setup.column(name).kind != "category" or values.dtype.kind in "iuf" or len(kept) < 2:
            continue
        low, middle, high = np.transpose(
            [np.quantile(sizes[codes == each], [0.25, 0.5, 0.75]) for each in kept]
        )
        if 0 < _ANOTHER_UNIT * middle.min() < middle.max() and high.min() < low.max():
            yield name, [evaluation.cases.frame[name].isin([each]).to_numpy(bool) for each in values[kept]]


def eventless(evaluation: Evaluation, scored: Scored, event: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each column with a part in which no event is recorded, though the answers show that some had one.

    A mere consequence of the outcome also has such a part, but its answers are those of others with no event.
    """
    said = scored.answer if scored.score is None else scored.score
    if said is None or len(rows := looked_at(scored)) < 2 * _FEWEST:
        return
    event = event[rows]
    for name, codes, values in markers(evaluation, rows):
        if (none := np.bincount(codes, event) == 0).any() and not none.all():
            places = pd.Series(said[rows]).rank().to_numpy()
            if (
                np.sign(lead_inside(places, event)[1]) * lead_inside(places[~event], none[codes][~event])[1]
                > 2
            ):
                yield name, evaluation.cases.frame[name].isin(values[none]).to_numpy(dtype=bool)
