"""An error that nobody foresaw: a plain message for the user, and a log for whoever fixes it."""

import contextlib
import errno
import traceback
from datetime import UTC, datetime
from pathlib import Path

import workbench
from workbench import paths
from workbench.domain.errors import InputError


def message_for(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return (
            "This computer ran out of memory. Close other programs, or try fewer cases. The study is intact."
        )
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The disk is full. Make room on it, and try again. The study is intact."
    log = paths.cache_folder() / "errors.log"
    # The error's own text may quote the user's data, so only its kind and place are kept.
    places = (
        f"  {Path(each.filename).name}:{each.lineno} {each.name}"
        for each in traceback.extract_tb(error.__traceback__)
    )
    lines = [f"{datetime.now(UTC):%F %T} {workbench.__version__} {type(error).__name__}", *places, ""]
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write("\n".join(lines))
    return (
        "The program met a fault of its own and could not do that. "
        f"The study is intact. Details are in {log}."
    )
