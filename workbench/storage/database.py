"""Opening an SQLite file wherever it lies."""

import os
import sqlite3
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from workbench import paths


def connect(path: Path, mode: Literal["rw", "rwc"] = "rw", **options: Any) -> sqlite3.Connection:
    """Only the mode `rwc` creates the file."""
    # With even the slashes escaped, SQLite cannot take the server of a network path for a web host.
    name = quote(os.fsencode(paths.reachable(path.absolute())), safe="")
    return sqlite3.connect(f"file:{name}?mode={mode}", uri=True, check_same_thread=False, **options)


def error_name(error: BaseException) -> str:
    """Such as SQLITE_BUSY, or nothing for an error that SQLite did not report."""
    return getattr(error, "sqlite_errorname", "")
