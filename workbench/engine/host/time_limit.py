"""How long a model may take over one request before it is taken to hang."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from workbench.domain.message import Message
from workbench.engine.host import messages
from workbench.engine.host.protocol import LoadRequest, ModelFailed

_SLOWER = 3
"""A batch may take this many times what the model's pace suggests, before the limit starts to count."""


class Overdue(BaseException):
    """No `Exception`, which a model, or the search for its failing cases, would catch."""


class TimeLimits:
    """Batches grow, so a slow model is given time by its own pace. One that has hung is not asked again.

    Each run makes its own `LoadRequest`, and so starts afresh.
    """

    def __init__(self) -> None:
        self._paces: WeakKeyDictionary[LoadRequest, tuple[int, float]] = WeakKeyDictionary()
        self._hung: WeakKeyDictionary[LoadRequest, Message] = WeakKeyDictionary()

    def check(self, order: LoadRequest) -> None:
        """Raises ModelFailed for a model that has hung."""
        if reason := self._hung.get(order):
            raise ModelFailed(reason)

    @contextmanager
    def of(self, order: LoadRequest, cases: int | None) -> Iterator[float | None]:
        """Yields the seconds allowed for that many cases, or for opening. Overdue becomes ModelFailed."""
        self.check(order)
        (most, pace), began = self._paces.get(order, (0, 0.0)), time.monotonic()
        try:
            yield order.time_limit and order.time_limit + _SLOWER * pace * (cases or 0)
        except Overdue:
            assert order.time_limit
            self._hung[order] = messages.hung(order.time_limit, opening=cases is None)
            raise ModelFailed(self._hung[order]) from None
        if cases and cases >= most:
            self._paces[order] = cases, (time.monotonic() - began) / cases


def _ring(*_: object) -> None:
    raise Overdue


@contextmanager
def interrupted_after(seconds: float | None) -> Iterator[None]:
    """By an alarm signal, which Windows lacks and which only the main thread can take."""
    if sys.platform == "win32" or seconds is None or threading.current_thread() != threading.main_thread():
        yield
        return
    began, handler = time.monotonic(), signal.signal(signal.SIGALRM, _ring)
    delay, interval = signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if delay:  # The caller's own alarm.
            signal.setitimer(signal.ITIMER_REAL, max(delay - (time.monotonic() - began), 0.001), interval)
