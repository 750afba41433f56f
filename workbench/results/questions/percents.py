"""Plain numbers that may be percentages: scores from 0 to 100, and 4 beside 2%."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from workbench.domain import assumptions
from workbench.domain.assumptions import NO, PERCENT, YES
from workbench.domain.cases import Cases, as_floats
from workbench.domain.labels import label_text
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import ModelSpec, Setup
from workbench.results.evaluation import Evaluation
from workbench.results.questions import value_messages as messages
from workbench.results.questions.columns import before, saved
from workbench.results.questions.low_scores import ordinary_up_to

_CHANCE_NAME = re.compile(r"(?i)%|pct|percent|prob|chance|likelihood|confiden|(^|[^a-z])pd?($|[^a-z])")
_MOST_GRADES = 20


def _may_be_chances(name: str, scores: np.ndarray, rate: float | None) -> bool:
    """Deciles and points are not, unless their name says so or their average fits what happened."""
    scores = scores[~np.isnan(scores)]
    if not len(scores) or scores.min() < 0 or not 1 < scores.max() <= 100:
        return False
    if _CHANCE_NAME.search(name) or rate is None:
        return True
    if scores.max() <= _MOST_GRADES and (scores % 1 == 0).all():
        return False
    return bool(scores.max() > 50 or 1 / 3 < scores.mean() / 100 / max(rate, 1e-9) < 3)


def _rate(cases: Cases) -> float:
    classes = cases.classes
    code = classes.find(cases.setup.positive) if cases.setup.positive else None
    return 0.0 if code is None else float(classes.counts[code] / classes.counts.sum())


def _scale(
    setup: Setup, name: str, scores: np.ndarray, rate: float | None, models: list[str]
) -> Iterator[OpenQuestion]:
    if _may_be_chances(name, scores, rate):
        # A cut-off of 0.3 may then be meant as 30, so the decisions wait too.
        small_cut = any(0 < (setup.model(each).threshold or 0) < 1 for each in models)
        yield OpenQuestion(
            assumptions.key(PERCENT, name),
            messages.are_chances(name),
            (
                Choice(
                    YES,
                    "Yes, chances",
                    messages.chances_average(float(np.nanmean(scores)) / 100),
                    flag("percent", name),
                ),
                Choice(NO, "No, only points", messages.no_calibration()),
            ),
            Withheld(models, chances=not small_cut),
            messages.runs_between(float(np.nanmin(scores)), float(np.nanmax(scores))),
        )


def _not_percent(name: str, setup: Setup) -> Setup:
    return setup.assuming(assumptions.key(PERCENT, name), None)


def _fractions(cases: Cases, name: str, scores: np.ndarray, models: list[str]) -> Iterator[OpenQuestion]:
    """Chances from 0 to 1 where the last file had percentages, or in a part of this one."""
    if np.isnan(scores).all() or np.nanmin(scores) < 0:
        return
    mean, top = float(np.nanmean(scores)), float(np.nanmax(scores))
    if top <= 1 and assumptions.holds(cases.setup, PERCENT, name) and _rate(cases) > mean / 10:
        undo = flag("assume", f"{assumptions.key(PERCENT, name)}={NO}")
        choices = (
            Choice(YES, "Yes, per cent", messages.chances_average(mean / 100)),
            Choice(NO, "No, from 0 to 1", messages.chances_average(mean), undo, partial(_not_percent, name)),
        )
        asked, evidence = messages.are_still_percentages(name), messages.runs_between(np.nanmin(scores), top)
        yield OpenQuestion(assumptions.key("under-one", name), asked, choices, Withheld(models), evidence)
    both = _MOST_GRADES < top <= 100 and ((scores > 0) & (scores < 1)).sum() > (scores == 0).sum()
    if both and (found := ordinary_up_to(cases, scores, 1, most=10)):
        yield OpenQuestion(
            assumptions.key("one-scale", name),
            messages.is_on_one_scale(name),
            (Choice(YES, "Yes, one scale"),),
            Withheld(models),
            messages.fractions_are_ordinary(*found),
        )


def _cut_off(setup: Setup, spec: ModelSpec, scores: np.ndarray) -> Iterator[OpenQuestion]:
    """A cut-off of 0.3 for scores up to 100 is more often meant as 30."""
    cut = spec.threshold
    if not (
        cut and 0 < cut < 1 and assumptions.full_score(setup, spec) > 1 and np.nanmax(scores) > 100 * cut
    ):
        return
    meant, scores = round(100 * cut, 10), scores[~np.isnan(scores)]

    def raised(now: Setup) -> Setup:
        return now.with_model(spec.name, now.model(spec.name).but(threshold=meant))

    low, high = (messages.share_reaching(float((scores >= each).mean())) for each in (cut, meant))
    yield OpenQuestion(
        assumptions.key("cut-off", spec.name, label_text(cut)),
        messages.which_cut_off(spec.name, cut),
        (
            Choice("share", f"{meant:g}%", high, flag("threshold", f"{meant:g}"), raised),
            Choice("percent", f"{cut:g}%", low),
        ),
        Withheld([spec.name]),
    )


def _mixed(name: str, numbers: np.ndarray, signed: np.ndarray, withheld: Withheld) -> Iterator[OpenQuestion]:
    bare = ~signed & ~np.isnan(numbers) & (numbers != 0)
    # Many numbers up to 1 beside ordinary percentages are plainly the same thing in another format.
    fractions = (
        bare.sum() >= 5 and np.abs(numbers[bare]).max() <= 1 and np.median(np.abs(numbers[signed])) > 0.03
    )
    if bare.any() and not fractions:
        divided = np.where(bare, numbers / 100, numbers)
        yield OpenQuestion(
            assumptions.key(PERCENT, name),
            messages.are_percentages(name),
            (
                Choice(
                    YES,
                    "Yes, 4 means 4%",
                    messages.chances_average(float(np.nanmean(divided))),
                    flag("percent", name),
                ),
                Choice(NO, "No, 0.04 means 4%", messages.chances_average(float(np.nanmean(numbers)))),
            ),
            withheld,
            messages.some_signed(int(signed.sum()), int(bare.sum())),
        )


def _readers(cases: Cases) -> dict[str, Withheld]:
    """The columns that figures rest on, with the figures."""
    setup = cases.setup
    run = [spec.name for spec in setup.models if not spec.saved]
    inputs = setup.named("input") if run or setup.baselines else ()
    answers = saved(cases, "scores", "chances", "predictions", "confidence", "low", "high")
    return (
        dict.fromkeys(inputs, Withheld(run, baselines=True))
        | {name: Withheld(models) for name, models in answers.items()}
        | dict.fromkeys(setup.named("outcome"), Withheld())
    )


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    setup = cases.setup
    if setup.outcome is None or setup.traits.language:
        return
    frame, confidences = before(cases, PERCENT), saved(cases, "confidence", "chances")
    scores = saved(cases, "scores") if setup.traits.positive_class else {}
    for name, withheld in _readers(cases).items():
        if frame[name].dtype.kind not in "iuf":
            continue
        if (
            cases.cells.has_written(name, "[%％]")
            and (signed := assumptions.has_percent_sign(cases.cells.text(name))).any()
        ):
            yield from _mixed(name, as_floats(frame[name]), signed, withheld)
        elif name in scores:
            yield from _fractions(cases, name, as_floats(frame[name]), scores[name])
            yield from _scale(setup, name, as_floats(frame[name]), _rate(cases), scores[name])
        elif name in confidences:
            yield from _scale(setup, name, as_floats(frame[name]), None, confidences[name])
    for name, models in scores.items():
        for model in models:
            yield from _cut_off(setup, setup.model(model), as_floats(cases.frame[name]))


def in_answers(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Of models that are run. Saved answers are columns of the cases."""
    setup = evaluation.setup
    for spec in (each for each in setup.models if not each.saved and setup.traits.positive_class):
        if (scored := evaluation.supplied.scored(spec.name)) and scored.score is not None:
            yield from _scale(setup, spec.name, scored.score, _rate(evaluation.cases), [spec.name])
            yield from _cut_off(setup, spec, scored.score)
