"""Findings grade a fault by general rules, and criteria by the user's limits. Where one fails, it decides."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from workbench.domain.finding import Finding
from workbench.domain.selection import InGroups
from workbench.findings.messages.calibration import calibrated, may_be_luck, too_few_cases
from workbench.findings.messages.fairness import no_clear_gap
from workbench.findings.messages.robustness import mild_loss, possible_loss
from workbench.results.criteria.verdicts import CriterionFigure, CriterionResult, check_criteria
from workbench.results.evaluation import Evaluation
from workbench.results.performance.impact_ratio import IMPACT
from workbench.tasks.metrics import SizeOf


def _subjects(evaluation: Evaluation, result: CriterionResult) -> tuple[set[str], set[str]]:
    """The measures and the topics of the findings that speak of its measure, on all the cases."""
    assert result.measure
    name, metric = result.measure.name, evaluation.task.metrics.get(result.measure.rests_on)
    if result.criterion.form != "level":
        return set(), {"baselines"} if result.criterion.form == "baselines" else set()
    names = {name, metric.signed.name} if isinstance(metric, SizeOf) else {name}
    if metric and metric.needs in ("chance", "true_chance"):
        return names, {"calibration"}
    return names, {"outcomes"} if name in ("recall", "false_negative_rate") else set()


def tells_of(
    evaluation: Evaluation, finding: Finding, result: CriterionResult, look: CriterionFigure
) -> bool:
    assert result.measure
    if result.criterion.under and look.stressed:
        if finding.case_set is None or finding.case_set.scenario != look.case_set.scenario:
            return False
        return finding.selection is None or _of_group(finding, look)
    if finding.case_set and finding.case_set.scenario != evaluation.run.sets[0].scenario:
        return False
    if not look.column:
        measures, topics = _subjects(evaluation, result)
        whole = not (finding.selection and finding.selection.clauses)
        return finding.topic in topics or (whole and finding.measure in measures)
    if finding.message.has(no_clear_gap):
        return result.criterion.form == "gap" or result.measure.relative
    # Who is selected and whose cases go wrong are different matters.
    return _of_group(finding, look) and (finding.measure == IMPACT) == result.measure.relative


def _of_group(finding: Finding, look: CriterionFigure) -> bool:
    match finding.selection.clauses if finding.selection else ():
        case (InGroups(column=column, groups=groups),):
            return column == look.column and (not look.group or look.group in groups)
    return False


def reconciled(evaluation: Evaluation, findings: Iterable[Finding]) -> Iterator[Finding]:
    """What fails a criterion is a problem, and is never also said to be in order."""
    failed = [
        (who.name, result, look)
        for who, results in check_criteria(evaluation).items()
        for result in results
        for look in result.looks
        if look.verdict == "not met"
    ]
    for finding in findings:
        if not any(
            name == finding.model and tells_of(evaluation, finding, result, look)
            for name, result, look in failed
        ):
            yield finding
        elif finding.message.has(calibrated, may_be_luck, too_few_cases, no_clear_gap):
            continue
        elif finding.is_concern or finding.message.has(mild_loss, possible_loss) or _slight_fault(finding):
            yield replace(finding, message=finding.message.with_severity("problem"), fails_criterion=True)
        else:
            yield finding


def _slight_fault(finding: Finding) -> bool:
    return any(part.fields.get("slight") for part in finding.message.walk())
