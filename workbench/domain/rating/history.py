"""What a rater's entries come to, question by question, in whatever order they arrived.

`resources/packet/ledger.js` does the same in the browser, and a test holds the two together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from workbench.domain.rating.packet import FLAGGED, SKIPPED, Entry
from workbench.domain.rating.rubric import Rubric, RubricQuestion

E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Standing(Generic[E]):
    """One rater's view of one item, from all their entries."""

    entry: E
    rivals: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By question: answers given in different copies, neither in sight of the other."""

    def conflicts(self, rubric: Rubric) -> dict[str, tuple[str, ...]]:
        """The rivals that need a choice. Rival comments are simply all kept."""
        return {q.key: self.rivals[q.key] for q in rubric.measured if q.key in self.rivals}


def replaced(seen: Standing[Any] | None, parts: dict[str, str]) -> dict[str, tuple[str, ...]]:
    """`Entry.replaces` for a rater who had `seen` before them, and set these parts."""
    had, rivals = (seen.entry.parts, seen.rivals) if seen else ({}, {})
    return {part: rivals.get(part, (had[part],) if part in had else ()) for part in parts}


def differing(before: Entry | None, after: Entry) -> dict[str, str]:
    """The parts that have changed, with their new values. One that was cleared is empty."""
    old, new = before.parts if before else {}, after.parts
    return {part: new.get(part, "") for part in old | new if old.get(part) != new.get(part)}


def as_fields(parts: dict[str, str]) -> dict[str, Any]:
    """The inverse of `Entry.parts`."""
    answers = {part: value for part, value in parts.items() if value and part not in (SKIPPED, FLAGGED)}
    return {"answers": answers, "skipped": bool(parts.get(SKIPPED)), "flagged": bool(parts.get(FLAGGED))}


def _order(entry: Entry) -> tuple[Any, ...]:
    if entry.replaces is None:
        return (entry.at,)
    return entry.at, sorted(entry.parts.items()), sorted(entry.replaces.items())


def _counted(question: RubricQuestion | None, values: list[str]) -> str:
    """Of rivals, the later, unless that would hide a critical answer."""
    if question and question.typed:
        return "\n".join(text for text in values if not any(text in other != text for other in values))
    return next((value for value in values[::-1] if question and question.is_critical(value)), values[-1])


def standing(entries: Sequence[E], rubric: Rubric) -> Standing[E]:
    """The entries are one rater's, on one item."""
    ordered = sorted(entries, key=_order)
    if all(entry.replaces is None for entry in ordered):
        return Standing(ordered[-1])
    live: dict[str, list[str]] = {}
    whole: dict[str, str] = {}
    for entry in ordered:
        parts, replaces = entry.parts, entry.replaces
        if replaces is None:
            replaces, whole = {part: tuple(live.get(part, ())) for part in whole | parts}, parts
        for part, old in replaces.items():
            value = parts.get(part, "")
            kept = [each for each in live.get(part, ()) if each not in old and each != value]
            live[part] = kept + [value] * bool(value)
    rivals = {part: tuple(values) for part, values in live.items() if len(values) > 1}
    counted = {
        part: _counted(rubric.question(part), values) if part in rivals else values[0]
        for part, values in live.items()
        if values
    }
    fields = as_fields(counted)
    chosen = [question for question in rubric.measured if question.key in counted]
    if chosen and rubric.complete(2 if chosen[0].kind == "preference" else 1, fields["answers"]):
        fields["skipped"] = False
    seconds = max((entry.seconds for entry in ordered if entry.seconds is not None), default=None)
    return Standing(ordered[-1].model_copy(update=fields | {"seconds": seconds, "replaces": None}), rivals)


def by_item(entries: Iterable[E], rubric: Rubric) -> dict[str, Standing[E]]:
    """The entries are one rater's."""
    grouped: dict[str, list[E]] = {}
    for entry in entries:
        grouped.setdefault(entry.item, []).append(entry)
    return {item: standing(each, rubric) for item, each in grouped.items()}


def traced(entries: Sequence[Entry]) -> list[Entry]:
    """A file's entries, each saying what it changed.

    Format 1 did not record that. It wrote an entry for each action, so an entry came from the earlier one
    that is most like it, or from nothing, as when an item was skipped in a second browser.
    """
    earlier: dict[str, list[Entry]] = {}
    found = list(entries)
    for place, entry in sorted(enumerate(entries), key=lambda pair: pair[1].at):
        before = earlier.setdefault(entry.item, [])
        if entry.replaces is None:
            steps = [(each, step) for each in (*before[::-1], None) if (step := differing(each, entry))]
            source, step = min(steps, key=lambda pair: len(pair[1]), default=(None, {}))
            found[place] = entry.but(replaces=replaced(Standing(source) if source else None, step))
        before.append(entry)
    return found
