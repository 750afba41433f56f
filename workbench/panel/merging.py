"""Taking back a rater's work. Files can come in any order and any number of times, with one result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.rating.history import traced
from workbench.domain.rating.packet import FLAGGED, SKIPPED, Entry, Returned
from workbench.domain.rating.panel import PanelRecord, Rater, Rating
from workbench.domain.wording import shortened
from workbench.panel import messages
from workbench.panel.blinding import sided, unblinded


@dataclass(frozen=True)
class Merged:
    """How many items a merge rated for the first time, changed, and left as they were."""

    who: str
    new: int
    changed: int
    same: int
    note: Message = NO_MESSAGE

    def describe(self) -> Message:
        if self.new or self.changed:
            return joined(messages.ratings_merged(self.who, self.new, self.changed, self.same), self.note)
        empty = NO_MESSAGE if self.same else messages.no_ratings()
        return joined(messages.nothing_new(self.who, self.same), self.note or empty)


def _content(entry: Entry | None) -> tuple[object, ...]:
    return tuple(sorted(entry.parts.items())) if entry else ()


def tally(who: str, before: PanelRecord, offered: Sequence[Rating], added: Sequence[Rating]) -> Merged:
    """Counts how many of the offered ratings are new, changed or known already."""
    after, new, changed, same = PanelRecord(before.panel, (*before.history, *added)).current, 0, 0, 0
    for key in {(rating.item, rating.rater) for rating in offered}:
        old, now = _content(before.current.get(key)), _content(after.get(key))
        if old == now:
            same += bool(now)
        elif key in before.current:
            changed += 1
        else:
            new += 1
    return Merged(who, new, changed, same)


def _identity(rating: Rating) -> tuple[object, ...]:
    replaces = None if rating.replaces is None else tuple(sorted(rating.replaces.items()))
    return rating.item, rating.at, rating.seconds, _content(rating), replaces


def _offered(
    record: PanelRecord, rater: Rater, entries: Sequence[Entry]
) -> tuple[list[Rating], list[Message]]:
    """The entries as ratings, less whatever the panel cannot take; and what that was."""
    ratings, faults = [], {}
    queue = {
        each.id: (number, each) for own in (rater.retired, rater.queue) for number, each in enumerate(own, 1)
    }
    for entry in entries:
        if entry.item not in queue:
            continue
        number, given = queue[entry.item]
        rubric = record.panel.rubric_of(record.items[given.item])
        asked = {q.key: q for q in rubric.asked(len(record.items[given.item].answers))}
        bad = {k: v for k, v in entry.answers.items() if k not in asked or not asked[k].accepts(v)}
        for key, value in bad.items():
            question = asked[key].title if key in asked else shortened(key, 40)
            faults[number, key, value] = messages.answer_not_offered(number, question, value)
        parts = {*asked, SKIPPED, FLAGGED} - set(bad)
        sound = entry.but(
            answers={key: value for key, value in entry.answers.items() if key in parts},
            replaces={part: old for part, old in (entry.replaces or {}).items() if part in parts},
        )
        ratings.append(unblinded(rubric, rater, given, sound, "packet"))
    strays = len({entry.item for entry in entries} - set(queue))
    return ratings, [*faults.values(), *[messages.items_not_given(strays, rater.name)] * bool(strays)]


def _conflicts(record: PanelRecord, rater: Rater, items: set[str]) -> Iterator[Message]:
    """In the rater's own terms: their numbers for the items, and the sides as they saw them."""
    rubric = record.panel.rubric
    for number, given in enumerate(rater.queue, 1):
        rivals = record.conflicts.get((given.item, rater.id), {}) if given.item in items else {}
        for question in (each for each in rubric.measured if each.key in rivals):
            key = question.key
            values = (*rivals[key], record.current[given.item, rater.id].answers[key])
            *said, counts = (question.words_for(sided(rubric, {key: v}, given.swapped)[key]) for v in values)
            yield messages.two_answers(rater.name, number, question.title, said, counts)


def merged(
    record: PanelRecord,
    returned: Returned,
    file_name: str,
    rows: Sequence[Entry] = (),
    faults: Sequence[Message] = (),
) -> tuple[list[Rating], Merged]:
    """The ratings to add to the history. `rows` are all of a workbook's; `faults`, what could not be read."""
    panel = record.panel
    if returned.panel != panel.id:
        raise InputError(messages.other_panel(file_name, returned.title, returned.title == panel.title))
    if (rater := panel.rater(returned.rater)) is None:
        raise InputError(messages.unknown_rater(file_name, returned.rater_name))
    offered, refused = _offered(record, rater, traced(returned.entries))
    known = {_identity(rating) for rating in record.history if rating.rater == rater.id}
    # An entry that the study holds whole, as it does an imported one, has only been there and back.
    fresh = {_identity(r): r for r in offered if r.replaces and _identity(r.but(replaces=None)) not in known}
    added = [rating for identity, rating in fresh.items() if identity not in known]
    after, shown = PanelRecord(panel, (*record.history, *added)), _offered(record, rater, rows)[0]
    # A workbook cannot show whether a cell was left alone or changed back, so the organiser is told.
    behind = {
        row.item
        for row in shown
        if (now := after.current.get((row.item, rater.id))) and now.at <= row.at
        if (row.item, rater.id) not in after.conflicts
        if any(value.split() != row.answers.get(key, "").split() for key, value in now.answers.items())
    }
    counted = [*offered, *(row for row in shown if row.item not in behind)]
    note = joined(
        *_conflicts(after, rater, {rating.item for rating in offered}),
        messages.later_ratings_kept(len(behind)) if behind else NO_MESSAGE,
        messages.left_unmerged(file_name, (*faults, *refused)) if faults or refused else NO_MESSAGE,
    )
    return added, replace(tally(rater.name, record, counted, added), note=note)
