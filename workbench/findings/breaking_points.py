"""Where along a scenario each model breaks, who suffers first, and whether the ranking holds."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from workbench.analysis.intervals import mover
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown_estimate
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import Scenario
from workbench.domain.wording import lowered, quoted
from workbench.findings.criterion_text import demand
from workbench.results.criteria.verdicts import check_criteria, check_criterion
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance.model_ranking import ALPHA, clear, lead, ranked
from workbench.results.scored_set import ScoredSet
from workbench.results.stress import robustness

_MOST_GROUPS = 30


def _at(scored_set: ScoredSet) -> str:
    return "in that file" if scored_set.case_set.other else f"at {scored_set.case_set.strength:.0%} strength"


def _against_limits(scored_sets: list[ScoredSet], model: ModelEntry) -> Iterator[tuple[Severity, str]]:
    evaluation, scenario = scored_sets[0].clean.evaluation, scored_sets[-1].case_set.scenario
    for judged in check_criteria(evaluation)[model]:
        looks = [
            look for look in judged.looks if look.case_set.scenario == scenario and look.case_set.strength
        ]
        if not looks:
            continue
        limit = (
            "your criterion "
            f"({lowered(demand(judged.criterion.but(under=None), evaluation.task, evaluation.main))})"
        )
        first = {look.verdict: evaluation.scored_set(look.case_set) for look in reversed(looks)}
        if check_criterion(evaluation, model.name, judged.criterion.but(under=None)).verdict == "not met":
            yield "note", f"misses {limit} even without stress"
        elif "not met" in first:
            yield "problem", f"breaks {limit} {_at(first['not met'])}"
        elif "not enough evidence" in first:
            yield "caution", f"cannot be shown to keep to {limit} {_at(first['not enough evidence'])}"
        else:
            yield "good", f"keeps to {limit} throughout"


def _against_baselines(scored_sets: list[ScoredSet], model: ModelEntry) -> tuple[Severity, str] | None:
    rivals = [
        who
        for who, _ in ranked(scored_sets[0].clean, scored_sets[0].evaluation.baselines)
        if scored_sets[-1].scored(who.name)
    ]

    def unbeaten(scored_set: ScoredSet) -> ModelEntry | None:
        return next((who for who in rivals if clear(lead(scored_set, model.name, who.name)) <= 0), None)

    if not rivals or scored_sets[0].case_set.attacked or unbeaten(scored_sets[0].clean):
        return None
    for scored_set in scored_sets:
        if robustness.unanswered(scored_set, model.name) and not scored_set.main.counts_failures:
            return (
                "note",
                f"leaves cases unanswered {_at(scored_set)}, so it cannot be said to beat the simple methods",
            )
        if rival := unbeaten(scored_set):
            return (
                "note",
                f"no longer clearly beats a simple method ({rival.title.lower()}) {_at(scored_set)}",
            )
    return "good", "beats the simple methods throughout"


def _hardest_hit(
    scored_sets: list[ScoredSet], model: ModelEntry, alpha: float
) -> tuple[str, InGroups] | None:
    """A large group shows any loss soonest, so a group is named only if it loses more than the rest."""
    last = scored_sets[-1]
    if not robustness.is_paired(last) or last.understated(last.main):
        return None
    columns = [name for name in last.evaluation.setup.groups if len(last.groups(name).names) <= _MOST_GROUPS]
    groups = [(name, code) for name in columns for code in range(len(last.groups(name).names))]

    def excess(scored_set: ScoredSet, column: str, code: int) -> tuple[float, str]:
        inside = scored_set.groups(column).codes == code
        own, rest = (
            robustness.loss(scored_set, model.name, np.flatnonzero(rows)) for rows in (inside, ~inside)
        )
        gap, unit = mover.difference(own, rest), scored_set.main.unit
        figures = (
            f"{shown_estimate(own, unit, gap=True)}, "
            f"against {shown_estimate(rest, unit, gap=True)} for the others"
        )
        return gap.p if gap.p is not None and (gap.value or 0) > 0 and own.above(0) else 1.0, figures

    level = alpha / max(len(groups), 1)
    hit = [group for group in groups if excess(last, *group)[0] < level]
    for scored_set in scored_sets if hit else ():
        (p, figures), (column, code) = min((excess(scored_set, *group), group) for group in hit)
        if p < level:
            name = scored_set.groups(column).names[code]
            return f"{quoted(name)} ({column}) suffers first, losing {figures} {_at(scored_set)}.", InGroups(
                column=column, groups=(name,)
            )
    return None


def _reversals(
    scored_set: ScoredSet, models: list[ModelEntry], title: str, alpha: float
) -> Iterator[Finding]:
    order = [who for who, _ in ranked(scored_set.clean, models)]
    pairs = [] if scored_set.case_set.attacked else list(combinations(order, 2))
    flipped = [
        (ahead, behind)
        for ahead, behind in pairs
        if clear(lead(scored_set, ahead.name, behind.name), alpha / len(pairs)) < 0
    ]
    if flipped:
        now = ", then ".join(who.title for who, _ in ranked(scored_set, models))
        ahead, behind = flipped[0]
        text = (
            f"The ranking changes under {title}: "
            f"{behind.title} clearly overtakes {ahead.title}. The order is now {now}."
        )
        yield worded("robustness", "caution", text, case_set=scored_set.case_set)


def findings(evaluation: Evaluation, scenario: Scenario, tested: list[ModelEntry]) -> Iterator[Finding]:
    scored_sets = [evaluation.scored_set(each) for each in evaluation.sweep(scenario.name) if each.strength]
    title, alpha = quoted(scenario.title), ALPHA / len(evaluation.setup.scenarios)
    for model in tested if scored_sets else ():
        points = [
            each
            for each in (*_against_limits(scored_sets, model), _against_baselines(scored_sets, model))
            if each
        ]
        group = _hardest_hit(scored_sets, model, alpha / len(tested))
        if points:
            text = f"Under {title}, {model.title} {', and '.join(words for _, words in points)}."
            levels = [level for level, _ in points]
            level = next(each for each in ("problem", "caution", "note", "good") if each in levels)
            yield worded("breaking", level, text, model.name, case_set=scored_sets[-1].case_set)
        if group:
            text, selection = f"With {model.title} under {title}, {group[0]}", Selection(clauses=(group[1],))
            yield worded("robustness", "caution", text, model.name, selection, scored_sets[-1].case_set)
    if scored_sets and tested:
        yield from _reversals(scored_sets[-1], evaluation.models, title, alpha)
