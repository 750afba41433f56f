"""Do a model's stated chances come true?"""

from collections.abc import Iterator

from workbench.analysis.calibration.weak_calibration import SOUND
from workbench.analysis.intervals.sample_size import widened
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message, Severity, joined
from workbench.domain.selection import InBins, Selection
from workbench.findings.messages import calibration as messages
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.performance import calibration
from workbench.results.performance.model_ranking import ALPHA
from workbench.tasks.risk_metrics import OBSERVED_EXPECTED, SLOPE
from workbench.tasks.scored import ALL, Scored

_FEWEST_IN_EXAMPLE = 20
_SLIGHT = 0.02
_TOO_NOISY = 0.1
_TOO_WIDE = 2.5
"""The ends of the range of O:E lie this far apart with under about 20 events."""


def _direction(scored: Scored, ece: float) -> messages.Direction:
    """Of a model's confidence in its own answer."""
    assert scored.chance is not None and scored.happened is not None
    excess = scored.design.take(scored.usable).average((scored.chance - scored.happened)[scored.usable])
    # Errors that cancel out have no one direction, and naming one would mislead.
    return "mixed" if abs(excess) < ece / 2 else "overconfident" if excess > 0 else "underconfident"


def faults_of(ratio: Estimate, slope: Estimate, looks: int) -> list[messages.Fault]:
    ratio, slope = widened(ratio, looks), widened(slope, looks)
    shown: dict[messages.Fault, bool] = {
        "too low": ratio.above(1),
        "too high": ratio.below(1),
        "too extreme": slope.below(1),
        "too cautious": slope.above(1),
    }
    return [fault for fault, clear in shown.items() if clear]


def severity_of(ece: Estimate | None, ratios: list[Estimate]) -> Severity:
    """The graver of what the two say: a rare outcome's ECE is small however wrong its chances are."""
    if (ece and ece.above(_SLIGHT)) or any(map(calibration.clearly_unsound, ratios)):
        return "problem"
    outside = any(each.value is not None and not SOUND[0] <= each.value <= SOUND[1] for each in ratios)
    return "caution" if outside or (ece and (ece.value or 0) >= _SLIGHT) else "note"


def _example(evaluation: Evaluation, model: ModelEntry, scored: Scored) -> tuple[Message, Selection]:
    """The bin of chances that is furthest off."""
    task, bins = evaluation.task, calibration.bins_of(scored, evaluation.task)
    assert bins
    curve = calibration.curve(scored, bins, ALL)
    # A handful of cases makes a poor example, however far off they are.
    fewest = min(_FEWEST_IN_EXAMPLE, max(each.observed.n for each in curve))
    worst = max(
        (each for each in curve if each.observed.n >= fewest),
        key=lambda b: b.weight * (b.predicted - (b.observed.value or 0)) ** 2,
    )
    low, high = bins.edges[worst.index], bins.edges[worst.index + 1]
    clause = InBins(
        model=model.name,
        low=low,
        high=high,
        wording=bins.wording(model.title, low, high),
        positive=evaluation.setup.positive,
    )
    outcome = None if scored.score is None else task.chance_of
    if not (worst.observed.above(worst.predicted) or worst.observed.below(worst.predicted)):
        # Rare outcomes all fall in one bin, where their errors cancel.
        return NO_MESSAGE, Selection()
    return messages.worst_bin(worst.predicted, worst.observed, outcome), Selection(clauses=(clause,))


def _finding(evaluation: Evaluation, model: ModelEntry, scored: Scored, tested: int) -> Finding | None:
    task, check = evaluation.task, calibration.check(scored)
    ece = evaluation.supplied.estimate(model.name, task.metrics["ece"])
    if check is None or check.floor is None or check.p is None or ece.value is None:
        return None
    error = messages.calibration_error(ece, check.floor)
    names = [name for name in (OBSERVED_EXPECTED, SLOPE) if name in task.metrics]
    ratios = [evaluation.supplied.estimate(model.name, task.metrics[name]) for name in names]
    looks = tested * (1 + len(ratios))

    def quiet(claim: Message) -> Finding:
        return Finding("calibration", with_details(claim, error), model.name)

    if ratios and (faults := faults_of(ratios[0], ratios[1], looks)):
        assert scored.chance is not None and scored.happened is not None
        level, shape = (
            {*faults} & kinds for kinds in ({"too low", "too high"}, {"too extreme", "too cautious"})
        )
        at_fault = [calibration.rarer_outcome(scored)[1]] * len(level) + [ratios[1]] * len(shape)
        severity = severity_of(ece if check.miscalibrated else None, at_fault)
        expected, observed = (
            scored.design.weigh(each)[scored.usable].sum(dtype=float)
            for each in (scored.chance, scored.happened)
        )
        example, selection = _example(evaluation, model, scored)
        claim = joined(
            *[messages.expected_and_observed(model.title, task.chance_of, expected, round(observed))]
            * len(level),
            messages.chances_off(model.title, faults, severity == "note", *ratios),
            *[example] * len(shape),
        )
        return Finding("calibration", claim.with_severity(severity), model.name, selection)
    if check.p * looks <= ALPHA:
        severity, (example, selection) = severity_of(ece, []), _example(evaluation, model, scored)
        direction = "mixed" if ratios else _direction(scored, ece.value)
        claim = messages.miscalibrated(model.title, direction, severity == "note").with_severity(severity)
        return Finding("calibration", with_details(claim, example, error), model.name, selection)
    if check.miscalibrated or (ratios and faults_of(ratios[0], ratios[1], 1)):
        return quiet(messages.may_be_luck(model.title, looks))
    if check.floor >= _TOO_NOISY or (ratios and too_wide(calibration.rarer_outcome(scored)[1])):
        return quiet(messages.too_few_cases(model.title))
    return quiet(messages.calibrated(model.title))


def too_wide(ratio: Estimate) -> bool:
    return not (ratio.low and ratio.high) or ratio.high > _TOO_WIDE * ratio.low


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored = {model: evaluation.supplied.scored(model.name) for model in evaluation.models}
    stating = {
        model: each for model, each in scored.items() if each and each.has("chance") and each.has("happened")
    }
    for model, each in stating.items():
        if finding := _finding(evaluation, model, each, len(stating)):
            yield finding
