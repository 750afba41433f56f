"""How often each group gets the decision that benefits the person, against the best-treated group."""

from dataclasses import dataclass
from typing import cast

from workbench.domain.estimate import Estimate
from workbench.results.scored_set import Columns, ScoredSet
from workbench.tasks.metrics import Share
from workbench.tasks.scored import ALL, Rows, Scored, once

IMPACT, FAVOURABLE_RATE = "impact_ratio", "favourable_rate"


@dataclass(frozen=True)
class ImpactRatios:
    rates: list[Estimate]
    ratios: list[Estimate]
    lowest: Estimate


def impact(scored_set: ScoredSet, name: str, columns: Columns, rows: Rows = ALL) -> ImpactRatios:
    """Each group's rate of favourable decisions and its ratio, with intervals that allow for every pair."""
    metric, groups = (
        cast(Share, scored_set.evaluation.task.metrics[FAVOURABLE_RATE]),
        scored_set.groups(columns),
    )
    size = len(groups.names)

    def compute(scored: Scored) -> list[Estimate]:
        if reason := metric.lacking(scored):
            return [Estimate.undefined(reason)] * (2 * size + 1)
        found = once(
            scored,
            rows,
            f"impact by {columns!r}",
            lambda: metric.between_groups(scored, rows, groups.codes, size),
        )
        return [*found.rates, *found.ratios, found.lowest_ratio]

    found = scored_set.figures(IMPACT, [name], compute, count=2 * size + 1, columns=columns)
    return ImpactRatios(found[:size], found[size:-1], found[-1])
