"""Giving memory back, and noticing that a model is taking it all before other programs suffer."""

import contextlib
import ctypes
import os
import sys
import time
from pathlib import Path

import psutil
import pyarrow as pa

from workbench.domain.message import NO_MESSAGE, Message
from workbench.engine.host import messages

LIMIT = "WORKBENCH_MODEL_MEMORY_MB"
_SECONDS_APART = 0.1
_RESERVE_SHARE, _LEAST_RESERVE, _MOST_RESERVE = 0.05, 300e6, 2e9
# A smaller process is not why memory is short, and ending it would not help.
_LARGE = 1e9
_CONTAINER = Path("/sys/fs/cgroup")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def _glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux" and (found := getattr(ctypes.CDLL(None), function, None)):
        found(*arguments)


def reuse_freed() -> None:
    """Has glibc keep freed arrays, in one heap for all threads, until `give_back`.

    Otherwise the system clears fresh pages for most of a large study's arrays, in a sixth of its time.
    """
    for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, 12 << 20), (_M_TRIM_THRESHOLD, 200 << 20)):
        _glibc("mallopt", option, value)


def give_back() -> None:
    """Arrow and glibc each keep what is freed, while the other or another process needs the room."""
    pa.default_memory_pool().release_unused()
    _glibc("malloc_trim", 0)


def _total_and_free() -> tuple[float, float]:
    memory = psutil.virtual_memory()
    with contextlib.suppress(OSError, ValueError, KeyError):  # A container may allow less.
        most = int((_CONTAINER / "memory.max").read_text())
        used = dict(line.split() for line in (_CONTAINER / "memory.stat").read_text().splitlines())
        return min(memory.total, most), min(memory.available, most - int(used["anon"]))
    return memory.total, memory.available


class MemoryWatch:
    def __init__(self) -> None:
        self._due = time.monotonic() + _SECONDS_APART

    def excess(self, pid: int) -> Message:
        """Why that process must be stopped now, if it must."""
        if time.monotonic() < self._due:
            return NO_MESSAGE
        self._due = time.monotonic() + _SECONDS_APART
        given, (total, free) = os.environ.get(LIMIT, ""), _total_and_free()
        limit = int(given) * 1e6 if given.isdecimal() else None
        short = free < min(max(_RESERVE_SHARE * total, _LEAST_RESERVE), _MOST_RESERVE)
        if not (short or limit):
            return NO_MESSAGE
        used = 0
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            for each in (process, *process.children(recursive=True)):
                used += each.memory_info().rss
        if limit and used > limit:
            return messages.over_memory_limit(limit)
        if short and used > min(_LARGE, total / 4):
            return messages.memory_short(used)
        return NO_MESSAGE
