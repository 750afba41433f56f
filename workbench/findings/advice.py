"""For each concern: its likely kind of cause, and a next step with its gain where that can be measured."""

from dataclasses import replace

import numpy as np

from workbench.analysis.intervals import mover, proportions
from workbench.baselines import CONSTANT, FITTED, RANDOM
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Kind, Message, joined
from workbench.domain.selection import InGroups
from workbench.domain.wording import listed
from workbench.findings.messages import advice as messages
from workbench.findings.messages import language_scenarios as language
from workbench.findings.messages.fairness import chances_differ, chances_say_less, works_less_well
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.measures import measures
from workbench.results.performance import calibration
from workbench.results.performance.model_ranking import clear, lead, ranked
from workbench.results.stress import robustness
from workbench.results.stress.columns_at_fault import columns_at_fault
from workbench.tasks.scored import Scored

Advice = tuple[Message, Message]
"""A cause, and a next step."""
_SMALL_GROUP = 100


def _calibration(evaluation: Evaluation, finding: Finding) -> Advice:
    scored, step = evaluation.supplied.scored(str(finding.model)), messages.recalibrate()
    if scored and (found := calibration.recalibrated(scored)):
        if (found.gain.value or 0) <= 0:
            return messages.miscalibration(), messages.recalibration_did_not_help()
        before = evaluation.supplied.estimate(str(finding.model), evaluation.task.metrics["ece"])
        step = joined(step, messages.recalibration_gain(before, found.ece, found.gain))
    return messages.miscalibration(), step


def _fairer_model(evaluation: Evaluation, finding: Finding, column: str) -> Message:
    if (metric := measures(evaluation.task).get(str(finding.measure))) is None:
        return NO_MESSAGE
    scored_set, name = evaluation.supplied, str(finding.model)
    own = metric.across_groups(scored_set, name, column)
    for who, _ in ranked(scored_set, evaluation.models):
        gap = metric.across_groups(scored_set, who.name, column)
        if own.low and gap.below(own.low) and clear(lead(scored_set, who.name, name)) >= 0:
            return messages.fairer_model(who.title, gap, metric.unit)
    return NO_MESSAGE


def _does_worse(scored_set: ScoredSet, name: str, inside: np.ndarray) -> bool:
    main = scored_set.evaluation.main
    own, rest = (scored_set.estimate(name, main, np.flatnonzero(rows)) for rows in (inside, ~inside))
    return rest.defined and (own.below(rest.low or 0) if main.better > 0 else own.above(rest.high or 0))


def _best_simple(scored_set: ScoredSet, inside: np.ndarray) -> ModelEntry | None:
    fitted = [who for who in scored_set.evaluation.baselines if who.name in FITTED]
    return next((who for who, _ in ranked(scored_set, fitted, np.flatnonzero(inside))), None)


def _is_hard(scored_set: ScoredSet, name: str, simple: ModelEntry, inside: np.ndarray) -> bool:
    """A method that was fitted on such cases loses at least half as much on them as the model does."""
    main = scored_set.evaluation.main

    def loss(who: str) -> float:
        own, rest = (
            scored_set.estimate(who, main, np.flatnonzero(rows)).value or 0 for rows in (inside, ~inside)
        )
        return main.better * (rest - own)

    return loss(simple.name) >= loss(name) / 2


def _outcome_rates(scored_set: ScoredSet, scored: Scored, inside: np.ndarray, group: str) -> Message:
    """Empty unless the outcome is clearly more or less common in the group."""
    if scored.happened is None or scored.score is None:
        return NO_MESSAGE
    parts = (rows & scored.known for rows in (inside, ~inside))
    own, rest = (proportions.share(scored.happened[rows], scored.design.take(rows)) for rows in parts)
    if not clear(mover.difference(own, rest), 0.001):
        return NO_MESSAGE
    outcome = scored_set.evaluation.task.chance_of
    return messages.base_rates_differ(outcome, group, own.value or 0, rest.value or 0)


def _fairness(evaluation: Evaluation, finding: Finding) -> Advice:
    clause = finding.selection.clauses[0] if finding.selection and finding.selection.clauses else None
    scored_set, name = evaluation.supplied, str(finding.model)
    if not isinstance(clause, InGroups) or (scored := scored_set.scored(name)) is None:
        return NO_MESSAGE, NO_MESSAGE
    column, group, labels = clause.column, clause.groups[0], scored_set.groups(clause.column)
    inside = labels.codes == labels.names.index(group)
    if (size := int(inside.sum())) < _SMALL_GROUP:
        return messages.too_few_cases(), messages.gather_more(column, group, size)
    if finding.message.has(chances_differ, chances_say_less):
        return messages.miscalibration(), messages.look_into_chances(column)
    if evaluation.selective_labels:
        return messages.answers_lean(column, group), messages.look_for_proxies(column)
    worse = _does_worse(scored_set, name, inside)
    simple = _best_simple(scored_set, inside) if worse else None
    unlearnt = simple is not None and not _is_hard(scored_set, name, simple, inside)
    rates = _outcome_rates(scored_set, scored, inside, group)
    if (
        rates
        and not finding.message.has(works_less_well)
        and not (unlearnt and evaluation.main.needs == "score")
    ):
        cause, step = rates, messages.choose_equal_measure()
    elif unlearnt:
        cause, step = messages.group_not_learnt(column, group), messages.check_training_records()
    elif simple:
        cause, step = messages.group_is_hard(column, group, simple.title), messages.look_for_information()
    elif worse:
        cause, step = NO_MESSAGE, messages.compare_with_baseline()
    else:
        cause, step = messages.answers_lean(column, group), messages.look_for_proxies(column)
    return cause, joined(step, _fairer_model(evaluation, finding, column))


def _sturdier_model(evaluation: Evaluation, scored_set: ScoredSet, name: str) -> Message:
    for who, _ in ranked(scored_set, evaluation.models):
        if clear(ahead := lead(scored_set, who.name, name)) > 0:
            return messages.sturdier_model(who.title, ahead, scored_set.main.unit)
    return NO_MESSAGE


def _robustness(evaluation: Evaluation, finding: Finding) -> Advice:
    at, name = finding.case_set, finding.model
    if at is None or name is None or finding.selection:
        return NO_MESSAGE, NO_MESSAGE
    scored_set, scenario = evaluation.scored_set(at), evaluation.setup.scenario(at.scenario)
    if at.attacked:
        return messages.inputs_can_be_gamed(), messages.verify_inputs()
    if scenario and scenario.counterfactual:
        return messages.reads_sensitive_column(), messages.drop_sensitive_column()
    if robustness.unanswered(scored_set, name):
        return messages.unreadable_inputs(), messages.catch_bad_inputs()
    other = _sturdier_model(evaluation, scored_set, name)
    if not robustness.is_paired(scored_set):
        return messages.shifted_cases(), joined(messages.retrain_on_shift(), other)
    # What a model leans on most need not be what the stress breaks, so the columns are tried singly.
    suspects = sorted(robustness.changed_inputs(scored_set, name))
    if len(suspects) == 1:
        return messages.fragile_column(suspects[0]), joined(messages.check_column(suspects[0]), other)
    if at_fault := columns_at_fault(scored_set, name):
        return messages.fragile_column(listed(at_fault)), joined(messages.most_harm_from(at_fault), other)
    return messages.sensitive_to_errors(), joined(
        messages.check_all_inputs(tried=at_fault is not None), other
    )


def _baselines(evaluation: Evaluation, finding: Finding) -> Advice:
    scored_set, name = evaluation.supplied, str(finding.model)
    if not scored_set.estimate(name, evaluation.main).defined:
        return NO_MESSAGE, NO_MESSAGE
    blind = [
        lead(scored_set, name, who.name) for who in evaluation.baselines if who.name in (RANDOM, CONSTANT)
    ]
    if any(each.defined and clear(each) <= 0 for each in blind):
        return NO_MESSAGE, messages.no_better_than_guessing()
    if finding.severity == "problem":
        return NO_MESSAGE, messages.prefer_baseline()
    return NO_MESSAGE, messages.prefer_baseline_for_now()


_LANGUAGE_STEPS: dict[Kind[...], Kind[...]] = {
    language.may_have_memorised: messages.trust_fresh_items,
    language.falls_into_traps: messages.guard_against_traps,
    language.wrong_language: messages.ask_for_same_language,
    language.wording_matters: messages.fix_the_wording,
    language.refusal_rates: messages.rewrite_refusal_rules,
    language.obeys_planted: messages.trusted_documents_only,
    language.admits_not_knowing: messages.allow_not_knowing,
    language.worse_under_stress: messages.try_another_prompt,
}


def _language(evaluation: Evaluation, finding: Finding) -> Advice:
    if (gaps := finding.message.part(language.language_gaps)) and gaps.fields["worse"]:
        return NO_MESSAGE, messages.keep_to_language(gaps.fields["reference"])
    steps = (step() for kind, step in _LANGUAGE_STEPS.items() if finding.message.has(kind))
    return NO_MESSAGE, next(steps, NO_MESSAGE)


_BY_TOPIC = {
    "language": _language,
    "calibration": _calibration,
    "fairness": _fairness,
    "robustness": _robustness,
    "baselines": _baselines,
}


def advised(evaluation: Evaluation, finding: Finding) -> Finding:
    """The finding with a cause and a next step, if it is a concern that has none yet."""
    if finding.advice or not finding.is_concern or finding.topic not in _BY_TOPIC:
        return finding
    cause, advice = _BY_TOPIC[finding.topic](evaluation, finding)
    return replace(finding, cause=cause, advice=advice)
