"""What each scenario costs each model."""

from collections.abc import Iterator

from workbench.baselines import CONSTANT
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import Message
from workbench.domain.setup import Scenario
from workbench.findings import attacks, breaking_points
from workbench.findings.messages import robustness as messages
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.performance.model_ranking import ALPHA, clear, lead, ranked
from workbench.results.set_scoring import NoResult
from workbench.results.stress import robustness
from workbench.tasks.metrics import Share

_LARGE_DROPS = {
    "precision": (0.1, messages.more_false_alarms),
    "accuracy": (0.05, messages.more_mistakes),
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


def _hidden_drops(scored_set: ScoredSet, name: str, alpha: float) -> Iterator[tuple[Message, Message]]:
    """AUC and balanced accuracy stay as they are when an outcome gets rarer or commoner. These do not."""
    metrics = scored_set.clean.evaluation.task.metrics
    for measure, (large, meaning) in () if robustness.is_paired(scored_set) else _LARGE_DROPS.items():
        # With many classes, precision is an average, which says nothing of alarms.
        if not isinstance(metric := metrics.get(measure), Share) or measure == scored_set.main.name:
            continue
        change = robustness.change_in(scored_set, name, metric)
        if clear(change, alpha) < 0 and (change.value or 0) <= -large:
            before, after = (s.estimate(name, metric) for s in (scored_set.clean, scored_set))
            yield meaning(), messages.measure_falls(metric, before, after)


def _finding(
    scored_set: ScoredSet, scenario: Scenario, model: ModelEntry, losses: dict[str, Estimate], alpha: float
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
    details = []
    more_failed = robustness.change_in(scored_set, model.name, failed)
    if fails := (more_failed.value or 0) > 0 if robustness.is_paired(scored_set) else clear(more_failed) > 0:
        verdict = messages.cannot_answer(scored_set.estimate(model.name, failed).value or 0)
        if not main.counts_failures:
            details.append(messages.answered_cases_only())
    elif loss.value is None:
        verdict = messages.cannot_be_judged(main)
        details.append(loss.note)
    elif clear(loss, alpha) <= 0:
        # Between the two, the range shown leaves out 0 but several tests were made.
        verdict = messages.possible_loss() if clear(loss) > 0 else messages.no_clear_loss()
    elif _is_brittle(scored_set, model.name, losses):
        verdict = messages.brittle(others=len(losses) - 1)
    elif not overtaken and _is_mild(scored_set, model.name, loss):
        verdict = messages.mild_loss()
    else:
        verdict = messages.clear_loss()
    value = scored_set.estimate(model.name, main).value
    if value is not None and loss.value is not None:
        details.append(messages.stressed_figure(main, value, loss))
    if not fails and (flips := robustness.flip_rate(scored_set, model.name).value) is not None:
        details.append(messages.answers_change(flips, evaluation.task.tolerance))
    for meaning, drop in _hidden_drops(scored_set, model.name, alpha):
        details.append(drop)
        verdict = meaning if verdict.severity in ("good", "note") else verdict
    if scored_set.mix is not None:
        details.append(messages.effective_size(scored_set.effective_size))
    if overtaken and verdict.severity != "good":
        details.append(messages.falls_behind(overtaken[0].title))
    claim = messages.under_stress(model.title, scenario.title, scored_set.case_set.strength, verdict)
    message = with_details(claim.with_severity(verdict.severity), *details)
    return Finding("robustness", message, model.name, case_set=scored_set.case_set)


def of_scenario(evaluation: Evaluation, scenario: Scenario) -> Iterator[Finding]:
    """Each model at the scenario's greatest strength, and where along it each one breaks."""
    strongest = max(evaluation.sweep(scenario.name), key=lambda case_set: case_set.strength)
    scored_set, title = evaluation.scored_set(strongest), scenario.title
    if failure := scored_set.case_set.failure:
        if scored_set.case_set.unfit:
            yield Finding("untested", messages.scenario_unfit(title, failure), page="scenarios")
        else:
            yield Finding("failure", messages.scenario_failed(title, failure), page="scenarios")
        return
    mix = scored_set.mix
    if mix is not None and not scored_set.changed_columns and mix.max() < _SAME_MIX * mix.min():
        yield Finding("untested", messages.mix_hardly_changes(title), page="scenarios")
        return
    reasons: dict[Message, list[str]] = {}
    tested = []
    for model in evaluation.models:
        result = scored_set.result(model.name)
        if evaluation.supplied.scored(model.name) is None:
            continue
        if isinstance(result, NoResult) and (result.failed or scored_set.errors.get(model.name)):
            message = messages.model_failed(model.title, title, strongest.strength, result.reason)
            yield Finding("robustness", message, model.name)
        elif scenario.counterfactual and robustness.untested(scored_set, model.name) == robustness.NOT_READ:
            yield attacks.counterfactual_finding(scored_set, model)
        elif reason := robustness.untested(scored_set, model.name):
            reasons.setdefault(reason, []).append(model.title)
        else:
            tested.append(model)
    losses = {model.name: robustness.loss(scored_set, model.name) for model in tested}
    for model in tested:
        if strongest.attacked:
            yield attacks.attack_finding(scored_set, scenario, model)
        elif scenario.counterfactual:
            yield attacks.counterfactual_finding(scored_set, model)
        else:
            yield _finding(
                scored_set, scenario, model, losses, ALPHA / (len(tested) * len(evaluation.setup.scenarios))
            )
    if not scenario.counterfactual:
        yield from breaking_points.findings(evaluation, scenario, tested)
    for reason, names in reasons.items():
        yield Finding("untested", messages.untested(names, title, reason), page="scenarios")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    for scenario in evaluation.setup.scenarios:
        yield from of_scenario(evaluation, scenario)
