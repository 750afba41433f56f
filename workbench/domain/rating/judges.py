"""Automatic judges: models that score answers. Their scores never join a panel's ratings."""

import hashlib
import json
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from pydantic import Field

from workbench.domain.frozen import Frozen
from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.setup import ModelSpec

JudgeKind = Literal["columns", "scoring", "language"]
METRIC = "judge:"
"""Followed by a judge's name, it names the measure made from its scores."""
ASSISTED = "assisted:"
"""The same, for the measure made from its scores and the raters' together."""
# The columns of a judge's stored table, which are part of the study file's format.
ASKED, SCORE, FAILED, REASON = "asked", "score", "failed", "reason"


class JudgeInput(NamedTuple):
    """All that the judge reads for one score: the case's fields, and one answer or two."""

    fields: tuple[tuple[str, str], ...]
    answers: tuple[str, ...]
    question: str = ""
    """Where the judge has more than one."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self if self.question else self[:2]).encode()).hexdigest()[:24]


def mark_of(spec: ModelSpec) -> str:
    """What a model is known by under any name."""
    what = json.dumps([spec.loader, spec.source, spec.settings], sort_keys=True, default=str)
    return hashlib.sha256(what.encode()).hexdigest()[:16]


class Judge(Frozen):
    """One automatic judge and its settings."""

    id: str
    name: str
    kind: JudgeKind
    question: RubricQuestion | None = None
    """What a language model is asked; for the others, what their scores are compared with."""
    guidance: str = ""
    columns: dict[str, str] = Field(default_factory=dict)
    """The column of saved scores, by model."""
    same_scale: bool = False
    """Its scores are points of the question's own scale."""
    reversed: bool = False
    """On a scale of its own, low is good."""
    spec: ModelSpec | None = None
    shown: tuple[str, ...] = ()
    """The columns of each case that it reads."""
    cases: int = Field(default=500, ge=1)
    """How many it scores, drawn at random, besides those that people rate."""
    own: tuple[str, ...] = ()
    """Models that are the judge itself, or of its family."""
    stored: int = Field(default=0, ge=0)
    """How many of its scores the study holds."""
    marks: dict[str, str] = Field(default_factory=dict)
    """Of the models that it names, so that it can follow one that is renamed."""

    def following(self, models: Sequence[ModelSpec]) -> Self:
        """With each model under the name that it has now."""
        now = {spec.name: mark_of(spec) for spec in models}
        free = {mark: name for name, mark in now.items() if self.marks.get(name) != mark}
        names = {name: free.pop(mark, name) for name, mark in self.marks.items() if now.get(name) != mark}
        taken = {new for old, new in names.items() if new != old}

        def renamed(by_model: dict[str, str]) -> dict[str, str]:
            # Where a model has taken the name of one that is gone, that one's scores are not its own.
            kept = (name for name in by_model if names.get(name, name) != name or name not in taken)
            return {names.get(name, name): by_model[name] for name in kept}

        own = tuple(renamed(dict.fromkeys(self.own, "")))
        return self.but(columns=renamed(self.columns), marks=renamed(self.marks), own=own)

    @property
    def key(self) -> str:
        """Of its scores in the study file."""
        return f"panel:judge:{self.id}"

    @property
    def side_by_side(self) -> bool:
        return self.question is not None and self.question.kind == "preference"

    @property
    def on_scale(self) -> bool:
        """Whether its figures can be read as the raters' are."""
        return self.question is not None and (self.same_scale or self.kind == "language" or self.side_by_side)

    @property
    def better(self) -> int:
        return self.question.better if self.question and self.on_scale else -1 if self.reversed else 1


class Judges(Frozen):
    """A study's automatic judges, as they are stored."""

    judges: tuple[Judge, ...] = ()
