"""Each model's weak spots: slices found on one half of the cases and confirmed on the other."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.slices import confirmation
from workbench.analysis.slices.slice_search import Slice
from workbench.baselines import FITTED
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.number_format import Unit
from workbench.domain.selection import Selection
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.weak_spots import messages
from workbench.results.weak_spots.diagnosis import Diagnosis, Losses, Sign
from workbench.results.weak_spots.label_errors import suspected_labels
from workbench.results.weak_spots.slicing import Slicer

FEWEST_CASES = 100
MOST_OF_A_KIND = 3
_ALIKE = 0.6
"""Two slices are one if they share this much of their joint cases."""


@dataclass(frozen=True)
class WeakSpot:
    """Its figures are the confirming half's. `faults` is empty where no fault of the model's was shown."""

    model: ModelEntry
    words: str
    columns: tuple[str, ...]
    selection: Selection
    cases: int
    """In the whole study."""
    portion: float
    """Its share of the confirming half, by weight."""
    inside: Estimate
    rest: Estimate
    overall: Estimate
    unit: Unit
    main: tuple[Estimate, Estimate]
    """The main measure, inside and in the rest."""
    faults: tuple[str, ...]
    signs: dict[str, Sign]
    rival: ModelEntry | None
    rival_suffers: bool
    shift: float
    disputed: bool
    """The study has too many doubtful outcomes, and they are over twice as common here as in all cases."""
    training: tuple[int, int] | None
    """How many rows of the training file are in the slice, and how many it has."""

    @property
    def loss(self) -> str:
        """What `inside`, `rest` and `overall` measure."""
        names = {"share": "share of wrong answers", "amount": "average miss"}
        return names.get(self.unit, "average shortfall from a perfect score")


@dataclass(frozen=True)
class WeakSpots:
    spots: tuple[WeakSpot, ...] = ()
    """For each model, faults first."""
    searched: tuple[ModelEntry, ...] = ()
    untested: dict[ModelEntry, Message] = field(default_factory=dict)
    halves: tuple[int, int] = (0, 0)

    def of(self, model: ModelEntry) -> list[WeakSpot]:
        return [spot for spot in self.spots if spot.model == model]


def weak_spots(evaluation: Evaluation) -> WeakSpots:
    """The slices on which models do worst, confirmed on held-out cases. Worked out once."""
    return evaluation.slow_memo("weak spots", lambda: _find(evaluation))


def _obstacle(evaluation: Evaluation, slicer: Slicer) -> Message:
    if evaluation.setup.review.reduced_from:
        return messages.reduced_copy()
    if evaluation.task.traits.censored:
        return messages.censored()
    if evaluation.setup.outcome is None and not evaluation.task.known.any():
        return messages.no_outcomes()
    if not slicer.columns:
        return messages.no_columns()
    if evaluation.task.known.sum() < FEWEST_CASES:
        return messages.too_few_to_search(FEWEST_CASES)
    units = evaluation.cases.units
    lopsided = min(len(slicer.searched), len(slicer.confirming)) < FEWEST_CASES / 4
    return messages.too_few_units() if lopsided or (units is not None and units.max() < 3) else NO_MESSAGE


def _find(evaluation: Evaluation) -> WeakSpots:
    scored_set = evaluation.supplied
    working = {who: scored for who in evaluation.models if (scored := scored_set.scored(who.name))}
    if not working:
        return WeakSpots()
    times = (each.design.times for each in working.values() if each.design.times is not None)
    slicer = Slicer(evaluation.task, next(times, None))
    if reason := _obstacle(evaluation, slicer):
        return WeakSpots(untested=dict.fromkeys(working, reason))
    asked = [*working, *(who for who in evaluation.baselines if who.name in FITTED)]
    losses = {who: found for who in asked if (found := Losses.of(evaluation, who))}
    candidates = []
    for own in (each for who, each in losses.items() if not who.baseline):
        rivals = [each for each in losses.values() if each is not own]
        candidates += [
            Diagnosis(evaluation, slicer, own, rivals, conditions, slicer.confirming)
            for conditions in _distinct(slicer, list(_search(slicer, own, rivals)))
        ]
    # One family of tests for the whole study, since each further model is a further chance of luck.
    corrected = holm(each.p for each in candidates)
    confirmed = [each for each, p in zip(candidates, corrected, strict=True) if p < ALPHA]
    faults = _faults([each.simplified(ALPHA / len(candidates)) for each in confirmed])
    spots = [
        _spot(evaluation, slicer, each, faults[each])
        for who in working
        for each in _merged({each: kinds for each, kinds in faults.items() if each.own.who == who})
    ]
    return WeakSpots(
        tuple(spots),
        tuple(who for who in working if who in losses),
        {
            who: scored.lacks.get("answer", messages.not_markable())
            for who, scored in working.items()
            if who not in losses
        },
        (len(slicer.searched), len(slicer.confirming)),
    )


def _search(slicer: Slicer, own: Losses, rivals: list[Losses]) -> Iterator[Slice]:
    """Where it errs most, and also where it errs unexpectedly, which merely hard cases would hide."""
    rows = slicer.searched
    design = slicer.design.take(rows)

    def search(values: np.ndarray, most: int) -> list[Slice]:
        if design.weights is not None:
            # Each row's pull on the weighted mean, so that a slice stands out as it would in the population.
            mean = design.average(values)
            values = mean + (values - mean) * design.weights / design.weights.mean()
        return slicer.searcher.search(values, most)

    def filled(losses: Losses) -> np.ndarray:
        counted = losses.counted[rows]
        found = confirmation.tamed(losses.values[rows][counted])
        values = np.full(len(rows), design.take(counted).average(found) if len(found) else 0.0)
        values[counted] = found
        return values

    loss = filled(own)
    if (stated := own.stated(rows)) is not None:
        yield from search(loss - confirmation.usual_loss(loss, stated, design), 2)
    yield from search(loss, MOST_OF_A_KIND)
    if rivals:
        yield from search(loss - min(map(filled, rivals), key=design.average), 2)


def _distinct(slicer: Slicer, found: list[Slice]) -> list[Slice]:
    kept: dict[Slice, np.ndarray] = {}
    for conditions in found:
        inside = slicer.inside(conditions, slicer.searched)
        if all((inside & other).sum() < _ALIKE * (inside | other).sum() for other in kept.values()):
            kept[conditions] = inside
    return list(kept)


def _faults(confirmed: list[Diagnosis]) -> dict[Diagnosis, tuple[str, ...]]:
    tests = [(each, name) for each in confirmed for name in each.signs]
    corrected = holm(each.signs[name].p for each, name in tests)
    shown = [test for test, p in zip(tests, corrected, strict=True) if p < ALPHA]
    return {each: tuple(name for found, name in shown if found is each) for each in confirmed}


def _merged(faults: dict[Diagnosis, tuple[str, ...]]) -> list[Diagnosis]:
    """Without the slices that look bad only through the cases that they share with a clearer one."""

    def clarity(each: Diagnosis) -> tuple[bool, float]:
        return not faults[each], min((each.signs[name].p for name in faults[each]), default=each.p)

    kept: list[Diagnosis] = []
    for each in sorted(faults, key=clarity):
        if sum(bool(faults[other]) == bool(faults[each]) for other in kept) == MOST_OF_A_KIND:
            continue
        alone = each.outside(kept) if kept else each
        own_part = 3 * len(alone.here) >= len(each.here) and alone.p < ALPHA
        if own_part and (not faults[each] or any(sign.p < ALPHA for sign in alone.signs.values())):
            kept.append(each)
    return kept


def _spot(evaluation: Evaluation, slicer: Slicer, found: Diagnosis, faults: tuple[str, ...]) -> WeakSpot:
    own, conditions, setup = found.own, found.conditions, evaluation.setup
    inside = slicer.inside(conditions)
    training = None
    if faults and setup.training:
        count = slicer.count_in(conditions, evaluation.tables(setup.training))
        training = None if count is None else (count, setup.training.rows)
    surprises = suspected_labels(evaluation).found if faults else None
    main = (
        evaluation.supplied.estimate(own.who.name, evaluation.main, found.here),
        evaluation.supplied.estimate(own.who.name, evaluation.main, found.rows[~found.inside]),
    )
    if evaluation.main.name == "mae":  # It is the slice's own loss, and one figure must not get two ranges.
        main = found.contrast.inside, found.contrast.rest
    return WeakSpot(
        model=own.who,
        words=slicer.words(conditions),
        columns=tuple(each.feature for each in conditions),
        selection=slicer.selection(conditions),
        cases=int(inside.sum()),
        portion=slicer.design.take(found.rows).average(found.inside),
        inside=found.contrast.inside,
        rest=found.contrast.rest,
        overall=confirmation.average(own.values[found.rows], slicer.design.take(found.rows)),
        unit="share" if own.values.dtype == bool else "amount" if evaluation.task.numeric else "index",
        main=main,
        faults=faults,
        signs=found.signs,
        rival=found.rival.who if found.rival else None,
        rival_suffers=found.rival_suffers,
        shift=found.shift if "bias" in faults else 0.0,
        disputed=bool(surprises and surprises.too_many and inside[surprises.rows].mean() > 2 * inside.mean()),
        training=training,
    )
