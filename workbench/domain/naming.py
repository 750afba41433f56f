"""The user's own words for the outcomes, for the decisions and for a case.

They change what is shown, never what is stored or compared: selections and criteria keep the file’s labels.
"""

import re
from collections.abc import Iterable
from typing import Self

from pydantic import Field

from workbench.domain.frozen import Frozen
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import Message

CASE = re.compile(r"\b[Cc]ases?\b")
_IDIOMS = (
    "Cases page",
    "lower case",
    "in any case",
    "in that case",
    "in which case",
    "worst case",
    "use case",
)
ANY_OUTCOMES = ("event", "no event")
"""For 1 and 0, where nothing says what they stand for."""
_IRREGULAR = {"people": "person", "children": "child", "women": "woman", "men": "man"}


def _called(names: dict[str, str], label: object) -> str | None:
    if not names or label_text(label) in names:
        return names.get(label_text(label))
    return next((words for value, words in names.items() if label_key(value) == label_key(label)), None)


class Naming(Frozen):
    """Whatever has no name is called as the file calls it."""

    column: str | None = None
    """The outcome column whose values are named."""
    outcomes: dict[str, str] = Field(default_factory=dict)
    decisions: dict[str, str] = Field(default_factory=dict)
    """What is done with a case when a model predicts that value."""
    case: str = ""
    cases: str = ""

    def of(self, outcome: str | None) -> Self:
        """Another column's 1 means something else."""
        if outcome == self.column:
            return self
        # Not `but`, which validates: a table asks for every cell that it paints.
        return self.model_copy(update={"column": outcome, "outcomes": {}, "decisions": {}})

    def outcome(self, label: object) -> str:
        return _called(self.outcomes, label) or label_text(label)

    def decision(self, label: object) -> str:
        return _called(self.decisions, label) or self.outcome(label)

    def choice(self, label: object) -> str:
        """A decision, for someone who must say whether it is the good one. "Event" would not tell them."""
        words = self.decision(label)
        return f"{words} ({label_text(label)})" if words in ANY_OUTCOMES else words

    def value(self, column: str | None, label: str) -> str:
        """Of any column."""
        return self.outcome(label) if column == self.column else label


UNNAMED = Naming()


def one_and_several(typed: str) -> tuple[str, str]:
    """From "patients", "patient" or, where the plural is irregular, "mouse/mice"."""
    one, slash, several = (" ".join(each.split()) for each in typed.partition("/"))
    if slash or not one:
        return one or several, several or one
    last = one.rpartition(" ")[2]
    for plural, singular in _IRREGULAR.items():
        if last in (plural, singular):
            return one.removesuffix(last) + singular, one.removesuffix(last) + plural
    if re.search(r"[^siu]s$", one):
        return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", one)), one
    if re.search(r"[^aeiou]y$", one):
        return one, one[:-1] + "ies"
    return one, one + ("es" if one.endswith(("s", "x", "ch", "sh")) else "s")


class Rewording:
    """Puts the user's word for a case into the program's sentences.

    What stands in quotes is left alone, and so is every one of `own_words`, which the user or the file wrote.
    """

    def __init__(self, naming: Naming = UNNAMED, own_words: Iterable[str] = ()) -> None:
        self._one, self._several = naming.case, naming.cases
        kept = sorted({*_IDIOMS, *filter(CASE.search, own_words)}, key=len, reverse=True)
        own = "|".join(rf"(?<!\w){re.escape(each)}(?!\w)" for each in kept)
        self._pattern = re.compile(rf"“[^”]*”|{own}|\b(?P<a>[Aa] )?(?P<case>[Cc]ases?)\b")

    def __bool__(self) -> bool:
        return bool(self._one)

    def _replacement(self, found: re.Match[str]) -> str:
        if not (case := found["case"]):
            return found[0]
        word, article = self._several if case.endswith("s") else self._one, found["a"] or ""
        if article and re.match(r"[aeio]|u(?!ni|s[ae])", word, re.IGNORECASE):
            article = article[0] + "n "
        return article + (word[0].upper() + word[1:] if case[0] == "C" else word)

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text) if self and "ase" in text else text

    def message(self, said: Message) -> Message:
        """It keeps its kind and fields."""
        if not (self and said):
            return said
        return Message(self(str(said)), self(said.full), said.kind, said.severity, said.fields, said.private)
