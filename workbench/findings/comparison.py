"""Does each model beat the simple methods, and is one model better than the rest?"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from workbench.analysis.intervals.group_comparisons import holm
from workbench.baselines import CONSTANT
from workbench.baselines.messages import within_fitting_noise
from workbench.domain.assumptions import YES
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.open_question import question_in
from workbench.domain.selection import Selection
from workbench.findings.messages import comparison as messages
from workbench.findings.messages.limitations import models_failed
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.marks import judges_word
from workbench.results.performance.model_ranking import (
    ALPHA,
    abstainers,
    clear,
    lead,
    never_ahead,
    one_answer_only,
    ranked,
    shared_rows,
)
from workbench.results.tuned_cut_offs import allowing_for_tuning
from workbench.results.uneven_outcomes import lead_holds
from workbench.tasks.scored import ALL, Rows

_HAIR = 0.01
"""A share of the model's own figure, by which it may trail and still be no worse (non-inferiority)."""


def _judged_rows(scored_set: ScoredSet, name: str) -> Rows:
    """The cases behind a model's main measure. Its rivals must be shown on the same ones."""
    scored = scored_set.scored(name)
    if scored is None or scored_set.evaluation.main.counts_failures or scored.answered[scored.known].all():
        return ALL
    return np.flatnonzero(scored.usable)


def _waits(evaluation: Evaluation, compared: list[ModelEntry]) -> bool:
    """Whether an open question withholds the main measure of any of these."""
    return any(question_in(evaluation.supplied.estimate(who.name, evaluation.main).note) for who in compared)


def against_baselines(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, main = evaluation.supplied, evaluation.main
    for model in evaluation.models if evaluation.baselines else ():
        if scored_set.scored(model.name) is None or _waits(evaluation, [model, *evaluation.baselines]):
            continue
        own, rows = scored_set.estimate(model.name, main), _judged_rows(scored_set, model.name)
        rivals = ranked(scored_set, evaluation.baselines, rows)
        if own.value is None or not rivals:
            reason = own.note if own.value is None else scored_set.estimate(CONSTANT, main).note
            yield Finding("baselines", messages.incomparable(model.title, main, reason), model.name)
        else:
            message = _verdict(scored_set, model, own, rivals, partial=rows is not ALL)
            yield Finding("baselines", message, model.name, Selection())


def _may_lead(scored_set: ScoredSet, name: str) -> bool:
    """More cases could still show it to beat every simple method."""
    rivals = ranked(scored_set, scored_set.evaluation.baselines, _judged_rows(scored_set, name))
    constant = one_answer_only(scored_set, name, scored_set.main)
    leads = (lead(scored_set, name, rival.name) for rival, _ in rivals)
    return not any(never_ahead(each) or (constant and each.value == 0) for each in leads)


def _doubt(scored_set: ScoredSet, leader: str, rival: str, gap: Estimate, rows: Rows = ALL) -> Message:
    """Why a lead that is beyond chance is not shown all the same."""
    wide = allowing_for_tuning(scored_set, leader, scored_set.main.name, gap)
    if wide is not gap and not wide.above(0):
        return messages.lead_rests_on_cut_off()
    return NO_MESSAGE if lead_holds(scored_set, leader, rival, rows) else messages.lead_rests_on_outcomes()


def _verdict(
    scored_set: ScoredSet,
    model: ModelEntry,
    own: Estimate,
    rivals: list[tuple[ModelEntry, float]],
    *,
    partial: bool,
) -> Message:
    evaluation, main = scored_set.evaluation, scored_set.evaluation.main
    leads = {rival.name: lead(scored_set, model.name, rival.name) for rival, _ in rivals}
    doubts = {who: _doubt(scored_set, model.name, who, gap) for who, gap in leads.items() if clear(gap) > 0}
    signs = {who: 0 if doubts.get(who) else clear(gap) for who, gap in leads.items()}
    rival, value = min(rivals, key=lambda pair: signs[pair[0].name])
    gap, sign = leads[rival.name], signs[rival.name]
    assert own.value is not None
    alike = gap.note.part(within_fitting_noise) or NO_MESSAGE
    figures = joined(messages.figures(main, own.value, value, gap), own.note, alike)
    if sign < 0:
        return with_details(messages.worse_than_baseline(model.title, rival), figures)
    if sign == 0:
        unproven = _may_lead(scored_set, model.name)
        level = messages.level_with_baseline(model.title, rival, unproven)
        if doubt := doubts.get(rival.name):
            return with_details(level, doubt, figures)
        lows = (each.low is not None and each.low > -_HAIR * abs(own.value) for each in leads.values())
        return with_details(level, messages.no_worse(_HAIR) if all(lows) else NO_MESSAGE, figures)
    if missing := [each for each in evaluation.baselines if each.name not in leads]:
        return with_details(
            messages.beats_some_baselines(model.title, [each for each, _ in rivals], partial),
            figures,
            messages.baselines_untried(missing, scored_set.estimate(missing[0].name, main).note),
        )
    claim = messages.beats_all_baselines(model.title, rival, partial)
    return with_details(claim.with_severity("note") if partial else claim, figures)


def headline(evaluation: Evaluation, verdicts: list[Finding]) -> Message:
    scored_set, main, models = evaluation.supplied, evaluation.main, evaluation.models
    if not models:
        return messages.no_models()
    if evaluation.task.one_outcome and evaluation.setup.baselines:
        return messages.one_outcome_only()
    rivals = ranked(scored_set, evaluation.baselines)
    working = [
        who.name
        for who in models
        if scored_set.scored(who.name) and not _waits(evaluation, [who, *evaluation.baselines])
    ]
    compared = [name for name in working if rivals and scored_set.estimate(name, main).defined]
    winners = [str(finding.model) for finding in verdicts if not finding.is_concern]
    losers = [name for name in compared if name not in winners]
    # A lead that may be chance is no evidence that there is none.
    unproven, said = any(_may_lead(scored_set, name) for name in losers), []
    if winners:
        said.append(messages.some_win(winners, losers, unproven, len(rivals) == len(evaluation.baselines)))
    elif len(losers) == len(models) > 1:
        said.append(messages.all_lose(unproven))
    elif losers:
        said.append(messages.some_lose(losers, unproven))
    if partial := [name for name in winners if _judged_rows(scored_set, name) is not ALL]:
        said.append(messages.unanswered_left_out(partial))
    if rest := [name for name in working if name not in compared]:
        order = [] if evaluation.task.baselines else ranked(scored_set, models)
        if len(order) == len(rest):  # No simple method applies, as to open answers.
            said.append(messages.scores([who.title for who, _ in order], [v for _, v in order], main))
        else:
            said.append(messages.not_compared(rest))
    if failed := [model.name for model in evaluation.failed_models()]:
        said.append(models_failed(failed))
    return joined(*said)


def best_model(evaluation: Evaluation) -> Message:
    scored_set, main = evaluation.supplied, evaluation.main
    order = ranked(scored_set, evaluation.models)
    measure = messages.main_measure(main)
    ranks = {
        who: each.score is not None for who in evaluation.models if (each := scored_set.scored(who.name))
    }
    if evaluation.setup.main_measure is None and any(ranks.values()) and not all(ranks.values()):
        unranked = [who.title for who, scores in ranks.items() if not scores]
        measure = joined(measure, messages.auc_undefined(unranked))
    names = [who.name for who in evaluation.models if scored_set.estimate(who.name, main).defined]
    if len(names) < 2 or _waits(evaluation, evaluation.models):
        return measure
    partial = abstainers(scored_set, names, main)
    whole = [pair for pair in order if pair[0].name not in partial]
    if not whole:
        shared = np.arange(scored_set.size)[shared_rows(scored_set, names, main)]
        leader, figure = (order[0][0].title, order[0][1]) if order else (None, None)
        return joined(measure, messages.each_answers_some(len(shared), leader, figure, main.unit))
    beside = [_on_its_cases(scored_set, name, whole[0][0]) for name in partial]
    return joined(measure, _best_of(scored_set, whole) if len(whole) > 1 else NO_MESSAGE, *beside)


def best_among(evaluation: Evaluation, models: list[ModelEntry]) -> Message:
    """Of some of the models, where they answer the same cases."""
    order = ranked(evaluation.supplied, models)
    if len(order) < 2 or abstainers(evaluation.supplied, [who.name for who, _ in order], evaluation.main):
        return NO_MESSAGE
    if (found := _best_of(evaluation.supplied, order)).has(messages.leads_on_judges_word):
        return found
    return messages.best_that_passes(found.fields["model"], evaluation.main, found.fields["level_with"])


def _on_its_cases(scored_set: ScoredSet, name: str, rival: ModelEntry) -> Message:
    main = scored_set.main
    rows = shared_rows(scored_set, [name, rival.name], main)
    own, other = (scored_set.estimate(each, main, rows) for each in (name, rival.name))
    return messages.answers_only_some(name, rival.title, own.n, own.value, other.value, main.unit)


def _on_judges_word(scored_set: ScoredSet, first: str, second: str, rows: Rows) -> bool:
    """Whether the first one's lead holds only if a judge that nobody has checked or accepted is right."""
    evaluation = scored_set.evaluation
    return (
        judges_word.answer(evaluation.setup) != YES
        and any(judges_word.unchecked(scored_set.scored(each), scored_set.main) for each in (first, second))
        and clear(lead(evaluation.without_judges_word.supplied, first, second, rows)) <= 0
    )


def _best_of(scored_set: ScoredSet, order: list[tuple[ModelEntry, float]]) -> Message:
    names, main = [each.name for each, _ in order], scored_set.main
    rows = shared_rows(scored_set, names, main)
    # The cases pick the leader, so the test allows for every pair that might have been picked.
    pairs = list(combinations(names, 2))
    leads = [lead(scored_set, *pair, rows) for pair in pairs]
    corrected = holm([1.0 if each.p is None else each.p for each in leads])
    best, value = order[0]
    level = [
        second
        for (first, second), gap, p in zip(pairs, leads, corrected, strict=True)
        if first == best.name
        and not (p < ALPHA and clear(gap) > 0 and not _doubt(scored_set, first, second, gap, rows))
    ]
    if any(_on_judges_word(scored_set, best.name, each, rows) for each in names[1:] if each not in level):
        return messages.leads_on_judges_word(best.title, value, main.unit)
    partial = any(_judged_rows(scored_set, name) is not ALL for name in names)
    found = messages.best_model(best.title, len(order), value, main.unit, level, partial)
    # Unsure or missing marks could put the figures themselves in another order.
    (_, next_value), reach = order[1], sum(leads[0].slack)
    tied = level and abs(value - next_value) <= reach
    return messages.none_best(best.title, value, main.unit, level) if tied else found
