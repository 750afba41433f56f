"""An item template as the words typed into its form, and back."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbench.domain.errors import InputError
from workbench.domain.language_scenario import ItemTemplate, Phrasing, Slot
from workbench.scenarios.language import items
from workbench.workspace.scenarios import messages

BLANK = ItemTemplate(
    name="own",
    title="My template",
    context="My own",
    slots=(
        Slot(name="count", low=2, high=9, hard_high=40),
        Slot(name="price", low=5, high=30, hard_high=400),
    ),
    answer="count * price",
    phrasings={
        "en": Phrasing(
            text="{name} buys {count} tickets at ${price} each.",
            question="How many dollars does {name} pay?",
            words={"name": ("Amara", "Daniel", "Priya")},
            details=("The hall has {n} doors.",),
        )
    },
)


class TypedSlot(NamedTuple):
    """A slot of the template, as the text in its fields."""

    name: str = ""
    low: str = ""
    high: str = ""
    step: str = ""
    hard_high: str = ""
    formula: str = ""

    @classmethod
    def of(cls, slot: Slot) -> "TypedSlot":
        ends = (slot.low, slot.high, slot.step, slot.hard_high)
        low, high, step, hard = ("" if end is None or slot.formula else f"{end:.15g}" for end in ends)
        return cls(slot.name, low, high, step, hard, slot.formula)

    def _number(self, text: str) -> float:
        # 1,000 could be either a thousand or one.
        plain = text if re.search(r",\d{3}\b", text) else text.replace(",", ".")
        try:
            if math.isfinite(number := float(plain)):
                return number
        except ValueError:
            pass
        raise InputError(messages.slot_needs_numbers(self.name))

    def parsed(self) -> Slot:
        if self.formula.strip():
            return Slot(name=self.name.strip(), formula=self.formula.strip())
        return Slot(
            name=self.name.strip(),
            low=self._number(self.low),
            high=self._number(self.high),
            step=self._number(self.step.strip() or "1"),
            hard_high=self._number(self.hard_high) if self.hard_high.strip() else None,
        )


def _parts(text: str, separators: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(f"[{separators}]", text))))


class TypedPhrasing(NamedTuple):
    """The template's words in one language, as the text in their fields."""

    text: str
    question: str
    words: str
    details: str

    @classmethod
    def of(cls, phrasing: Phrasing) -> "TypedPhrasing":
        words = (f"{name}: {', '.join(choices)}" for name, choices in phrasing.words.items())
        return cls(phrasing.text, phrasing.question, "\n".join(words), "\n".join(phrasing.details))

    def parsed(self) -> Phrasing:
        lists = [line.replace("：", ":").partition(":") for line in _parts(self.words, "\n")]
        if not all(colon for _, colon, _ in lists):
            raise InputError(messages.bad_word_list())
        return Phrasing(
            text=self.text.strip(),
            question=self.question.strip(),
            words={name.strip(" {}"): _parts(choices, ",，、") for name, _, choices in lists},
            details=_parts(self.details, "\n"),
        )


class TypedTemplate(NamedTuple):
    """The whole form."""

    title: str
    context: str
    conditions: str
    answer: str
    slots: Sequence[TypedSlot]
    phrasings: Mapping[str, TypedPhrasing]

    @classmethod
    def of(cls, template: ItemTemplate) -> "TypedTemplate":
        return cls(
            template.title,
            template.context,
            "; ".join(template.constraints),
            template.answer,
            [TypedSlot.of(slot) for slot in template.slots],
            {language: TypedPhrasing.of(each) for language, each in template.phrasings.items()},
        )

    def parsed(self, original: ItemTemplate) -> ItemTemplate:
        """Raises InputError. An edited template stays marked as model-written."""
        return original.but(
            title=self.title.strip(),
            context=self.context.strip(),
            constraints=_parts(self.conditions, ";"),
            answer=self.answer.strip(),
            slots=tuple(slot.parsed() for slot in self.slots if "".join(slot).strip()),
            phrasings={language: each.parsed() for language, each in self.phrasings.items()},
        )


def examples(template: ItemTemplate, language: str, seed: int, count: int = 3) -> list[tuple[str, str]]:
    """Items with their answers, from the easiest and plainest to the hardest."""
    found = []
    for place in range(count):
        level = place / max(count - 1, 1)
        item = next(items.drawn(template, seed * count + place, level))
        found.append((item.text(language, level), f"Answer: {item.answer}"))
    return found
