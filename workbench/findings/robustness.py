"""What each scenario costs each model."""

from collections.abc import Iterator

from workbench.baselines import CONSTANT
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.setup import Scenario
from workbench.domain.wording import amount, listed, quoted
from workbench.findings import attacks, breaking_points
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance.model_ranking import ALPHA, clear, lead, ranked
from workbench.results.scored_set import NoResult, ScoredSet
from workbench.results.stress import robustness
from workbench.tasks.metrics import Share

_LARGE_DROPS = {
    "precision": (0.1, "raises more false alarms per true one"),
    "accuracy": (0.05, "is wrong more often"),
}
_SAME_MIX = 1.1
"""A mix is hardly changed if no case weighs this many times another."""
_MILD = 0.25
"""A loss is mild below this share of the model's lead over always giving the same answer."""


def _is_brittle(scored_set: ScoredSet, name: str, losses: dict[str, Estimate]) -> bool:
    """It must also end up behind, since a model that was never any good has nothing to lose."""
    others = {other: loss.high for other, loss in losses.items() if other != name and loss.high is not None}
    far_more = all(losses[name].above(2 * max(high, 0)) for high in others.values())
    return far_more and any(clear(lead(scored_set, name, other)) < 0 for other in others)


def _is_mild(scored_set: ScoredSet, name: str, loss: Estimate) -> bool:
    """Spoilt inputs cost any model something. That is a concern only where much of its worth goes."""
    evaluation = scored_set.clean.evaluation
    if not evaluation.baselines:
        return False
    worth = lead(evaluation.supplied, name, CONSTANT).value
    return worth is not None and loss.value is not None and loss.value < _MILD * worth


def _hidden_drops(scored_set: ScoredSet, name: str, alpha: float) -> Iterator[tuple[str, str]]:
    """AUC and balanced accuracy stay as they are when an outcome gets rarer or commoner. These do not."""
    metrics = scored_set.clean.evaluation.task.metrics
    for measure, (large, meaning) in () if robustness.is_paired(scored_set) else _LARGE_DROPS.items():
        # With many classes, precision is an average, which says nothing of alarms.
        if not isinstance(metric := metrics.get(measure), Share) or measure == scored_set.main.name:
            continue
        change = robustness.change_in(scored_set, name, metric)
        if clear(change, alpha) < 0 and (change.value or 0) <= -large:
            before, after = (
                shown_estimate(s.estimate(name, metric), "share") for s in (scored_set.clean, scored_set)
            )
            yield meaning, f"{metric.words.full} falls from {before} to {after}."


def _finding(
    scored_set: ScoredSet, where: str, model: ModelEntry, losses: dict[str, Estimate], alpha: float
) -> Finding:
    evaluation, main, loss = scored_set.clean.evaluation, scored_set.main, losses[model.name]
    failed = evaluation.task.metrics["failed_share"]
    overtaken = [
        rival
        for rival, _ in ranked(scored_set, evaluation.baselines)[:1]
        if clear(lead(scored_set, model.name, rival.name))
        < 0
        <= clear(lead(evaluation.supplied, model.name, rival.name))
    ]
    level: Severity
    parts = []
    more_failed = robustness.change_in(scored_set, model.name, failed)
    if fails := (more_failed.value or 0) > 0 if robustness.is_paired(scored_set) else clear(more_failed) > 0:
        share = shown(scored_set.estimate(model.name, failed).value or 0, "share")
        level, verdict = "problem", f"cannot answer {share} of the cases"
        if not main.counts_failures:
            parts.append("The figure and its change cover only the cases that it answered.")
    elif loss.value is None:
        level, verdict = "note", f"cannot be judged on {main.words.inline}"
        parts.append(loss.note)
    elif clear(loss, alpha) <= 0:
        # Between the two, the range shown leaves out 0 but several tests were made.
        level, verdict = (
            ("note", "may do somewhat worse") if clear(loss) > 0 else ("good", "shows no clear loss")
        )
    elif _is_brittle(scored_set, model.name, losses):
        rest = "models" if len(losses) > 2 else "model"
        level, verdict = "problem", f"is brittle: it loses far more than the other {rest}"
    elif not overtaken and _is_mild(scored_set, model.name, loss):
        level, verdict = "note", "does somewhat worse"
    else:
        level, verdict = "caution", "does worse"
    value = scored_set.estimate(model.name, main).value
    if value is not None and loss.value is not None:
        size = shown_estimate(loss if loss.value >= 0 else loss.negated(), main.unit, gap=True)
        change = (
            f"{'worse' if loss.value > 0 else 'better'} by {size}"
            if abs(loss.value) > 1e-4 * abs(value)
            else "unchanged"
        )
        parts.append(f"{main.words.full}: {shown(value, main.unit)}, {change}.")
    if not fails and (flips := robustness.flip_rate(scored_set, model.name).value) is not None:
        by = f" by more than {amount(evaluation.task.tolerance)}" * bool(evaluation.task.tolerance)
        parts.append(f"{shown(flips, 'share')} of its answers change{by}.")
    for meaning, drop in _hidden_drops(scored_set, model.name, alpha):
        parts.append(drop)
        level, verdict = ("caution", meaning) if level in ("good", "note") else (level, verdict)
    if scored_set.weights is not None:
        parts.append(f"The weighted cases count as {scored_set.effective_size:,.0f}.")
    if overtaken and level != "good":
        parts.append(f"It falls behind a simple method ({overtaken[0].title.lower()}) under the same stress.")
    text = " ".join([f"{model.title} {verdict} {where}.", *parts])
    return worded("robustness", level, text, model=model.name, case_set=scored_set.case_set)


def of_scenario(evaluation: Evaluation, scenario: Scenario) -> Iterator[Finding]:
    strongest = max(evaluation.sweep(scenario.name), key=lambda case_set: case_set.strength)
    scored_set, title = evaluation.scored_set(strongest), quoted(scenario.title)
    if failure := scored_set.case_set.failure:
        if scored_set.case_set.unfit:
            yield worded(
                "untested",
                "note",
                f"The scenario {title} does not fit these cases. {failure}",
                page="scenarios",
            )
        else:
            yield worded("failure", "problem", f"The scenario {title} failed. {failure}", page="scenarios")
        return
    weights = scored_set.weights
    if weights is not None and not scored_set.changed_columns and weights.max() < _SAME_MIX * weights.min():
        text = f"The scenario {title} hardly changes the mix of these cases. Move its slider further."
        yield worded("untested", "note", text, page="scenarios")
        return
    reasons: dict[str, list[str]] = {}
    tested = []
    where = f"under {title}" + (f" at {strongest.strength:.0%} strength" if strongest.strength < 1 else "")
    for model in evaluation.models:
        result = scored_set.result(model.name)
        if evaluation.supplied.scored(model.name) is None:
            continue
        if isinstance(result, NoResult) and (result.failed or scored_set.errors.get(model.name)):
            yield worded(
                "robustness", "problem", f"{model.title} failed {where}. {result.reason}", model.name
            )
        elif scenario.counterfactual and robustness.untested(scored_set, model.name) == robustness.NOT_READ:
            yield attacks.counterfactual_finding(scored_set, model)
        elif reason := robustness.untested(scored_set, model.name):
            reasons.setdefault(reason, []).append(model.title)
        else:
            tested.append(model)
    losses = {model.name: robustness.loss(scored_set, model.name) for model in tested}
    for model in tested:
        if strongest.attacked:
            yield attacks.attack_finding(scored_set, where, model)
        elif scenario.counterfactual:
            yield attacks.counterfactual_finding(scored_set, model)
        else:
            yield _finding(
                scored_set, where, model, losses, ALPHA / (len(tested) * len(evaluation.setup.scenarios))
            )
    if not scenario.counterfactual:
        yield from breaking_points.findings(evaluation, scenario, tested)
    for why, names in reasons.items():
        text = f"{listed(names)} under {title}. {'For each: ' * (len(names) > 1)}{why}"
        yield worded("untested", "note", text, page="scenarios")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    for scenario in evaluation.setup.scenarios:
        yield from of_scenario(evaluation, scenario)
