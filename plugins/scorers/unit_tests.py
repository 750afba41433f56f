"""Python code that a model wrote, run against the case's tests inside bubblewrap."""

import contextlib
import errno
import platform
import secrets
import shutil
import struct
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer

from . import messages
from ._code import checks, replies

_PARTS = Path(__file__).with_name("_code")
SECONDS = 10
MEMORY_MB = 1_024
_SYSTEM = ("/usr", "/lib", "/lib64", "/lib32", "/bin")
# Sound tests can end in these when the code that they call for is missing.
_OF_MISSING_CODE = ("NameError", "AttributeError", "ImportError", "KeyError", "TypeError")
# In place of the code. It stops at the first use of it, so an error before that is the tests' own.
_NO_CODE = """
class _Names(dict):
    def __missing__(self, *_, **__): __import__("os")._exit(0)
__builtins__ = _Names(vars(__import__("builtins")))
_candidate = __builtins__.__missing__
"""
# A limit on memory holds for one process, so no other may be started. For each kind of processor: its
# number in seccomp, and the calls that start a process or hold memory outside one.
_FORBIDDEN = {
    "x86_64": (0xC000003E, (56, 57, 58, 435, 319, 29)),
    "aarch64": (0xC00000B7, (220, 435, 279, 194)),
}


class _Ending(NamedTuple):
    words: str
    error: str = ""
    """The type of the exception that stopped the tests, unless a test failed or memory ran out."""


_PASSED = _Ending("passed")


def _filter() -> bytes:
    """A seccomp program, as instructions of classic BPF."""
    processor, calls = _FORBIDDEN[platform.machine()]
    load, if_equal, if_at_least, finish = 0x20, 0x15, 0x35, 0x06
    allow, deny = 0x7FFF0000, 0x00050000 | errno.EPERM
    program = [
        (load, 0, 0, 4),
        (if_equal, 0, len(calls) + 3, processor),
        (load, 0, 0, 0),
        (if_at_least, len(calls) + 1, 0, 0x40000000),
        *((if_equal, len(calls) - place, 0, call) for place, call in enumerate(calls)),
        (finish, 0, 0, allow),
        (finish, 0, 0, deny),
    ]
    return b"".join(struct.pack("=HBBI", *step) for step in program)


def _command(rules: int) -> list[str]:
    """Only the system's programs and Python itself are visible, and none of it can be written."""
    frozen = getattr(sys, "frozen", False)
    python = Path(
        "/usr/bin/python3" if frozen else getattr(sys, "_base_executable", sys.executable)
    ).resolve()
    own = [] if frozen else [str(python), str(Path(sys.base_prefix, sys.platlibdir))]
    return [
        str(shutil.which("bwrap")),
        *("--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--cap-drop", "ALL"),
        *("--size", str(1 << 26), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *(part for path in (*_SYSTEM, *own) for part in ("--ro-bind-try", path, path)),
        *(part for path in ("/dev/null", "/dev/urandom") for part in ("--dev-bind", path, path)),
        *("--remount-ro", "/", "--seccomp", str(rules)),
        *(str(python), "-I", "-S", "-X", "utf8", "-c", (_PARTS / "driver.py").read_text("utf-8")),
    ]


def _run(code: str, plan: dict[str, Any]) -> _Ending:
    """Raises OSError for a fault of the sandbox, ValueError of the tests."""
    word = secrets.token_hex(16)
    limits = (("AS", MEMORY_MB << 20), ("CPU", SECONDS), ("FSIZE", 1 << 24), ("CORE", 0))
    with tempfile.TemporaryFile() as rules, tempfile.TemporaryFile() as report:
        rules.write(_filter())
        rules.seek(0)
        try:
            subprocess.run(
                _command(rules.fileno()),
                input=ascii((word, limits, code, plan)).encode(),
                stdout=report,
                stderr=subprocess.DEVNULL,
                pass_fds=[rules.fileno()],
                timeout=SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return _Ending("ran out of time")
        report.seek(0)
        started, _, ending = report.read(140).decode(errors="replace").partition(" ")
    if started != "started":
        raise OSError(messages.sandbox_failed())
    if ending.startswith(f"{word} "):
        raise checks.fault(*ending.split(" ")[1:3])
    known = {word: _PASSED.words, "AssertionError": "failed a test", "MemoryError": "ran out of memory"}
    known["unreached"] = "no test was reached"
    if ending in known or not ending.isidentifier():
        return _Ending(known.get(ending, "stopped early"))
    return _Ending(f"stopped with {ending}", ending)


def _find_obstacle() -> str:
    if sys.platform != "linux" or platform.machine() not in _FORBIDDEN:
        return "system"
    if not shutil.which("bwrap"):
        return "absent"
    with contextlib.suppress(OSError):
        if _run("", checks.plan("assert True")) == _PASSED:
            return ""
    return "blocked"


def _ending(code: str, plan: dict[str, Any]) -> _Ending:
    ending = _run(code, plan)
    suspect = ending.error and ending.error not in _OF_MISSING_CODE
    if suspect and _run(_NO_CODE, plan | {"subject": "_candidate"}) == ending:
        raise checks.fault("broken", ending.error)
    return ending


class UnitTests(ReplyScorer):
    name = "unit_tests"
    title = "Its Python code passes the tests (runs the code)"
    explanation = "The code in the reply passes the Python tests that the outcome column holds."
    tasks = ("text-answer",)
    runs_code = True
    version = 2

    def __init__(self) -> None:
        self._obstacle = cache(_find_obstacle)

    def unavailable(self) -> str:
        return messages.no_sandbox(self._obstacle()) if self._obstacle() else ""

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        if reason := self.unavailable():
            raise OSError(reason)
        plan, program = checks.plan(expected), replies.Program(reply.text, asked.prompt)
        if not program:
            return Mark(False, "not valid Python" if reply.status == "complete" else None)
        subjects = program.subjects() if plan["checks"] == "candidate" else [""]
        endings = [
            _ending(program.code([*plan["wanted"], name]), plan | {"subject": name}) for name in subjects
        ] or [_Ending("defines no function")]
        if len({each == _PASSED for each in endings}) > 1:
            raise checks.fault("subject", " or ".join(subjects))
        return Mark(endings[0] == _PASSED, endings[0].words)
