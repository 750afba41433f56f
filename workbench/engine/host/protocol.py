"""What passes between the program and the place where a model runs."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from workbench.domain.errors import Cancelled, MessageError
from workbench.domain.message import Message

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from workbench.domain.cost import Cost
    from workbench.sdk.booster_training import Unrecorded


class ModelFailed(MessageError):
    """The model as a whole cannot be used."""


class NoModel(ModelFailed):
    """What the user gave cannot even be opened, as opposed to a model that fails while answering."""


class ReadsOutcome(ModelFailed):
    """Most often the wrong column was taken for the outcome."""


class Crashed(ModelFailed):
    """Its process ended, which need not have been the model's doing."""


class StopSignal(threading.Event):
    """Set from any thread to end a job."""

    def check(self) -> None:
        if self.is_set():
            raise Cancelled


@dataclass(frozen=True, eq=False)
class LoadRequest:
    """Which model to open. `key` changes with anything that would change its answers."""

    key: str
    loader: str
    numeric: bool
    source: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    payload: Any = None
    """What a baseline is fitted on, or a model that the caller holds in memory."""
    fingerprint: str | None = None
    answers_key: str = ""
    """In place of `key`, where some settings change no answer."""
    repeatable: bool = False
    """It can be opened again, or in another process, at no cost but time. Not so a server."""
    time_limit: float | None = None
    """In seconds. The baselines, which are our own code, have none."""


@dataclass(frozen=True)
class LoadedInfo:
    """A model's `ModelInfo` in plain values, so that reading it imports nothing of the model's."""

    description: str
    takes: str
    inputs: tuple[str, ...] | None
    input_count: int | None
    classes: tuple[str, ...]
    batch_size: int | None
    longest_reply: int | None = None
    own_code: bool = False
    """A function or a server, which may do anything with the values."""
    shows_categories: bool = False
    may_be_booster: bool = False


@dataclass(frozen=True, eq=False)
class ReferenceBatch:
    """Cases that a model has answered in its own process. A copy of it elsewhere must answer them alike."""

    cases: pd.DataFrame
    answers: pa.Table


@dataclass(frozen=True, eq=False)
class Attempt:
    answers: pa.Table
    notes: tuple[Message, ...]


class PoolWorker(Protocol):
    def attempt(
        self, order: LoadRequest, cases: pd.DataFrame, proof: ReferenceBatch | None, stop: StopSignal
    ) -> Attempt | None:
        """None if any case makes the model fail. Raises NoModel if it cannot give the proof's answers."""


class Host(PoolWorker, Protocol):
    def open(self, order: LoadRequest, stop: StopSignal) -> LoadedInfo: ...

    def answer(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> pa.Table: ...

    def gradient(
        self, order: LoadRequest, cases: pd.DataFrame, classes: list[str] | None, stop: StopSignal
    ) -> pd.DataFrame | None: ...

    def measure(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> Cost: ...

    def categories(
        self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal
    ) -> dict[str, list[object]]:
        """What the model learnt for each column that it takes as categories. A few cases are enough."""

    def unrecorded(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> Unrecorded:
        """What a booster's file leaves open about its training, for a sample of the cases."""

    def notes(self, order: LoadRequest, stop: StopSignal) -> tuple[Message, ...]:
        """The model's cautions by now. Some arise only once it has answered."""
