"""How often each group gets the decision that benefits the person, against a reference group."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from workbench.analysis.intervals.group_comparisons import compare_shares
from workbench.domain.estimate import Estimate
from workbench.domain.labels import Labels
from workbench.results.evaluation import ScoredSet
from workbench.results.groups import messages
from workbench.results.groups.membership import FEWEST_IN_REFERENCE, Membership, membership
from workbench.results.set_scoring import Columns
from workbench.tasks.metrics import Share
from workbench.tasks.scored import ALL, Rows, Scored, once, within

IMPACT, FAVOURABLE_RATE = "impact_ratio", "favourable_rate"


@dataclass(frozen=True)
class ImpactRatios:
    rates: list[Estimate]
    ratios: list[Estimate]
    lowest: Estimate
    reference: int | None = None


def ratios_of(
    metric: Share, scored: Scored, groups: Labels, members: Membership, rows: Rows = ALL
) -> ImpactRatios:
    """Of any rate of decisions."""
    size = len(groups.names)
    rates = metric.by_group(scored, rows, groups.codes, size)
    references = members.references & np.array([rate.n >= FEWEST_IN_REFERENCE for rate in rates])
    if references.any():
        kept = within(members.rows(groups, rows), metric.eligible(scored))
        given = metric.values(scored)[kept], groups.codes[kept], size, scored.design.take(kept)
        found = compare_shares(*given, references=references)
        ratios, lowest = found.ratios, found.lowest_ratio
    else:
        lowest = Estimate.undefined(messages.no_reference(members.named, FEWEST_IN_REFERENCE))
        ratios = [lowest] * size
    ratios = [
        Estimate.undefined(why, rate.n) if why else ratio
        for why, rate, ratio in zip(members.left_out, rates, ratios, strict=True)
    ]
    reference = max(np.flatnonzero(references).tolist(), key=lambda g: rates[g].value or 0, default=None)
    return ImpactRatios(rates, ratios, lowest, reference if lowest.defined else None)


def impact(scored_set: ScoredSet, name: str, columns: Columns, rows: Rows = ALL) -> ImpactRatios:
    """Each group's rate of favourable decisions, and its ratio to the reference's."""
    evaluation, groups = scored_set.evaluation, scored_set.groups(columns)
    metric = cast(Share, evaluation.task.metrics[FAVOURABLE_RATE])
    split_by, made = [columns] if isinstance(columns, str) else columns, []

    def compute(scored: Scored) -> list[Estimate]:
        breakdowns = (
            messages.not_protected(each) for each in split_by if each not in evaluation.setup.protected
        )
        if reason := next(breakdowns, None) or metric.lacking(scored):
            return [Estimate.undefined(reason)]
        members = membership(evaluation.cases, columns)
        made.append(
            once(
                scored,
                rows,
                f"impact by {columns!r}",
                lambda: ratios_of(metric, scored, groups, members, rows),
            )
        )
        return [made[0].lowest]

    (lowest,) = scored_set.figures(IMPACT, [name], compute, count=1, columns=columns)
    if made:
        rates, ratios = (scored_set.concealed(each, columns) for each in (made[0].rates, made[0].ratios))
        return replace(made[0], rates=rates, ratios=ratios)
    return ImpactRatios(
        scored_set.by_group(name, metric, columns, rows), [lowest] * len(groups.names), lowest
    )
