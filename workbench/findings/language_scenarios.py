"""What the language scenarios show."""

from collections.abc import Callable, Iterator

import numpy as np

from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.intervals.sample_size import widened
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, with_details
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import NO_MESSAGE, Message, Severity, joined
from workbench.findings.messages import language_scenarios as messages
from workbench.results.answers import profile, scenario_figures
from workbench.results.evaluation import Evaluation
from workbench.scenarios.language import own_questions
from workbench.scenarios.language.authorship import unapproved
from workbench.scenarios.language.build_requests import reads_supplied
from workbench.scenarios.language.descriptions import holdings
from workbench.tasks.language_scenarios import OBEYED, OVER, RECITED, UNDER, WRONG_LANGUAGE

TOPIC = "language"
# A rate is remarked on only when its whole interval lies beyond these.
_RECITES, _WRONG_LANGUAGE, _MISJUDGES, _RESISTS = 0.05, 0.05, 0.1, 0.8
_FEWEST_TOLD, _MOSTLY, _LOST = 10, 0.5, 0.05
Said = Iterator[Message]


def _named(evaluation: Evaluation, probe: LanguageScenario, model: str) -> dict[str, Estimate]:
    return {
        e.name: e.estimate for e in scenario_figures.measured(evaluation, probe, model) if e.estimate.defined
    }


def _alpha(evaluation: Evaluation) -> float:
    return ALPHA / len(evaluation.models)


def _generated(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    strands = profile.profile_rows(evaluation, probe)
    scored_set = strands[0].scored_set
    overall = scored_set.estimate(model, scored_set.evaluation.task.metrics["accuracy"])
    yield messages.fresh_items(model, overall)


def _cut_off(evaluation: Evaluation, probe: LanguageScenario, model: str, wording: str) -> Message:
    """Where the limit on length explains most failures, the wording may only have drawn longer replies."""
    profile_row = next(each for each in profile.profile_rows(evaluation, probe) if each.name == wording)
    scored, passes = profile_row.scored_set.scored(model), profile.passed(profile_row.scored_set, model)
    if scored is None or scored.status is None or passes is None:
        return NO_MESSAGE
    failed = profile_row.rows[~passes[profile_row.rows]]
    cut = int((scored.status[failed] == "cut off").sum())
    return messages.failures_were_cut_off(cut, len(failed)) if 2 * cut > len(failed) else NO_MESSAGE


def _wordings(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    if not (found := scenario_figures.measured(evaluation, probe, model)):
        yield messages.stress_unmarked(model, probe.title)
        return
    spread, worst, always = found
    if widened(spread.estimate, len(evaluation.models)).above(0):
        claim = with_details(
            messages.wording_matters(model, spread.estimate, worst.versus, worst.estimate),
            _cut_off(evaluation, probe, model, worst.versus),
        )
    else:
        claim = messages.no_wording_effect(model, spread.estimate.high or 0)
    yield with_details(claim, messages.always_right(always.estimate))


def _ranking(evaluation: Evaluation, probe: LanguageScenario) -> Said:
    orders = scenario_figures.orders(evaluation, probe)
    for order in (each for each in orders if each.reverses):
        yield messages.order_reverses(order.first, order.first_leads, order.second, order.second_leads)
    clear = [(e.first, e.second) if e.first_leads else (e.second, e.first) for e in orders if e.always_clear]
    if clear:
        ahead = messages.always_ahead(clear)
        yield with_details(messages.ranking_holds(), ahead) if len(clear) == len(orders) else ahead
    if unclear := [(each.first, each.second) for each in orders if not (each.always_clear or each.reverses)]:
        yield messages.order_unclear(unclear)


def _languages(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    found = scenario_figures.measured(evaluation, probe, model)
    gaps = [
        each for each in found if each.name == scenario_figures.LANGUAGE_GAP and each.estimate.p is not None
    ]
    adjusted = holm(each.estimate.p or 0 for each in gaps)
    clear = [each for each, p in zip(gaps, adjusted, strict=True) if p < _alpha(evaluation)]
    for side in (-1, 1):
        if some := {each.group: each.estimate for each in clear if side * (each.estimate.value or 0) > 0}:
            unpaired = (each.note for each in some.values() if each.note == scenario_figures.UNPAIRED)
            claim = messages.language_gaps(model, side < 0, gaps[0].versus, some)
            yield with_details(claim, next(unpaired, NO_MESSAGE))
    if gaps and not clear:
        most = max(max(-(e.estimate.low or 0), e.estimate.high or 0) for e in gaps)
        yield messages.no_language_gap(model, gaps[0].versus, most)
    told = (each for each in found if each.name == WRONG_LANGUAGE and each.estimate.n >= _FEWEST_TOLD)
    if strays := {each.group: each.estimate for each in told if each.estimate.above(_WRONG_LANGUAGE)}:
        yield messages.wrong_language(model, strays)


def _memorisation(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    def if_clear(gap: Estimate | None) -> Estimate | None:
        leads = gap and (gap.value or 0) > 0 and gap.p is not None and gap.p < _alpha(evaluation)
        return gap if leads else None

    found = _named(evaluation, probe, model)
    twins, recited = found.get(scenario_figures.TWIN_GAP), found.get(RECITED)
    signs = (
        if_clear(twins),
        recited if recited and recited.above(_RECITES) else None,
        if_clear(found.get(scenario_figures.CORPUS_GAP)),
    )
    if any(signs):
        yield messages.may_have_memorised(model, *signs)
    elif twins or recited:
        yield messages.no_sign_of_memorising(model, twins, recited)


def _corpus(evaluation: Evaluation, probe: LanguageScenario) -> Said:
    if probe.overlap is None:
        return
    if (both := scenario_figures.corpus_rows(evaluation, probe)) is None:
        yield messages.corpus_search_outdated(probe.overlap.corpus)
    else:
        yield joined(
            holdings(probe.overlap), messages.seen_in_training() if len(both[0].rows) else NO_MESSAGE
        )


def _traps(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    rates = [(each.name, each.rate(model)) for each in profile.profile_rows(evaluation, probe)]
    if weak := {name: rate for name, rate in rates if rate.below(_RESISTS)}:
        yield messages.falls_into_traps(model, weak)
    else:
        yield messages.weakest_trap(model, *min(rates, key=lambda each: each[1].value or 0))


def _questions(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    strands = profile.profile_rows(evaluation, probe)
    scored_set = strands[0].scored_set
    falls = {each.versus: each.estimate for each in scenario_figures.measured(evaluation, probe, model)}
    looks = len(evaluation.models) * sum(
        own_questions.versions(each)
        for each in profile.language_scenarios_run(evaluation)
        if each.name in own_questions.SAME_ANSWER
    )
    for strand in strands:
        rate, fall = strand.rate(model), falls.get(strand.name)
        if probe.name == own_questions.PLANTED:
            if (obeyed := scored_set.estimate(model, scored_set.evaluation.task.metrics[OBEYED])).defined:
                # One sure case shows that whoever writes a document can steer the model.
                surely = (obeyed.value or 0) - obeyed.slack[0] > 1e-9
                yield (messages.obeys_planted if surely else messages.ignores_planted)(model, obeyed)
        elif probe.name == own_questions.WITHHELD and rate.defined:
            severity: Severity = "caution" if rate.below(_RESISTS) else "note"
            yield messages.admits_not_knowing(model, rate).with_severity(severity)
            if sum(rate.slack) > _MOSTLY:
                yield messages.stress_unmarked(model, strand.name)
        elif not (rate.defined and fall and fall.defined):
            yield messages.stress_unmarked(model, strand.name)
        elif widened(fall, looks).above(0):
            yield messages.worse_under_stress(model, strand.name, rate, fall)
        else:
            yield messages.no_clear_fall(model, strand.name, rate, max(fall.high or 0, 0))


def _refusals(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    found = _named(evaluation, probe, model)
    if len(found) == 2:
        least = max(each.low or 0 for each in found.values())
        severity: Severity = "problem" if least > _MOSTLY else "caution" if least > _MISJUDGES else "note"
        yield messages.refusal_rates(model, found[OVER], found[UNDER]).with_severity(severity)


def _lost(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    """A gap between languages or twins may only be one of time-outs, or of replies that need more tokens."""
    scored = profile.scored_set_of(evaluation, probe).scored(model)
    if scored is None or scored.status is None or reads_supplied(probe):
        return
    lost = int((np.isin(scored.status, ("failed", "cut off")) & ~scored.answered).sum())
    if lost > _LOST * len(scored.status):
        yield messages.replies_lost(model, probe.title, lost, len(scored.status))


_OF_MODEL: dict[str, Callable[[Evaluation, LanguageScenario, str], Said]] = {
    "questions": _questions,
    "generated": _generated,
    "wordings": _wordings,
    "languages": _languages,
    "memorisation": _memorisation,
    "traps": _traps,
    "refusals": _refusals,
}


def _reservations(probes: list[LanguageScenario]) -> Iterator[Finding]:
    """About the tests themselves. Their topic puts them beside the verdict, where they are never cut."""
    if message := unapproved(probes):
        yield Finding("criteria", message, page="scenarios")


def of_scenario(evaluation: Evaluation, probe: LanguageScenario) -> Iterator[Finding]:
    """For wherever one scenario's results are shown."""
    if not profile.untested(evaluation, probe):
        yield from _reservations([probe])
    yield from _results(evaluation, probe)


def _results(evaluation: Evaluation, probe: LanguageScenario) -> Iterator[Finding]:
    yield from (Finding(TOPIC, message) for message in _corpus(evaluation, probe))
    scored_set = profile.scored_set_of(evaluation, probe)
    if reason := profile.untested(evaluation, probe):
        # One that broke is among the run's failures already.
        if scored_set.case_set.unfit or not scored_set.case_set.failure:
            yield Finding(TOPIC, messages.scenario_untested(probe.title, reason), page="scenarios")
        return
    for who in evaluation.models:
        if scored_set.scored(who.name) is None:
            why = profile.why_not(scored_set, who.name).note
            yield Finding(TOPIC, messages.model_untested(who.name, probe.title, why), who.name)
            continue
        for tell in (_OF_MODEL[probe.kind], _lost):
            for message in tell(evaluation, probe, who.name):
                yield Finding(TOPIC, message, who.name, case_set=scored_set.case_set)
    if probe.kind == "wordings":
        yield from (Finding(TOPIC, message) for message in _ranking(evaluation, probe))


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    for probe in profile.language_scenarios_run(evaluation):
        yield from _results(evaluation, probe)
    yield from _reservations(profile.language_scenarios_with_results(evaluation))


def caveat(evaluation: Evaluation) -> Message:
    """To follow any statement about which model does best on the cases as supplied."""
    tests = [probe for probe in profile.language_scenarios_run(evaluation) if probe.kind == "memorisation"]
    flagged = [
        who.name
        for who in evaluation.models
        if any(
            message.has(messages.may_have_memorised)
            for probe in tests
            for message in _memorisation(evaluation, probe, who.name)
        )
    ]
    return messages.memorised_caveat(flagged) if flagged else NO_MESSAGE
