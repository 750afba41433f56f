"""A child process for models: it can be ended at any moment, and can crash alone."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from dataclasses import replace
from typing import IO, Any

import pandas as pd
import psutil
import pyarrow as pa

from workbench.domain.cost import Cost
from workbench.domain.errors import Cancelled
from workbench.domain.message import Message, joined
from workbench.engine.host import messages
from workbench.engine.host.child_guard import ChildGuard
from workbench.engine.host.child_process import send
from workbench.engine.host.memory_watch import MemoryWatch, give_back
from workbench.engine.host.protocol import (
    Attempt,
    Crashed,
    LoadedInfo,
    LoadRequest,
    ModelFailed,
    ReferenceBatch,
    StopSignal,
)
from workbench.engine.host.time_limit import Overdue, TimeLimits
from workbench.sdk.booster_training import Unrecorded

COMMAND = "_worker"
_TIMING_SECONDS = 60
"""Measuring a model's cost asks it again and again."""
# Idle maths threads otherwise spin, and take the processor from the window.
_VARIABLES = {"OMP_WAIT_POLICY": "PASSIVE"}
if sys.platform == "win32":
    # A model that opens its word list in the system's code page would misread it, and answer wrongly.
    _VARIABLES["PYTHONUTF8"] = "1"


def _command() -> list[str]:
    # -P keeps a file in the current folder from standing in for a library.
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "workbench"]
    return [sys.executable, *program, COMMAND]


def _widen(process: subprocess.Popen[bytes]) -> None:
    """A thread that reads a narrow pipe must wait for Python's lock after every piece."""
    if sys.platform == "linux":
        import fcntl

        for stream in filter(None, (process.stdin, process.stdout)):
            with contextlib.suppress(OSError):
                fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, 1 << 20)


def _collect(stream: IO[bytes], replies: queue.Queue[bytes | None]) -> None:
    with contextlib.suppress(OSError, ValueError), stream:
        while len(header := stream.read(8)) == 8:
            size = int.from_bytes(header, "little")
            if len(data := stream.read(size)) < size:
                break
            replies.put(data)
    replies.put(None)


class Worker:
    """Starts when first needed, and again after it has been ended. It serves one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.Queue[bytes | None] = queue.Queue()
        self._opened: dict[str, LoadedInfo] = {}
        self._guard: ChildGuard | None = None
        self._watch, self._limits = MemoryWatch(), TimeLimits()
        self._awake: subprocess.Popen[bytes] | None = None
        self._lock, self._swap = threading.RLock(), threading.Lock()

    def open(self, order: LoadRequest, stop: StopSignal) -> LoadedInfo:
        with self._lock:
            try:
                return self._open(order, stop)
            except Crashed:
                if not order.repeatable:
                    raise
                return self._open(order, stop)

    def _open(self, order: LoadRequest, stop: StopSignal) -> LoadedInfo:
        self._limits.check(order)
        if self._process and self._process.poll() is not None:
            self.close()
        if order.key not in self._opened:
            give_back()
            self._opened[order.key] = self._timed(order, ("open", order), stop)
        return self._opened[order.key]

    def _ask(self, action: str, order: LoadRequest, *arguments: object, stop: StopSignal) -> Any:
        """A process may be killed through no fault of its model, which therefore gets one more try."""
        request = (action, replace(order, payload=None), *arguments)
        with self._lock:
            # A file that writes replies may be paying a server for them.
            again = order.repeatable and self.open(order, stop).takes != "conversation"
            self._open(order, stop)
            try:
                return self._timed(order, request, stop)
            except Crashed:
                if not again:
                    raise
            self._open(order, stop)
            return self._timed(order, request, stop)

    def answer(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> pa.Table:
        return self._ask("answer", order, cases, stop=stop)

    def attempt(
        self, order: LoadRequest, cases: pd.DataFrame, proof: ReferenceBatch | None, stop: StopSignal
    ) -> Attempt | None:
        with self._lock:
            self._open(order, stop)
            return self._timed(order, ("attempt", replace(order, payload=None), cases, proof), stop)

    def notes(self, order: LoadRequest, stop: StopSignal) -> tuple[Message, ...]:
        return self._ask("notes", order, stop=stop)

    def categories(
        self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal
    ) -> dict[str, list[object]]:
        return self._ask("categories", order, cases, stop=stop)

    def unrecorded(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> Unrecorded:
        return self._ask("unrecorded", order, cases, stop=stop)

    def gradient(
        self, order: LoadRequest, cases: pd.DataFrame, classes: list[str] | None, stop: StopSignal
    ) -> pd.DataFrame | None:
        return self._ask("gradient", order, cases, classes, stop=stop)

    def measure(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> Cost:
        with self._lock:
            return self._timed(order, ("measure", order, cases), stop, _TIMING_SECONDS)

    def keep_only(self, keys: set[str]) -> None:
        """Free the memory of all other models and, with none left, that of the libraries too."""
        if keys.isdisjoint(self._opened):
            self.close()
        with self._lock, contextlib.suppress(ModelFailed):
            if set(self._opened) - keys:
                self._opened = {key: opened for key, opened in self._opened.items() if key in keys}
                self._call(("keep_only", keys), StopSignal())

    def start(self) -> subprocess.Popen[bytes]:
        with self._lock, self._swap:
            if self._process is None:
                self._guard = ChildGuard()
                process = self._guard.start(
                    _command(),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={**_VARIABLES, **os.environ},
                )
                _widen(process)
                self._process, self._replies = process, queue.Queue()
                threading.Thread(target=_collect, args=(process.stdout, self._replies), daemon=True).start()
            return self._process

    def close(self) -> None:
        """Safe from any thread, also during a call."""
        with self._swap:
            process, guard = self._process, self._guard
            self._process, self._guard, self._opened = None, None, {}
        if process is None or guard is None:
            return
        if process.poll() is None:
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(process.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        child.kill()
            process.kill()
        guard.cut()
        process.wait()
        with contextlib.suppress(OSError, ValueError):
            assert process.stdin
            process.stdin.close()

    def _timed(self, order: LoadRequest, request: tuple[Any, ...], stop: StopSignal, more: float = 0) -> Any:
        if order.time_limit and (process := self.start()) is not self._awake:
            self._call(("get_ready",), stop)  # Our own start is not held against the model.
            self._awake = process
        cases = len(request[2]) if request[0] in ("answer", "attempt") else 0
        with self._limits.of(order, None if request[0] == "open" else cases) as seconds:
            return self._call(request, stop, seconds and seconds + more)

    def _call(self, request: tuple[Any, ...], stop: StopSignal, seconds: float | None = None) -> Any:
        stop.check()
        process = self.start()
        assert process.stdin
        reply = None
        try:
            with contextlib.suppress(OSError, ValueError):
                send(process.stdin, request)
            reply = self._wait(process, stop, seconds)
            dismissed = self._process is not process
        finally:
            if reply is None:
                self.close()
        if stop.is_set() and reply is None:
            raise Cancelled
        if reply is None:
            killed = process.returncode in (-9, 137)
            cause = messages.killed() if killed else messages.crashed()
            raise (ModelFailed if dismissed else Crashed)(joined(cause, messages.others_unaffected()))
        if isinstance(result := pickle.loads(reply), ModelFailed):
            raise result
        return result

    def _wait(
        self, process: subprocess.Popen[bytes], stop: StopSignal, seconds: float | None
    ) -> bytes | None:
        began = time.monotonic()
        while not stop.is_set():
            if excess := self._watch.excess(process.pid):
                raise ModelFailed(joined(excess, messages.others_unaffected()))
            ended = process.poll() is not None
            try:
                reply = self._replies.get(timeout=0.05)
            except queue.Empty:
                if ended:  # A process that the model started may still hold the pipe open.
                    return None
                if seconds and time.monotonic() - began > seconds:
                    raise Overdue from None
                continue
            if reply is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(2)
            return reply
        return None
