"""A task's metric as a measure. Plugins' scores, ratings and judges' scores are metrics too."""

from dataclasses import dataclass
from typing import Self

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message
from workbench.results.evaluation import ScoredSet
from workbench.results.groups.membership import membership
from workbench.results.measures.measure import Measure
from workbench.results.performance.model_ranking import lead
from workbench.results.set_scoring import Columns
from workbench.tasks.metrics import Metric, PerCase, Share
from workbench.tasks.scored import ALL, Rows, Scored
from workbench.tasks.survival_metrics import AtHorizon


@dataclass(frozen=True, kw_only=True, eq=False)
class MetricMeasure(Measure):
    metric: Metric

    @classmethod
    def of(cls, metric: Metric, *, needs_scenario: bool = False) -> Self:
        return cls(
            metric=metric,
            name=metric.name,
            words=metric.words,
            unit=metric.unit,
            better=metric.better,
            target=metric.target,
            bounds=metric.bounds,
            per_group=metric.per_group,
            has_gaps=metric.per_group and isinstance(metric, PerCase | AtHorizon),
            paired=metric.paired and metric.target is None,  # Neither side of a target is a lead.
            proportion=isinstance(metric, Share),
            needs_scenario=needs_scenario,
            rated=metric.rated,
            rests_on=metric.name,
            leaves_out_unanswered=bool(metric.needs) and not metric.counts_failures,
        )

    def estimate(self, scored_set: ScoredSet, model: str, rows: Rows = ALL) -> Estimate:
        return scored_set.estimate(model, self.metric, rows)

    def by_group(
        self, scored_set: ScoredSet, model: str, columns: Columns, rows: Rows = ALL
    ) -> list[Estimate]:
        return scored_set.by_group(model, self.metric, columns, rows)

    def across_groups(self, scored_set: ScoredSet, model: str, column: str, rows: Rows = ALL) -> Estimate:
        metric, groups = scored_set.own(self.metric), scored_set.groups(column)
        if not isinstance(metric, PerCase | AtHorizon):
            return super().across_groups(scored_set, model, column, rows)

        def gap(scored: Scored) -> Estimate:
            if reason := metric.lacking(scored):
                return Estimate.undefined(reason)
            compared = membership(scored_set.evaluation.cases, column).rows(groups, rows)
            return metric.between_groups(scored, compared, groups.codes, len(groups.names)).largest_gap

        return scored_set.figure(self.name, [model], gap, columns=column)

    def lead(self, scored_set: ScoredSet, model: str, rival: str, rows: Rows = ALL) -> Estimate:
        if not self.paired:
            return super().lead(scored_set, model, rival, rows)
        return lead(scored_set, model, rival, rows, self.metric)

    def understated(self, scored_set: ScoredSet) -> Message:
        return scored_set.understated(self.metric)
