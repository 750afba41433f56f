"""Where groups are served differently. Nothing here calls a model fair."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals import mover
from workbench.domain.cases import Labels
from workbench.domain.finding import Finding, worded
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.selection import InGroups, Selection
from workbench.domain.wording import counted, listed, quoted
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
) -> tuple[str, str]:
    """Words for the two largest groups being ranked about equally well, if that is shown; and the figures."""
    groups, auc = scored_set.groups(column), scored_set.evaluation.task.metrics.get("auc")
    if auc is None:
        return "", ""
    pair, each = (
        largest or np.flatnonzero(groups.counts).tolist(),
        scored_set.by_group(model.name, auc, column),
    )
    gap = mover.difference(*(each[group] for group in pair))
    if not gap.defined:
        return "", ""
    names = [quoted(groups.names[group]) for group in pair]
    sides = (
        f"{shown_estimate(each[group], 'index')} for {name}" for group, name in zip(pair, names, strict=True)
    )
    figures = f"{auc.words.full}: {' and '.join(sides)}."
    near = gap.above(-_RANKS_ALIKE) and gap.below(_RANKS_ALIKE)
    if not near or gap.above(_RANKS_APART) or gap.below(-_RANKS_APART):
        return "", figures
    which = "the two largest groups" if largest else "both groups"
    return f"the score ranks cases about equally well in {which}, {listed(names)}", figures


def _error_gaps(
    scored_set: ScoredSet, model: ModelEntry, scored: Scored, column: str, alpha: float
) -> Finding | None:
    task, groups = scored_set.evaluation.task, scored_set.groups(column)
    largest = _two_largest(groups)
    sentences, leads, largest_differ, slight = [], [], False, True
    for name in task.gap_measures:
        metric = task.metrics[name]
        assert isinstance(metric, PerCase)
        against: dict[str, list[str]] = {}
        for pair in _gaps(metric, scored, groups, alpha):
            worse, better = pair[::-1] if metric.better > 0 else pair
            rates = scored_set.by_group(model.name, metric, column)
            first, second = (
                f"{shown_estimate(rates[g], metric.unit)} for {quoted(groups.names[g])}"
                for g in (worse, better)
            )
            against.setdefault(first, []).append(second)
            one, other = (rates[g].value or 0 for g in pair)
            slight &= abs(one - other) < _SLIGHT * min(
                abs(one), abs(other), *[1 - one, 1 - other] * (metric.unit == "share")
            )
            leads.append((name, groups.names[worse]))
            largest_differ |= set(pair) == set(largest or ())
        if parts := [f"{first}, against {listed(others)}" for first, others in against.items()]:
            sentences.append(f"{metric.words.full}: {'; and '.join(parts)}.")
    if not sentences:
        return None
    start = f"{model.title} makes errors that differ{' slightly' * slight} by {column}"
    if largest and largest_differ:
        start += ", also between the two largest groups"
    elif largest:
        names = listed(quoted(groups.names[group]) for group in largest)
        sentences.append(f"The two largest groups, {names}, do not clearly differ.")
    alike, figures = _ranking(scored_set, model, column, largest)
    if alike and not slight:
        start = (
            f"With {model.title}, {listed(task.metrics[name].words.term + 's' for name in dict(leads))} "
            f"differ by {column}, while {alike}"
        )
        sentences += ["Those two groups differ in their errors too."] * (
            largest is not None and largest_differ
        )
    sentences += [figures] * bool(figures)
    measure, group = leads[0]
    text = f"{start}. {' '.join(sentences)}"
    return worded(
        "fairness", "note" if slight else "caution", text, model.name, _only(column, group), measure=measure
    )


def _impact(scored_set: ScoredSet, model: ModelEntry, column: str) -> Finding | None:
    evaluation, groups = scored_set.evaluation, scored_set.groups(column)
    found, limit = impact(scored_set, model.name, column), evaluation.setup.impact_limit
    under = [
        place for place, ratio in enumerate(found.ratios) if ratio.value is not None and ratio.value < limit
    ]
    if not under:
        return None

    def rate(group: int) -> str:
        cases = counted(found.rates[group].n, "case")
        return f"{shown(found.rates[group].value or 0, 'share')} of {quoted(groups.names[group])} ({cases})"

    sure = [place for place in under if found.ratios[place].below(limit)]
    low = min(sure or under, key=lambda place: found.ratios[place].high or 0)
    top = max(range(len(groups.names)), key=lambda place: found.rates[place].value or 0)
    favourable, ratio = quoted(evaluation.task.favourable), shown_estimate(found.ratios[low], "index")
    verdict = ", below the screening line of" if sure else ": too few cases to say whether it is below"
    text = (
        f"By {column}, {model.title} decides {favourable} for {rate(low)}, against {rate(top)}. "
        f"The impact ratio is {ratio}{verdict} {limit:g}."
    )
    if assumed := evaluation.setup.favourable is None:
        text = f"By {column}, {model.title} decides {favourable} for {rate(low)}, against {rate(top)}."
    largest = _two_largest(groups)
    if largest and set(largest) != {low, top} and all(found.rates[group].defined for group in largest):
        text += f" In the two largest groups it does so for {listed(map(rate, largest))}."
    if assumed:
        text += (
            " Whom that harms depends on which decision benefits the person, and that is not set. "
            f"If it is {favourable}, the impact ratio is {ratio}{verdict} {limit:g}."
        )
    selection = _only(column, groups.names[low])
    return worded(
        "fairness", "caution" if sure else "note", text, model.name, selection, measure="impact_ratio"
    )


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
            if gap := _error_gaps(scored_set, model, each, column, alpha):
                yield gap
            else:
                quiet.append(column)
            if task.favourable is not None and (ratio := _impact(scored_set, model, column)):
                yield ratio
        if quiet:
            text = (
                f"{model.title} shows no clear difference in errors by {listed(quiet, last='or')}. "
                "Where a group is small, its wide range can still hide one."
            )
            yield worded("fairness", "note", text, model=model.name)
