"""One rater at work on a packet. Each change is saved before it takes effect."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from workbench.domain.rating.packet import Entry, Packet, PacketItem
from workbench.domain.rating.panel import latest
from workbench.domain.rating.rubric import RubricQuestion

_LONGEST_LOOK = 600.0
"""Seconds. Anything longer was a break."""


def moment_after(earlier: Entry | None) -> datetime:
    """Now, unless a clock has gone back: the newest entry must be the one that counts."""
    now = datetime.now(UTC)
    return now if earlier is None else max(now, earlier.at + timedelta(milliseconds=1))


class RatingSession:
    """`place` is one past the last item once the rater has reached the end."""

    def __init__(
        self, packet: Packet, save: Callable[[Entry], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.packet, self._save, self._clock = packet, save, clock
        self.history = list(packet.entries)
        self._entries = latest(packet.entries)
        self._undo: list[tuple[int, Entry | None]] = []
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
        return self._entries.get(self.item.id) if self.item else None

    @property
    def answers(self) -> dict[str, str]:
        return self.entry.answers if self.entry else {}

    def is_done(self, place: int) -> bool:
        item = self.packet.items[place]
        entry = self._entries.get(item.id)
        return entry is not None and self.packet.rubric.complete(len(item.answers), entry.answers)

    def _marked(self, mark: str) -> list[int]:
        entries = (self._entries.get(item.id) for item in self.packet.items)
        return [place for place, entry in enumerate(entries) if entry and getattr(entry, mark)]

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
        return bool(self._undo)

    @property
    def minutes_left(self) -> float | None:
        """At this rater's usual pace, once there is one."""
        times = sorted(entry.seconds for entry in self._entries.values() if entry.seconds and entry.answers)
        left = len(self.packet.items) - self.done - len(self.skipped)
        return times[len(times) // 2] * left / 60 if len(times) >= 5 else None

    def _next_open(self, after: int) -> int:
        count, skipped = len(self.packet.items), set(self.skipped)
        places = (*range(after + 1, count), *range(min(after + 1, count)))
        return next((place for place in places if place not in skipped and not self.is_done(place)), count)

    def _write(self, **changes: Any) -> None:
        assert self.item
        old, now = self.entry, self._clock()
        seconds = ((old and old.seconds) or 0) + min(now - self._since, _LONGEST_LOOK)
        fields = (dict(old) if old else {"item": self.item.id}) | changes
        entry = Entry.model_validate(fields | {"at": moment_after(old), "seconds": round(seconds, 2)})
        self._save(entry)
        self._entries[entry.item], self._since = entry, now
        self.history.append(entry)

    def _change(self, *, join: bool = False, **changes: Any) -> None:
        old = self.entry
        self._write(**changes)
        if not (join and self._undo and self._undo[-1][0] == self.place):
            self._undo.append((self.place, old))

    def answer(self, key: str, value: str, *, join: bool = False) -> None:
        """An empty value clears the answer. `join` makes it one step of undo with the change before it."""
        answers = {k: v for k, v in (self.answers | {key: value}).items() if v.strip()}
        if answers != self.answers:
            complete = self.packet.rubric.complete(len(self.packet.items[self.place].answers), answers)
            skipped = bool(self.entry and self.entry.skipped) and not complete
            self._change(answers=answers, skipped=skipped, join=join)

    def flag(self) -> None:
        self._change(flagged=not (self.entry and self.entry.flagged))

    def skip(self) -> None:
        if not self.is_done(self.place) and not (self.entry and self.entry.skipped):
            self._change(skipped=True)
        self.move_on()

    def go(self, place: int) -> None:
        self.place, self._since = min(max(place, 0), len(self.packet.items)), self._clock()

    def move_on(self) -> None:
        """To the next item that is neither rated nor skipped."""
        self.go(self._next_open(self.place))

    def undo(self) -> None:
        """Goes back to the item last changed. The change stays in its history."""
        if self._undo:
            place, old = self._undo[-1]
            self.go(place)
            was = dict(old) if old else {"answers": {}, "skipped": False, "flagged": False}
            self._write(**{name: was[name] for name in ("answers", "skipped", "flagged")})
            self._undo.pop()
