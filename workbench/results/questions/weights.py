"""Whether a column holds sampling weights, without which every figure would describe only the sample."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbench.domain.assumptions import key
from workbench.domain.cases import Cases, as_floats
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.sampling_weights import from_chances
from workbench.domain.setup import Column, Setup
from workbench.intake import weight_names
from workbench.intake.column_guesses import words
from workbench.intake.counted_rows import COUNTS, WEIGHT
from workbench.intake.reading.messages.statistical import declared_weight
from workbench.intake.row_codes import column_codes, combined
from workbench.results.evaluation import Evaluation
from workbench.results.questions import weight_messages as messages
from workbench.results.questions.what_if import changes, favoured, rests_on_rows

_MEASURED = {"height", "ht", "bmi", "length", "width", "depth", "volume", "waist"}
_WEIGHT_WORDS = {"weight", "weights", "wt", "wgt"}
_MOST_STRATA, _FEWEST_IN_STRATUM = 12, 10
_MATERIAL = 0.1
_MOST_LOOKED_AT = 5_000


def _shares(cases: Cases, weights: np.ndarray) -> tuple[str, float, float] | None:
    """The outcome whose share the weights change most for its size, and that share without and with them."""
    labels = cases.classes if cases.setup.has_classes else None
    if labels is None or not weights[known := labels.codes >= 0].any():
        return None
    totals = np.bincount(labels.codes[known], weights[known], len(labels.names))
    plain, weighted = labels.counts / labels.counts.sum(), totals / totals.sum()
    code = int((np.abs(weighted - plain) / np.maximum(plain, weighted)).argmax())
    return labels.names[code], float(plain[code]), float(weighted[code])


def _shaped_like_weights(cases: Cases, weights: np.ndarray) -> bool:
    """A measured weight takes many values. Sampling weights have one for each stratum, or are normalised."""
    if abs(weights.mean() - 1) < 1e-3 or abs(weights.sum() - 1) < 1e-3:
        return True
    if any(words(column.name) & _MEASURED for column in cases.setup.columns):
        return False
    return len(np.unique(weights)) <= min(_MOST_STRATA, max(len(weights) / _FEWEST_IN_STRATUM, 2))


def _counts_rows(cases: Cases, name: str, counts: np.ndarray, *, by_outcome: bool = True) -> bool:
    """Whether it follows from the outcome, or each row is another cell of a cross table with the outcome."""
    setup = cases.setup
    if not (setup.has_classes and setup.outcome and (counts >= 0).all() and (counts % 1 == 0).all()):
        return False
    outcome = column_codes([cases.frame[setup.outcome]])
    if combined([outcome, column_codes([cases.frame[name]])]).max() == combined([outcome]).max():
        return by_outcome
    others = [c for c in setup.columns if c.name not in (name, setup.outcome) and c.role != "id"]
    codes = {c.name: column_codes([cases.frame[c.name]]) for c in others}
    if not codes or np.bincount(combined([outcome, *codes.values()])).max() > 1:
        return False
    # A saved label may differ within a cell. A fine score that does so shows that the rows are single cases.
    inputs = [codes[c.name] for c in others if c.role != "answers" or codes[c.name].max() > _MOST_STRATA]
    cells = combined(inputs or list(codes.values()))
    return bool((np.bincount(cells)[cells] > 1).mean() > 0.5)


def _by_outcome(cases: Cases, name: str, numbers: np.ndarray) -> bool:
    """Under any name: a few values, each of one outcome, from 1 up. Mere codes count in steps of 1."""
    if not cases.setup.has_classes or not (numbers > 0).all():
        return False
    values, strata = np.unique(numbers, return_inverse=True)
    whole = np.unique(cases.classes.codes[numbers == 1])
    if len(whole) == 1 and values[0] == 1 and len(values) > 1 and values[1] > 2:
        # Every case of one outcome was kept, however the others were drawn.
        return bool((numbers[cases.classes.codes == whole[0]] == 1).all())
    if not 1 < len(values) <= min(_MOST_STRATA, len(numbers) / _FEWEST_IN_STRATUM):
        return False
    known = cases.classes.codes >= 0
    if not known.any() or combined([strata[known], cases.classes.codes[known]]).max() >= len(values):
        return False
    apart = values[0] == 1 or values[-1] > 2 * values[0] > 2
    return bool(words(name) & _WEIGHT_WORDS or (apart and values[1] - values[0] != 1))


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
        counts = weight_names.a_count(name) and _counts_rows(cases, name, numbers)
        plainly = counts or _by_outcome(cases, name, numbers)
    if not (plainly or survey or weight_names.bare(name)):
        return NO_MESSAGE
    numbers = as_floats(cases.frame[name]) if numbers is None else numbers
    usable = numbers >= 0
    if usable.mean() <= 0.5 or not np.ptp(numbers[usable]):
        return NO_MESSAGE
    shares = _shares(cases, np.where(usable, numbers, 0))
    matters = survey and shares and abs(shares[2] - shares[1]) > _MATERIAL * shares[1]
    if not (plainly or matters or _shaped_like_weights(cases, numbers[usable])):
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
            counts = _counts_rows(cases, column.name, as_floats(cases.frame[column.name]), by_outcome=False)
            yield _question(cases, column.name, evidence, counts=counts)


def _overturns(evaluation: Evaluation, name: str) -> bool:
    """Whether a verdict changes because a figure leaves its range. Any weights make ranges wider."""
    changed = changes(evaluation, _weighted_by(name, evaluation.setup))
    return any(
        now.low is not None
        and now.high is not None
        and then.value is not None
        and not now.low <= then.value <= now.high
        for before, after in changed
        for now, then in zip(before, after, strict=False)
    )


def _common_ones_differ(evaluation: Evaluation, counts: np.ndarray) -> bool:
    """In place of weights: whether a verdict goes on the rows that hold nine in ten of the counted cases."""
    ranked = np.sort(counts)
    common = counts >= ranked[np.searchsorted(ranked.cumsum(), 0.1 * ranked.sum())]
    return rests_on_rows(evaluation, counts == ranked[0] if common.all() else ~common)


def _shaped_so(evaluation: Evaluation, column: Column) -> bool:
    """Under any name: the counts of a cross table, weights that average 1, or one for each answer given."""
    cases = evaluation.cases
    if column.kind != "number" or column.role == "answers":
        return False
    rows = np.arange(0, len(cases), len(cases) // _MOST_LOOKED_AT + 1)
    some = as_floats(cases.frame[column.name].iloc[rows])
    if not ((some > 0).all() and some.max() > 2 * some.min()):
        return False
    if abs(some.mean() - 1) < _MATERIAL and abs(as_floats(cases.frame[column.name]).mean() - 1) < 1e-4:
        return True
    if not cases.setup.has_classes:
        return False
    values, strata = np.unique(some, return_inverse=True)
    for who in evaluation.models if len(values) <= _MOST_STRATA and (np.diff(values) != 1).all() else ():
        if (scored := evaluation.supplied.scored(who.name)) and scored.answer is not None:
            cells = combined([scored.answer[rows] + 1, scored.truth[rows] + 1])
            # What is the same for every right answer is the cost of a mistake.
            drawn = len(np.unique(some[scored.answer[rows] == scored.truth[rows]])) > 1
            if drawn and combined([cells, strata]).max() == cells.max() < len(rows) / _FEWEST_IN_STRATUM:
                return (as_floats(cases.frame[column.name]) > 0).all().item()
    # Some cell holds one case, or a few, and the counts have a long tail.
    tailed = len(rows) == len(cases) and values[0] == 1 and len(values) > 5
    return bool(tailed and _counts_rows(cases, column.name, some, by_outcome=False))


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
            shaped = not written and _shaped_so(evaluation, column) and not _evidence(cases, column)
            if shaped and favoured(evaluation) and _overturns(evaluation, name):
                whole = not (as_floats(cases.frame[name]) % 1).any()
                yield _question(cases, name, messages.shaped_like_weights(), counts=whole)
            continue
        given = as_floats(cases.frame[name])
        counts = np.where(blank := np.isnan(given), 1, given)
        if blank.all() or not ((counts >= 0).all() and (counts % 1 == 0).all() and np.ptp(counts)):
            continue
        if written:
            if column.role != "answers" and not column.chosen and _common_ones_differ(evaluation, counts):
                yield _unweighted(name)
        elif not _evidence(cases, column) and favoured(evaluation):
            whole = not blank.any()  # With blanks it cannot be tried as weights.
            if _overturns(evaluation, name) if whole else _common_ones_differ(evaluation, counts):
                yield _question(cases, name, messages.named_like_counts(), counts=whole)
