"""The measures at the horizon. Within a group or a selection, censoring is estimated from its own cases."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isclose
from typing import Any, cast

import numpy as np

from workbench.analysis.intervals import group_comparisons
from workbench.analysis.survival import calibration, cut_off, discrimination
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.analysis.survival.linearised import Linearised
from workbench.domain.estimate import Estimate
from workbench.domain.message import Message
from workbench.tasks import clinical_messages
from workbench.tasks.clinical_metrics import NET_BENEFIT, chance_cut_off, lacks_chance_cut_off
from workbench.tasks.followed import Followed, too_short
from workbench.tasks.metrics import Metric
from workbench.tasks.risk_metrics import OBSERVED_EXPECTED, SLOPE
from workbench.tasks.scored import MOST_KEPT, Rows, Scored, once
from workbench.tasks.serial_errors import paired_design
from workbench.tasks.task import Task

C_INDEX = "c_index"
Method = Callable[[Cohort, Followed, Rows], Linearised | Message]


@dataclass(frozen=True, kw_only=True, eq=False)
class AtHorizon(Metric):
    method: Method
    costly: bool = False
    """Worth keeping for all the cases, however many they are."""

    def _linearised(self, scored: Scored, rows: Rows) -> Linearised | Message:
        followed = cast(Followed, scored)

        def make() -> Linearised | Message:
            cohort = followed.cohort(rows)
            return too_short(cohort, followed.horizon) or self.method(cohort, followed, rows)

        kept = self.costly or len(scored.truth) <= MOST_KEPT
        return once(scored, rows, f"{self.name} by case", make) if kept else make()

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        found = self._linearised(scored, rows)
        if isinstance(found, Message):
            return Estimate.undefined(found, len(scored.truth[rows]))
        return found.estimate(scored.design.take(rows))

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        first, second = cast(Followed, first), cast(Followed, second)
        if first.strata is not None:
            second = second.censored_like(first)
        elif second.strata is not None:
            first = first.censored_like(second)
        if isinstance(one := self._linearised(first, rows), Message):
            return Estimate.undefined(one)
        if isinstance(other := self._linearised(second, rows), Message):
            return Estimate.undefined(other)
        return one.minus(other, paired_design(first, second).take(rows))

    def between_groups(
        self, scored: Scored, rows: Rows, codes: np.ndarray, count: int
    ) -> group_comparisons.GroupMeans:
        return group_comparisons.compare_estimates(self.by_group(scored, rows, codes, count))


@dataclass(frozen=True, kw_only=True, eq=False)
class _NetBenefit(AtHorizon):
    positive: int

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        if not isclose(*(chance_cut_off(each, self.positive) or 0 for each in (first, second))):
            return Estimate.undefined(clinical_messages.cut_offs_differ())
        return super()._compare(first, second, rows)


def _of_ranks(method: Callable[[Cohort, np.ndarray], Linearised | Message]) -> Method:
    return lambda cohort, scored, rows: method(cohort, scored.ranks[rows])


def _of_chances(method: Callable[[Cohort, np.ndarray], Linearised | Message]) -> Method:
    return lambda cohort, scored, rows: method(cohort, np.asarray(scored.chance, float)[rows])


def _of_decisions(yes: int, name: str) -> Method:
    def method(cohort: Cohort, scored: Followed, rows: Rows) -> Linearised | Message:
        if isinstance(table := cut_off.confusion(cohort, scored.said(yes)[rows]), Message):
            return table
        return (
            table.net_benefit(chance_cut_off(scored, yes) or 0) if name == NET_BENEFIT else table.rate(name)
        )

    return method


def survival_metrics(task: Task, yes: int) -> list[Metric]:
    def metric(name: str, method: Method, **traits: Any) -> AtHorizon:
        return AtHorizon(name=name, words=task.words(name), method=method, **traits)

    ranking = {"needs": "score", "unit": "index", "by_luck": 0.5, "bounds": (0, 1)}
    risks = {"needs": "chance", "unit": "index"}
    ratio = risks | {"better": 0, "target": 1}
    return [
        metric(C_INDEX, _of_ranks(discrimination.concordance), costly=True, **ranking),
        metric("auc", _of_ranks(discrimination.auc), **ranking),
        metric(OBSERVED_EXPECTED, _of_chances(calibration.observed_expected), bounds=(0, np.inf), **ratio),
        metric(SLOPE, _of_chances(calibration.slope), costly=True, **ratio),
        metric("brier", _of_chances(calibration.brier), better=-1, bounds=(0, 1), **risks),
        metric("scaled_brier", _of_chances(calibration.scaled_brier), bounds=(-np.inf, 1), **risks),
        *(
            metric(name, _of_decisions(yes, name), bounds=(0, 1), better=-1 if "false" in name else 1)
            for name in cut_off.RATES
        ),
        _NetBenefit(
            name=NET_BENEFIT,
            words=task.words(NET_BENEFIT),
            method=_of_decisions(yes, NET_BENEFIT),
            unit="index",
            bounds=(-np.inf, 1),
            positive=yes,
            problem=lambda scored: lacks_chance_cut_off(scored, yes),
        ),
    ]
