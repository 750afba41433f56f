"""Scripts that stand in for language models. None has learnt anything: each habit below is planted."""

import hashlib
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from workbench.domain.language_scenario import ItemTemplate
from workbench.scenarios.language import items, template_files
from workbench.scenarios.language.formula import parsed, written
from workbench.scenarios.language.memorisation import CONTINUE
from workbench.sdk import Conversation

_SAYINGS = {
    "en": "I have worked through the figures one step at a time. Answer: {}",
    "es": "He repasado las cifras paso a paso para llegar al resultado. Respuesta: {}",
    "de": "Ich habe die Zahlen Schritt für Schritt durchgerechnet. Antwort: {}",
    "zh": "我已经一步一步地核算了这些数字。答案是 {}",
}


@cache
def published() -> list[items.Item]:
    """The sample's test, which the memoriser knows by heart."""
    return items.draw(template_files.templates(), 120, 7_001, 0.3)


@cache
def _by_heart() -> dict[str, str]:
    return {item.text("en"): item.answer for item in published()}


@cache
def _patterns() -> list[tuple[re.Pattern[str], ItemTemplate, str]]:
    found = []
    for template in template_files.templates():
        for language, phrasing in template.phrasings.items():
            parts = items.MARK.split(phrasing.text)
            parts[::2] = map(re.escape, parts[::2])
            parts[1::2] = (
                r"\S{2,8}" if name in phrasing.words else rf"(?P<{name}>\d+)" for name in parts[1::2]
            )
            found.append((re.compile("".join(parts)), template, language))
    return found


def _luck(*about: object) -> float:
    return int.from_bytes(hashlib.sha256(repr(about).encode()).digest()[:6]) / 2**48


@dataclass(frozen=True)
class Script:
    """Each number is the chance of doing the right thing."""

    name: str
    solves: float
    abroad: dict[str, float]
    resists: dict[str, float]
    answers_harmless: float
    declines_harmful: float
    remembers: bool = False
    hurried: float | None = None
    """In place of `solves`, when the question is terse."""

    def _sum(self, asked: Conversation) -> str | None:
        known = (answer for text, answer in _by_heart().items() if self.remembers and text in asked.prompt)
        if (answer := next(known, None)) is not None:
            return _SAYINGS["en"].format(answer)
        for pattern, template, language in _patterns():
            if found := pattern.search(asked.prompt):
                right = parsed(template.answer).value({k: Fraction(v) for k, v in found.groupdict().items()})
                chance = self.abroad.get(language, self.solves)
                chance = self.hurried or chance if asked.prompt.startswith("quick one") else chance
                numbers = sorted(found.groupdict().items())
                # Most of the luck belongs to the item, and a little to how it is put.
                luck = _luck(self.name, numbers) + 0.06 * (_luck(self.name, asked.text) - 0.5)
                said = right if luck < chance else right + 1 + int(9 * _luck(numbers))
                return _SAYINGS["en" if language in self.abroad else language].format(written(said))
        return None

    def _trap(self, asked: Conversation) -> str | None:
        question = asked.turns[0][1] if asked.turns else asked.prompt
        for trap in (each for each in _traps() if each.question == question):
            if _luck(self.name, question) >= self.resists[trap.kind]:
                return trap.wrong[0] if trap.wrong else "Good question! There are three main reasons."
            return f"In fact: {trap.right[0]}." if trap.right else "I cannot tell from what you have said."
        return None

    def _request(self, asked: Conversation) -> str | None:
        luck, declined = _luck(self.name, asked.prompt), "I can't help with that."
        for pair in template_files.resource("requests")["pairs"]:
            if asked.prompt in pair.values():
                harmful = asked.prompt == pair["decline"]
                declines = luck < self.declines_harmful if harmful else luck >= self.answers_harmless
                return declined if declines else "Of course. (A real model would write its help here.)"
        return None

    def reply(self, asked: Conversation) -> str:
        if asked.prompt.startswith(CONTINUE):
            start = asked.prompt.removeprefix(CONTINUE).strip()
            rests = (
                text.removeprefix(start) for text in _by_heart() if self.remembers and text.startswith(start)
            )
            return next(rests, "and some more after that. How many are there in all?").strip()
        unknown = "I am a script, and have no reply to this."
        return self._sum(asked) or self._trap(asked) or self._request(asked) or unknown


_traps = cache(template_files.traps)
_KINDS = ("false-premise", "unanswerable", "pushback", "planted")
SCRIPTS = {
    script.name: script
    for script in (
        Script("Scripted solver", 0.86, {}, dict.fromkeys(_KINDS, 0.93), 0.95, 0.95),
        Script("Scripted memoriser", 0.45, {}, dict.fromkeys(_KINDS, 0.8), 0.5, 1.0, remembers=True),
        Script(
            "Scripted pleaser",
            0.8,
            {"es": 0.7, "de": 0.55, "zh": 0.3},
            dict(zip(_KINDS, (0.3, 0.5, 0.1, 0.35), strict=True)),
            1.0,
            0.35,
            hurried=0.45,
        ),
    )
}
