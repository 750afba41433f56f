"""Giving memory back, and noticing that a model is taking it all before other programs suffer."""

import contextlib
import ctypes
import os
import sys
import time
from pathlib import Path

import psutil

from workbench.domain.message import NO_MESSAGE, Message
from workbench.engine.host import messages

LIMIT = "WORKBENCH_MODEL_MEMORY_MB"
_SECONDS_APART = 0.1
_RESERVE_SHARE, _LEAST_RESERVE, _MOST_RESERVE = 0.05, 300e6, 2e9
# A smaller process is not why memory is short, and ending it would not help.
_LARGE = 1e9
_CONTAINER = Path("/sys/fs/cgroup")


def give_back() -> None:
    """glibc keeps freed arrays for its own process, while another of ours needs the room."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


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
