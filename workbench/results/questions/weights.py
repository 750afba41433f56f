"""Whether a column holds sampling weights, without which every figure would describe only the sample."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.domain.assumptions import key
from workbench.domain.cases import Cases, as_floats
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.rating.panel import METRIC
from workbench.domain.sampling_weights import from_chances
from workbench.domain.setup import Column, Setup
from workbench.intake import weight_names
from workbench.intake.counted_rows import COUNTS, WEIGHT
from workbench.intake.reading.messages.statistical import declared_weight
from workbench.results.evaluation import Evaluation
from workbench.results.questions import weight_messages as messages
from workbench.results.questions import weight_shapes
from workbench.results.questions.what_if import (
    changes,
    favoured,
    leaves_its_range,
    overturned,
    rests_on_rows,
    scored_models,
)

_MATERIAL = 0.1


def _shares(cases: Cases, weights: np.ndarray) -> tuple[str, float, float] | None:
    """The outcome whose share the weights change most for its size, and that share without and with them."""
    labels = cases.classes if cases.setup.has_classes else None
    if labels is None or not weights[known := labels.codes >= 0].any():
        return None
    totals = np.bincount(labels.codes[known], weights[known], len(labels.names))
    plain, weighted = labels.counts / labels.counts.sum(), totals / totals.sum()
    code = int((np.abs(weighted - plain) / np.maximum(plain, weighted)).argmax())
    return labels.names[code], float(plain[code]), float(weighted[code])


def _evidence(cases: Cases, column: Column) -> Message:
    """Empty where the column does not look like sampling weights."""
    name = column.name
    for note in cases.setup.cases.notes if cases.setup.cases else ():
        if (declared := note.part(declared_weight)) and declared.fields["column"] == name:
            return declared
    plainly, survey = weight_names.plain(name), weight_names.of_a_survey(name)
    numbers = as_floats(cases.frame[name]) if column.kind == "number" else None
    if numbers is not None and (inverse := from_chances(name, numbers)) is not None:
        plainly, numbers = True, inverse
    elif numbers is not None and not plainly:
        counts = weight_names.a_count(name) and weight_shapes.counts_rows(cases, name, numbers)
        plainly = counts or weight_shapes.by_outcome(cases, name, numbers)
    if not (plainly or survey or weight_names.bare(name)):
        return NO_MESSAGE
    numbers = as_floats(cases.frame[name]) if numbers is None else numbers
    usable = numbers >= 0
    if usable.mean() <= 0.5 or not np.ptp(numbers[usable]):
        return NO_MESSAGE
    shares = _shares(cases, np.where(usable, numbers, 0))
    matters = survey and shares and abs(shares[2] - shares[1]) > _MATERIAL * shares[1]
    if not (plainly or matters or weight_shapes.few_or_normalised(cases, numbers[usable])):
        return NO_MESSAGE
    return messages.would_move_share(*shares) if shares else messages.named_like_weights()


def _weighted_by(name: str, setup: Setup) -> Setup:
    return setup.with_column(name, role="weight", chosen=True)


def _question(cases: Cases, name: str, evidence: Message, *, counts: bool) -> OpenQuestion:
    own = key(WEIGHT, name)
    effect, given = messages.describe_the_population(), flag("weight", name)
    choices = [
        Choice("yes", "Weight the cases by it", effect, given, partial(_weighted_by, name)),
        Choice("no", "It is no sampling weight", messages.each_row_counts_once()),
    ]
    if counts:
        effect = messages.each_is_a_case(int(as_floats(cases.frame[name]).sum()))
        given = flag("assume", f"{own}={COUNTS}")
        choices.insert(
            0, Choice(COUNTS, "It counts real cases", effect, given, lambda now: now.assuming(own, COUNTS))
        )
    return OpenQuestion(own, messages.is_a_weight(name), tuple(choices), evidence=evidence)


def _unweighted(name: str) -> OpenQuestion:
    no = Choice("no", "Count every row once", messages.describe_the_sample())
    return OpenQuestion(
        key(WEIGHT, name), messages.is_a_weight(name), (no,), evidence=messages.cannot_weight()
    )


def _free_columns(setup: Setup) -> list[Column]:
    saved = [value for spec in setup.models if spec.saved for value in spec.settings.values()]
    free = (
        each for each in setup.columns if each.role in ("input", "withheld", "answers") and not each.chosen
    )
    return [each for each in free if each.name not in saved]


def _of_written_answers(cases: Cases) -> Iterator[OpenQuestion]:
    """These cannot be weighted, so their figures would be those of the sample alone."""
    for column in cases.setup.columns:
        name = column.name
        named = column.kind == "number" and not column.chosen and weight_names.plain(name)
        if named and cases.frame[name].nunique() > 1:
            yield _unweighted(name)


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    """A role that the user gave the column is an answer already."""
    setup = cases.setup
    if setup.only("weight"):
        return
    if setup.traits.language:
        yield from _of_written_answers(cases)
        return
    for column in _free_columns(setup):
        if evidence := _evidence(cases, column):
            counts = weight_shapes.counts_rows(
                cases, column.name, as_floats(cases.frame[column.name]), or_follows=False
            )
            yield _question(cases, column.name, evidence, counts=counts)


def _overturns(evaluation: Evaluation, name: str) -> bool:
    return any(leaves_its_range(*each) for each in changes(evaluation, _weighted_by(name, evaluation.setup)))


def _common_ones_differ(evaluation: Evaluation, counts: np.ndarray) -> bool:
    """In place of weights: whether a verdict goes on the rows that hold nine in ten of the counted cases."""
    ranked = np.sort(counts)
    common = counts >= ranked[np.searchsorted(ranked.cumsum(), 0.1 * ranked.sum())]
    return rests_on_rows(evaluation, counts == ranked[0] if common.all() else ~common)


def _chances_of_being_drawn(evaluation: Evaluation, column: Column) -> Iterator[OpenQuestion]:
    """Under any name. Only a name can make them weights, so the user has to turn them over."""
    cases, name = evaluation.cases, column.name
    rows = weight_shapes.looked_at(cases)
    some = as_floats(cases.frame[name].iloc[rows])
    if not (0 < 2 * some.min() < some.max() <= 1 and weight_shapes.by_stratum(evaluation, rows, 1 / some)):
        return
    if ((chances := as_floats(cases.frame[name])) > 0).all() and not _evidence(cases, column):
        for model, scored in scored_models(evaluation).items():
            design = replace(scored.design, weights=1 / chances, sampled=True)
            if overturned(evaluation, model, replace(scored, design=design, _memo={})):
                no = Choice("no", "It is no such chance", messages.each_row_counts_once())
                asked, evidence = messages.is_a_chance_of_being_drawn(name), messages.shaped_like_weights()
                yield OpenQuestion(key(WEIGHT, name), asked, (no,), evidence=evidence)
                return


def in_results(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """A count outside a cross table may as well be an input, so it is asked about only where it matters."""
    cases, setup = evaluation.cases, evaluation.setup
    written = setup.traits.language
    for column in () if setup.only("weight") else setup.columns if written else _free_columns(setup):
        name = column.name
        volume = weight_names.a_volume(name) and (written or setup.has_classes)
        if name == setup.outcome or name not in cases.frame:
            continue
        if not (volume or weight_names.a_count(name)):
            shaped = (
                not written
                and weight_shapes.under_any_name(evaluation, column)
                and not _evidence(cases, column)
            )
            if shaped and favoured(evaluation) and _overturns(evaluation, name):
                whole = not (as_floats(cases.frame[name]) % 1).any()
                yield _question(cases, name, messages.shaped_like_weights(), counts=whole)
            elif not written and column.kind == "number" and column.role != "answers":
                yield from _chances_of_being_drawn(evaluation, column)
            continue
        given = as_floats(cases.frame[name])
        counts = np.where(blank := np.isnan(given), 1, given)
        if blank.all() or not ((counts >= 0).all() and (counts % 1 == 0).all() and np.ptp(counts)):
            continue
        if written:
            # Questions are found before ratings are read, so a verdict on those cannot be tried.
            rated = any(each.metric.startswith(METRIC) for each in setup.review.standing)
            if (
                column.role != "answers"
                and not column.chosen
                and (rated or _common_ones_differ(evaluation, counts))
            ):
                yield _unweighted(name)
        elif not _evidence(cases, column) and favoured(evaluation):
            whole = not blank.any()  # With blanks it cannot be tried as weights.
            if _overturns(evaluation, name) if whole else _common_ones_differ(evaluation, counts):
                yield _question(cases, name, messages.named_like_counts(), counts=whole)
