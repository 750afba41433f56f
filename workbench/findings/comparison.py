"""Does each model beat the simple methods, and is one model better than the rest?"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from workbench.analysis.intervals.group_comparisons import holm
from workbench.baselines import CONSTANT, RANDOM
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.selection import Selection
from workbench.domain.wording import listed
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance.model_ranking import ALPHA, clear, lead, ranked
from workbench.results.scored_set import ScoredSet
from workbench.tasks.scored import ALL, Rows


def _the(baseline: ModelEntry) -> str:
    title = baseline.title.lower()
    return {
        RANDOM: "a random guess",
        CONSTANT: f"always giving the {title.removeprefix('always the ')}",
    }.get(baseline.name, f"the {title}")


def _judged_rows(scored_set: ScoredSet, name: str) -> Rows:
    """The cases behind a model's main measure. Its rivals must be shown on the same ones."""
    scored = scored_set.scored(name)
    if scored is None or scored_set.evaluation.main.counts_failures or scored.answered[scored.known].all():
        return ALL
    return np.flatnonzero(scored.usable)


def against_baselines(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, main = evaluation.supplied, evaluation.main
    for model in evaluation.models if evaluation.baselines else ():
        if scored_set.scored(model.name) is None:
            continue
        own, rows = scored_set.estimate(model.name, main), _judged_rows(scored_set, model.name)
        rivals = ranked(scored_set, evaluation.baselines, rows)
        if own.value is None or not rivals:
            reason = own.note if own.value is None else scored_set.estimate(CONSTANT, main).note
            text = f"{model.title} cannot be compared with the simple methods on {main.words.inline}."
            yield worded("baselines", "caution", f"{text} {reason}", model=model.name)
        else:
            level, text = _verdict(scored_set, model, own, rivals, partial=rows is not ALL)
            yield worded("baselines", level, text, model.name, Selection())


def _ahead(scored_set: ScoredSet, name: str) -> bool:
    """Its figure is better than every simple method's, clearly or not."""
    rivals = ranked(scored_set, scored_set.evaluation.baselines, _judged_rows(scored_set, name))
    return all((lead(scored_set, name, rival.name).value or 0) > 0 for rival, _ in rivals)


def _verdict(
    scored_set: ScoredSet,
    model: ModelEntry,
    own: Estimate,
    rivals: list[tuple[ModelEntry, float]],
    *,
    partial: bool,
) -> tuple[Severity, str]:
    evaluation, main = scored_set.evaluation, scored_set.evaluation.main
    leads = {rival.name: lead(scored_set, model.name, rival.name) for rival, _ in rivals}
    rival, value = min(rivals, key=lambda pair: clear(leads[pair[0].name]))
    gap, sign = leads[rival.name], clear(leads[rival.name])
    assert own.value is not None
    figures = f"{main.words.full}: {shown(own.value, main.unit)} against {shown(value, main.unit)}"
    if gap.value is not None:
        size = shown_estimate(gap if gap.value >= 0 else gap.negated(), main.unit, gap=True)
        figures += (
            f", {'better by' if gap.value > 0 else 'worse by' if gap.value else 'a difference of'} {size}"
        )
    figures = f"{figures}. {own.note}".strip()
    start = f"{model.title} does not beat the simple methods:"
    if sign < 0:
        return "problem", f"{start} it is worse than {_the(rival)}. {figures}"
    if sign == 0:
        if _ahead(scored_set, model.name):
            start = f"{model.title} is not shown to beat the simple methods:"
        return "caution", f"{start} these cases cannot tell it apart from {_the(rival)}. {figures}"
    start = f"{model.title}, on the cases that it answered, beats" if partial else f"{model.title} beats"
    if missing := [each for each in evaluation.baselines if each.name not in leads]:
        why = scored_set.estimate(missing[0].name, main).note
        beaten, untried = listed(_the(each) for each, _ in rivals), listed(map(_the, missing), last="or")
        return "note", f"{start} {beaten}. {figures} It was not compared with {untried}. {why}"
    text = f"{start} all the simple methods, the best of which is {_the(rival)}. {figures}"
    return "note" if partial else "good", text


def headline(evaluation: Evaluation, verdicts: list[Finding]) -> str:
    scored_set, main, models = evaluation.supplied, evaluation.main, evaluation.models
    if not models:
        return "No model has been added: these are the simple methods alone."
    rivals = ranked(scored_set, evaluation.baselines)
    working = [model.name for model in models if scored_set.scored(model.name)]
    compared = [name for name in working if rivals and scored_set.estimate(name, main).defined]
    winners = [str(finding.model) for finding in verdicts if finding.level in ("good", "note")]
    losers = [name for name in compared if name not in winners]
    # A lead that may be chance is no evidence that there is none.
    unproven, one = any(_ahead(scored_set, name) for name in losers), len(losers) == 1
    do_not = f"{'is' if one else 'are'} not shown to" if unproven else f"{'does' if one else 'do'} not"
    sentences = []
    if winners:
        tried = " that could be tried" if len(rivals) < len(evaluation.baselines) else ""
        verb = "beats" if len(winners) == 1 else "beat"
        rest = f"; {listed(losers)} {do_not}" if losers else ""
        sentences.append(f"{listed(winners)} {verb} the simple methods{tried}{rest}.")
    elif len(losers) == len(models) > 1:
        sentences.append(f"No model {'is shown to beat' if unproven else 'beats'} the simple methods.")
    elif losers:
        sentences.append(f"{listed(losers)} {do_not} beat the simple methods.")
    if partial := [name for name in winners if _judged_rows(scored_set, name) is not ALL]:
        sentences.append(f"That leaves out the cases that {listed(partial)} could not answer.")
    if rest_of := [name for name in working if name not in compared]:
        verb = "was" if len(rest_of) == 1 else "were"
        sentences.append(f"{listed(rest_of)} {verb} not compared with simple methods.")
    if failed := [model.name for model in models if model.name not in working]:
        sentences.append(f"{listed(failed)} could not be evaluated.")
    return " ".join(sentences)


def best_model(evaluation: Evaluation) -> str:
    scored_set, main = evaluation.supplied, evaluation.main
    order = ranked(scored_set, evaluation.models)
    measure = f"The main measure is {main.words.inline}."
    ranks = {
        who: each.score is not None for who in evaluation.models if (each := scored_set.scored(who.name))
    }
    if evaluation.setup.main_measure is None and any(ranks.values()) and not all(ranks.values()):
        unranked = listed(who.title for who, scores in ranks.items() if not scores)
        measure += f" Ranking quality (AUC) could give other verdicts, but is undefined for {unranked}."
    if len(order) < 2:
        return measure
    # The cases pick the leader, so the test allows for every pair that might have been picked.
    pairs = list(combinations((each.name for each, _ in order), 2))
    leads = [lead(scored_set, *pair) for pair in pairs]
    corrected = holm([1.0 if each.p is None else each.p for each in leads])
    best, value = order[0]
    level = [
        second
        for (first, second), gap, p in zip(pairs, leads, corrected, strict=True)
        if first == best.name and not (p < ALPHA and clear(gap) > 0)
    ]
    partial = any(_judged_rows(scored_set, each.name) is not ALL for each, _ in order)
    cases = "that each answered" if partial else "as supplied"
    start = (
        f"On the cases {cases}, {best.title} does best of the {len(order)} models ({shown(value, main.unit)})"
    )
    if level:
        return f"{measure} {start}, but the evidence cannot separate it from {listed(level)}."
    return f"{measure} {start}, by more than chance explains."
