"""One rater at work on a packet. Each change is saved before it takes effect."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from workbench.domain.rating.history import as_fields, by_item, replaced, standing
from workbench.domain.rating.packet import FLAGGED, SKIPPED, Entry, Packet, PacketItem
from workbench.domain.rating.rubric import YES, RubricQuestion

_LONGEST_LOOK = 600.0
"""Seconds. Anything longer was a break."""


def moment_after(earlier: Entry | None) -> datetime:
    """Now, unless a clock has gone back: the newest entry must be the one that counts."""
    now = datetime.now(UTC)
    return now if earlier is None else max(now, earlier.at + timedelta(milliseconds=1))


@dataclass(frozen=True)
class Step:
    """One change that can be undone, by the parts of an item before it and after it."""

    place: int
    before: dict[str, str]
    after: dict[str, str]


class RatingSession:
    """`place` is one past the last item once the rater has reached the end."""

    def __init__(
        self, packet: Packet, save: Callable[[Entry], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.packet, self._save, self._clock = packet, save, clock
        self.history = list(packet.entries)
        self._standings = by_item(packet.entries, packet.rubric)
        self._steps: list[Step] = []
        self._undone: list[Step] = []
        self.tour: Sequence[int] = ()
        """The only places to stop at, until the end is reached."""
        self.place = self._next_open(-1)
        self._since = clock()

    @property
    def item(self) -> PacketItem | None:
        return self.packet.items[self.place] if self.place < len(self.packet.items) else None

    @property
    def questions(self) -> tuple[RubricQuestion, ...]:
        return self.packet.rubric.asked(len(self.item.answers)) if self.item else ()

    @property
    def entry(self) -> Entry | None:
        return self._entry_at(self.place) if self.item else None

    @property
    def answers(self) -> dict[str, str]:
        return self.entry.answers if self.entry else {}

    @property
    def conflicts(self) -> dict[str, tuple[str, ...]]:
        return self._conflicts_at(self.place) if self.item else {}

    @property
    def critical(self) -> RubricQuestion | None:
        """The first question that has been given a critical answer."""
        return next((q for q in self.questions if q.is_critical(self.answers.get(q.key))), None)

    def is_open(self, key: str) -> bool:
        return key not in self.answers or key in self.conflicts

    def comment_at(self, place: int) -> RubricQuestion | None:
        """Where words about that item go."""
        rubric, items = self.packet.rubric, self.packet.items
        asked = rubric.asked(len(items[place].answers)) if 0 <= place < len(items) else ()
        return rubric.reason if rubric.reason in asked else next((q for q in asked if q.typed), None)

    def unexplained(self, place: int) -> bool:
        """Whether it has a critical answer, and no reason for it."""
        entry, rubric = self._entry_at(place), self.packet.rubric
        if entry is None or rubric.reason is None or rubric.reason.key in entry.answers:
            return False
        return any(question.is_critical(entry.answers.get(question.key)) for question in rubric.measured)

    def _entry_at(self, place: int) -> Entry | None:
        found = self._standings.get(self.packet.items[place].id)
        return found.entry if found else None

    def _conflicts_at(self, place: int) -> dict[str, tuple[str, ...]]:
        found = self._standings.get(self.packet.items[place].id)
        return found.conflicts(self.packet.rubric) if found and found.rivals else {}

    def is_done(self, place: int) -> bool:
        entry, sides = self._entry_at(place), len(self.packet.items[place].answers)
        whole = entry is not None and self.packet.rubric.complete(sides, entry.answers)
        return whole and not self._conflicts_at(place)

    def _marked(self, mark: str) -> list[int]:
        return [at for at in range(len(self.packet.items)) if getattr(self._entry_at(at), mark, False)]

    @property
    def done(self) -> int:
        return sum(map(self.is_done, range(len(self.packet.items))))

    @property
    def skipped(self) -> list[int]:
        return [place for place in self._marked("skipped") if not self.is_done(place)]

    @property
    def flagged(self) -> list[int]:
        return self._marked("flagged")

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def loose_ends(self) -> dict[str, list[int]]:
        """The places that the last screen lists, by its heading for them."""
        skipped, begun = self.skipped, set(self._marked("answers"))
        twice = [at for at in range(len(self.packet.items)) if self._conflicts_at(at)]
        left = [at for at in range(len(self.packet.items)) if not (self.is_done(at) or at in skipped + twice)]
        found = {
            "Answered in two ways": twice,
            "Critical, with no reason": list(filter(self.unexplained, range(len(self.packet.items)))),
            "Partly rated": [at for at in left if at in begun],
            "Not rated": [at for at in left if at not in begun],
            "Skipped": skipped,
            "Flagged": self.flagged,
        }
        return {heading: places for heading, places in found.items() if places}

    @property
    def minutes_left(self) -> float | None:
        """At this rater's usual pace, once there is one."""
        entries = (each.entry for each in self._standings.values())
        times = sorted(entry.seconds for entry in entries if entry.seconds and entry.answers)
        left = len(self.packet.items) - self.done - len(self.skipped)
        return times[len(times) // 2] * left / 60 if len(times) >= 5 else None

    def _next_open(self, after: int) -> int:
        count, skipped = len(self.packet.items), set(self.skipped)
        places = (*range(after + 1, count), *range(min(after + 1, count)))
        return next((place for place in places if place not in skipped and not self.is_done(place)), count)

    def _write(self, parts: dict[str, str]) -> None:
        assert self.item
        id, old, now = self.item.id, self.entry, self._clock()
        seconds = ((old and old.seconds) or 0) + min(now - self._since, _LONGEST_LOOK)
        entry = Entry(
            item=id,
            at=moment_after(old),
            seconds=round(seconds, 2),
            replaces=replaced(self._standings.get(id), parts),
            **as_fields((old.parts if old else {}) | parts),
        )
        self._save(entry)
        self.history.append(entry)
        self._standings[id] = standing([each for each in self.history if each.item == id], self.packet.rubric)
        self._since = now

    def _change(self, parts: dict[str, str], *, join: bool = False) -> None:
        had = self.entry.parts if self.entry else {}
        before = {part: had.get(part, "") for part in parts}
        self._write(parts)
        last = self._steps[-1] if self._steps else None
        if join and last and (last.place, last.after.keys()) == (self.place, parts.keys()):
            before = self._steps.pop().before
        self._steps.append(Step(self.place, before, parts))
        self._undone.clear()

    def answer(self, key: str, value: str, *, join: bool = False) -> None:
        """An empty value clears the answer. `join` makes it one step of undo with the change before it."""
        assert self.item
        parts = {key: value if value.strip() else ""}
        if parts[key] != self.answers.get(key, "") or key in self.conflicts:
            answers = as_fields(self.answers | parts)["answers"]
            complete = self.packet.rubric.complete(len(self.item.answers), answers)
            unskipped = {SKIPPED: ""} if complete and self.entry and self.entry.skipped else {}
            self._change(parts | unskipped, join=join)

    def flag(self) -> None:
        self._change({FLAGGED: "" if self.entry and self.entry.flagged else YES})

    def skip(self) -> None:
        if not self.is_done(self.place) and not (self.entry and self.entry.skipped):
            self._change({SKIPPED: YES})
        self.move_on()

    def go(self, place: int) -> None:
        self.place, self._since = min(max(place, 0), len(self.packet.items)), self._clock()
        self.tour = self.tour if self.place in self.tour else ()

    def go_through(self, places: Sequence[int], first: int) -> None:
        self.tour = places
        self.go(first)

    def turn(self, by: int) -> None:
        """One item on or back. Either end of a tour leads to the last screen."""
        ahead = [place for place in self.tour[::by] if (place - self.place) * by > 0]
        self.go(next(iter(ahead), len(self.packet.items)) if self.tour else self.place + by)

    def move_on(self) -> None:
        """To the next item of the tour, or else the next that is neither rated nor skipped."""
        if self.tour:
            self.turn(1)
        else:
            self.go(self._next_open(self.place))

    def undo(self) -> Step:
        """Goes back to the item last changed. The change stays in its history."""
        step = self._steps[-1]
        self.go(step.place)
        self._write(step.before)
        self._undone.append(self._steps.pop())
        return step

    def redo(self) -> Step:
        step = self._undone[-1]
        self.go(step.place)
        self._write(step.after)
        self._steps.append(self._undone.pop())
        return step
