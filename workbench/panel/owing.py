"""Who still owes what, and a reminder to send them."""

from dataclasses import dataclass
from datetime import datetime

from workbench.domain.rating.panel import ORGANISER, PanelRecord, Rater
from workbench.domain.wording import counted, listed


@dataclass(frozen=True)
class Owed:
    """Items by their numbers in the rater's own file."""

    numbers: dict[str, list[int]]
    """By what is wrong with them."""
    last_heard: datetime | None

    def __bool__(self) -> bool:
        return bool(self.numbers)

    def describe(self) -> str:
        return listed(f"{len(numbers):,} {state}" for state, numbers in self.numbers.items())


def owed_by(record: PanelRecord, rater: Rater) -> Owed:
    numbers: dict[str, list[int]] = {}
    for number, each in enumerate(rater.queue if rater.active else (), 1):
        rating = record.current.get((each.item, rater.id))
        rivals = record.conflicts.get((each.item, rater.id), {})
        settled = record.current.get((each.item, ORGANISER))
        if set(rivals).difference(settled.answers if settled else ()):
            state = "answered in two ways"
        elif record.finished(rating):
            continue
        elif rating and rating.skipped:
            state = "skipped"
        else:
            state = "partly rated" if rating and rating.answers else "not begun"
        numbers.setdefault(state, []).append(number)
    return Owed(numbers, max((each.at for each in record.history if each.rater == rater.id), default=None))


def _runs(numbers: list[int]) -> str:
    known = set(numbers)
    starts, ends = ([n for n in numbers if n + step not in known] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True))


def reminder(record: PanelRecord, rater: Rater) -> str:
    """It names no model, and says nothing of anyone's ratings."""
    owed = owed_by(record, rater).numbers
    lines = (f"- {state.capitalize()}: {'item' + 's' * (len(n) > 1)} {_runs(n)}" for state, n in owed.items())
    return "\n".join(
        (
            f"Dear {rater.name},",
            "",
            f"For “{record.panel.title}”, we still need your ratings of "
            f"{sum(map(len, owed.values())):,} of your {counted(len(rater.queue), 'item')}:",
            *lines,
            "",
            "If you have rated them already, please save your ratings and send us the file. If your file "
            "lacks any of them, ask us for a new one.",
            "",
            "Thank you.",
        )
    )
