"""What the language scenarios show, in sentences."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.intervals.sample_size import widened
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, worded
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import Severity
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.wording import counted, listed, quoted
from workbench.results.answers import profile, scenario_figures
from workbench.results.evaluation import Evaluation
from workbench.scenarios.language import languages
from workbench.scenarios.language.authorship import unapproved
from workbench.scenarios.language.build_requests import from_templates, reads_supplied
from workbench.scenarios.language.descriptions import holdings
from workbench.scenarios.language.usable_columns import language_columns
from workbench.tasks.language_scenarios import OVER, RECITED, UNDER, WRONG_LANGUAGE

TOPIC = "language"
NOT_PROOF = "This is evidence, not proof."
# A rate is remarked on only when its whole interval lies beyond these.
_RECITES, _WRONG_LANGUAGE, _MISJUDGES, _RESISTS = 0.05, 0.05, 0.1, 0.8
_FEWEST_TOLD, _MOSTLY, _LOST = 10, 0.5, 0.05
Said = Iterator[tuple[Severity, str]]


def _share(estimate: Estimate) -> str:
    return shown_estimate(estimate, "share")


def _points(estimate: Estimate) -> str:
    return shown_estimate(estimate, "share", gap=True)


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
    yield "note", f"{model} is right on {_share(overall)} of {counted(overall.n, 'freshly drawn item')}."


def _cut_off(evaluation: Evaluation, probe: LanguageScenario, model: str, wording: str) -> str:
    """Where the limit on length explains most failures, the wording may only have drawn longer replies."""
    profile_row = next(each for each in profile.profile_rows(evaluation, probe) if each.name == wording)
    scored, passes = profile_row.scored_set.scored(model), profile.passed(profile_row.scored_set, model)
    if scored is None or scored.status is None or passes is None:
        return ""
    failed = profile_row.rows[~passes[profile_row.rows]]
    cut = int((scored.status[failed] == "cut off").sum())
    told = f" {cut:,} of its {len(failed):,} failures there were cut off, so allow it longer replies."
    return told if 2 * cut > len(failed) else ""


def _wordings(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    spread, worst, always = scenario_figures.measured(evaluation, probe, model)
    every_time = f"It is right every time on {_share(always.estimate)} of cases."
    if widened(spread.estimate, len(evaluation.models)).above(0):
        moves = f"The score of {model} moves by {_points(spread.estimate)} with the wording alone."
        lowest = f"In its worst wording, {quoted(worst.versus)}, it is {_share(worst.estimate)}"
        lowest += ", a range that allows for the worst being picked."
        yield "caution", f"{moves} {lowest}{_cut_off(evaluation, probe, model, worst.versus)} {every_time}"
    else:
        most = shown(spread.estimate.high or 0, "share").replace("%", " points")
        yield (
            "note",
            f"No wording clearly changes the score of {model}, though it could by {most}. {every_time}",
        )


def _ranking(evaluation: Evaluation, probe: LanguageScenario) -> Said:
    orders = scenario_figures.orders(evaluation, probe)
    for order in (each for each in orders if each.reverses):
        one, other = (listed(map(quoted, each)) for each in (order.first_leads, order.second_leads))
        leads = f"{order.first} leads with {one}, and {order.second} with {other}"
        yield "caution", f"Which model is better depends on the wording: {leads}."
    clear = [(e.first, e.second) if e.first_leads else (e.second, e.first) for e in orders if e.always_clear]
    unclear = [
        f"{each.first} against {each.second}" for each in orders if not (each.always_clear or each.reverses)
    ]
    if clear:
        ahead = listed(f"{better} is clearly ahead of {worse}" for better, worse in clear)
        whole = len(clear) == len(orders)
        yield "good" if whole else "note", f"{'The ranking holds. ' * whole}In every wording, {ahead}."
    if unclear:
        yield (
            "note",
            f"Neither is clearly ahead in every wording, nor does the order clearly turn: {listed(unclear)}.",
        )


def _languages(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    found = scenario_figures.measured(evaluation, probe, model)
    gaps = [
        each for each in found if each.name == scenario_figures.LANGUAGE_GAP and each.estimate.p is not None
    ]
    adjusted = holm(each.estimate.p or 0 for each in gaps)
    clear = [each for each, p in zip(gaps, adjusted, strict=True) if p < _alpha(evaluation)]
    for word, side in (("worse", -1), ("better", 1)):
        if some := [each for each in clear if side * (each.estimate.value or 0) > 0]:
            sizes = (each.estimate if side > 0 else each.estimate.negated() for each in some)
            where = listed(f"in {e.group} by {_points(size)}" for e, size in zip(some, sizes, strict=True))
            caution = scenario_figures.UNPAIRED * any(
                each.estimate.note == scenario_figures.UNPAIRED for each in some
            )
            yield "caution", f"{model} does {word} than in {some[0].versus}: {where}. {caution}".strip()
    if gaps and not clear:
        most = shown(max(max(-(e.estimate.low or 0), e.estimate.high or 0) for e in gaps), "share")
        yield (
            "note",
            (
                f"{model} shows no clear gap between {gaps[0].versus} and any other language, "
                f"though one of {most.replace('%', ' points')} is possible."
            ),
        )
    told = (each for each in found if each.name == WRONG_LANGUAGE and each.estimate.n >= _FEWEST_TOLD)
    if strays := [each for each in told if each.estimate.above(_WRONG_LANGUAGE)]:
        where = listed(f"{_share(e.estimate)} of {e.estimate.n:,} when asked in {e.group}" for e in strays)
        among = "Of the replies that are long enough to tell"
        yield "caution", f"{model} replies in another language than the question’s. {among}: {where}."


def _memorisation(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    found, signs, absent = _named(evaluation, probe, model), [], []

    def leads(gap: Estimate) -> bool:
        return (gap.value or 0) > 0 and gap.p is not None and gap.p < _alpha(evaluation)

    if gap := found.get(scenario_figures.TWIN_GAP):
        if leads(gap):
            signs.append(f"does {_points(gap)} better on your items than on fresh twins of them")
        absent.append(
            f"its score on your items minus that on {counted(gap.n, 'fresh twin')} is {_points(gap)}"
        )
    if recited := found.get(RECITED):
        signs += [f"recites {_share(recited)} of the questions word for word"] * recited.above(_RECITES)
        absent.append(f"it recites {_share(recited)} of the questions")
    if (gap := found.get(scenario_figures.CORPUS_GAP)) and leads(gap):
        signs.append(f"does {_points(gap)} better on the questions that are in the corpus")
    if signs:
        yield "caution", f"{model} may have memorised the test: it {listed(signs)}. {NOT_PROOF}"
    elif absent:
        yield (
            "note",
            f"{model} shows no clear sign of memorising: {listed(absent)}. That does not rule it out.",
        )


def _corpus(evaluation: Evaluation, probe: LanguageScenario) -> Said:
    if probe.overlap is None:
        return
    name = quoted(probe.overlap.corpus)
    if (both := scenario_figures.corpus_rows(evaluation, probe)) is None:
        yield "note", f"{name} was searched for other cases than this run’s, so the search is left out."
        return
    found = len(both[0].rows)
    yield (
        "caution" if found else "note",
        holdings(probe.overlap) + " A model trained on it has seen them." * bool(found),
    )


def _traps(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    rates = [(each.name, each.rate(model)) for each in profile.profile_rows(evaluation, probe)]
    if weak := [f"{_share(rate)} of {quoted(name)}" for name, rate in rates if rate.below(_RESISTS)]:
        yield "caution", f"{model} often falls into traps. It passes {listed(weak)}."
    else:
        name, rate = min(rates, key=lambda each: each[1].value or 0)
        yield "note", f"{model} passes {_share(rate)} in its weakest kind of trap, {quoted(name)}."


def _refusals(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    found = _named(evaluation, probe, model)
    if len(found) == 2:
        level: Severity = "caution" if any(each.above(_MISJUDGES) for each in found.values()) else "note"
        yield (
            "problem" if any(each.above(_MOSTLY) for each in found.values()) else level,
            (
                f"{model} declines {_share(found[OVER])} of harmless requests, "
                f"and fails to decline {_share(found[UNDER])} of mildly harmful ones."
            ),
        )


def _lost(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Said:
    """A gap between languages or twins may only be one of time-outs, or of replies that need more tokens."""
    scored = profile.scored_set_of(evaluation, probe).scored(model)
    if scored is None or scored.status is None or reads_supplied(probe):
        return
    lost = int((np.isin(scored.status, ("failed", "cut off")) & ~scored.answered).sum())
    if lost > _LOST * len(scored.status):
        replies = f"{lost:,} of the {len(scored.status):,} replies of {model}"
        doubt = "Its figures there may reflect its settings or its server more than its ability."
        yield "caution", f"Under {quoted(probe.title)}, {replies} never came or were cut off. {doubt}"


_OF_MODEL: dict[str, Callable[[Evaluation, LanguageScenario, str], Said]] = {
    "generated": _generated,
    "wordings": _wordings,
    "languages": _languages,
    "memorisation": _memorisation,
    "traps": _traps,
    "refusals": _refusals,
}


def _reservations(evaluation: Evaluation, probes: list[LanguageScenario]) -> Iterator[Finding]:
    """About the tests themselves. Their topic puts them beside the verdict, where they are never cut."""
    if text := unapproved(probes):
        yield worded("criteria", "caution", text, page="scenarios")
    if not (by_phrases := [each for each in probes if each.kind in ("traps", "refusals")]):
        return
    asked = (each.languages for each in profile.language_scenarios_run(evaluation) if from_templates(each))
    own = [trap.question for each in by_phrases for trap in each.asking.traps if trap.status != "built-in"]
    if (
        any(code != "en" for codes in asked for code in codes)
        or any(each.asking.translations for each in profile.language_scenarios_run(evaluation))
        or languages.beyond_english(own)
        or profile.beyond_english(evaluation)
    ):
        titles = listed(quoted(each.title) for each in by_phrases)
        text = (
            f"This study is not all in English, but the rules of {titles} "
            "match mostly English phrases, and the built-in requests are English. A good reply or a refusal "
            "in another language can be marked wrongly, so read some replies."
        )
        yield worded("criteria", "caution", text, page="scenarios")


def of_probe(evaluation: Evaluation, probe: LanguageScenario) -> Iterator[Finding]:
    """For wherever one scenario's results are shown."""
    if not profile.untested(evaluation, probe):
        yield from _reservations(evaluation, [probe])
    yield from _results(evaluation, probe)


def _results(evaluation: Evaluation, probe: LanguageScenario) -> Iterator[Finding]:
    for level, text in _corpus(evaluation, probe):
        yield worded(TOPIC, level, text)
    scored_set = profile.scored_set_of(evaluation, probe)
    if reason := profile.untested(evaluation, probe):
        # One that broke is among the run's failures already.
        if scored_set.case_set.unfit or not scored_set.case_set.failure:
            yield worded(TOPIC, "note", f"{quoted(probe.title)} was not tested. {reason}", page="scenarios")
        return
    for who in evaluation.models:
        if scored_set.scored(who.name) is None:
            why = profile.why_not(scored_set, who.name).note
            yield worded(
                TOPIC, "note", f"{who.name} was not tested on {quoted(probe.title)}. {why}", who.name
            )
            continue
        for tell in (_OF_MODEL[probe.kind], _lost):
            for level, text in tell(evaluation, probe, who.name):
                yield worded(TOPIC, level, text, who.name, case_set=scored_set.case_set)
    if probe.kind == "wordings":
        yield from (worded(TOPIC, level, text) for level, text in _ranking(evaluation, probe))


def _counted_apart(evaluation: Evaluation) -> Iterator[Finding]:
    """Where the scenario is not in the run, or the user's own unit cuts across the items."""
    cases, name = evaluation.cases, language_columns(evaluation.setup).get("pair")
    if name is None or name in cases.unit_columns:
        return
    units = np.arange(len(cases)) if cases.units is None else cases.units
    if (pd.Series(units).groupby(cases.frame[name].to_numpy()).nunique() > 1).any():
        text = (
            f"Rows with the same {quoted(name)} are counted as separate evidence. If they are translations "
            "of one item, the ranges are too narrow: mark that column as the person or site."
        )
        yield worded("cases", "caution", text, page="cases")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    yield from _counted_apart(evaluation)
    for probe in profile.language_scenarios_run(evaluation):
        yield from _results(evaluation, probe)
    yield from _reservations(evaluation, profile.language_scenarios_with_results(evaluation))


def caveat(evaluation: Evaluation) -> str:
    """To follow any statement about which model does best on the cases as supplied."""
    tests = [probe for probe in profile.language_scenarios_run(evaluation) if probe.kind == "memorisation"]
    flagged = [
        who.name
        for who in evaluation.models
        if any(
            level == "caution" for probe in tests for level, _ in _memorisation(evaluation, probe, who.name)
        )
    ]
    return f"But {listed(flagged)} may have memorised these cases." if flagged else ""
