"""Do a model's stated chances come true?"""

from collections.abc import Iterator

import numpy as np

from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.selection import InBins, Selection
from workbench.domain.wording import counted
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance import calibration
from workbench.results.performance.model_ranking import ALPHA
from workbench.tasks.scored import ALL, Scored

_FEWEST_IN_EXAMPLE = 20
_SLIGHT = 0.02
_TOO_NOISY = 0.1


def _direction(evaluation: Evaluation, scored: Scored, ece: float) -> str:
    assert scored.chance is not None and scored.happened is not None
    excess = (scored.chance - scored.happened)[scored.usable]
    if scored.score is None:
        boldness, bias = excess.mean(), 0.0
    else:
        boldness, bias = (excess * np.sign(scored.chance[scored.usable] - 0.5)).mean(), excess.mean()
    # Errors that cancel out have no one direction, and naming one would mislead.
    if max(abs(boldness), abs(bias)) < ece / 2:
        return "misstates its chances"
    if abs(bias) >= abs(boldness):
        return f"{'overstates' if bias > 0 else 'understates'} the chance of {evaluation.task.chance_of}"
    return "is overconfident" if boldness > 0 else "is underconfident"


def _finding(evaluation: Evaluation, model: ModelEntry, scored: Scored, tested: int) -> Finding | None:
    task, check = evaluation.task, calibration.check(scored)
    ece = evaluation.supplied.estimate(model.name, task.metrics["ece"])
    bins = calibration.bins_of(scored, task)
    if check is None or check.floor is None or ece.value is None or bins is None:
        return None

    floor = shown(check.floor, "share")

    def finding(level: Severity, verdict: str, selection: Selection | None = None) -> Finding:
        text = (
            f"{model.title} {verdict} Its calibration error (ECE) is {shown_estimate(ece, 'share')}; "
            f"with perfect chances it would rarely pass {floor} on this many cases."
        )
        return worded("calibration", level, text, model=model.name, selection=selection)

    if not check.miscalibrated and check.floor >= _TOO_NOISY:
        return finding("note", "has too few cases to show whether its chances match what happens.")
    if not check.miscalibrated:
        return finding("good", "states chances that match what happened, as far as these cases can show.")
    if check.p is not None and check.p * tested > ALPHA:
        return finding("note", f"may misstate its chances, but with {tested} models tested this can be luck.")
    curve = calibration.curve(scored, bins, ALL)
    # A handful of cases makes a poor example, however far off they are.
    fewest = min(_FEWEST_IN_EXAMPLE, max(each.observed.n for each in curve))
    worst = max(
        (each for each in curve if each.observed.n >= fewest),
        key=lambda b: b.observed.n * (b.predicted - (b.observed.value or 0)) ** 2,
    )
    event = "it is right" if scored.score is None else f"the outcome is {task.chance_of}"
    said, seen = shown(worst.predicted, "share"), shown(worst.observed.value or 0, "share")
    slight = ece.value < _SLIGHT
    verdict = (
        f"{_direction(evaluation, scored, ece.value)}{', though only slightly' if slight else ''}. "
        f"In {counted(worst.observed.n, 'case')} where it says about {said}, {event} {seen} of the time."
    )
    low, high = bins.edges[worst.index], bins.edges[worst.index + 1]
    clause = InBins(
        model=model.name,
        low=low,
        high=high,
        wording=bins.wording(model.title, low, high),
        positive=evaluation.setup.positive,
    )
    level: Severity = "note" if slight else "problem" if ece.above(_SLIGHT) else "caution"
    return finding(level, verdict, Selection(clauses=(clause,)))


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored = {model: evaluation.supplied.scored(model.name) for model in evaluation.models}
    stating = {model: each for model, each in scored.items() if each and each.chance is not None}
    for model, each in stating.items():
        if finding := _finding(evaluation, model, each, len(stating)):
            yield finding
