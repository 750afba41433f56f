"""Follow-up, and what happened in each risk group, for the time to an event."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from workbench.analysis.survival import calibration
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.domain.estimate import Estimate
from workbench.domain.follow_up import Horizon
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.tasks.followed import Followed, too_short
from workbench.tasks.scored import ALL, Rows, within
from workbench.tasks.survival import Survival

_EVENTS_PER_POINT, _MOST_POINTS, _FEWEST_IN_GROUP = 20, 10, 20


def task_of(scored_set: ScoredSet) -> Survival:
    """Of a study whose task is `censored`."""
    return cast(Survival, scored_set.evaluation.task)


def followed(scored_set: ScoredSet, needs: str) -> dict[ModelEntry, Followed]:
    """The models that have that array; with no models, the linear baseline."""
    evaluation = scored_set.evaluation
    found = {who: scored_set.scored(who.name) for who in evaluation.models or evaluation.baselines[3:4]}
    return {who: each for who, each in found.items() if isinstance(each, Followed) and each.has(needs)}


def observed_risk(cohort: Cohort, horizon: Horizon) -> Estimate:
    """Of at least one case."""
    if reason := too_short(cohort, horizon):
        return Estimate.undefined(reason, len(cohort))
    return calibration.observed(cohort).estimate(cohort.design)


@dataclass(frozen=True, eq=False)
class RiskGroup:
    """`expected` and `observed` are risks by the horizon, and `weight` the cases that the rows stand for."""

    rows: np.ndarray
    weight: float
    events: int
    expected: float | None
    observed: Estimate


def summed(scored: Followed, rows: Rows = ALL) -> RiskGroup | None:
    """Those cases as one group. None where it answered none of them."""
    if not len(rows := np.arange(len(scored.truth))[within(rows, scored.usable)]):
        return None
    cohort = scored.cohort(rows)
    expected = None if scored.chance is None else cohort.design.average(scored.chance[rows])
    return RiskGroup(
        rows, cohort.total, int(cohort.event.sum()), expected, observed_risk(cohort, scored.horizon)
    )


def risk_groups(scored: Followed, rows: Rows = ALL, most: int = _MOST_POINTS) -> list[RiskGroup]:
    """Of about equal size, from the lowest risk up. Equal scores stay together, and none is tiny."""
    if not len(rows := np.arange(len(scored.truth))[within(rows, scored.usable)]):
        return []
    assert scored.score is not None
    risk = scored.score[rows] * scored.sign if scored.chance is None else scored.chance[rows]
    wanted = max(int(scored.event[rows].sum()) // _EVENTS_PER_POINT, 3)
    count = max(min(most, wanted, len(rows) // _FEWEST_IN_GROUP), 1)
    cuts, below = list[float](), 0
    for cut in np.unique(scored.design.take(rows).quantile(risk, np.arange(1, count) / count, "lower")):
        under = int(np.count_nonzero(risk <= cut))
        if min(under - below, len(rows) - under) >= _FEWEST_IN_GROUP / 2:
            cuts, below = [*cuts, cut], under
    codes = np.searchsorted(cuts, risk)
    return [group for code in range(len(cuts) + 1) if (group := summed(scored, rows[codes == code]))]


def thresholds(scored_set: ScoredSet, count: int) -> np.ndarray:
    """Round risks at which one might act, up to where few cases are left."""
    tops = [
        each.design.take(each.usable).quantile(np.asarray(each.chance)[each.usable], 0.95)
        for each in followed(scored_set, "chance").values()
        if each.usable.any()
    ]
    top = float(np.clip(max(tops, default=0.5), 0.005, 0.9))
    steps = (factor * 10.0**power for power in range(-5, 0) for factor in (1, 2, 2.5, 5))
    step = next((each for each in steps if top / each <= count), 0.1)
    return (np.arange(1, int(top / step + 1e-9) + 1) * step).round(9)
