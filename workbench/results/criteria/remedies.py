"""Whether a model would meet its criteria once recalibrated, or at another cut-off.

Both are cross-fitted: no case is judged by a curve or a cut-off that was chosen on it.
"""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.calibration import recalibration
from workbench.domain.criterion import Criterion
from workbench.results.criteria.verdicts import CriterionResult, check_criteria, check_criterion
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.tasks.scored import Scored

_CUT_OFFS = np.linspace(0.05, 0.95, 19)
"""As quantiles of the scores. A cut-off that decides nearly every case alike is no remedy."""
_FURTHEST = 0.3
"""Nor is one that changes the decision for a larger share of the cases than this: it is another policy."""
_EVEN = 0.3
"""Nor does one mend a gap between groups by going further than this from a half: all then fare alike."""
_MOST_TO_CHOOSE_ON = 20_000
_NEEDS = {"chance": "chances", "true_chance": "chances", "answer": "decisions"}


@dataclass(frozen=True)
class Remedy:
    """A change that mends some criteria, and breaks none that could be checked again."""

    mends: tuple[Criterion, ...]
    meets_all: bool
    cut_off: float | None = None
    """None for recalibration."""
    flagged: tuple[float, float] = (0.0, 0.0)
    """The share of cases called "yes", before and after."""


def _rests_on(evaluation: Evaluation, result: CriterionResult) -> str:
    metric = result.measure and evaluation.task.metrics.get(result.measure.rests_on)
    return _NEEDS.get(metric.needs, "") if metric else ""


def _checked(
    evaluation: Evaluation, name: str, scored: Scored, criteria: list[Criterion], tuned: float | None = None
) -> list[bool]:
    """Whether it would meet each, had it answered so, at the cut-off `tuned` if that is picked here."""
    cases, setup = evaluation.cases, evaluation.setup
    if tuned is not None:
        cases = cases.under(setup.with_model(name, setup.model(name).but(threshold=tuned, tuned=True)))
    given = cases, evaluation.run, evaluation.read, evaluation.scorers, evaluation.tables
    trial = Evaluation(
        *given, extras=evaluation.extras, task=evaluation.task, finder=lambda _: evaluation.all_questions
    )
    trial.lock = evaluation.lock
    trial.supplied.share_scoring(evaluation.supplied, {name: scored})
    return [check_criterion(trial, name, each).verdict == "met" for each in criteria]


def _remedy(
    evaluation: Evaluation, name: str, scored: Scored, results: list[CriterionResult], *changed: str
) -> Remedy | None:
    affected = [each for each in results if _rests_on(evaluation, each) in changed]
    tried = [each for each in affected if not each.criterion.under]
    met = _checked(evaluation, name, scored, [each.criterion for each in tried])
    mends = tuple(
        each.criterion for each, now in zip(tried, met, strict=True) if now and each.verdict != "met"
    )
    if not mends or any(each.verdict == "met" and not now for each, now in zip(tried, met, strict=True)):
        return None
    # What it does under a scenario was not tried.
    whole = len(tried) == len(affected) and all(r.verdict == "met" or r.criterion in mends for r in results)
    return Remedy(mends, whole)


def _recalibrated(evaluation: Evaluation, scored: Scored) -> Scored | None:
    """A cut-off on the chances stays where it is, and so decides other cases."""
    if scored.chance is None or scored.happened is None or scored.outcome_chance is not None:
        return None
    rows = scored.usable
    fitted = recalibration.cross_fitted(
        scored.chance[rows], scored.happened[rows], scored.design.take(rows), logistic=True
    )
    if fitted is None:
        return None
    chance = scored.chance.astype(float)
    chance[rows] = fitted
    if scored.chance_cut_off is None:
        return replace(scored, chance=chance, _memo={})
    if (waiting := scored.answered & ~rows).any():  # Decisions count without an outcome too.
        order = np.argsort(scored.chance[rows])
        chance[waiting] = np.interp(scored.chance[waiting], scored.chance[rows][order], fitted[order])
    positive = evaluation.task.classes.index(evaluation.setup.positive or "")
    said = np.where(chance >= scored.chance_cut_off, positive, 1 - positive)
    answer = np.where(scored.answered, said, -1).astype(np.int8)
    return replace(scored, chance=chance, answer=answer, _memo={})


def _cut_at(scored: Scored, cut: float | np.ndarray, positive: int) -> Scored:
    assert scored.score is not None
    said = np.where(scored.score * scored.sign >= cut * scored.sign, positive, 1 - positive)
    answer = np.where(scored.answered, said, -1).astype(np.int8)
    return replace(scored, answer=answer, chance_cut_off=None, _memo={})


def _other_cut_off(
    evaluation: Evaluation, name: str, scored: Scored, results: list[CriterionResult]
) -> Remedy | None:
    """Each half of the cases is decided at the passing cut-off of the other that changes the least."""
    positive = evaluation.task.classes.index(evaluation.setup.positive or "")
    assert scored.score is not None
    criteria = [
        each.criterion
        for each in results
        if _rests_on(evaluation, each) == "decisions" and not each.criterion.under
    ]
    failed = (each for each in results if each.criterion in criteria and each.verdict != "met")
    units = np.arange(len(scored.known)) if scored.design.units is None else scored.design.units
    first = (np.random.default_rng(0).permutation(units.max() + 1) % 2 == 0)[units]
    design = scored.design.take(scored.decided)
    before = design.average(scored.said(positive)[scored.decided])
    near = _CUT_OFFS[np.abs(_CUT_OFFS - before) <= _FURTHEST]
    between = (r.criterion.form == "gap" or (r.measure and r.measure.relative) for r in failed)
    if any(between):
        near = near[np.abs(near - 0.5) <= max(_EVEN, abs(before - 0.5)) + 1e-9]
    flagged = near[np.argsort(np.abs(near - before))]
    offered = design.quantile(
        scored.score[scored.decided], 1 - flagged if scored.sign > 0 else flagged, "lower"
    )
    cuts = []
    for half in (first, ~first):
        part = scored.only(half & (np.cumsum(half) <= _MOST_TO_CHOOSE_ON))
        passing = (
            cut
            for cut in dict.fromkeys(offered.tolist())
            if all(_checked(evaluation, name, _cut_at(part, cut, positive), criteria))
        )
        if (cut := next(passing, None)) is None:
            return None
        cuts.append(cut)
    crossed = _cut_at(scored, np.where(first, cuts[1], cuts[0]), positive)
    if (found := _remedy(evaluation, name, crossed, results, "decisions")) is None:
        return None
    # The one that is named must pass too, as it is printed.
    for named in dict.fromkeys(float(f"{cut:.3g}") for cut in (np.mean(cuts), *cuts)):
        at_named = _cut_at(scored, named, positive)
        if all(_checked(evaluation, name, at_named, criteria, named)):
            after = design.average(at_named.said(positive)[scored.decided])
            return replace(found, cut_off=named, flagged=(before, after))
    return None


def remedies(evaluation: Evaluation, who: ModelEntry) -> list[Remedy]:
    """Those that were tried and worked. None is tried for a model that fails nothing."""
    if evaluation.setup.traits.censored:  # Both fits take every outcome as known.
        return []
    evaluation = evaluation.unpooled or evaluation

    def tried() -> list[Remedy]:
        results = [each for each in check_criteria(evaluation)[who] if each.applies]
        failed = {
            _rests_on(evaluation, r) for r in results if r.verdict == "not met" and not r.criterion.under
        }
        scored, found = evaluation.supplied.scored(who.name), []
        if scored and "chances" in failed and (restated := _recalibrated(evaluation, scored)):
            moved = ["decisions"] * (scored.chance_cut_off is not None)
            found.append(_remedy(evaluation, who.name, restated, results, "chances", *moved))
        cuts = (
            scored and evaluation.setup.traits.positive_class and scored.has("score") and scored.has("answer")
        )
        if scored and cuts and "decisions" in failed:
            found.append(_other_cut_off(evaluation, who.name, scored, results))
        return list(filter(None, found))

    return evaluation.memo(f"remedies for {who.name}", tried)
