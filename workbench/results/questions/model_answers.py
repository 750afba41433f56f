"""How a model's answers are to be read: the direction of a score, a confidence, a cut-off, stray labels."""

import difflib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from workbench.domain.assumptions import full_score
from workbench.domain.input_doubt import question_key
from workbench.domain.labels import label_key, label_text
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import ModelSpec, Setup
from workbench.results.evaluation import Evaluation
from workbench.results.questions import mismatches
from workbench.results.questions import model_messages as messages
from workbench.results.questions.model_inputs import about_inputs
from workbench.tasks.label_matching import NO_OUTCOME
from workbench.tasks.messages import confidence_read_as
from workbench.tasks.scored import Scored

_NO_ANSWER = {
    *("unknown", "unsure", "uncertain", "undecided", "unclear", "abstain", "refer", "review", "maybe"),
    *("error", "failed", "timeout", "skip", "skipped", "none", "null", "n/a", "na", "?"),
}
_MOST_STRAYS = 3
_FEWEST_CASES = 4
_FAR_BELOW_CHANCE = 0.25
"""An AUC that is worth asking about even where the cases are too few to be sure."""


def about_answers(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    # A model that may be given the wrong values says nothing by its answers.
    unsettled = (each for each in about_inputs(evaluation) if each.withholding(evaluation.setup))
    waiting = {name for each in unsettled for name in each.withholds.models}
    for spec in evaluation.setup.models:
        if spec.name not in waiting and (scored := evaluation.supplied.scored(spec.name)):
            yield from _strays(evaluation, spec, scored)
            if evaluation.task.traits.positive_class:
                yield from _confidence(evaluation, spec, scored)
                yield from _direction(evaluation, spec)
                yield from _cut_off(evaluation, spec, scored)
            if len(evaluation.models) > 1:
                yield from mismatches.of_a_rival(evaluation, spec, scored)
    yield from mismatches.among_outcomes(evaluation)


def _setting(name: str, **changes: Any) -> Callable[[Setup], Setup]:
    return lambda setup: setup.with_model(name, setup.model(name).but(**changes))


def _direction(evaluation: Evaluation, spec: ModelSpec) -> Iterator[OpenQuestion]:
    """A model that ranks clearly worse than a coin toss is far rarer than one that is read upside down."""
    auc = evaluation.supplied.estimate(spec.name, evaluation.task.metrics["auc"])
    if spec.reversed or auc.value is None:
        return
    if not (auc.below(0.5) or (auc.value < _FAR_BELOW_CHANCE and auc.n >= _FEWEST_CASES)):
        return
    turned = flag("reversed", spec.name), _setting(spec.name, reversed=True)
    yield OpenQuestion(
        question_key("direction", spec.name),
        messages.which_direction(
            spec.name, evaluation.setup.naming.outcome(spec.score_of or evaluation.setup.positive)
        ),
        (
            Choice("low", "A low score", messages.auc_would_be(1 - auc.value), *turned),
            Choice("high", "A high score", messages.auc_would_be(auc.value)),
        ),
        Withheld(models=[spec.name]),
        messages.worse_than_a_coin(),
    )


def _confidence(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    if any(each.has(confidence_read_as) for each in scored.notes):
        yield OpenQuestion(
            question_key("confidence", spec.name),
            messages.confidence_in_what(spec.name),
            (
                Choice("answer", "Its own answer"),
                *(Choice(each, f"“{each}”") for each in evaluation.task.classes),
            ),
            Withheld(models=[spec.name]),
            messages.confidence_often_low(),
        )


def _cut_off(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    """Giving everyone one decision would meet any criterion on equal treatment."""
    if (cut := spec.threshold) is None or scored.score is None:
        return
    low, high = float(np.nanmin(scored.score)), float(np.nanmax(scored.score))
    if low <= cut <= high:
        return
    if full_score(evaluation.setup, spec) > 1 > cut > 0 and high > 100 * cut:
        return  # `percents` asks about it.
    rescaled = [each for each in (cut / 100, round(cut * 100, 10)) if low < each < high]
    choices = [
        Choice(
            text, f"It is {text}", flag=flag("threshold", text), change=_setting(spec.name, threshold=each)
        )
        for each in rescaled
        for text in [label_text(each)]
    ]
    deciding = [name for name, metric in evaluation.task.metrics.items() if metric.needs == "answer"]
    yield OpenQuestion(
        question_key("cut-off", spec.name),
        messages.is_cut_off_meant(spec.name, cut),
        (*choices, Choice(label_text(cut), "Yes")),
        Withheld(models=[spec.name], measures=deciding),
        messages.cut_off_outside_scores(low, high),
    )


def _strays(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    """A label that is no outcome may be another spelling of one, as "Y" is of "yes"."""
    facts, classes = evaluation.run.facts.get(spec.name), evaluation.task.classes
    if facts is None or facts.generates or not evaluation.task.traits.classes:
        return
    settled = {label_key(each) for each in (*classes, *spec.label_map)} | _NO_ANSWER
    # Rarer ones move no figure by a point, and long ones may quote a case.
    least = max(5, 0.01 * len(scored.truth))
    common = (label for label, count in facts.labels.items() if count >= least and len(label) <= 30)
    strays = [label for label in common if label_key(label) not in settled]
    for label in sorted(strays, key=lambda label: -facts.labels[label])[:_MOST_STRAYS]:
        # Among many classes, a model may well know one that these cases lack.
        meanings = [each for each in classes if len(classes) == 2 or _resembles(label, each)]
        if meanings:
            yield OpenQuestion(
                question_key(f"label:{label}", spec.name),
                messages.what_label_means(spec.name, label),
                tuple(_meaning(spec.name, label, each) for each in (*meanings[:3], NO_OUTCOME)),
                Withheld(models=[spec.name]),
                messages.label_is_no_outcome(facts.labels[label]),
            )


def _resembles(label: str, outcome: str) -> bool:
    label = label if ":" in outcome else label.rpartition(":")[2]  # As in "Intent: billing".
    short, long = sorted(
        ("".join(filter(str.isalnum, each.casefold())) for each in (label, outcome)), key=len
    )
    if [each for each in short if each.isdigit()] != [each for each in long if each.isdigit()]:
        return False
    return bool(short) and (
        long.startswith(short) or difflib.SequenceMatcher(None, short, long).ratio() >= 0.8
    )


def _meaning(name: str, label: str, outcome: str) -> Choice:
    def change(setup: Setup) -> Setup:
        return _setting(name, label_map=setup.model(name).label_map | {label: outcome})(setup)

    words = f"“{outcome}”" if outcome else "None of the outcomes"
    return Choice(outcome, words, flag=flag("match", f"{label}={outcome}"), change=change)
