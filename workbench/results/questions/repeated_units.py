"""Whether some people's rows are only repeated, as by a join, so that they outweigh the others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.domain.assumptions import YES, key
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import row_messages as messages
from workbench.results.questions.what_if import rests_on
from workbench.tasks.scored import Scored

_FEWEST, _FINE = 20, 100


def _once_each(units: np.ndarray, scored: Scored) -> np.ndarray | None:
    """The first row of each unit, where its others add nothing and some units have more than others."""
    rows = np.flatnonzero(scored.present)
    codes = pd.factorize(units[rows])[0]
    if scored.score is not None:
        scores, distinct = pd.factorize(scored.score[rows], use_na_sentinel=False)
        if len(distinct) > _FINE:  # A fine score tells one person's cases apart.
            codes = pd.factorize(codes.astype(np.int64) * len(distinct) + scores)[0]
    first = rows[~pd.Series(codes).duplicated().to_numpy()]
    if len(rows) - len(first) < _FEWEST or not np.ptp(np.bincount(codes)):
        return None
    given = (each for each in (scored.truth, scored.answer, scored.score) if each is not None)
    if not all(np.array_equal(each[rows], each[first[codes]], equal_nan=True) for each in given):
        return None
    return np.bincount(first, minlength=len(units)) > 0


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    setup, units = evaluation.setup, evaluation.cases.units
    name = setup.only("unit")
    if units is None or not name or setup.traits.language or setup.only("weight"):
        return
    for who in evaluation.models:
        scored = evaluation.supplied.scored(who.name)
        if scored is None or len(scored.known) != len(units) or (once := _once_each(units, scored)) is None:
            continue
        if rests_on(evaluation, who.name, scored.only(once)):
            yield OpenQuestion(
                key("every-row", name),
                messages.does_every_row_count(name),
                (Choice(YES, "Count every row", messages.answers_are_pooled()),),
                evidence=messages.rows_only_repeat(int(scored.present.sum()), int(once.sum())),
            )
            return
