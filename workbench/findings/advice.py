"""For each concern: its likely kind of cause, and a next step with its gain where that can be measured."""

from dataclasses import replace

import numpy as np

from workbench.analysis.intervals import mover, proportions
from workbench.baselines import CONSTANT, FITTED, RANDOM
from workbench.domain.finding import Finding
from workbench.domain.message import untyped
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.selection import InGroups
from workbench.domain.wording import listed, quoted
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.measures import measures
from workbench.results.performance import calibration
from workbench.results.performance.model_ranking import clear, lead, ranked
from workbench.results.scored_set import ScoredSet
from workbench.results.stress import robustness
from workbench.tasks.scored import Scored

Advice = tuple[str, str]
_SMALL_GROUP = 100


def _calibration(evaluation: Evaluation, finding: Finding) -> Advice:
    scored = evaluation.supplied.scored(str(finding.model))
    step = "Ask the model’s team to recalibrate it, and do not read its chances at face value until then."
    if scored and (found := calibration.recalibrated(scored)):
        if (found.gain.value or 0) <= 0:
            return "Miscalibration", (
                "Do not read its chances at face value. Recalibrating it did not help on held-out cases, "
                "so ask the model’s team to look into it."
            )
        before = evaluation.supplied.estimate(str(finding.model), evaluation.task.metrics["ece"])
        step += (
            " Tried here on held-out cases, that takes the calibration error from "
            f"{shown(before.value or 0, 'share')} "
            f"to {shown_estimate(found.ece, 'share')}, with a gain in the Brier score of "
            f"{shown_estimate(found.gain, 'index')}"
            f"{'.' if found.gain.above(0) else ', which these cases cannot tell from no gain.'}"
        )
    return "Miscalibration", step


def _fairer_model(evaluation: Evaluation, finding: Finding, column: str) -> str:
    scored_set, name, metric = (
        evaluation.supplied,
        str(finding.model),
        measures(evaluation.task)[str(finding.measure)],
    )
    own = metric.across_groups(scored_set, name, column)
    for who, _ in ranked(scored_set, evaluation.models):
        gap = metric.across_groups(scored_set, who.name, column)
        if own.low and gap.below(own.low) and clear(lead(scored_set, who.name, name)) >= 0:
            return (
                f" {who.title} is not clearly worse overall, and its gap is "
                f"{shown_estimate(gap, metric.unit, gap=True)}."
            )
    return ""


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


def _outcome_rates(scored_set: ScoredSet, scored: Scored, inside: np.ndarray, group: str) -> str:
    """Empty unless the outcome is clearly more or less common in the group."""
    if scored.happened is None or scored.score is None:
        return ""
    parts = (rows & scored.known for rows in (inside, ~inside))
    own, rest = (proportions.share(scored.happened[rows], scored.design.take(rows)) for rows in parts)
    if not clear(mover.difference(own, rest), 0.001):
        return ""
    return (
        f"The recorded outcome is {scored_set.evaluation.task.chance_of} for "
        f"{shown(own.value or 0, 'share')} of "
        f"{group} and {shown(rest.value or 0, 'share')} of the rest, and one score cannot then even out "
        "every measure"
    )


def _fairness(evaluation: Evaluation, finding: Finding) -> Advice:
    clause = finding.selection.clauses[0] if finding.selection and finding.selection.clauses else None
    scored_set, name = evaluation.supplied, str(finding.model)
    if not isinstance(clause, InGroups) or (scored := scored_set.scored(name)) is None:
        return "", ""
    labels, group = scored_set.groups(clause.column), quoted(clause.groups[0])
    inside, cases = (
        labels.codes == labels.names.index(clause.groups[0]),
        f"cases where {clause.column} is {group}",
    )
    if (size := int(inside.sum())) < _SMALL_GROUP:
        return "Too few cases", f"Gather more {cases}: these hold {size}."
    measured = finding.measure in evaluation.task.metrics
    other = _fairer_model(evaluation, finding, clause.column) if measured else ""
    worse = _does_worse(scored_set, name, inside)
    simple = _best_simple(scored_set, inside) if worse else None
    unlearnt = simple is not None and not _is_hard(scored_set, name, simple, inside)
    rates = _outcome_rates(scored_set, scored, inside, group)
    if rates and not (unlearnt and evaluation.main.needs == "score"):
        step = (
            "Ask whether outcomes are recorded alike for all groups. Then decide which measure must be equal."
        )
        return rates, step + other
    if unlearnt:
        return (
            f"It has learnt less about {cases}",
            f"Have its training records for such cases checked, and retrain it.{other}",
        )
    if simple:
        return (
            f"The {cases} may be harder to predict: the {simple.title.lower()} loses ground on them too",
            f"Look for further information that would tell such cases apart.{other}",
        )
    if worse:
        return (
            "",
            f"Compare it with a simple method, to tell whether such cases are hard for any model.{other}",
        )
    return (
        f"Its answers lean one way for {cases}",
        f"Have its team look for inputs that stand in for {clause.column}.{other}",
    )


def _robustness(evaluation: Evaluation, finding: Finding) -> Advice:
    at, name = finding.case_set, finding.model
    if at is None or name is None or finding.selection:
        return "", ""
    scored_set, scenario = evaluation.scored_set(at), evaluation.setup.scenario(at.scenario)
    if at.attacked:
        return (
            "Inputs that can be gamed",
            "Check those inputs against a source that the person cannot change.",
        )
    if scenario and scenario.counterfactual:
        return "It reads a sensitive column", "Retrain it without that column, unless its use is justified."
    if robustness.unanswered(scored_set, name):
        return (
            "Inputs that it cannot read",
            "Have such inputs caught before they reach it, and sent to a person.",
        )
    best = next(
        (
            who
            for who, _ in ranked(scored_set, evaluation.models)
            if clear(lead(scored_set, who.name, name)) > 0
        ),
        None,
    )
    other = ""
    if best:
        other = (
            f" {best.title} does better there by "
            f"{shown_estimate(lead(scored_set, best.name, name), scored_set.main.unit, gap=True)}."
        )
    if not robustness.is_paired(scored_set):
        return "A shift in the cases", f"Retrain it, or set its cut-off afresh, on cases of that kind.{other}"
    # What a model leans on most need not be what the stress breaks, so only a sole suspect is blamed.
    suspects = sorted(robustness.changed_inputs(scored_set, name))
    if len(suspects) == 1:
        return (
            f"A fragile column: {suspects[0]}",
            f"Check {suspects[0]} where it is entered, or retrain it with such errors.{other}",
        )
    return (
        "Sensitivity to errors in its inputs",
        "Check inputs where they are entered, or retrain it with such errors. To find the column at fault, "
        f"run the scenario on one at a time: {listed(suspects)}.{other}",
    )


def _baselines(evaluation: Evaluation, finding: Finding) -> Advice:
    scored_set, name = evaluation.supplied, str(finding.model)
    blind = [
        lead(scored_set, name, who.name) for who in evaluation.baselines if who.name in (RANDOM, CONSTANT)
    ]
    if any(each.defined and clear(each) <= 0 for each in blind):
        return "", (
            "It is not shown to beat guessing. Check that its answers are read the right way round and "
            "belong to these cases. If so, do not rely on it without further evidence."
        )
    if finding.level == "problem":
        return "", "Prefer the simple method, which is also easier to explain."
    return "", "Prefer the simple method unless more cases show a lead."


_BY_TOPIC = {
    "calibration": _calibration,
    "fairness": _fairness,
    "robustness": _robustness,
    "baselines": _baselines,
}


def advised(evaluation: Evaluation, finding: Finding) -> Finding:
    if finding.advice or finding.level not in ("problem", "caution") or finding.topic not in _BY_TOPIC:
        return finding
    if (
        finding.topic == "baselines"
        and not evaluation.supplied.estimate(str(finding.model), evaluation.main).defined
    ):
        return finding
    cause, advice = _BY_TOPIC[finding.topic](evaluation, finding)
    return replace(finding, cause=untyped(cause), advice=untyped(advice))
