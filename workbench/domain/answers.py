"""The answer table: what one model said about one set of cases, before any scoring."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from workbench.domain.cached import cached_property
from workbench.domain.cases import encode
from workbench.domain.labels import Labels, label_text
from workbench.domain.language.conversation import Reply, Status
from workbench.domain.message import NO_MESSAGE, Message, Private, problem

# These column names are part of the study file's format. Every column is optional.
LABEL, CONFIDENCE = "label", "confidence"
ERROR = "error"
"""Why a case has no answer: see `error_cell`."""
NUMBER, LOW, HIGH = "number", "low", "high"
MEDIAN = "median"
"""Stands in for NUMBER in the mean absolute error."""
SCORE = "score"
"""Higher means the study's positive outcome, unless the user reverses it."""
CHANCE = "chance"
"""Of the positive outcome, beside a SCORE in points."""
PROBABILITY_OF, SCORE_OF = "probability:", "score:"
"""Prefixes, followed by a class."""
REPLY, STATUS, TOKENS, SECONDS, PROMPT_LOSS = "reply", "status", "tokens", "seconds", "prompt_loss"
INPUT_TOKENS, OUTPUT_TOKENS = "input_tokens", "output_tokens"
REPEATS = "repeats"
"""As JSON, the text, status and token counts of each further reply to the same request."""
PASSAGES = "passages"
"""As JSON, the texts that a chatbot retrieved."""
REQUEST, GIVEN = "request", "given"
"""Of a model that can change unseen: a hash of the model and what it was asked, and when, in Unix time."""
PASSED, FINDING = "passed", "finding"
"""What came of running a reply's code."""


@problem
def model_words(text: Private[str]) -> str:
    return "(left out, because it may quote a case)" if text is None else text


def error_cell(error: str) -> str:
    """A case's error as it is stored: a `Message` as JSON, and a model's own words as they are."""
    text = json.dumps(error.stored(), ensure_ascii=False) if isinstance(error, Message) else error
    return text.encode(errors="replace").decode()


def error_in(cell: str | None) -> Message:
    """The message that `error_cell` stored. A model's own words are private."""
    if not cell:
        return NO_MESSAGE
    try:
        return Message.from_stored(json.loads(cell))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return model_words(cell)


@dataclass(frozen=True, eq=False)
class Answers:
    """One row per case of the set, in its order."""

    table: pa.Table

    @classmethod
    def joined(cls, batches: Iterable[pa.Table]) -> Self:
        # A batch that failed whole has an error column and no other.
        return cls(pa.concat_tables(batches, promote_options="permissive"))

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def numbers(self, name: str) -> np.ndarray | None:
        if name not in self.table.column_names:
            return None
        return np.asarray(self.table[name].to_numpy(), dtype=float)

    def classes(self, prefix: str) -> list[str]:
        return [name.removeprefix(prefix) for name in self.table.column_names if name.startswith(prefix)]

    def _text(self, name: str) -> Labels | None:
        return encode(self.table[name].to_pandas()) if name in self.table.column_names else None

    @cached_property
    def labels(self) -> Labels | None:
        return self._text(LABEL)

    @cached_property
    def errors(self) -> Labels | None:
        return self._text(ERROR)

    def _cells(self, name: str) -> list[Any]:
        return self.table[name].to_pylist() if name in self.table.column_names else [None] * len(self)

    @cached_property
    def replies(self) -> list[Reply] | None:
        """Saved labels and numbers are replies too. None where it gave only scores."""
        names = self.table.column_names
        source = next((name for name in (REPLY, LABEL, NUMBER, ERROR) if name in names), None)
        if source is None or (source == ERROR and not self.only_errors):
            return None
        said = [None] * len(self) if source == ERROR else self._cells(source)
        others = map(self._cells, (STATUS, ERROR, TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, SECONDS, PROMPT_LOSS))
        made = []
        for value, status, error, tokens, read, written, seconds, loss, passages in zip(
            said, *others, self._cells(PASSAGES), strict=True
        ):
            text = "" if value is None or value != value else label_text(value)
            usual: Status = "complete" if text.strip() else "failed" if error else "empty"
            made.append(
                Reply(
                    text,
                    status or usual,
                    error_in(error),
                    tuple(map(tuple, json.loads(tokens or "[]"))),
                    read,
                    written,
                    seconds,
                    loss,
                    tuple(json.loads(passages or "[]")),
                )
            )
        return made

    @cached_property
    def repeats(self) -> list[list[Reply]] | None:
        if REPEATS not in self.table.column_names:
            return None
        return [
            [Reply(text, status, "", (), *counts) for text, status, *counts in json.loads(cell or "[]")]
            for cell in self._cells(REPEATS)
        ]

    @property
    def only_errors(self) -> bool:
        return bool(self.table.column_names == [ERROR])

    @property
    def commonest_error(self) -> Message:
        errors = self.errors
        return error_in(errors.names[int(errors.counts.argmax())]) if errors and errors.names else NO_MESSAGE
