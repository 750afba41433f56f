"""How well the chances of a yes/no outcome hold overall: O:E, and the calibration intercept and slope."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.analysis.calibration import weak_calibration
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import Rows, Scored
from workbench.tasks.task import Task

OBSERVED_EXPECTED, INTERCEPT, SLOPE = "observed_expected", "calibration_intercept", "calibration_slope"


@dataclass(frozen=True, kw_only=True, eq=False)
class _OfChances(Metric):
    method: Callable[[np.ndarray, np.ndarray, Design], Estimate]

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.chance is not None and scored.happened is not None
        chance = scored.chance[rows].astype(float, copy=False)
        return self.method(chance, scored.happened[rows], scored.design.take(rows))


def risk_metrics(task: Task) -> list[Metric]:
    return [
        _OfChances(
            name=name,
            words=task.words(name),
            method=method,
            target=target,
            bounds=(least, np.inf),
            needs="chance",
            unit="index",
            better=0,
            paired=False,
        )
        for name, method, target, least in (
            (OBSERVED_EXPECTED, weak_calibration.observed_expected, 1, 0),
            (INTERCEPT, weak_calibration.intercept, 0, -np.inf),
            (SLOPE, weak_calibration.slope, 1, -np.inf),
        )
    ]
