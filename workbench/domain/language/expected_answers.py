"""The answer that each case of a language study expects, as text."""

import json
from collections.abc import Sequence
from typing import Any

from workbench.domain import messages
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError, Question
from workbench.domain.language.conversation import Conversation
from workbench.domain.language.prompts import EXPECTED, texts
from workbench.domain.setup import Setup


def _given(cases: Cases) -> list[str]:
    name = EXPECTED if EXPECTED in cases.frame.columns else cases.setup.outcome
    return texts(cases.frame[name]) if name else [""] * len(cases)


def first_option(cases: Cases, asked: Sequence[Conversation]) -> int | None:
    """Where the outcomes count the options, the number of the first; otherwise None."""
    pairs = [(text, each) for text, each in zip(_given(cases), asked, strict=True) if text and each.options]
    if EXPECTED in cases.frame.columns or not pairs or not all(text.isdecimal() for text, _ in pairs):
        return None
    if cases.setup.asking.first_option is not None:
        return cases.setup.asking.first_option
    if all(text in each.options for text, each in pairs):
        return None
    if any(int(text) == 0 for text, _ in pairs):
        return 0
    if any(int(text) == len(each.options) for text, each in pairs):
        return 1
    raise Question(
        messages.first_option_unclear(cases.setup.outcome),
        "first_option",
        (("0", "The first option is 0"), ("1", "The first option is 1")),
    )


def expected_answers(cases: Cases, asked: Sequence[Conversation]) -> list[str]:
    """Empty where there is none. Among options, it is the right option's own words."""
    given, first = _given(cases), first_option(cases, asked)
    if EXPECTED in cases.frame.columns:
        return given
    # Decided for the whole column: in a question about vitamins, "C" may be both a letter and an option.
    lettered = all(
        text.strip("(). ").upper() in each.option_labels
        for text, each in zip(given, asked, strict=True)
        if text and each.options
    ) and not all(text in each.options for text, each in zip(given, asked, strict=True) if text)

    def meant(row: int) -> str:
        text, options, labels = given[row], asked[row].options, asked[row].option_labels
        if not (text and options):
            return text
        plain, letter = [option.strip().casefold() for option in options], text.strip("(). ").upper()
        place = -1
        if first is not None:
            place = int(text) - first
        elif not lettered and text.strip().casefold() in plain:
            place = plain.index(text.strip().casefold())
        elif letter in labels:
            place = labels.index(letter)
        if not (0 <= place < len(options) and options[place]):
            raise InputError(messages.answer_not_an_option(row + 1, text, len(options)))
        return options[place]

    return [meant(row) for row in range(len(given))]


def structured_rule(expected: str) -> str | None:
    """The rule for an expected answer that is a call of a tool, or other JSON with fields."""
    text = expected.strip().removeprefix("```json").strip("`\n ")
    try:
        found = json.loads(text) if text[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None
    items: list[Any] = found if isinstance(found, list) else [found]
    if not (items and all(isinstance(each, dict) and each for each in items)):
        return None

    def is_call(each: dict[str, object]) -> bool:
        if isinstance(inner := each.get("function"), dict):
            return "name" in inner
        return "tool_calls" in each or (
            "name" in each and not each.keys().isdisjoint(("arguments", "args", "parameters"))
        )

    return "tool_call" if all(map(is_call, items)) else "json"


def rule_for(setup: Setup, expected: str) -> str:
    """The name of the scorer that marks a case: the chosen one, or the usual one for such an answer."""
    traits = setup.traits
    by_form = structured_rule(expected) if traits.outcome_optional else None
    return setup.asking.scorer or by_form or traits.reply_scorer
