"""Small helpers that keep sentences grammatical."""

import re
from collections.abc import Iterable
from datetime import date, datetime


def quoted(text: object) -> str:
    """None, which a message's private field is in a report, gives an ellipsis."""
    return f"“{'…' if text is None else text}”"


def such_as(example: object) -> str:
    """An example to follow a noun, or nothing where it is withheld."""
    return "" if example is None else f", such as {quoted(example)},"


def lowered(sentence: str) -> str:
    """For the middle of another sentence."""
    return sentence[:1].lower() + sentence[1:]


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun, in the singular or the plural."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], *, most: int = 6, last: str = "and") -> str:
    """Items as "a, b and c". Those past `most` are only counted."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def shortened(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def amount(number: float) -> str:
    """A quantity to about three figures, never in scientific notation at everyday sizes."""
    if abs(number) >= 100:
        return f"{number:,.0f}" if abs(number) < 1e15 else f"{number:.3g}"
    return f"{number:.3g}"


def calendar_day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def day(moment: datetime) -> str:
    """A moment in UTC, to the minute."""
    return f"{moment.day} {moment:%B %Y at %H:%M} UTC"


def duration(seconds: float) -> str:
    """In the largest unit that gives a whole number."""
    for size, unit in ((3_600, "hour"), (60, "minute"), (1, "second")):
        if seconds % size == 0:
            return counted(int(seconds // size), unit)
    return f"{seconds:g} seconds"


def without_folder(model: str) -> str:
    """A local server or a log may call a model by its file's path. `owner/model` on a hub is no path."""
    is_path = re.search(r"^[/~.]|\\|//|^[A-Za-z]:/|/.*\.(gguf|bin|safetensors)$", model)
    return re.split(r"[/\\]", model.rstrip("/\\"))[-1] or model if is_path else model
