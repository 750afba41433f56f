"""Whether two logs ask the same question under one id. Each may wrap it in a template of its own."""

from collections import Counter
from dataclasses import dataclass

from workbench.intake.reading.logs.record import Log, Sample

Key = tuple[str, int, str, tuple[str, ...]]
_TELLING = 12
"""Characters. A shorter part, such as a number, could stand in any question."""


def _plain(text: str) -> str:
    return " ".join(text.split())


def _shared_start(texts: list[str]) -> int:
    first, last = min(texts), max(texts)
    return next((place for place, letter in enumerate(first) if letter != last[place]), len(first))


@dataclass(frozen=True)
class LoggedQuestion:
    sample: Sample
    text: str
    core: str
    """Without the start and the end that all of the log's cases share."""

    def same_as(self, other: "LoggedQuestion") -> bool:
        if self.text == other.text:
            return True
        mine, theirs = self.sample.fields, other.sample.fields
        shown = [name for name in mine.keys() & theirs.keys() if self._shows(name) or other._shows(name)]
        if any(_plain(str(mine[name])) != _plain(str(theirs[name])) for name in shown):
            return False
        # However short, a question is the same if all that varies in it is, and that is more than a number.
        if self.core == other.core and self.core.strip("0123456789., "):
            return True
        return bool(shown and mine == theirs) or self._within(other) or other._within(self)

    def _shows(self, name: str) -> bool:
        value = self.sample.fields[name]
        return isinstance(value, str) and bool(value.strip()) and _plain(value) in self.text

    def _within(self, other: "LoggedQuestion") -> bool:
        parts = (self.text, self.core if len(self.core) >= _TELLING else "")
        return any(part and part in other.text for part in parts)


def by_key(log: Log) -> dict[Key, LoggedQuestion]:
    uses = Counter(prompt for _, prompt in {(each.id, each.prompt) for each in log.samples})

    def text(sample: Sample) -> str:
        # A last message such as "Go on" leaves the question in the earlier ones.
        earlier = [m["content"] for m in sample.earlier if m["role"] != "system" and uses[sample.prompt] > 1]
        return _plain(" ".join((*earlier, sample.prompt)))

    texts = list(map(text, log.samples))
    start = _shared_start(texts)
    end = _shared_start([each[start:][::-1] for each in texts])
    return {
        (s.id, s.repeat, s.expected, s.options): LoggedQuestion(s, whole, whole[start : len(whole) - end])
        for s, whole in zip(log.samples, texts, strict=True)
    }
