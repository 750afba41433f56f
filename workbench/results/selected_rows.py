"""A selection as the rows that it matches."""

from functools import reduce

import numpy as np

from workbench.domain.cases import as_floats
from workbench.domain.selection import (
    MODEL_FIELDS,
    Answered,
    Clause,
    Disagree,
    InBins,
    InGroups,
    InPeriod,
    InRange,
    Mistakes,
    Selection,
)
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.performance.calibration import bins_of
from workbench.results.performance.over_time import moments_of
from workbench.tasks.scored import ALL, Rows, Scored

WORST_SHARE = 0.1
"""Where outcomes are numbers, a model's mistakes are this share of its errors: the largest."""


def applicable(selection: Selection, evaluation: Evaluation) -> Selection:
    """Without the clauses that speak of columns or models which these results do not have."""
    columns = {column.name for column in evaluation.setup.columns}
    models = {None, *(model_entry.name for model_entry in evaluation.model_entries)}

    def fits(clause: Clause) -> bool:
        if isinstance(clause, InGroups):
            return clause.column in columns and set(clause.groups) <= set(
                evaluation.cases.groups(clause.column).names
            )
        if isinstance(clause, InBins) and clause.positive not in (None, evaluation.setup.positive):
            return False
        if isinstance(clause, InRange | InPeriod):
            return clause.column in columns
        return {getattr(clause, field, None) for field in MODEL_FIELDS} <= models

    return selection.but(clauses=tuple(filter(fits, selection.clauses)))


def wrong_cases(scored_set: ScoredSet, name: str) -> np.ndarray:
    scored = scored_set.scored(name)
    size = None if scored is None else scored_set.evaluation.task.mistakes(scored)
    if scored is None or size is None:
        return np.zeros(scored_set.size, dtype=bool)
    if size.dtype == bool:
        return size

    def worst(scored: Scored) -> np.ndarray:
        design = scored_set.evaluation.task.design(scored_set.rows).take(scored.known)
        return (size > 0) & (size >= design.quantile(size[scored.known], 1 - WORST_SHARE, "higher"))

    return scored.memo("worst", worst)


def disagreeing(scored_set: ScoredSet, first: str, second: str) -> np.ndarray:
    """Where two models give different answers."""
    one, other = scored_set.scored(first), scored_set.scored(second)
    if one is None or other is None or one.answer is None or other.answer is None:
        return np.zeros(scored_set.size, dtype=bool)
    if one.names == other.names:
        return scored_set.evaluation.task.flips(one.answer, other.answer)
    # Each model has its own codes for labels that are no outcome.
    codes = {name: code for code, name in enumerate(one.names)}
    return one.answer != np.array([*(codes.get(name, -2) for name in other.names), -1])[other.answer]


def _in_cell(scored_set: ScoredSet, clause: Answered) -> np.ndarray:
    scored = scored_set.scored(clause.model)
    if scored is None or scored.answer is None or not {clause.truth, clause.answer} <= {*scored.names, None}:
        return np.zeros(scored_set.size, dtype=bool)
    answer = -1 if clause.answer is None else scored.names.index(clause.answer)
    return scored.said(answer) & (scored.truth == scored.names.index(clause.truth))


def _mask(scored_set: ScoredSet, clause: Clause) -> np.ndarray:
    if isinstance(clause, InGroups):
        groups = scored_set.groups(clause.column)
        wanted = np.array([name in clause.groups for name in groups.names])
        return groups.codes == int(wanted.argmax()) if wanted.sum() == 1 else wanted[groups.codes]
    if isinstance(clause, InRange):
        numbers = as_floats(scored_set.evaluation.cases.frame[clause.column])[scored_set.rows]
        low, high = (
            (-np.inf if clause.low is None else clause.low),
            (np.inf if clause.high is None else clause.high),
        )
        return (numbers >= low) & (numbers <= high)
    if isinstance(clause, InPeriod):
        moments = moments_of(scored_set.evaluation, clause.column)[scored_set.rows]
        return (moments >= np.datetime64(clause.start)) & (moments < np.datetime64(clause.end))
    if isinstance(clause, Answered):
        return _in_cell(scored_set, clause)
    if isinstance(clause, Disagree):
        return disagreeing(scored_set, clause.model, clause.other)
    if isinstance(clause, InBins):
        scored = scored_set.scored(clause.model)
        bins = None if scored is None else bins_of(scored, scored_set.evaluation.task, clause.equal_counts)
        if scored is None or bins is None:
            return np.zeros(scored_set.size, dtype=bool)
        if clause.values:
            return (bins.values >= clause.values[0]) & (bins.values <= clause.values[1]) & scored.answered
        return bins.between(clause.low, clause.high)[bins.codes] & scored.answered
    if isinstance(clause, Mistakes):
        wrong = wrong_cases(scored_set, clause.model)
        return wrong & ~wrong_cases(scored_set, clause.but_not) if clause.but_not else wrong
    picked = np.zeros(len(scored_set.evaluation.cases), dtype=bool)
    picked[[row for row in clause.rows if 0 <= row < len(picked)]] = True
    return picked[scored_set.rows]


class Selected:
    """A selection on one scored set. Each clause is worked out once, however many views need it."""

    def __init__(self, scored_set: ScoredSet, selection: Selection) -> None:
        self.scored_set, self.selection = scored_set, selection
        self._masks = {clause.view: _mask(scored_set, clause) for clause in selection.clauses}
        self._rows: dict[frozenset[str], Rows] = {}

    def rows(self, *ignoring: str) -> Rows:
        """A view ignores its own clause, so that it still shows what lies outside it."""
        views = frozenset(self._masks).difference(ignoring)
        if views not in self._rows:
            masks = [self._masks[view] for view in views]
            self._rows[views] = np.flatnonzero(reduce(np.logical_and, masks)) if masks else ALL
        return self._rows[views]

    @property
    def count(self) -> int:
        rows = self.rows()
        return self.scored_set.size if isinstance(rows, slice) else len(rows)
