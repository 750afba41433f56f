"""The questions that raters answer about each item."""

import math
from typing import Literal, Self

from pydantic import Field, model_validator

from workbench.domain.frozen import Frozen

QuestionKind = Literal["scale", "yes-no", "category", "preference", "correction", "comment"]
Level = Literal["nominal", "ordinal", "interval"]
YES, NO = "yes", "no"
FIRST, TIE, SECOND = "first", "tie", "second"
"""Preferences name a side: as shown, in an `Entry`; and in the order of `Item.answers`, in a `Rating`."""


class Option(Frozen):
    """One answer that a rater can give to a question."""

    value: str
    """What is stored. On a scale it is a number."""
    label: str = ""
    description: str = ""
    critical: bool = False
    """An answer so rated is counted and listed, whatever the other raters say."""

    @property
    def title(self) -> str:
        return self.label or self.value


YES_NO = (Option(value=YES, label="Yes"), Option(value=NO, label="No"))
SIDE_LETTERS = {FIRST: "A", SECOND: "B"}
SIDES = (
    Option(value=FIRST, label=f"Answer {SIDE_LETTERS[FIRST]}"),
    Option(value=TIE, label="About the same"),
    Option(value=SECOND, label=f"Answer {SIDE_LETTERS[SECOND]}"),
)


class RubricQuestion(Frozen):
    """One question, with the answers that it offers."""

    key: str = Field(pattern=r"^[\w-]+$")
    kind: QuestionKind
    title: str
    """A word or two, for charts and criteria."""
    text: str = ""
    guidance: str = ""
    options: tuple[Option, ...] = ()
    """Scales run from low to high. Corrections and comments are typed, and have none."""
    better: Literal[-1, 1] = 1
    """1 where a high point, "yes" or the first category is the good answer."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        values = self.values
        fixed = {"yes-no": (YES, NO), "preference": (FIRST, TIE, SECOND), "correction": (), "comment": ()}
        if values != fixed.get(self.kind, values) or (
            not self.typed and len(set(values)) < max(2, len(values))
        ):
            raise ValueError("the options do not suit the kind of question")
        if self.kind == "scale":
            points = [float(value) for value in values]
            if points != sorted(set(points)) or not all(map(math.isfinite, points)):
                raise ValueError("a scale's points must rise")
        return self

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(option.value for option in self.options)

    @property
    def typed(self) -> bool:
        """Answered in the rater's own words, and never required."""
        return self.kind in ("correction", "comment")

    @property
    def wording(self) -> str:
        return self.text or self.title

    @property
    def level(self) -> Level:
        # Scales are averaged, so agreement is measured on the same footing.
        return "interval" if self.kind == "scale" else "ordinal" if self.kind == "preference" else "nominal"

    @property
    def bounds(self) -> tuple[float, float]:
        return (float(self.values[0]), float(self.values[-1])) if self.kind == "scale" else (0.0, 1.0)

    def option(self, value: str) -> Option | None:
        return next((option for option in self.options if option.value == value), None)

    def is_critical(self, value: str | None) -> bool:
        return any(option.critical and option.value == value for option in self.options)

    def words_for(self, value: str) -> str:
        option = self.option(value)
        if option is None or self.kind != "scale":
            return option.title if option else value
        return f"{value} {option.label}" if option.label not in ("", value) else value

    def accepts(self, value: str) -> bool:
        return self.typed or value in self.values

    def number(self, value: str) -> float:
        """What is averaged: a scale's point; 1 for "yes", the first category or a win; a half for a tie."""
        if self.kind == "scale":
            return float(value)
        return 0.5 if self.kind == "preference" and value == TIE else float(value == self.values[0])


class Rubric(Frozen):
    """A panel's questions, and the guidance that goes with them."""

    title: str = ""
    guidance: str = ""
    questions: tuple[RubricQuestion, ...] = ()

    @model_validator(mode="after")
    def _keys_differ(self) -> Self:
        if len({question.key for question in self.questions}) < len(self.questions):
            raise ValueError("two questions share a key")
        return self

    def question(self, key: str) -> RubricQuestion | None:
        return next((question for question in self.questions if question.key == key), None)

    def asked(self, answers: int) -> tuple[RubricQuestion, ...]:
        """The questions for an item with this many answers: preferences of two, the rest of one."""
        pair = answers == 2
        return tuple(q for q in self.questions if q.kind == "comment" or (q.kind == "preference") == pair)

    def complete(self, answers: int, given: dict[str, str]) -> bool:
        return bool(given) and all(q.typed or q.key in given for q in self.asked(answers))

    @property
    def reason(self) -> RubricQuestion | None:
        """Where a rater says why an answer is critical."""
        return next((question for question in self.questions if question.kind == "comment"), None)

    def with_reason(self) -> Self:
        """With a comment, if an answer can be critical and there is nowhere to say why."""
        if self.reason or not any(option.critical for q in self.questions for option in q.options):
            return self
        key = "comment"
        while self.question(key):
            key += "_"
        return self.but(questions=(*self.questions, RubricQuestion(key=key, kind="comment", title="Comment")))

    @property
    def measured(self) -> tuple[RubricQuestion, ...]:
        return tuple(question for question in self.questions if not question.typed)
