"""Answers and outcomes that may not match: in their units, their labels or their rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.domain.assumptions import YES, key
from workbench.domain.input_doubt import question_key
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.domain.setup import ModelSpec
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import model_messages as messages
from workbench.results.questions import parts
from workbench.results.questions.training_values import apart
from workbench.results.questions.what_if import in_favour, loses_its_lead, overturned, scored_models
from workbench.tasks.scored import Scored

_FEWEST_COMPARED, _MOST_LOOKED_AT, _MOST_CLASSES = 20, 20_000, 200
_OF_TAX = {"vat", "gst", "tax", "gross", "net", "incl", "excl"}
_OTHER_SCALE, _MOSTLY = 1.5, 0.6
_BY_CHANCE, _CLEARLY, _FOLLOWS = 3, 5, 0.2
"""Two in standard errors, and a correlation."""


def of_a_rival(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    """Faults that would make any other model the best."""
    if evaluation.task.numeric:
        yield from _units(evaluation, spec, scored)
    elif evaluation.task.traits.classes:
        yield from _swapped(evaluation, spec, scored)
    if spec.saved:
        yield from _misaligned(evaluation, spec, scored)


def _on_another_scale(said: np.ndarray, truth: np.ndarray) -> bool:
    if len(said) < _FEWEST_COMPARED or not (np.ptp(said) and np.ptp(truth)):
        return False
    follows, (slope, level) = np.corrcoef(said, truth)[0, 1], np.polyfit(said, truth, 1)
    converted = np.abs(level + slope * said - truth).mean() < np.abs(said - truth).mean() / 3
    other_scale = converted and abs(follows) > 0.5 and not 1 / _OTHER_SCALE < slope < _OTHER_SCALE
    return bool(other_scale or (apart(said, truth) and truth.all() and follows > 0.3))


def seems_misread(scored: Scored, rows: np.ndarray) -> bool:
    """Whether on those rows its scores run backwards, or its numbers are in another unit."""
    if scored.score is not None and scored.happened is not None:
        follows = _follows(scored.sign * scored.score[rows].astype(float), scored.happened[rows] * 1.0)
        return bool(follows < -_BY_CHANCE / np.sqrt(len(rows)))
    said = scored.answer
    return said is not None and said.dtype.kind == "f" and _on_another_scale(said[rows], scored.truth[rows])


def _units(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    """Predictions in thousands, pounds or logarithms, or of the other sign, would make any rival the best.

    Tax is too small a factor to tell from a model's own bias, unless the names speak of it.
    """
    assert scored.answer is not None
    said, truth = (each[scored.usable][:_MOST_LOOKED_AT] for each in (scored.answer, scored.truth))
    other = _on_another_scale(said, truth)
    own, wanted = (words(str(each)) & _OF_TAX for each in (spec.name, evaluation.setup.outcome))
    if not other and own - {"net"} and own != wanted and said.sum() * truth.sum() > 0:
        converted = replace(scored, answer=scored.answer * (truth.sum() / said.sum()), _memo={})
        other = loses_its_lead(evaluation, {spec.name: converted})
    if other:
        yield OpenQuestion(
            question_key("units", spec.name),
            messages.same_units(spec.name),
            (Choice(YES, "Yes, it is that far off", messages.figures_stand()),),
            Withheld(models=[spec.name]),
            messages.follows_at_another_size(),
        )


def _swapped(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    """Labels that are given for one another's cases, as where classes were numbered in another order."""
    classes = evaluation.task.classes
    if scored.answer is None or scored.score is not None or len(classes) > _MOST_CLASSES:
        return
    rows = np.flatnonzero(scored.usable)
    rows = rows[:: len(rows) // _MOST_LOOKED_AT + 1]
    rows, size = rows[(scored.answer[rows] >= 0) & (scored.answer[rows] < len(classes))], len(classes)
    counts = np.bincount(scored.truth[rows] * size + scored.answer[rows], minlength=size**2).reshape(
        size, size
    )
    # An outcome nearly always gets one wrong label, and that label is seldom given for anything else.
    moved = (
        (counts >= _FEWEST_COMPARED)
        & (counts > _MOSTLY * counts.sum(0))
        & (_MOSTLY * counts.sum(1) < counts.T).T
    )
    np.fill_diagonal(moved, False)
    if moved.sum() > 1:
        outcome, label = (classes[each] for each in np.argwhere(moved)[0])
        yield OpenQuestion(
            question_key("labels", spec.name),
            messages.same_labels(spec.name),
            (Choice(YES, "Yes, it is that far off", messages.figures_stand()),),
            Withheld(models=[spec.name]),
            messages.label_goes_with(label, outcome),
        )


def _follows(said: np.ndarray, truth: np.ndarray) -> float:
    """Pearson's correlation of numbers, or Cohen's kappa of class codes."""
    if not (np.ptp(said) and np.ptp(truth)):
        return 0.0
    if said.dtype.kind == "f":
        return float(np.corrcoef(said / np.abs(said).max(), truth / np.abs(truth).max())[0, 1])
    size = int(max(said.max(), truth.max())) + 1
    chance = np.bincount(said, minlength=size) @ np.bincount(truth, minlength=size) / len(said) ** 2
    return float((np.mean(said == truth) - chance) / (1 - chance))


def _answers_its_neighbours(scored: Scored) -> bool:
    """Whether many wrong replies give what the row above expects, or else the row below."""
    if scored.answer is None:
        return False
    wrong = scored.usable & (scored.answer != scored.truth)
    above, below, *further = (
        np.count_nonzero(wrong & (scored.answer == np.roll(scored.truth, step))) for step in (1, -1, 2, -2)
    )
    return bool(max(above, below) > _FEWEST_COMPARED + 2 * max(min(above, below), *further))


def _out_of_step(evaluation: Evaluation, scored: Scored) -> tuple[bool, bool]:
    """Whether answers that say nothing of their own rows are one row off, and whether sorted alone."""
    if evaluation.setup.traits.language:
        return _answers_its_neighbours(scored), False
    said, truth = scored.answer, scored.truth
    if scored.score is not None and scored.happened is not None and evaluation.task.traits.positive_class:
        said, truth = scored.score, scored.happened
    rows = np.flatnonzero(scored.usable[:_MOST_LOOKED_AT])
    if said is None or len(rows) < 2 * _FEWEST_COMPARED:
        return False, False
    numbers, error = said.dtype.kind == "f", 1 / np.sqrt(len(rows))
    said, truth = (each[rows].astype(float if numbers else int) for each in (said, truth))
    if (not numbers and said.min() < 0) or not abs(_follows(said, truth)) < _BY_CHANCE * error:
        return False, False
    # Repeating the last outcome is a forecast, and so is a straight line.
    beside = [(said[:-1], truth[1:])]
    if (said[1:] != truth[:-1]).any():
        beside.append((said[1:], truth[:-1]))
    shifted = any(_follows(*each) > max(_FOLLOWS, _CLEARLY * error) for each in beside)
    steps = np.diff(said)
    steps = steps[steps != 0] * np.sign(steps.sum())
    in_order = len(steps) >= _FEWEST_COMPARED and steps.min() > 0 and steps.std() > steps.mean() / 2
    return shifted, bool(in_order)


def _misaligned(evaluation: Evaluation, spec: ModelSpec, scored: Scored) -> Iterator[OpenQuestion]:
    shifted, in_order = _out_of_step(evaluation, scored)
    if not (shifted or in_order):
        return
    if any((kind, rival) == ("ranking", spec.name) for kind, _, rival in in_favour(evaluation)):
        yield OpenQuestion(
            question_key("aligned", spec.name),
            messages.on_their_own_rows(spec.name),
            (Choice(YES, "Yes, it is that far off", messages.figures_stand()),),
            Withheld(models=[spec.name]),
            messages.follows_other_rows(shifted),
        )


def among_outcomes(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Amounts in several currencies. Only where a verdict holds for them together, and for none alone."""
    for name, scored in scored_models(evaluation).items() if evaluation.task.numeric else ():
        for column, found in parts.on_other_scales(evaluation, scored):
            if overturned(evaluation, name, *map(scored.only, found)):
                pooled = Choice(YES, "Yes, in one unit", messages.outcomes_are_pooled())
                asked, evidence = messages.outcomes_in_one_unit(column), messages.holds_only_pooled()
                yield OpenQuestion(key("units", column), asked, (pooled,), evidence=evidence)
                return
