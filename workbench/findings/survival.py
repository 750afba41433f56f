"""For the time to an event: is the follow-up long enough, and do the risks come true, in every group?"""

from collections.abc import Iterator

from workbench.analysis.survival.kaplan_meier import LEAST_FOLLOWED, followed_until
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.selection import InGroups, Selection
from workbench.findings import calibration
from workbench.findings.messages import calibration as of_chances
from workbench.findings.messages import survival as messages
from workbench.findings.messages.advice import look_into_chances, miscalibration
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.groups.gaps import measure_gaps
from workbench.results.performance import follow_up
from workbench.results.performance.calibration import shown_count
from workbench.tasks.followed import Followed
from workbench.tasks.risk_metrics import OBSERVED_EXPECTED, SLOPE

_SLIGHT = 1.1
"""One group's O:E over another's."""


def _too_short(scored_set: ScoredSet, model: ModelEntry, scored: Followed) -> Finding:
    rows, ended = scored.usable.nonzero()[0], follow_up.task_of(scored_set).ended
    if (band := scored.cohort().lost_band) is not None:
        rows = rows[band]
    until = followed_until(scored.time[rows], ended[rows], LEAST_FOLLOWED, scored.design.take(rows))
    advice = messages.shorter_horizon(scored.horizon.saying(min(until or 1e99, scored.horizon.time)))
    return Finding("answers", messages.too_short(model.title, scored.too_short), model.name, advice=advice)


def _calibration(scored_set: ScoredSet, model: ModelEntry, scored: Followed, looks: int) -> Finding | None:
    task, whole = follow_up.task_of(scored_set), follow_up.summed(scored)
    ratio, slope = (
        scored_set.estimate(model.name, task.metrics[name]) for name in (OBSERVED_EXPECTED, SLOPE)
    )
    if not (whole and ratio.defined):
        return None
    expected, observed = (
        shown_count(whole.weight * (each or 0)) for each in (whole.expected, whole.observed.value)
    )
    counted = messages.expected_and_observed(model.title, task.event, expected, observed, task.horizon.words)
    details = [messages.observed_is_estimated(whole.events)] * bool(scored.censored[whole.rows].any())
    if faults := calibration.faults_of(ratio, slope, looks):
        level = bool({*faults} & {"too low", "too high"})
        severity = calibration.severity_of(None, [ratio] * level + [slope] * (len(faults) > level))
        off = of_chances.chances_off(model.title, faults, severity == "note", ratio, slope)
        claim = joined(*[counted] * level, off).with_severity(severity)
        return Finding("calibration", with_details(claim, *details * level), model.name, Selection())
    claim = of_chances.calibrated(model.title)
    if calibration.faults_of(ratio, slope, 1):
        claim = of_chances.may_be_luck(model.title, looks)
    elif calibration.too_wide(ratio):
        claim = of_chances.too_few_cases(model.title)
    return Finding("calibration", with_details(claim, counted), model.name)


def calibration_gap(scored_set: ScoredSet, model: ModelEntry, column: str, alpha: float) -> Finding | None:
    """Two groups whose O:E clearly differs."""
    metric, names = scored_set.evaluation.task.metrics[OBSERVED_EXPECTED], scored_set.groups(column).names
    if not (pairs := measure_gaps(scored_set, model.name, metric, column, alpha)):
        return None
    ratios, (higher, lower) = scored_set.by_group(model.name, metric, column), pairs[0]
    high, low = (ratios[group].value or 0 for group in pairs[0])
    message = messages.risks_differ(
        model.title, column, names[higher], ratios[higher], names[lower], ratios[lower]
    )
    return Finding(
        "fairness",
        message.with_severity("note") if high < _SLIGHT * low else message,
        model.name,
        Selection(clauses=(InGroups(column=column, groups=(names[higher if high * low > 1 else lower],)),)),
        measure=OBSERVED_EXPECTED,
        cause=miscalibration(),
        advice=look_into_chances(column),
    )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set = evaluation.supplied
    found = {model: scored_set.scored(model.name) for model in evaluation.models}
    models = {model: each for model, each in found.items() if isinstance(each, Followed)}
    looks = 2 * sum(each.has("chance") for each in models.values())
    for model, each in models.items():
        if each.too_short:
            yield _too_short(scored_set, model, each)
        elif finding := _calibration(scored_set, model, each, looks):
            yield finding


def caveat(evaluation: Evaluation) -> Message:
    """To be said beside the verdict."""
    found = {who.title: evaluation.supplied.scored(who.name) for who in evaluation.models}
    short = {title: each for title, each in found.items() if isinstance(each, Followed) and each.too_short}
    return (
        messages.some_too_short(list(short), next(iter(short.values())).horizon.words)
        if short
        else NO_MESSAGE
    )


def not_tested(evaluation: Evaluation) -> Iterator[Finding]:
    if evaluation.task.traits.censored:
        cohort = follow_up.task_of(evaluation.supplied).cohort
        yield Finding("untested", messages.competing_risks())
        if share := cohort.total and cohort.design.average(cohort.lost):
            yield Finding("untested", messages.informative_censoring(share))
