"""A criterion set in advance can be moved without an edit: by undo, or through what its words refer to."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from workbench.domain.criterion import MAIN, Criterion, Referent, Subject
from workbench.domain.labels import label_key
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.setup import Column, Scenario, Setup
from workbench.engine.run import plan
from workbench.tasks.glossary import refers_to


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _grouping(column: Column, has_reference: bool) -> tuple[object, ...]:
    reference = [("reference", column.reference)] if has_reference and column.reference else []
    return *column.bands, *reference, *sorted(each.group for each in column.set_aside)


def _meanings(criterion: Criterion, setup: Setup) -> Iterator[tuple[Subject, object, object]]:
    """Each thing that its words refer to: the subject, which one of that kind, and how it stands."""
    metric = setup.main_measure if criterion.metric == MAIN else criterion.metric
    settings = refers_to(metric or "")
    yield "outcome", "", setup.outcome
    if criterion.metric == MAIN:
        yield "main", "", metric
    if "positive" in settings:
        yield "positive", "", label_key(setup.positive)
    # Until it is known there is no figure, so saying which it is moves nothing.
    if "favourable" in settings and setup.favourable is not None:
        yield "favourable", "", label_key(setup.favourable)
    if "exposure" in settings and setup.review.exposure:
        yield "exposure", "", (setup.review.exposure, setup.review.loss_share)
    if criterion.form == "current":
        yield "current", "", [plan.identity(spec)[1:] for spec in setup.models if spec.current]
    # A further rival, group or scenario only raises the bar, so each is followed on its own.
    if criterion.form == "baselines":
        rivals = [*["built in"] * setup.baselines, *(rule.text for rule in setup.review.rules)]
        yield from (("rivals", each, "") for each in rivals)
    if criterion.column or criterion.form == "gap" or "groups" in settings:
        names = (
            [name for name in setup.groups if name == criterion.column]
            if criterion.column
            else setup.protected
        )
        yield from (("groups", name, _grouping(setup.column(name), "groups" in settings)) for name in names)
    scenarios: list[Scenario | LanguageScenario] = [
        *setup.scenarios,
        *(p for p in setup.probes if p.included),
    ]
    for each in scenarios:
        if criterion.covers(each.name):
            yield "scenario", each.name, each.model_dump_json(exclude={"title", "summary"})


def _digest(value: object) -> str:
    """A study may be mailed without its models' paths, or some of its columns."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def _referents(criterion: Criterion, setup: Setup) -> list[Referent]:
    return [
        Referent(subject=subject, which=_digest(which), state=_digest(state))
        for subject, which, state in _meanings(criterion, setup)
    ]


def _moved(criterion: Criterion, old: Setup, new: Setup) -> tuple[Referent, ...]:
    """How things first stood, of those that stand otherwise now. Changing one back clears it."""
    first = {(each.subject, each.which): each for each in (*_referents(criterion, old), *criterion.moved)}
    present = _referents(criterion, new)
    return tuple(each for each in first.values() if each not in present)


def on_record(old: Setup, new: Setup, has_results: Callable[[Criterion], bool]) -> Setup:
    """The new settings, with what they do to the criteria that were set in advance of their results."""

    def in_advance(criterion: Criterion) -> bool:
        return not (criterion.late or criterion.example) and has_results(criterion)

    before = {(each.demand, each.set_at): each for each in old.review.criteria if in_advance(each)}
    kept = []
    for each in new.review.criteria:
        if not in_advance(each):
            kept.append(each)
        elif earlier := before.pop((each.demand, each.set_at), None):
            kept.append(each.but(moved=_moved(earlier, old, new)))
        else:
            kept.append(each.demand.but(set_at=now(), late=True))
    kept += [each.but(withdrawn_at=each.withdrawn_at or now()) for each in before.values()]
    return new if tuple(kept) == new.review.criteria else new.with_review(criteria=tuple(kept))
