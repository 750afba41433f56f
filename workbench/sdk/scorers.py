"""A measure of one's own, worked out case by case."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.domain.task_traits import task_names
from workbench.sdk.plugin import Plugin

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike


class Scorer(Plugin):
    """Gives each answered case a number. Their mean is reported under `name`, with its interval."""

    tasks: tuple[str, ...] = task_names(lambda task: task.classes and not task.censored)
    """Where it applies: binary, multiclass or regression."""
    higher_is_better: bool = True

    def score(self, outcomes: np.ndarray, answers: np.ndarray) -> ArrayLike:
        """One number per case, or NaN to leave a case out. Classes arrive as text, quantities as floats.

        Return booleans for a figure that is a share of cases.
        """
        raise NotImplementedError
