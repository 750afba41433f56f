"""Where along a scenario each model breaks, who suffers first, and whether the ranking holds."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from workbench.analysis.intervals import mover
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import Scenario
from workbench.findings.criterion_text import demand
from workbench.findings.messages import breaking_points as messages
from workbench.results.criteria.verdicts import check_criteria, check_criterion
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.performance.model_ranking import ALPHA, clear, lead, ranked
from workbench.results.stress import robustness

_MOST_GROUPS = 30


def _at(scored_set: ScoredSet) -> float | None:
    return None if scored_set.case_set.other else scored_set.case_set.strength


def _against_limits(scored_sets: list[ScoredSet], model: ModelEntry) -> Iterator[Message]:
    evaluation, scenario = scored_sets[0].clean.evaluation, scored_sets[-1].case_set.scenario
    for judged in check_criteria(evaluation)[model]:
        looks = [
            look for look in judged.looks if look.case_set.scenario == scenario and look.case_set.strength
        ]
        if not looks:
            continue
        unstressed = judged.criterion.but(under=None)
        criterion = demand(unstressed, evaluation.task, evaluation.main)
        first = {look.verdict: evaluation.scored_set(look.case_set) for look in reversed(looks)}
        if check_criterion(evaluation, model.name, unstressed).verdict == "not met":
            yield messages.misses_without_stress(criterion)
        elif "not met" in first:
            yield messages.breaks_criterion(criterion, _at(first["not met"]))
        elif "not enough evidence" in first:
            yield messages.may_break_criterion(criterion, _at(first["not enough evidence"]))
        else:
            yield messages.keeps_criterion(criterion)


def _against_baselines(scored_sets: list[ScoredSet], model: ModelEntry) -> Message:
    rivals = [
        who
        for who, _ in ranked(scored_sets[0].clean, scored_sets[0].evaluation.baselines)
        if scored_sets[-1].scored(who.name)
    ]

    def unbeaten(scored_set: ScoredSet) -> ModelEntry | None:
        return next((who for who in rivals if clear(lead(scored_set, model.name, who.name)) <= 0), None)

    if not rivals or scored_sets[0].case_set.attacked or unbeaten(scored_sets[0].clean):
        return NO_MESSAGE
    for scored_set in scored_sets:
        if robustness.unanswered(scored_set, model.name) and not scored_set.main.counts_failures:
            return messages.leaves_unanswered(_at(scored_set))
        if rival := unbeaten(scored_set):
            return messages.loses_lead(rival.title, _at(scored_set))
    return messages.keeps_lead()


def _hardest_hit(
    scored_sets: list[ScoredSet], model: ModelEntry, title: str, alpha: float
) -> Iterator[Finding]:
    """A large group shows any loss soonest, so a group is named only if it loses more than the rest."""
    last = scored_sets[-1]
    if not robustness.is_paired(last) or last.understated(last.main):
        return
    columns = [name for name in last.evaluation.setup.groups if len(last.groups(name).names) <= _MOST_GROUPS]
    groups = [(name, code) for name in columns for code in range(len(last.groups(name).names))]

    def losses(scored_set: ScoredSet, column: str, code: int) -> list[Estimate]:
        inside = scored_set.groups(column).codes == code
        return [robustness.loss(scored_set, model.name, np.flatnonzero(rows)) for rows in (inside, ~inside)]

    def p_of_excess(scored_set: ScoredSet, column: str, code: int) -> float:
        own, rest = losses(scored_set, column, code)
        gap = mover.difference(own, rest)
        return gap.p if gap.p is not None and (gap.value or 0) > 0 and own.above(0) else 1.0

    level = alpha / max(len(groups), 1)
    hit = [group for group in groups if p_of_excess(last, *group) < level]
    for scored_set in scored_sets if hit else ():
        p, (column, code) = min((p_of_excess(scored_set, *group), group) for group in hit)
        if p < level:
            name, (own, rest) = scored_set.groups(column).names[code], losses(scored_set, column, code)
            message = messages.group_suffers_first(
                model.title, title, column, name, own, rest, scored_set.main.unit, _at(scored_set)
            )
            selection = Selection(clauses=(InGroups(column=column, groups=(name,)),))
            yield Finding("robustness", message, model.name, selection, last.case_set)
            return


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
        (ahead, behind), now = flipped[0], [who.title for who, _ in ranked(scored_set, models)]
        message = messages.ranking_changes(title, behind.title, ahead.title, now)
        yield Finding("robustness", message, case_set=scored_set.case_set)


def findings(evaluation: Evaluation, scenario: Scenario, tested: list[ModelEntry]) -> Iterator[Finding]:
    scored_sets = [evaluation.scored_set(each) for each in evaluation.sweep(scenario.name) if each.strength]
    title, alpha = scenario.title, ALPHA / len(evaluation.setup.scenarios)
    for model in tested if scored_sets else ():
        found = (*_against_limits(scored_sets, model), _against_baselines(scored_sets, model))
        if points := [each for each in found if each]:
            gravest = joined(*points).severity
            message = messages.along_scenario(model.title, title, points).with_severity(gravest)
            yield Finding("breaking", message, model.name, case_set=scored_sets[-1].case_set)
        yield from _hardest_hit(scored_sets, model, title, alpha / len(tested))
    if scored_sets and tested:
        yield from _reversals(scored_sets[-1], evaluation.models, title, alpha)
