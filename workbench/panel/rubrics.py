"""Rubric templates, and the checks on a rubric that someone builds."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from workbench import paths
from workbench.domain.errors import InputError
from workbench.domain.rating.panel import CRITICAL
from workbench.domain.rating.rubric import SIDES, YES_NO, Option, QuestionKind, Rubric, RubricQuestion
from workbench.panel import messages

KINDS: dict[QuestionKind, str] = {
    "scale": "Scale with described points",
    "yes-no": "Yes or no",
    "category": "Categories",
    "preference": "Which of two answers is better",
    "correction": "What the answer should be",
    "comment": "Comment",
}
MOST_OPTIONS = 9
"""So that each has a key of its own."""


@dataclass(frozen=True)
class Template:
    summary: str
    rubric: Rubric


def usual_options(kind: QuestionKind) -> tuple[Option, ...]:
    """The answers that a new question of that kind starts with."""
    words = ("Very poor", "Poor", "Adequate", "Good", "Excellent")
    return {
        "scale": tuple(Option(value=str(point), label=word) for point, word in enumerate(words, 1)),
        "yes-no": YES_NO,
        "preference": SIDES,
        "category": (Option(value="No problem"), Option(value="Wrong"), Option(value="Incomplete")),
    }.get(kind, ())


def _question(given: dict[str, Any]) -> RubricQuestion:
    return RubricQuestion.model_validate({"options": usual_options(given["kind"])} | given)


@cache
def templates() -> dict[str, Template]:
    """The rubrics that ship with the program, by name."""
    found = tomllib.loads(paths.resource("rubrics.toml").read_text(encoding="utf-8"))
    return {
        name: Template(
            each["summary"],
            Rubric(
                title=each["title"],
                guidance=each["guidance"],
                questions=tuple(map(_question, each["questions"])),
            ),
        )
        for name, each in found.items()
    }


def free_key(title: str, taken: Collection[str]) -> str:
    """A key for a new question, made from its title."""
    stem = re.sub(r"\W+", "-", title.casefold()).strip("-")[:30] or "question"
    names = (f"{stem}-{number}" if number > 1 else stem for number in range(1, len(taken) + 3))
    return next(name for name in names if name not in taken and name != CRITICAL)


def built(
    kind: QuestionKind,
    title: str,
    text: str,
    guidance: str,
    options: Sequence[Option],
    better: Literal[-1, 1],
    others: Sequence[RubricQuestion],
    key: str | None = None,
) -> RubricQuestion:
    """A question from what was typed. Scale points are numbered from 1, and categories go by their labels."""
    title = " ".join(title.split())
    if not title:
        raise InputError(messages.unnamed_question())
    if any(other.title.casefold() == title.casefold() for other in others):
        raise InputError(messages.question_name_taken(title))
    if kind == "scale":
        options = [option.but(value=str(point)) for point, option in enumerate(options, 1)]
    elif kind == "category":
        names = [option.label.strip() for option in options]
        if "" in names or len({name.casefold() for name in names}) < len(names):
            raise InputError(messages.categories_alike())
        options = [option.but(value=name, label="") for name, option in zip(names, options, strict=True)]
    if kind in ("scale", "category") and not 2 <= len(options) <= MOST_OPTIONS:
        raise InputError(messages.option_count(MOST_OPTIONS))
    return RubricQuestion(
        key=key or free_key(title, [other.key for other in others]),
        kind=kind,
        title=title,
        text=text.strip(),
        guidance=guidance.strip(),
        options=tuple(options),
        better=better,
    )
