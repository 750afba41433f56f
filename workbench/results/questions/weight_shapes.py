"""Whether a column's values are like sampling weights or counts of cases."""

import numpy as np

from workbench.domain.cases import Cases, as_floats
from workbench.domain.setup import Column
from workbench.intake.column_guesses import words
from workbench.intake.row_codes import column_codes, combined
from workbench.results.evaluation import Evaluation
from workbench.results.questions.what_if import scored_models
from workbench.tasks.scored import Scored
from workbench.tasks.serial_errors import case_errors

_MEASURED = {"height", "ht", "bmi", "length", "width", "depth", "volume", "waist"}
_WEIGHT_WORDS = {"weight", "weights", "wt", "wgt"}
_MOST_STRATA, _FEWEST_IN_STRATUM = 12, 10
_NEAR, _CLEARLY = 0.1, 3
_MARKING = ("input", "withheld", "ignored")
_MOST_LOOKED_AT = 5_000


def looked_at(cases: Cases) -> np.ndarray:
    return np.arange(0, len(cases), len(cases) // _MOST_LOOKED_AT + 1)


def few_or_normalised(cases: Cases, weights: np.ndarray) -> bool:
    """A measured weight takes many values. Sampling weights have one for each stratum, or are normalised."""
    if abs(weights.mean() - 1) < 1e-3 or abs(weights.sum() - 1) < 1e-3:
        return True
    if any(words(column.name) & _MEASURED for column in cases.setup.columns):
        return False
    return len(np.unique(weights)) <= min(_MOST_STRATA, max(len(weights) / _FEWEST_IN_STRATUM, 2))


def counts_rows(cases: Cases, name: str, counts: np.ndarray, *, or_follows: bool = True) -> bool:
    """Whether it follows from the outcome, or each row is another cell of a cross table with the outcome."""
    setup = cases.setup
    if not (setup.has_classes and setup.outcome and (counts >= 0).all() and (counts % 1 == 0).all()):
        return False
    outcome = column_codes([cases.frame[setup.outcome]])
    if combined([outcome, column_codes([cases.frame[name]])]).max() == combined([outcome]).max():
        return or_follows
    others = [c for c in setup.columns if c.name not in (name, setup.outcome) and c.role != "id"]
    codes = {c.name: column_codes([cases.frame[c.name]]) for c in others}
    if not codes or np.bincount(combined([outcome, *codes.values()])).max() > 1:
        return False
    # A saved label may differ within a cell. A fine score that does so shows that the rows are single cases.
    inputs = [codes[c.name] for c in others if c.role != "answers" or codes[c.name].max() > _MOST_STRATA]
    cells = combined(inputs or list(codes.values()))
    return bool((np.bincount(cells)[cells] > 1).mean() > 0.5)


def by_outcome(cases: Cases, name: str, numbers: np.ndarray) -> bool:
    """Under any name: a few values, each of one outcome, from 1 up. Mere codes count in steps of 1."""
    if not cases.setup.has_classes or not (numbers > 0).all():
        return False
    values, strata = np.unique(numbers, return_inverse=True)
    whole = np.unique(cases.classes.codes[numbers == 1])
    if len(whole) == 1 and values[0] == 1 and len(values) > 1 and values[1] > 2:
        # Every case of one outcome was kept, however the others were drawn.
        return bool((numbers[cases.classes.codes == whole[0]] == 1).all())
    if not 1 < len(values) <= min(_MOST_STRATA, len(numbers) / _FEWEST_IN_STRATUM):
        return False
    known = cases.classes.codes >= 0
    if not known.any() or combined([strata[known], cases.classes.codes[known]]).max() >= len(values):
        return False
    apart = values[0] == 1 or values[-1] > 2 * values[0] > 2
    return bool(words(name) & _WEIGHT_WORDS or (apart and values[1] - values[0] != 1))


def _follows_the_answers(scored: Scored, rows: np.ndarray, strata: np.ndarray) -> bool:
    """Whether each pair of an answer and an outcome has one value."""
    if scored.answer is None:
        return False
    cells = combined([scored.answer[rows] + 1, scored.truth[rows] + 1])
    return bool(combined([cells, strata]).max() == cells.max() < len(rows) / _FEWEST_IN_STRATUM)


def by_stratum(evaluation: Evaluation, rows: np.ndarray, weights: np.ndarray) -> bool:
    """Whether each value of a category has its own weight, and the weights would move a model's errors.

    A price for each plan looks the same, so only an overturned verdict makes this worth asking about.
    """
    cases, (values, strata) = evaluation.cases, np.unique(weights, return_inverse=True)
    if len(values) > _MOST_STRATA or (np.diff(values) == 1).any():
        return False
    labels = (each.name for each in cases.setup.columns if each.kind == "category" and each.role in _MARKING)
    codes = (column_codes([cases.frame[name].iloc[rows]]) for name in labels if name in cases.frame)
    if not any(combined([each, strata]).max() == combined([each]).max() < 2 * _MOST_STRATA for each in codes):
        return False
    for scored in scored_models(evaluation).values():
        if (usable := scored.usable[rows]).any() and np.ptp(own := weights[usable]):
            if cases.setup.has_classes and _follows_the_answers(scored, rows, strata):
                continue
            for _, errors in case_errors(scored, rows[usable]):
                if np.ptp(errors) and abs(np.corrcoef(own, errors)[0, 1]) * np.sqrt(len(own)) > _CLEARLY:
                    return True
    return False


def under_any_name(evaluation: Evaluation, column: Column) -> bool:
    """Under any name: the counts of a cross table, weights that average 1, or one per stratum or answer."""
    cases = evaluation.cases
    if column.kind != "number" or column.role == "answers":
        return False
    rows = looked_at(cases)
    some = as_floats(cases.frame[column.name].iloc[rows])
    if not ((some > 0).all() and some.max() > 2 * some.min()):
        return False
    if abs(some.mean() - 1) < _NEAR and abs(as_floats(cases.frame[column.name]).mean() - 1) < 1e-4:
        return True
    if some.max() > 1 and by_stratum(evaluation, rows, some):
        return (as_floats(cases.frame[column.name]) > 0).all().item()
    if not cases.setup.has_classes:
        return False
    values, strata = np.unique(some, return_inverse=True)
    for who in evaluation.models if len(values) <= _MOST_STRATA and (np.diff(values) != 1).all() else ():
        if (scored := evaluation.supplied.scored(who.name)) and scored.answer is not None:
            # What is the same for every right answer is the cost of a mistake.
            drawn = len(np.unique(some[scored.answer[rows] == scored.truth[rows]])) > 1
            if drawn and _follows_the_answers(scored, rows, strata):
                return (as_floats(cases.frame[column.name]) > 0).all().item()
    # Some cell holds one case, or a few, and the counts have a long tail.
    tailed = len(rows) == len(cases) and values[0] == 1 and len(values) > 5
    return bool(tailed and counts_rows(cases, column.name, some, or_follows=False))
