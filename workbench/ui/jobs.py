"""The one bridge between background threads and the window."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from workbench.domain.errors import Cancelled
from workbench.engine.host.protocol import StopSignal

Work = Callable[[StopSignal, Callable[[Any], None]], Any]
"""Runs on a thread, with a way to be stopped and a way to report progress. It touches no widget."""


@dataclass(eq=False)
class _Job:
    work: Work
    done: Callable[[Any], None]
    failed: Callable[[Exception], None] | None
    progress: Callable[[Any], None] | None
    stop: StopSignal = field(default_factory=StopSignal)


class JobRunner(QObject):
    """Runs one job at a time, and the latest request wins: nothing is heard from a job that it replaces."""

    failed = Signal(object)
    """An error of a job that named no handler of its own."""
    _heard = Signal(object, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Job | None = None
        self._wanted: _Job | None = None
        self._thread: threading.Thread | None = None
        self._closed = False
        self._heard.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def start(
        self,
        work: Work,
        done: Callable[[Any], None],
        failed: Callable[[Exception], None] | None = None,
        progress: Callable[[Any], None] | None = None,
        *,
        interrupt: bool = True,
    ) -> None:
        """`interrupt` off lets a running job finish unheard, which keeps its models open."""
        if self._closed:
            return
        self._wanted = _Job(work, done, failed, progress)
        if self._running is None:
            self._launch(self._wanted)
        elif interrupt:
            self._running.stop.set()

    def cancel(self) -> None:
        self._wanted = None
        if self._running:
            self._running.stop.set()

    def close(self) -> None:
        self._closed = True
        self.cancel()

    def wait(self, seconds: float) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _launch(self, job: _Job) -> None:
        self._running = job
        self._thread = threading.Thread(target=self._work, args=(job,), daemon=True)
        self._thread.start()

    def _work(self, job: _Job) -> None:
        def say(kind: str, value: object) -> None:
            if not self._closed:
                self._heard.emit(job, kind, value)

        try:
            result = job.work(job.stop, lambda value: say("progress", value))
        except (Exception, SystemExit) as error:
            say("failed", error)
        else:
            say("done", result)

    def _deliver(self, job: _Job, kind: str, value: Any) -> None:
        wanted = job is self._wanted
        if kind == "progress":
            if wanted and job.progress:
                job.progress(value)
            return
        self._running = None
        if not wanted:
            if self._wanted:
                self._launch(self._wanted)
            return
        self._wanted = None
        if kind == "done":
            job.done(value)
        elif not isinstance(value, Cancelled):
            (job.failed or self.failed.emit)(value)
