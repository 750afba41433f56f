"""Opening a model and asking it for answers."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from workbench.domain.language.conversation import Conversation, Reply
from workbench.sdk import messages
from workbench.sdk.plugin import Plugin, Setting

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    """What a model needs and what it gives."""

    description: str = ""
    takes: Literal["table", "text", "image", "conversation"] = "table"
    """A text or image model is given one column: the texts, or the paths of the images. A model that
    takes a conversation is a `LanguageModel`."""
    inputs: Sequence[str] | None = None
    """The columns that it needs, by name. They arrive in this order. None: all input columns."""
    input_count: int | None = None
    """How many columns it needs, where it does not know their names."""
    classes: Sequence[object] | None = None
    batch_size: int | None = None
    """The most cases that it should be given at once."""
    longest_reply: int | None = None
    """The most tokens that a language model writes, which lets a spending cap be kept."""
    notes: Sequence[str] = ()
    """Cautions for the reviewer. A report prints those that are a `Message`, and withholds plain text."""


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """A model's answers to one batch, one per row and in the same order. Give whichever it has.

    A missing value (None or NaN) marks a case that the model could not answer.
    """

    labels: ArrayLike | None = None
    """The chosen classes. Left out, the most probable class is taken."""
    probabilities: ArrayLike | None = None
    """One row per case and one column per entry of `classes`."""
    classes: Sequence[object] | None = None
    scores: ArrayLike | None = None
    """For yes/no tasks: higher means `classes[-1]`, or without `classes` the study's positive outcome.
    Scores without `classes` that all lie between 0 and 1 are taken as probabilities."""
    confidence: ArrayLike | None = None
    """The chance, from 0 to 1, that each of `labels` is right."""
    numbers: ArrayLike | None = None
    """Predicted quantities, where the outcome is a number."""
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    """The ends of a prediction interval around `numbers`."""
    statuses: ArrayLike | None = None
    """Where `labels` are saved replies: each one's `Reply.status`, or a blank where it is the usual."""
    medians: ArrayLike | None = None
    """For the built-in baselines: their answers when fitted for absolute error. Ignored for other models."""
    chances: ArrayLike | None = None
    """Beside `scores` that are points: the chance, from 0 to 1, of the study's positive outcome."""


class Model(Protocol):
    """It may also have `gradient(cases, classes)`, which lets attacks follow the slope.

    That returns a DataFrame with, for each number column of `cases`, how the model's preference for each
    row's class in `classes` (one of `info.classes`, as text) over its nearest rival rises with that column,
    up to a positive factor per row. For a predicted number `classes` is None, and the slope is the
    number's. It returns None where it cannot tell.
    """

    @property
    def info(self) -> ModelInfo: ...

    def predict(self, cases: pd.DataFrame) -> Prediction:
        """Answer each row. Numbers arrive as int64 or float64, text as `str`, and blanks as NaN."""


class LanguageModel(Protocol):
    """What a loader returns for a model that writes. Its `info.takes` is "conversation"."""

    @property
    def info(self) -> ModelInfo: ...

    def generate(self, conversations: Sequence[Conversation]) -> Sequence[Reply]:
        """One reply each, in order. A case that fails gets the status "failed"; ModelError ends them all."""


class Loader(Plugin):
    """Turns a source (a file, folder, name or address) into a `Model`. `load` runs in a child process."""

    source_kind: Literal["file", "name", "address", "columns"] = "file"
    """`name` is a folder or a name on a model hub. `columns` reads answers saved beside the cases,
    which cannot react to a scenario."""
    suffixes: tuple[str, ...] = ()
    settings: tuple[Setting, ...] = ()

    def accepts(self, source: str) -> bool:
        """Whether this loader is the one for the source. It must run nothing that the source holds."""
        return Path(source).suffix.lower() in self.suffixes

    def risk(self, source: str) -> str | None:
        """Why the user must confirm before `load` is called, or None where opening it is harmless."""
        return messages.may_run_code()

    def fingerprint(self, source: str) -> str | None:
        """A hash of the model's content, or None where it can change unseen, as behind an address.

        Trust and stored answers are tied to it. It must not download, connect or run anything.
        """
        if self.source_kind != "file":
            return None
        with Path(source).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def generates(self, source: str) -> bool:
        """Whether it is known, without opening it, to be a language model."""
        return False

    def load(self, source: str, settings: Mapping[str, Any]) -> Model | LanguageModel:
        """`settings` holds a value for each declared setting."""
        raise NotImplementedError
