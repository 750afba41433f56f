"""The cases whose recorded outcome the models and a simple method all dispute."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.slices.label_errors import LabelErrors, disputed_classes, far_numbers
from workbench.baselines import LINEAR
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.weak_spots import messages
from workbench.tasks.scored import ALL, Rows, Scored

FEWEST_CASES = 100


@dataclass(frozen=True)
class SuspectedLabels:
    """Without `found`, `reason` says why. Its rows are those of the cases as supplied."""

    found: LabelErrors | None = None
    witnesses: tuple[ModelEntry, ...] = ()
    reason: Message = NO_MESSAGE


def stated_error(scored: Scored, rows: Rows = ALL) -> np.ndarray | None:
    """The chance that the model itself gives to its answer being wrong."""
    if scored.chance is None or scored.happened is None or scored.answer is None:
        return None
    chance = scored.chance[rows]
    if scored.score is None:
        return 1 - chance
    # With two outcomes the chance is that of "yes", whichever the answer.
    said_yes = (scored.answer[rows] == scored.truth[rows]) == scored.happened[rows]
    return np.abs(said_yes - chance)


def suspected_labels(evaluation: Evaluation) -> SuspectedLabels:
    """The cases whose recorded outcome may be wrong. Worked out once."""
    return evaluation.memo("doubts", lambda: _doubts(evaluation))


def _doubts(evaluation: Evaluation) -> SuspectedLabels:
    # The linear model is the one simple method whose chances are sharp enough to dispute anything.
    asked = [*evaluation.models, *(each for each in evaluation.baselines if each.name == LINEAR)]
    scored = {who: each for who in asked if (each := evaluation.supplied.scored(who.name))}
    if evaluation.task.language:
        return SuspectedLabels(reason=messages.written_answers())
    task = evaluation.task
    if task.traits.censored:
        return SuspectedLabels(reason=messages.censored())
    if task.weights is not None:
        return SuspectedLabels(reason=messages.weighted_sample())
    usable = {who: each.answer if task.numeric else stated_error(each) for who, each in scored.items()}
    opinions = {who: values for who, values in usable.items() if values is not None}
    if all(who.baseline for who in opinions):
        return SuspectedLabels(
            reason=messages.needs_second_model() if task.numeric else messages.needs_chances()
        )
    if len(opinions) < 2:
        return SuspectedLabels(
            reason=messages.needs_second_model() if task.numeric else messages.needs_second_chances()
        )
    rows = np.flatnonzero(np.logical_and.reduce([scored[who].usable for who in opinions]))
    if len(rows) < FEWEST_CASES:
        return SuspectedLabels(reason=messages.too_few_answered(FEWEST_CASES))
    witnesses, design = tuple(opinions), task.design(rows)
    stacked = np.array([values[rows] for values in opinions.values()])
    del usable, opinions  # As large again as `stacked`.
    if task.numeric:
        found = far_numbers(task.truth[rows], stacked, design)
    else:
        answers = np.array([said[rows] for who in witnesses if (said := scored[who].answer) is not None])
        agreed = (answers == answers[0]).all(axis=0)
        # The models come first.
        claimed, most = stacked[: sum(not who.baseline for who in witnesses)].max(axis=0), stacked.max(axis=0)
        del stacked
        found = disputed_classes(agreed, answers[0] != task.truth[rows], most, claimed, design)
    if found is None:
        return SuspectedLabels(reason=messages.predicted_exactly())
    return SuspectedLabels(replace(found, rows=rows[found.rows]), witnesses)
