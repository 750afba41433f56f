"""Batches on their way to the models, so that a run can make the next set while the last is answered.

Any helper may attempt a batch, but only a whole answer counts. All else goes to the model's own process,
in the order of asking. So the search for failing cases, which learns as it goes, ends the same way
whatever the number of helpers.
"""

import queue
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.message import Message
from workbench.engine.host.protocol import (
    Attempt,
    ModelFailed,
    NoModel,
    PoolWorker,
    ReferenceBatch,
    StopSignal,
)
from workbench.engine.models.opener import OpenModel
from workbench.engine.run import messages
from workbench.engine.run.progress import Progress, ProgressTracker
from workbench.engine.run.set_builder import Store

_MOST_SETBACKS = 3
_PROOF_CASES = 200
_AHEAD_PER_HELPER = 3


class _Either(StopSignal):
    def __init__(self, other: StopSignal) -> None:
        super().__init__()
        self._other = other

    def is_set(self) -> bool:
        return super().is_set() or self._other.is_set()


@dataclass(eq=False)
class Batch:
    name: str
    ready: OpenModel
    key: str
    start: int
    cases: pd.DataFrame
    """As the model takes them."""
    attempt: Future[Attempt | None] = field(default_factory=Future)
    seconds: float = 0.0


class BatchQueue:
    """Used by one thread, which alone writes to the store. Each helper has a thread that waits for it."""

    def __init__(
        self,
        helpers: Sequence[PoolWorker],
        store: Store,
        stop: StopSignal,
        tracker: ProgressTracker,
        warn: Callable[[Message], None],
    ) -> None:
        self._helpers, self._store, self._tracker, self._warn = helpers, store, tracker, warn
        self._stop = _Either(stop)
        self._pending: deque[Batch] = deque()
        self._waiting: queue.SimpleQueue[Batch | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._proofs: dict[str, ReferenceBatch] = {}
        self._setbacks: Counter[str] = Counter()
        self._kept: set[str] = set()
        self.failed: dict[str, Message] = {}
        """The reason, by the key of the answers."""
        self.notes: dict[str, set[Message]] = {}
        """What each model had to say on any helper."""

    def holds(self, key: str) -> bool:
        return key in self.failed or any(each.key == key for each in self._pending)

    def cases_of(self, name: str) -> int:
        return sum(len(each.cases) for each in self._pending if each.name == name)

    def add(self, batch: Batch) -> Generator[Progress, None, None]:
        if batch.name not in self._proofs or batch.name in self._kept:
            yield from self.finish()
            batch.attempt.set_result(None)
            self._pending.append(batch)
            yield from self.finish()
            return
        if not self._threads:
            for helper in self._helpers:
                self._threads.append(threading.Thread(target=self._serve, args=(helper,), daemon=True))
                self._threads[-1].start()
        self._pending.append(batch)
        self._waiting.put(batch)
        most = _AHEAD_PER_HELPER * len(self._helpers)
        while self._pending and (len(self._pending) > most or self._pending[0].attempt.done()):
            yield from self._take()

    def finish(self) -> Generator[Progress, None, None]:
        while self._pending:
            yield from self._take()

    def close(self) -> None:
        self._stop.set()
        for _ in self._threads:
            self._waiting.put(None)
        for thread in self._threads:
            thread.join()
        self._threads = []

    def _serve(self, helper: PoolWorker) -> None:
        warm: set[str] = set()
        while batch := self._waiting.get():
            name, began = batch.name, time.perf_counter()
            try:
                self._stop.check()
                found = None
                if batch.key not in self.failed and name not in self._kept:
                    proof = None if helper is batch.ready.host else self._proofs[name]
                    found = helper.attempt(batch.ready.order, batch.cases, proof, self._stop)
                # A further helper's first batch includes starting up, and says nothing of the pace.
                if name in warm or helper is batch.ready.host:
                    batch.seconds = (time.perf_counter() - began) / len(self._helpers)
                warm.add(name)
                batch.attempt.set_result(found)
            except BaseException as error:
                batch.attempt.set_exception(error)

    def _take(self) -> Generator[Progress, None, None]:
        batch = self._pending[0]
        yield self._tracker.progress(f"Asking {batch.name}")
        while not wait([batch.attempt], 0.05).done:
            self._stop.check()
        self._pending.popleft()
        if batch.key not in self.failed:
            try:
                self._store.append(batch.key, batch.start, self._answers(batch))
            except ModelFailed as error:
                self.failed[batch.key] = error.message
        self._tracker.count(batch.name, len(batch.cases), batch.seconds or None)
        self._stop.check()

    def _answers(self, batch: Batch) -> pa.Table:
        name, setback = batch.name, None
        try:
            if found := batch.attempt.result():
                self.notes.setdefault(name, set()).update(found.notes)
                return found.answers
        except ModelFailed as error:
            setback = error
        began = time.perf_counter()
        answers = batch.ready.host.answer(batch.ready.order, batch.cases, self._stop)
        batch.seconds += time.perf_counter() - began
        if setback:  # The model is sound, so the fault lay with the helper.
            self._setbacks[name] += 1
            if name not in self._kept and (
                isinstance(setback, NoModel) or self._setbacks[name] == _MOST_SETBACKS
            ):
                self._kept.add(name)
                self._warn(messages.kept_in_one_process(name, setback.message))
        if name not in self._proofs and (proof := self._proof(batch, answers)):
            self._proofs[name] = proof
        return answers

    def _proof(self, batch: Batch, answers: pa.Table) -> ReferenceBatch | None:
        cases = batch.cases
        if columns.ERROR in answers.column_names:
            cases = cases[answers[columns.ERROR].is_null().to_numpy(zero_copy_only=False)]
        cases = cases.iloc[:_PROOF_CASES]
        if len(cases) == len(batch.cases) or list(self._helpers) == [batch.ready.host]:
            return ReferenceBatch(cases, answers)
        if not len(cases):
            return None
        found = batch.ready.host.attempt(batch.ready.order, cases, None, self._stop)
        return ReferenceBatch(cases, found.answers) if found else None
