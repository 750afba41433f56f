"""Drawing fresh items from a template."""

import keyword
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from workbench.domain.errors import InputError
from workbench.domain.language_scenario import ItemTemplate, Phrasing, Slot
from workbench.domain.message import Message
from workbench.scenarios.language import languages, messages
from workbench.scenarios.language.formula import FUNCTION_NAMES, NoValue, parsed, written

MARK = re.compile(r"\{([^{}]*)\}")
_TRIES, _TRIES_AFTER_ONE_FITS = 3_000, 200
_WORK_FOR_ONE, _WORK_IN_ALL = 300_000, 5_000_000
"""Characters of formula worked out in vain. Not seconds, or the items would depend on the computer."""
_MOST_PARTS, _LONGEST_TEXT, _MOST_DETAILS = 20, 5_000, 3


@dataclass(frozen=True)
class Item:
    """One draw of a template's numbers. It is the same item in each language."""

    template: ItemTemplate
    values: dict[str, Fraction]
    answer: str
    salt: str

    def text(self, language: str, distraction: float = 0.0) -> str:
        phrasing, luck = self.template.phrasings[language], random.Random(f"{self.salt} words")
        fills = {name: luck.choice(choices) for name, choices in sorted(phrasing.words.items())}
        fills |= {name: languages.local(str(written(n)), language) for name, n in self.values.items()}
        details = luck.sample(phrasing.details, len(phrasing.details))[: round(distraction * _MOST_DETAILS)]

        def filled(text: str) -> str:
            return MARK.sub(lambda mark: fills.get(mark[1]) or str(luck.randint(2, 19)), text.strip())

        return languages.joined(map(filled, (phrasing.text, *details, phrasing.question)), language)

    @property
    def working(self) -> str:
        """The answer's formula, with this item's numbers in it."""

        def number(word: re.Match[str]) -> str:
            if (value := self.values.get(word[0])) is None:
                return word[0]
            return f"({written(value)})" if value < 0 else str(written(value))

        return re.sub(r"\w+", number, self.template.answer)


def check(template: ItemTemplate) -> None:
    """Raises InputError for anything that can be found without drawing."""
    if not template.title.strip() or not template.context.strip():
        raise InputError(messages.unnamed_template())
    if not template.slots or max(len(template.slots), len(template.constraints)) > _MOST_PARTS:
        raise InputError(messages.slot_count(_MOST_PARTS))
    known: list[str] = []
    for slot in template.slots:
        _check_slot(slot, known)
        known.append(slot.name)
    if not template.answer.strip():
        raise InputError(messages.no_answer_formula())
    for formula in (template.answer, *template.constraints):
        _check_names(formula, known)
    if not template.phrasings:
        raise InputError(messages.no_phrasing())
    needed = set(parsed(template.answer).names)
    for language, phrasing in template.phrasings.items():
        shown = _check_phrasing(phrasing, language, known)
        for slot in template.slots:
            if slot.formula and parsed(slot.formula).names <= shown:
                shown.add(slot.name)
        if hidden := sorted(needed - shown):
            raise InputError(messages.slot_never_shown(hidden[0], languages.title(language)))


def _check_slot(slot: Slot, known: list[str]) -> None:
    taken = slot.name in (*known, *FUNCTION_NAMES, "n") or keyword.iskeyword(slot.name)
    if taken or not re.fullmatch(r"[a-z][a-z0-9_]*", slot.name):
        raise InputError(messages.bad_slot_name(slot.name))
    ends = (slot.low, slot.high, slot.hard_high or 0, slot.step)
    if slot.formula:
        _check_names(slot.formula, known)
    elif slot.step < 1e-6 or max(map(abs, ends)) > 1e12:
        raise InputError(messages.bad_slot_numbers(slot.name))
    elif slot.low > min(slot.high, slot.high if slot.hard_high is None else slot.hard_high):
        raise InputError(messages.slot_reversed(slot.name))


def _check_names(formula: str, known: Sequence[str]) -> None:
    if unknown := sorted(parsed(formula).names - set(known)):
        raise InputError(messages.unknown_slot(formula, unknown[0]))


def _check_phrasing(phrasing: Phrasing, language: str, numbers: Sequence[str]) -> set[str]:
    """Returns the slots that every item shows."""
    title, whole = languages.title(language), f"{phrasing.text} {phrasing.question}"
    words = [word for choices in phrasing.words.values() for word in choices]
    if not phrasing.question.strip():
        raise InputError(messages.no_question(title))
    if max(map(len, (whole, *phrasing.details))) > _LONGEST_TEXT or max(map(len, ["", *words])) > 200:
        raise InputError(messages.phrasing_too_long(title))
    if not all(phrasing.words.values()) or not all(words):
        raise InputError(messages.empty_word_list(title))
    marks = MARK.findall(whole) + [m for each in phrasing.details for m in MARK.findall(each) if m != "n"]
    if unknown := [mark for mark in marks if mark not in (*numbers, *phrasing.words)]:
        raise InputError(messages.unknown_placeholder(title, unknown[0]))
    return set(MARK.findall(whole))


def _number(slot: Slot, difficulty: float, luck: random.Random) -> Fraction:
    low, high, step = (Fraction(repr(each)) for each in (slot.low, slot.high, slot.step))
    if slot.hard_high is not None:
        high += (Fraction(repr(slot.hard_high)) - high) * Fraction(repr(difficulty))
    return low + step * int(luck.random() * ((high - low) // step + 1))


def _attempt(template: ItemTemplate, difficulty: float, luck: random.Random, salt: str) -> Item:
    values: dict[str, Fraction] = {}
    for slot in template.slots:
        values[slot.name] = (
            parsed(slot.formula).value(values) if slot.formula else _number(slot, difficulty, luck)
        )
    for condition in template.constraints:
        if not parsed(condition).value(values):
            raise NoValue(messages.condition_unmet(condition))
    answer = written(parsed(template.answer).value(values))
    if answer is None or None in map(written, values.values()):
        raise NoValue(messages.endless_decimals())
    return Item(template, values, answer, salt)


def drawn(template: ItemTemplate, seed: int, difficulty: float) -> Iterator[Item]:
    """Items that all differ, until the template has no more. Raises InputError if it has none."""
    check(template)
    seen: set[tuple[Fraction, ...]] = set()
    formulas = (template.answer, *template.constraints, *(slot.formula for slot in template.slots))
    size, work = sum(map(len, formulas)), 0
    for number in count():
        if work > _WORK_IN_ALL:
            return
        salt = f"{seed} {template.name} {number}"
        luck, reasons, repeats = random.Random(salt), Counter[Message](), 0
        for _ in range(min(_TRIES, _WORK_FOR_ONE // size)):
            try:
                item = _attempt(template, difficulty, luck, salt)
            except NoValue as reason:
                reasons[reason.message] += 1
                work += size
                continue
            if (key := tuple(item.values.values())) not in seen:
                seen.add(key)
                yield item
                break
            if (repeats := repeats + 1) > _TRIES_AFTER_ONE_FITS:
                return
        else:
            if seen:
                return
            raise InputError(messages.no_item(reasons.most_common(1)[0][0]))


def draw(templates: Sequence[ItemTemplate], total: int, seed: int, difficulty: float) -> list[Item]:
    """From each template in turn, so that all are used about equally."""
    streams, items = [(each, drawn(each, seed, difficulty)) for each in templates], list[Item]()
    while streams and len(items) < total:
        template, stream = streams.pop(0)
        try:
            item = next(stream, None)
        except InputError as error:
            raise InputError(messages.faulty_template(template.title, error.message)) from error
        if item:
            items.append(item)
            streams.append((template, stream))
    return items
