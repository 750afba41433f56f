"""The simple methods fitted on the cases themselves, which shows what a poor training file costs them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from workbench import baselines
from workbench.baselines.models import fit
from workbench.baselines.training_data import gather
from workbench.domain.answers import MEDIAN, NUMBER, PROBABILITY_OF, Answers
from workbench.domain.cases import Cases
from workbench.domain.setup import ModelSpec
from workbench.results.evaluation import Evaluation
from workbench.sdk import Prediction
from workbench.tasks.scored import ALL, Scored

_MOST_CASES, _FEWEST_CASES, _MOST_CLASSES = 5_000, 50, 12


def rows_to_refit(evaluation: Evaluation) -> np.ndarray | None:
    """None where fitting would be slow, or would show a forecast's simple methods their future."""
    task, setup, counted = evaluation.task, evaluation.setup, evaluation.cases.counted
    kinds = {setup.column(name).kind for name in setup.named("input")}
    if task.language or evaluation.repeated or kinds & {"text", "image"} or len(task.classes) > _MOST_CLASSES:
        return None
    rows = np.flatnonzero(task.known if counted is None else task.known & counted)
    if len(rows) > _MOST_CASES:
        rows = np.sort(np.random.default_rng(0).choice(rows, _MOST_CASES, replace=False))
    return rows if len(rows) >= _FEWEST_CASES else None


def _answers(said: Prediction, rows: np.ndarray, size: int) -> Answers:
    """Blank for all but those rows."""
    columns = {NUMBER: said.numbers, MEDIAN: said.medians}
    if said.probabilities is not None:
        names = (f"{PROBABILITY_OF}{name}" for name in said.classes or ())
        columns = dict(zip(names, np.asarray(said.probabilities).T, strict=True))
    table = np.full((len(columns), size), np.nan)
    table[:, rows] = np.array(list(columns.values()))
    return Answers(pa.table(dict(zip(columns, table, strict=True))))


def refitted(evaluation: Evaluation, rows: np.ndarray) -> Iterator[Scored]:
    """For the main measure. Each fifth of those rows is answered by a fit on the rest."""
    task = evaluation.task
    some = Cases(evaluation.cases.frame.iloc[rows].reset_index(drop=True), evaluation.setup)
    training = gather(some, None, task.numeric)
    names = baselines.FITTED if training.kinds else (baselines.CONSTANT,)
    for name in names if training.fittable else ():
        said = fit(name, training).predict(some.frame[list(training.kinds)])
        assert isinstance(said, Prediction)
        answers = _answers(said, rows, len(evaluation.cases))
        scored = task.score(ModelSpec(name=name, loader=name), answers, ALL)
        yield task.fitted_for(evaluation.main.name, scored, lambda answers=answers: answers)  # type: ignore[misc]
