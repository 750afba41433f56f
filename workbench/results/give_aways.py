"""Whether a model reads a column that nearly gives away the outcome."""

import numpy as np

from workbench.intake import leakage
from workbench.results.evaluation import Evaluation

_ALIKE = 0.7
_FEWEST_SLIPS = 5


def reads(evaluation: Evaluation, name: str, column: str) -> bool:
    """Saved answers do not say what they were made from, but they go wrong where the column does."""
    if not evaluation.setup.model(name).saved:
        return bool((facts := evaluation.run.facts.get(name)) and column in facts.inputs)
    scored, task = evaluation.supplied.scored(name), evaluation.task
    if scored is None or task.language:
        return False

    def follows() -> bool:
        rows = scored.usable
        if task.numeric:
            assert scored.answer is not None
            fitted = leakage.fitted_numbers(evaluation.cases, column, task.truth)
            own, theirs = (each[rows] - task.truth[rows] for each in (scored.answer, fitted))
            return bool(own @ theirs > _ALIKE * np.sqrt((own @ own) * (theirs @ theirs)))
        said = leakage.fitted_classes(evaluation.cases.frame[column], task.truth)[0]
        if scored.answer is not None:
            alike = scored.answer == said
        else:
            assert scored.happened is not None
            cut = np.quantile(scored.ranks[rows], 1 - scored.happened[rows].mean())
            alike = (scored.ranks > cut) != scored.happened
        slips = rows & (said != task.truth)
        return bool(slips.sum() >= _FEWEST_SLIPS and alike[slips].mean() > _ALIKE)

    return scored.memo(f"reads {column}", lambda _: follows())
