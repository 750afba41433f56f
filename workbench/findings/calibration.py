"""Do a model's stated chances come true?"""

from collections.abc import Iterator

import numpy as np

from workbench.domain.finding import Finding, with_details
from workbench.domain.message import Message, Severity, joined
from workbench.domain.selection import InBins, Selection
from workbench.findings.messages import calibration as messages
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance import calibration
from workbench.results.performance.model_ranking import ALPHA
from workbench.tasks.scored import ALL, Scored

_FEWEST_IN_EXAMPLE = 20
_SLIGHT = 0.02
_TOO_NOISY = 0.1


def _direction(scored: Scored, ece: float) -> messages.Direction:
    assert scored.chance is not None and scored.happened is not None
    excess = (scored.chance - scored.happened)[scored.usable]
    if scored.score is None:
        boldness, bias = excess.mean(), 0.0
    else:
        boldness, bias = (excess * np.sign(scored.chance[scored.usable] - 0.5)).mean(), excess.mean()
    # Errors that cancel out have no one direction, and naming one would mislead.
    if max(abs(boldness), abs(bias)) < ece / 2:
        return "mixed"
    if abs(bias) >= abs(boldness):
        return "too high" if bias > 0 else "too low"
    return "overconfident" if boldness > 0 else "underconfident"


def _finding(evaluation: Evaluation, model: ModelEntry, scored: Scored, tested: int) -> Finding | None:
    task, check = evaluation.task, calibration.check(scored)
    ece = evaluation.supplied.estimate(model.name, task.metrics["ece"])
    bins = calibration.bins_of(scored, task)
    if check is None or check.floor is None or ece.value is None or bins is None:
        return None

    error = messages.calibration_error(ece, check.floor)

    def finding(claim: Message, selection: Selection | None = None) -> Finding:
        return Finding("calibration", with_details(claim, error), model.name, selection)

    if not check.miscalibrated and check.floor >= _TOO_NOISY:
        return finding(messages.too_few_cases(model.title))
    if not check.miscalibrated:
        return finding(messages.calibrated(model.title))
    if check.p is not None and check.p * tested > ALPHA:
        return finding(messages.may_be_luck(model.title, tested))
    curve = calibration.curve(scored, bins, ALL)
    # A handful of cases makes a poor example, however far off they are.
    fewest = min(_FEWEST_IN_EXAMPLE, max(each.observed.n for each in curve))
    worst = max(
        (each for each in curve if each.observed.n >= fewest),
        key=lambda b: b.observed.n * (b.predicted - (b.observed.value or 0)) ** 2,
    )
    slight = ece.value < _SLIGHT
    claim = joined(
        messages.miscalibrated(model.title, _direction(scored, ece.value), task.chance_of, slight),
        messages.worst_bin(worst.predicted, worst.observed, None if scored.score is None else task.chance_of),
    )
    low, high = bins.edges[worst.index], bins.edges[worst.index + 1]
    clause = InBins(
        model=model.name,
        low=low,
        high=high,
        wording=bins.wording(model.title, low, high),
        positive=evaluation.setup.positive,
    )
    severity: Severity = "note" if slight else "problem" if ece.above(_SLIGHT) else "caution"
    return finding(claim.with_severity(severity), Selection(clauses=(clause,)))


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored = {model: evaluation.supplied.scored(model.name) for model in evaluation.models}
    stating = {model: each for model, each in scored.items() if each and each.chance is not None}
    for model, each in stating.items():
        if finding := _finding(evaluation, model, each, len(stating)):
            yield finding
