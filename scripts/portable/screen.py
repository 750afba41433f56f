"""Asking the system, not the program, whether a process shows its window."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

from launching import Problem

if sys.platform == "win32":
    from windows import desktop

# Titles need a permission on macOS, so this goes by size.
_MACOS = """
ObjC.import("CoreGraphics");
ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo($.kCGWindowListOptionOnScreenOnly, 0)))
  .some(each => each.kCGWindowOwnerPID == PROCESS && each.kCGWindowBounds.Width > 600)
"""


@contextlib.contextmanager
def display() -> Iterator[dict[str, str]]:
    """The variables that lead to a screen: on Linux, a virtual one of its own."""
    if sys.platform != "linux":
        yield {}
        return
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        raise Problem("The check needs Xvfb and xdotool. On Debian: sudo apt-get install xvfb xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            if not (server.stdout and (number := server.stdout.readline().strip())):
                raise Problem("Xvfb did not start.")
            yield {"DISPLAY": f":{number}"}
        finally:
            server.terminate()


def shows_window(process_id: int, title: str, screen: dict[str, str]) -> bool:
    if sys.platform == "win32":
        return any(each.process == process_id and title in each.title for each in desktop.windows())
    if sys.platform == "darwin":
        script = _MACOS.replace("PROCESS", str(process_id))
        command, sign = ["osascript", "-l", "JavaScript", "-e", script], "true"
    else:
        search = ["search", "--all", "--onlyvisible", "--pid", str(process_id), "--name", title]
        command, sign = ["xdotool", *search, "getwindowname"], title
    answer = subprocess.run(command, env=os.environ | screen, capture_output=True, timeout=60)
    return sign.encode() in answer.stdout
