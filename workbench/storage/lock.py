"""Keeping two programs from changing one study, with no file left beside it."""

import hashlib
import os
import sqlite3
from pathlib import Path

from workbench import paths
from workbench.domain.errors import InputError
from workbench.storage import messages


def claim(study: Path) -> sqlite3.Connection | None:
    """Held until it is closed or the process ends, however that happens. None where no lock can be kept.

    An empty SQLite file in the user's cache serves, since SQLite locks it on every system.
    """
    name = hashlib.sha256(os.fsencode(os.path.normcase(study.resolve()))).hexdigest()[:32]
    lock = None
    try:
        (folder := paths.cache_folder() / "locks").mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / name, timeout=0.2, check_same_thread=False, isolation_level=None)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if lock:
            lock.close()
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise InputError(messages.open_elsewhere(study.name)) from None
        return None
    return lock
