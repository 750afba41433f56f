"""Taking back a rater's work. It is all accepted or all refused, and taking it twice changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.rating.packet import Entry, Returned
from workbench.domain.rating.panel import PanelRecord, Rating
from workbench.domain.wording import shortened
from workbench.panel import messages
from workbench.panel.blinding import unblinded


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


def _content(rating: Rating | None) -> tuple[object, ...]:
    return (
        (tuple(sorted(rating.answers.items())), rating.skipped, rating.flagged)
        if rating
        else ((), False, False)
    )


def tally(who: str, before: PanelRecord, offered: Sequence[Rating], added: Sequence[Rating]) -> Merged:
    """Counts how many of the offered ratings are new, changed or known already."""
    after, new, changed, same = PanelRecord(before.panel, (*before.history, *added)).current, 0, 0, 0
    for key in {(rating.item, rating.rater) for rating in offered}:
        old, now = _content(before.current.get(key)), _content(after.get(key))
        if old == now:
            same += now != _content(None)
        elif key in before.current:
            changed += 1
        else:
            new += 1
    return Merged(who, new, changed, same)


def _with_untouched(found: Merged, record: PanelRecord, untouched: Sequence[Rating]) -> Merged:
    """A workbook cannot show whether a cell was left alone or changed back, so the organiser is told."""
    pairs = [(each, record.current.get((each.item, each.rater))) for each in untouched]
    same = sum(_content(each) == _content(now) != _content(None) for each, now in pairs)
    behind = sum(bool(now and now.at < each.at and _content(each) != _content(now)) for each, now in pairs)
    note = messages.later_ratings_kept(behind) if behind else NO_MESSAGE
    return replace(found, same=found.same + same, note=note)


def merged(
    record: PanelRecord, returned: Returned, file_name: str, untouched: Sequence[Entry] = ()
) -> tuple[list[Rating], Merged]:
    """The ratings to add to the history. `untouched` are a workbook's items that are as they were sent."""
    panel = record.panel
    if returned.panel != panel.id:
        raise InputError(messages.other_panel(file_name, returned.title, returned.title == panel.title))
    if (rater := panel.rater(returned.rater)) is None:
        raise InputError(messages.unknown_rater(file_name, returned.rater_name))
    queue, offered = {each.id: each for each in rater.queue}, []
    for entry in returned.entries:
        if (given := queue.get(entry.item)) is None:
            raise InputError(messages.item_not_given(file_name, rater.name))
        asked = {q.key: q for q in panel.rubric.asked(len(record.items[given.item].answers))}
        for key, value in entry.answers.items():
            if key not in asked or not asked[key].accepts(value):
                question = asked[key].title if key in asked else shortened(key, 40)
                raise InputError(messages.answer_not_offered(file_name, question, value))
        offered.append(unblinded(panel.rubric, rater, given, entry, "packet"))
    own = [rating for rating in record.history if rating.rater == rater.id]
    seen, touched = {(r.item, r.at, _content(r)) for r in own}, {rating.item for rating in own}
    added = []
    for rating in offered:
        mark = rating.item, rating.at, _content(rating)
        if mark not in seen and (rating.item in touched or _content(rating) != _content(None)):
            added.append(rating)
            seen.add(mark)
            touched.add(rating.item)
    as_sent = [
        unblinded(panel.rubric, rater, queue[e.item], e, "packet") for e in untouched if e.item in queue
    ]
    return added, _with_untouched(tally(rater.name, record, offered, added), record, as_sent)
