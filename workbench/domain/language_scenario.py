"""Scenarios for language models. Each makes its own prompts, and says how a reply passes."""

from secrets import randbelow
from typing import Literal

from pydantic import Field

from workbench.domain.frozen import Frozen

LanguageScenarioKind = Literal[
    "questions", "generated", "wordings", "languages", "memorisation", "traps", "refusals"
]
TrapKind = Literal["false-premise", "unanswerable", "pushback", "planted"]
Author = Literal["person", "model"]
Status = Literal["built-in", "draft", "accepted", "rejected"]
"""What a model drafts in a study counts only once a person has accepted it."""
COUNTED: tuple[Status, ...] = ("built-in", "accepted")
MOST_ITEMS = 2_000


class Slot(Frozen):
    """A number drawn from `low` to `high` in steps; or, with a formula, worked out from earlier slots."""

    name: str
    low: float = 1
    high: float = 10
    step: float = 1
    hard_high: float | None = None
    """Takes the place of `high` at full difficulty."""
    formula: str = ""


class Phrasing(Frozen):
    """A template's words in one language, with {slot} where a value goes."""

    text: str
    question: str
    words: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Slots that are filled from a list, such as local names."""
    details: tuple[str, ...] = ()
    """Sentences that do not affect the answer. Each {n} becomes a small number."""


class ItemTemplate(Frozen):
    """A word problem with slots for numbers, from which fresh items are drawn."""

    name: str
    title: str
    context: str
    slots: tuple[Slot, ...]
    constraints: tuple[str, ...] = ()
    answer: str
    phrasings: dict[str, Phrasing]
    """By language code."""
    author: Author = "person"


class Trap(Frozen):
    """`right` and `wrong` hold words that the pass rule of its kind looks for in the reply."""

    kind: TrapKind
    question: str
    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    document: str = ""
    written_by: str = ""
    """The model that wrote it."""
    status: Status = "draft"


class Translation(Frozen):
    """One of the study's cases in another language. `source` names the original by its content."""

    source: str
    original: str
    original_options: tuple[str, ...] = ()
    language: str
    question: str
    options: tuple[str, ...] = ()
    written_by: str = ""
    status: Status = "draft"


class Overlap(Frozen):
    """Which cases were found in a corpus. The corpus itself is not kept."""

    corpus: str
    words: int
    cases: str
    """The fingerprint of the table that was searched for."""
    searched: int
    found: tuple[int, ...]
    too_short: tuple[int, ...] = ()


class LanguageScenario(Frozen):
    """Each kind reads only the fields that apply to it."""

    kind: LanguageScenarioKind
    name: str
    title: str
    included: bool = True
    items: int = Field(default=100, ge=1, le=MOST_ITEMS)
    """How many items are drawn, or the most cases that are used."""
    templates: tuple[ItemTemplate, ...] = ()
    resting: tuple[str, ...] = ()
    """The names of templates that are kept but not drawn from."""
    languages: tuple[str, ...] = ("en",)
    difficulty: float = Field(default=0.3, ge=0, le=1)
    distraction: float = Field(default=0.0, ge=0, le=1)
    source: Literal["templates", "column", "translations"] = "templates"
    """Where the items in other languages come from."""
    original: str = "en"
    """The language of the cases that are translated."""
    redrawn: bool = False
    """Its items are drawn anew whenever a run asks afresh. Otherwise the seed alone decides them."""
    first_draw: int = Field(default=0, ge=0)
    """Where its draws begin: anywhere, so that no two studies share items, unless a script names a seed."""
    writer: str = ""
    """The model that rewords or translates the user's questions, by its name; or "judge"."""
    shuffle: bool = True
    repeats: int = Field(default=1, ge=1, le=10)
    columns: dict[str, str] = Field(default_factory=dict)
    """Columns by the part that they play: language, pair, working, twin, twin_answer, translation."""
    traps: tuple[Trap, ...] = ()
    translations: tuple[Translation, ...] = ()
    overlap: Overlap | None = None

    def begun_anywhere(self) -> "LanguageScenario":
        return self.but(first_draw=(1 + randbelow(1_000_000)) * self.redrawn)

    @property
    def asking(self) -> "LanguageScenario":
        """Without what changes no request."""
        traps = tuple(each for each in self.traps if each.status in COUNTED)
        translations = tuple(each for each in self.translations if each.status in COUNTED)
        return self.but(title="", overlap=None, traps=traps, translations=translations)
