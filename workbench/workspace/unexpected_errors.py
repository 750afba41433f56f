"""An error that nobody foresaw: a plain message for the user, and a log for whoever fixes it."""

import contextlib
import errno
import traceback
from datetime import UTC, datetime
from pathlib import Path

import workbench
from workbench import paths
from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.workspace import messages


def message_for(error: BaseException) -> Message:
    """What to tell the user about any error. One that is no fault of the input is also logged."""
    if isinstance(error, InputError):
        return error.message
    if isinstance(error, MemoryError):
        return messages.out_of_memory()
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return messages.disk_full()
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
    return messages.own_fault(log)
