"""Whether a join has multiplied the rows of a file that has no id for them."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from workbench.domain.assumptions import YES, key
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.intake.counted_rows import are_repeated
from workbench.intake.row_codes import combined, first_rows
from workbench.results.evaluation import Evaluation
from workbench.results.questions import clusters, stacked_models
from workbench.results.questions import row_messages as messages
from workbench.results.questions.what_if import rests_on
from workbench.tasks.scored import Scored

_FEWEST, _FINE, _SELDOM, _SOME = 10, 30, 0.35, 0.05
_LESS_OFTEN = 0.6
"""In place of `_SELDOM`, where there are groups enough to be sure."""
_MOST_ANCHORS, _MOST_COLUMNS, _MOST_LOOKED_AT = 4, 30, 10_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _codes(values: pd.Series) -> np.ndarray:
    return pd.factorize(values, sort=values.dtype.kind in "iuf", use_na_sentinel=False)[0]


def _equal_pairs(codes: np.ndarray) -> float:
    sizes = np.bincount(codes)
    return float(sizes @ (sizes - 1) / 2)


def _lift(groups: np.ndarray, codes: np.ndarray) -> float:
    """How many times as often as by chance, at the least, two rows of one group are equal in these too."""
    by_chance = _equal_pairs(groups) * _equal_pairs(codes) / (len(codes) * (len(codes) - 1) / 2)
    found = _equal_pairs(np.cumsum(np.diff(np.sort(groups * len(codes) + codes), prepend=-1) > 0))
    return float((found - 3 * np.sqrt(found)) / (by_chance + 1))


def _are_repeats(groups: np.ndarray, order: np.ndarray, truth: np.ndarray) -> bool:
    """Whether rows of one group share their outcome, as they often do not with the next group in `order`.

    Cases that are equal by chance differ in outcome about as often as those that are nearly equal.
    """
    first = first_rows(groups)
    ranked = np.argsort(order[first], kind="stable")
    repeated = (np.bincount(groups) > 1)[ranked]
    outcomes = truth[first][ranked]
    unlike_next = (repeated & (outcomes != np.roll(outcomes, 1))).sum()
    mixed = len(np.unique(groups[truth != truth[first][groups]]))
    surely = _LESS_OFTEN * unlike_next - 2 * np.sqrt(unlike_next) - _FEWEST
    most = max(_SELDOM * (unlike_next - _FEWEST), surely)
    return bool(unlike_next >= _FEWEST and mixed <= most)


class _Sample:
    """All the rows of some of a column's values. It serves every model that answered the same cases."""

    def __init__(self, anchor: pd.Series) -> None:
        # A product mixes a number's bits, far quicker than numbering the values.
        own = anchor.to_numpy() if anchor.dtype == "float64" else pd.factorize(anchor)[0].astype(np.int64)
        most = (2**64 - 1) // (1 + len(own) // _MOST_LOOKED_AT)
        rows = np.flatnonzero(own.view(np.uint64) * _MIXER <= most)
        self.anchor, self.rows = anchor, rows[anchor.iloc[rows].notna().to_numpy()]
        self.order = _codes(anchor.iloc[self.rows])
        self.groups = combined([self.order])
        self._lifts: dict[int, tuple[pd.Series, float]] = {}

    def lift(self, other: pd.Series) -> float:
        if id(other) not in self._lifts:  # It holds the column, so that the id is never another's.
            codes = pd.factorize(other.array[self.rows], use_na_sentinel=False)[0]
            self._lifts[id(other)] = other, _lift(self.groups, codes)
        return self._lifts[id(other)][1]


def _shared_with(
    sample: _Sample, others: list[pd.Series], truth: np.ndarray, score: np.ndarray | None
) -> list[pd.Series]:
    """The columns, from the sample's on, whose values together name a case; or none."""
    anchor, rows, groups = sample.anchor, sample.rows, sample.groups
    if len(rows) - (groups.max(initial=-1) + 1) < _FEWEST:
        return []
    # Cases with nearly the same score are the fair comparison.
    order, truth = sample.order if score is None else score[rows], truth[rows]
    # The columns that the join brought in do not repeat with it, so they come last.
    places = sorted(range(len(others)), key=lambda place: -sample.lift(others[place]))
    shared = [anchor]
    while not _are_repeats(groups, order, truth):
        if not places or len(rows) - groups.max() <= _FEWEST:
            return []
        shared.append(others[places.pop(0)])
        groups = combined([groups, added := _codes(shared[-1].iloc[rows])])
        if added.max() < _FINE:  # It may give the outcome away, so compare only cases that share it too.
            order = np.argsort(np.lexsort((order, added)))
    return shared


def _once_each(
    columns: dict[str, pd.Series], scored: Scored, samples: dict[str, _Sample]
) -> Iterator[tuple[str, np.ndarray]]:
    """For each column by which rows repeat, the first row of each case."""
    rows = np.flatnonzero(scored.usable)
    if len(rows) < len(scored.usable):
        columns = {name: each.iloc[rows] for name, each in columns.items()}
    step = 1 + len(rows) // _MOST_LOOKED_AT
    values = {name: each.iloc[::step].nunique() for name, each in columns.items()}
    finest = sorted(values, key=lambda name: -values[name])[:_MOST_COLUMNS]
    anchors = [name for name in finest if _FINE <= values[name] < len(rows)]
    truth, score = scored.truth[rows], None if scored.score is None else scored.score[rows]
    for name in anchors[:_MOST_ANCHORS]:
        others = [columns[each] for each in finest if each != name]
        if name not in samples or samples[name].anchor is not columns[name]:
            samples[name] = _Sample(columns[name])
        if shared := _shared_with(samples[name], others, truth, score):
            once = scored.present.copy()
            repeats = pd.Series(combined([*map(_codes, shared)])).duplicated().to_numpy()
            once[rows[repeats & columns[name].notna().to_numpy()]] = False
            yield name, once


def _stays(codes: np.ndarray, among: np.ndarray | slice = slice(None)) -> float:
    """The share of rows that equal the one before, beyond chance (as Cohen's kappa); or of some of them."""
    before, after = codes[:-1][among], codes[1:][among]
    if len(before) < _FEWEST:
        return np.nan
    shares = [np.bincount(each, minlength=codes.max() + 1) / len(each) for each in (before, after)]
    # A sorted column falls from its last value to its first.
    if np.abs(shares[0] - shares[1]).max() > _SELDOM:
        return np.nan
    chance = float(shares[0] @ shares[1])
    return float(np.mean(before == after) - chance) / (1 - chance) if chance < 1 else np.nan


def _staying_with(pace: np.ndarray, others: dict[str, np.ndarray], least: float) -> Iterator[str]:
    """The columns that stay while that one does, and start afresh when it does."""
    repeats = _stays(pace)
    for name, codes in others.items() if repeats > least else ():
        if (own_repeats := _stays(codes)) > least and combined([codes, pace]).max() > pace.max():
            afresh = abs(_stays(codes, np.diff(pace) != 0)) < max(own_repeats / 3, 2 * _SOME)
            if afresh and abs(_stays(pace, np.diff(codes) != 0)) < repeats / 3:
                yield name


def _in_runs(columns: dict[str, pd.Series], scored: Scored) -> Iterator[tuple[str, np.ndarray]]:
    """The first row of each case, where a join has left its rows together. This needs no fine column.

    The outcome and some inputs then stay the same from row to row, and all start afresh at once. In a series
    or a sorted file, one of them stays while another changes.
    """
    rows = np.flatnonzero(scored.present)
    some = rows[:_MOST_LOOKED_AT]
    truth = _codes(pd.Series(scored.truth[some]))
    least = max(_SOME, 5 / np.sqrt(len(some) + 1))
    by_outcome = len(some) > 0 and np.count_nonzero(np.diff(truth)) == truth.max() < _FEWEST
    if not (by_outcome or _stays(truth) > least):
        return
    codes = {name: _codes(columns[name].iloc[some]) for name in list(columns)[:_MOST_COLUMNS]}
    if by_outcome:  # The file is sorted by it, so the input that repeats most stands in.
        repeats = {name: found for name, each in codes.items() if least < (found := _stays(each)) < 1 - _SOME}
        paces = sorted(repeats, key=lambda name: -repeats[name])[:1]
        shared = [each for name in paces for each in _staying_with(codes[name], codes, least)]
        shared += paces * bool(shared)
    else:
        shared = list(_staying_with(truth, codes, least))
    if shared:
        own = (pd.Series(each) for each in (scored.truth, scored.answer, scored.score) if each is not None)
        cases = combined([_codes(each.iloc[rows]) for each in (*own, *map(columns.__getitem__, shared))])
        once = scored.present.copy()
        once[rows[1:][np.diff(cases) == 0]] = False
        yield shared[0], once


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    setup, frame = evaluation.setup, evaluation.cases.frame
    if setup.only("unit") or setup.traits.language or are_repeated(setup):
        return
    inputs = {
        each.name: frame[each.name]
        for each in setup.columns
        if each.role in ("input", "withheld", "ignored") and each.kind != "image" and each.name in frame
    }
    samples: dict[str, _Sample] = {}
    for who in evaluation.models:
        scored = evaluation.supplied.scored(who.name)
        if scored is None or len(scored.known) != len(frame):
            continue
        # Not its labels: those of a good model would make any group look alike in outcome.
        said = scored.answer if setup.traits.numeric else scored.score
        if said is not None and setup.traits.numeric:  # Nor numbers that are exactly right, for that reason.
            said = np.where(said == scored.truth, np.nan, said)
        own = {} if said is None else {who.name: pd.Series(said)}
        for name, once in chain(_once_each(inputs | own, scored, samples), _in_runs(inputs, scored)):
            if rests_on(evaluation, who.name, scored.only(once)):
                if any(clusters.questions(evaluation)):  # Once there is a unit, its repeats are asked about.
                    return
                if any(each.withholding(setup) for each in stacked_models.in_cases(evaluation.cases)):
                    return
                yield OpenQuestion(
                    key("every-row", name),
                    messages.are_they_separate(name),
                    (Choice(YES, "Count every row", messages.answers_are_pooled()),),
                    evidence=messages.rows_only_repeat(int(scored.present.sum()), int(once.sum())),
                )
                return
