"""Every figure that a criterion can be set on: the task's metrics, and those of groups, stress and cost."""

from dataclasses import dataclass

from workbench.domain.number_format import Unit
from workbench.results.performance import cost
from workbench.tasks.glossary import Term, term
from workbench.tasks.language_scenarios import scenario_metrics
from workbench.tasks.metrics import Metric, PerCase
from workbench.tasks.task import Task

IMPACT, FLIPS, CHANGED = "impact_ratio", "flip_rate", "changed_share"
_FROM_0_TO_1 = ("auc", "f1", "brier", "miscalibration", "discrimination", "gini", "ks", IMPACT)


@dataclass(frozen=True)
class Measure:
    name: str
    words: Term
    unit: Unit
    better: int
    metric: Metric | None = None
    needs_scenario: bool = False

    @property
    def per_group(self) -> bool:
        return self.metric.per_group if self.metric else self.name in (IMPACT, FLIPS)

    @property
    def has_gaps(self) -> bool:
        return isinstance(self.metric, PerCase) and self.per_group

    @property
    def is_cost(self) -> bool:
        return self.name in cost.ALL_MEASURES

    @property
    def at_most_1(self) -> bool:
        return self.unit == "share" or self.name in (*_FROM_0_TO_1, "r2")


def measures(task: Task) -> dict[str, Measure]:
    found = [Measure(m.name, m.words, m.unit, m.better, m) for m in task.metrics.values()]
    found += [
        Measure(m.name, m.words, m.unit, m.better, m, needs_scenario=True)
        for m in scenario_metrics(task.setup)
        if m.name not in task.metrics
    ]
    if "favourable_rate" in task.metrics:
        found.append(Measure(IMPACT, task.words(IMPACT), "index", 1))
    found += [
        Measure(FLIPS, term(FLIPS), "share", -1, needs_scenario=True),
        Measure(CHANGED, term(CHANGED), "share", 0, needs_scenario=True),
    ]
    found += [
        Measure(name, term(name), "amount", 1 if "per_s" in name else -1)
        for name in (cost.ALL_MEASURES if task.language else cost.MEASURES)
    ]
    return {measure.name: measure for measure in found}
