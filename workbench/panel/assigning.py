"""Sharing items out among raters, each in an order and with sides of their own."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from workbench.domain.errors import InputError
from workbench.domain.rating.panel import Assignment, Item, Rater
from workbench.panel import messages
from workbench.panel.case_sampling import new_id


def reads(rater: Rater, language: str) -> bool:
    """A rater with no languages listed is given any case, and a case with no language goes to anyone."""
    known = {each.strip().casefold() for each in rater.languages}
    return not known or not language or language.strip().casefold() in known


def _by_case(items: Iterable[Item]) -> dict[int, list[Item]]:
    cases: dict[int, list[Item]] = {}
    for item in items:
        if not item.alike:
            cases.setdefault(item.row, []).append(item)
    return cases


def queued(rater: Rater, items: Iterable[Item], chance: random.Random) -> Rater:
    """With these items after any that they have. Answers to one case stay together, so it is read once."""
    had = {each.item for each in rater.queue}
    cases = list(_by_case(item for item in items if item.id not in had).values())
    chance.shuffle(cases)
    order = [item for case in cases for item in chance.sample(case, len(case))]
    # Each model is on the left as often as on the right, so that a liking for one side cancels.
    swapped: dict[str, bool] = {}
    pairs: dict[tuple[str, ...], list[str]] = {}
    for item in order:
        if len(item.answers) == 2:
            pairs.setdefault(tuple(answer.model for answer in item.answers), []).append(item.id)
    for ids in pairs.values():
        start = chance.randrange(2)
        swapped |= {id: bool(place % 2) for place, id in enumerate(chance.sample(ids, len(ids)), start)}
    added = (
        Assignment(id=new_id(chance), item=item.id, swapped=swapped.get(item.id, False)) for item in order
    )
    return rater.but(queue=(*rater.queue, *added))


def assigned(
    raters: Sequence[Rater],
    items: Sequence[Item],
    per_item: int,
    languages: Mapping[int, str],
    chance: random.Random,
) -> tuple[Rater, ...]:
    """All the answers to one case go to the same raters, so that harshness cancels between models."""
    given: dict[str, list[Item]] = {rater.id: [] for rater in raters}
    met: Counter[frozenset[str]] = Counter()

    def able(row: int) -> list[str]:
        return [r.id for r in raters if r.active and reads(r, languages.get(row, ""))]

    cases = _by_case(item for item in items if item.drawn != "check")
    # Cases that few can read go first, while those raters still have room.
    for row in sorted(cases, key=lambda row: len(able(row))):
        if not (free := able(row)):
            raise InputError(messages.no_rater_reads(languages.get(row, "")))
        chosen: list[str] = []
        chance.shuffle(free)
        while free and len(chosen) < per_item:
            # Partners change, so that every rater can be compared with every other.
            best = min(free, key=lambda id: (len(given[id]), sum(met[frozenset((id, c))] for c in chosen)))
            met.update(frozenset((best, other)) for other in chosen)
            free.remove(best)
            chosen.append(best)
        for id in chosen:
            given[id] += cases[row]
    for item in items:
        for id in able(item.row) if item.drawn == "check" else ():
            given[id].append(item)
    return tuple(queued(rater, given[rater.id], chance) for rater in raters)


def handed_over(
    raters: Sequence[Rater], items: Sequence[Item], languages: Mapping[int, str], chance: random.Random
) -> tuple[Rater, ...]:
    """Each case goes to whoever has least to do, of those who can read it and lack it."""
    given: dict[str, list[Item]] = {rater.id: [] for rater in raters}
    had = {rater.id: {each.item for each in rater.queue} for rater in raters}
    for row, case in _by_case(items).items():
        able = (r.id for r in raters if r.active and reads(r, languages.get(row, "")))
        if free := [id for id in able if not any(item.id in had[id] for item in case)]:
            given[min(free, key=lambda id: len(had[id]) + len(given[id]))] += case
    return tuple(queued(rater, given[rater.id], chance) for rater in raters)
