"""Ending a child process, and all that it has started, when this program ends in any way.

The child cannot see to that itself: while a model is stuck in a C call, no Python code runs there.
"""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _LIMITS, _LIMITS_BYTES, _FLAGS_PLACE, _KILL_ON_CLOSE = 9, 144, 4, 0x2000

    class ChildGuard:
        """A job object, whose processes Windows ends when its last handle closes."""

        def __init__(self) -> None:
            self._kernel = ctypes.WinDLL("kernel32")
            self._kernel.CreateJobObjectW.restype = wintypes.HANDLE
            self._job = wintypes.HANDLE(self._kernel.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint32 * (_LIMITS_BYTES // 4))()
            limits[_FLAGS_PLACE] = _KILL_ON_CLOSE
            self._kernel.SetInformationJobObject(self._job, _LIMITS, limits, _LIMITS_BYTES)

        def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **options)
            handle = wintypes.HANDLE(int(process._handle))  # type: ignore[attr-defined]
            self._kernel.AssignProcessToJobObject(self._job, handle)
            return process

        def cut(self) -> None:
            self._kernel.CloseHandle(self._job)

else:

    class ChildGuard:
        """A shell that leads a new process group, and kills that group when its input closes."""

        def __init__(self) -> None:
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
                env={},
            )

        def start(self, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
            return subprocess.Popen(command, process_group=self._guard.pid, **options)

        def cut(self) -> None:
            # Until the guard is waited for, the group's number cannot pass to another.
            with contextlib.suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
