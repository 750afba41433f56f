"""How often each group gets the decision that benefits the person, against the best-treated group."""

from workbench.analysis.intervals.group_comparisons import GroupShares
from workbench.domain.estimate import Estimate
from workbench.results.scored_set import NoResult, ScoredSet
from workbench.tasks.metrics import Share
from workbench.tasks.scored import ALL, Rows, Scored


def impact(scored_set: ScoredSet, name: str, column: str, rows: Rows = ALL) -> GroupShares:
    found, groups = scored_set.result(name), scored_set.groups(column)
    metric = scored_set.evaluation.task.metrics["favourable_rate"]
    assert isinstance(metric, Share)
    reason = found.reason if isinstance(found, NoResult) else metric.lacking(found)
    if isinstance(found, NoResult) or reason:
        nothing = Estimate.undefined(reason)
        return GroupShares(
            [nothing] * len(groups.names), [nothing] * len(groups.names), nothing, nothing, None
        )

    def compute(scored: Scored) -> GroupShares:
        return metric.between_groups(scored, rows, groups.codes, len(groups.names))

    return found.memo(f"impact by {column}", compute) if isinstance(rows, slice) else compute(found)
