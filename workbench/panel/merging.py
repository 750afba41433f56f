"""Taking back a rater's work. It is all accepted or all refused, and taking it twice changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Entry, Returned
from workbench.domain.rating.panel import PanelRecord, Rating
from workbench.domain.wording import counted, quoted, shortened
from workbench.panel.blinding import unblinded


@dataclass(frozen=True)
class Merged:
    """How many items a merge rated for the first time, changed, and left as they were."""

    who: str
    new: int
    changed: int
    same: int
    note: str = ""

    def describe(self) -> str:
        return f"{self._counts()} {self.note}".strip()

    def _counts(self) -> str:
        if not (self.new or self.changed):
            had = f"Its {counted(self.same, 'rating')} {'was' if self.same == 1 else 'were'} here already."
            said = had if self.same else "It holds no ratings." * (not self.note)
            return f"{self.who}: nothing new. {said}".strip()
        parts = [counted(self.new, "new rating")] * bool(self.new)
        parts += [f"{self.changed:,} changed"] * bool(self.changed)
        parts += [f"{self.same:,} here already"] * bool(self.same)
        return f"{self.who}: {', '.join(parts)}."


def _content(rating: Rating | None) -> tuple[object, ...]:
    return (
        (tuple(sorted(rating.answers.items())), rating.skipped, rating.flagged)
        if rating
        else ((), False, False)
    )


def tally(who: str, before: PanelRecord, offered: Sequence[Rating], added: Sequence[Rating]) -> Merged:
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
    note = (
        f"For {counted(behind, 'item')}, the workbook is as it was sent out, but the study has a later "
        "rating, which is kept. If the rater meant to take that back, send them a new workbook."
    )
    return replace(found, same=found.same + same, note=note * bool(behind))


def merged(
    record: PanelRecord, returned: Returned, file_name: str, untouched: Sequence[Entry] = ()
) -> tuple[list[Rating], Merged]:
    """The ratings to add to the history. `untouched` are a workbook's items that are as they were sent."""
    panel, name = record.panel, quoted(file_name)
    if returned.panel != panel.id:
        other = " of the same name" if returned.title == panel.title else ""
        raise InputError(
            f"{name} belongs to the panel {quoted(shortened(returned.title, 80))}, not to this one{other}. "
            "Nothing was taken from it."
        )
    if (rater := panel.rater(returned.rater)) is None:
        raise InputError(f"{name} is from {quoted(returned.rater_name)}, who is not on this panel.")
    queue, offered = {each.id: each for each in rater.queue}, []
    for entry in returned.entries:
        if (given := queue.get(entry.item)) is None:
            raise InputError(
                f"{name} holds an item that {rater.name} was not given. Nothing was taken from it."
            )
        asked = {q.key: q for q in panel.rubric.asked(len(record.items[given.item].answers))}
        for key, value in entry.answers.items():
            if key not in asked or not asked[key].accepts(value):
                raise InputError(
                    f"{name} answers {quoted(asked[key].title if key in asked else shortened(key, 40))} with "
                    f"{quoted(shortened(value, 40))}, which the rubric does not offer. Nothing was "
                    "taken from it."
                )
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
