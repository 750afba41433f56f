"""Keeping large intermediate arrays for as long as one piece of work asks for them again and again.

Each of seven models is compared with six others. Keeping its arrays for good would outweigh the table.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from workbench.analysis.intervals.sampling_design import Design

P = ParamSpec("P")
T = TypeVar("T")
_MOST, _FIRST_LOOK = 32, 64
_held: ContextVar[deque[tuple[tuple[object, ...], Any]] | None] = ContextVar("held", default=None)


@contextmanager
def holding() -> Iterator[None]:
    """Within it, on this thread, a `held` function does not repeat its work."""
    token = _held.set(deque(maxlen=_MOST))
    try:
        yield
    finally:
        _held.reset(token)


def _same(one: object, other: object) -> bool:
    if one is other:
        return True
    if isinstance(one, Design) and isinstance(other, Design):
        return all(_same(getattr(one, name), getattr(other, name)) for name in ("weights", "units", "times"))
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.array_equal(one[:_FIRST_LOOK], other[:_FIRST_LOOK]) and np.array_equal(one, other)
    return False


def held(function: Callable[P, T]) -> Callable[P, T]:
    """For a function whose arguments and result are never changed. Arrays count by their contents."""

    @wraps(function)
    def remembering(*arguments: P.args, **named: P.kwargs) -> T:
        if (kept := _held.get()) is None or named:
            return function(*arguments, **named)
        call = function, *arguments
        for earlier, result in kept:
            if len(earlier) == len(call) and all(map(_same, earlier, call)):
                return result
        kept.append((call, found := function(*arguments, **named)))
        return found

    return remembering
