"""Where groups are served differently. Nothing here calls a model fair."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals import mover
from workbench.domain.cases import Labels
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.selection import InGroups, Selection
from workbench.findings.messages import fairness as messages
from workbench.findings.messages.fairness import GroupFigure
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance.impact_ratio import impact
from workbench.results.performance.model_ranking import ALPHA
from workbench.results.scored_set import ScoredSet
from workbench.tasks.metrics import PerCase
from workbench.tasks.scored import ALL, Scored

_RANKS_ALIKE = 0.05
"""Two AUCs are about equal when the whole interval of their difference lies within this."""
_RANKS_APART = 0.01
"""They are not, all the same, where it lies wholly beyond this."""
_SLIGHT = 0.05
"""On very many cases any gap is beyond chance. One under this share of the smaller error is only noted."""


def _only(column: str, group: str) -> Selection:
    return Selection(clauses=(InGroups(column=column, groups=(group,)),))


def _two_largest(groups: Labels) -> tuple[int, int] | None:
    """None where there are no other groups. They are picked by size, not by their figures."""
    if np.count_nonzero(groups.counts) < 3:
        return None
    first, second = np.argsort(-groups.counts, kind="stable")[:2].tolist()
    return first, second


def _gaps(metric: PerCase, scored: Scored, groups: Labels, alpha: float) -> list[tuple[int, int]]:
    """Pairs of groups that differ beyond chance, the higher first: the two largest, and the clearest."""
    count, found = len(groups.names), []
    if largest := _two_largest(groups):
        alpha /= 2
        rows = np.flatnonzero(np.isin(groups.codes, largest))
        found.append(metric.clearest_gap(scored, rows, groups.codes, count, alpha))
    found.append(metric.clearest_gap(scored, ALL, groups.codes, count, alpha))
    return [pair for pair in dict.fromkeys(found) if pair]


def _ranking(
    scored_set: ScoredSet, model: ModelEntry, column: str, largest: tuple[int, int] | None
) -> tuple[list[str], Message]:
    """The two largest groups, if they are shown to be ranked about equally well; and their figures."""
    groups, auc = scored_set.groups(column), scored_set.evaluation.task.metrics.get("auc")
    if auc is None:
        return [], NO_MESSAGE
    each = scored_set.by_group(model.name, auc, column)
    pair = [GroupFigure(groups.names[g], each[g]) for g in largest or np.flatnonzero(groups.counts).tolist()]
    gap = mover.difference(*(side.estimate for side in pair))
    if not gap.defined:
        return [], NO_MESSAGE
    near = gap.above(-_RANKS_ALIKE) and gap.below(_RANKS_ALIKE)
    alike = near and not (gap.above(_RANKS_APART) or gap.below(-_RANKS_APART))
    return [side.group for side in pair if alike], messages.ranking_by_group(auc, pair)


def _error_gaps(
    scored_set: ScoredSet, model: ModelEntry, scored: Scored, column: str, alpha: float
) -> Finding | None:
    task, groups = scored_set.evaluation.task, scored_set.groups(column)
    largest, largest_differ, slight = _two_largest(groups), False, True
    found: dict[str, list[tuple[GroupFigure, GroupFigure]]] = {}
    for name in task.gap_measures:
        metric = task.metrics[name]
        assert isinstance(metric, PerCase)
        for pair in _gaps(metric, scored, groups, alpha):
            rates = scored_set.by_group(model.name, metric, column)
            higher, lower = (GroupFigure(groups.names[g], rates[g]) for g in pair)
            found.setdefault(name, []).append((lower, higher) if metric.better > 0 else (higher, lower))
            one, other = (rates[g].value or 0 for g in pair)
            slight &= abs(one - other) < _SLIGHT * min(
                abs(one), abs(other), *[1 - one, 1 - other] * (metric.unit == "share")
            )
            largest_differ |= set(pair) == set(largest or ())
    if not found:
        return None
    details = [messages.gaps(task.metrics[name], pairs) for name, pairs in found.items()]
    if largest and not largest_differ:
        details.append(messages.largest_do_not_differ([groups.names[group] for group in largest]))
    alike, figures = _ranking(scored_set, model, column, largest)
    if alike and not slight:
        differing = [task.metrics[name] for name in found]
        claim = messages.errors_differ_but_ranks_alike(model.title, column, differing, alike, bool(largest))
        details += [messages.largest_differ_too()] * largest_differ
    else:
        claim = messages.errors_differ(model.title, column, slight, largest_differ)
    message = with_details(claim.with_severity("note") if slight else claim, *details, figures)
    measure, pairs = next(iter(found.items()))
    return Finding("fairness", message, model.name, _only(column, pairs[0][0].group), measure=measure)


def _impact(scored_set: ScoredSet, model: ModelEntry, column: str) -> Finding | None:
    evaluation, groups = scored_set.evaluation, scored_set.groups(column)
    found, limit = impact(scored_set, model.name, column), evaluation.setup.impact_limit
    under = [
        place for place, ratio in enumerate(found.ratios) if ratio.value is not None and ratio.value < limit
    ]
    if not under:
        return None
    rates = list(map(GroupFigure, groups.names, found.rates))
    sure = [place for place in under if found.ratios[place].below(limit)]
    low = min(sure or under, key=lambda place: found.ratios[place].high or 0)
    top = max(range(len(groups.names)), key=lambda place: found.rates[place].value or 0)
    largest = _two_largest(groups) or ()
    telling = set(largest) != {low, top} and all(found.rates[group].defined for group in largest)
    message = messages.low_impact_ratio(
        model.title,
        column,
        favourable=str(evaluation.task.favourable),
        assumed=evaluation.setup.favourable is None,
        lowest=rates[low],
        highest=rates[top],
        largest=[rates[group] for group in largest if telling],
        ratio=found.ratios[low],
        limit=limit,
    ).with_severity("caution" if sure else "note")
    return Finding("fairness", message, model.name, _only(column, groups.names[low]), measure="impact_ratio")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, task = evaluation.supplied, evaluation.task
    columns = [
        column for column in evaluation.setup.groups if np.count_nonzero(scored_set.groups(column).counts) > 1
    ]
    scored = {model: scored_set.scored(model.name) for model in evaluation.models}
    deciding = {model: each for model, each in scored.items() if each and each.answer is not None}
    # Every model, column and measure is a chance for a false alarm.
    alpha = ALPHA / max(len(deciding) * len(columns) * len(task.gap_measures), 1)
    for model, each in deciding.items():
        quiet = []
        for column in columns:
            if evaluation.withheld(None, [model.name], [column]):
                continue
            if gap := _error_gaps(scored_set, model, each, column, alpha):
                yield gap
            else:
                quiet.append(column)
            if task.favourable is not None and (ratio := _impact(scored_set, model, column)):
                yield ratio
        if quiet:
            yield Finding("fairness", messages.no_clear_gap(model.title, quiet), model.name)
