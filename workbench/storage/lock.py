"""Keeping two programs from changing one study, even from two computers.

The lock is the system's own, on a small SQLite file beside the study. A file server upholds it for all its
clients, and lets go of it when the holder ends in any way. So the file's presence means nothing, and one
that a crash left behind stops nobody.
"""

import getpass
import socket
import sqlite3
import time
import uuid
import weakref
from contextlib import closing, suppress
from pathlib import Path

from workbench import paths
from workbench.domain.errors import InputError
from workbench.storage import messages
from workbench.storage.database import connect, error_name

_UNUSABLE = ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_FULL", "SQLITE_IOERR_WRITE")
"""What a power cut or a full disk makes of the lock's file."""


class Claim:
    """Held until it is closed. Where no lock can be kept, as in a read-only folder, it holds nothing."""

    def __init__(self, lock: sqlite3.Connection | None = None, path: Path | None = None) -> None:
        self.close = weakref.finalize(self, _release, lock, path)


def _release(lock: sqlite3.Connection | None, path: Path | None) -> None:
    if lock and path:
        try:
            path.unlink(missing_ok=True)  # While it is held, or it might by then be the next holder's.
        except OSError:  # Windows deletes no open file, and so never the next holder's.
            lock.close()
            with suppress(OSError):
                path.unlink()
        lock.close()


def _this_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""


def _take(lock: sqlite3.Connection, path: Path) -> bool:
    """False if the last holder deleted the file meanwhile, so that ours is not the one that others see."""
    with suppress(OSError):
        path.chmod(0o666)  # After a crash, the next holder may be another user.
    lock.executescript(
        "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN IMMEDIATE;"
        "CREATE TABLE IF NOT EXISTS holder (user TEXT, computer TEXT, token TEXT); DELETE FROM holder;"
    )
    token = uuid.uuid4().hex
    lock.execute("INSERT INTO holder VALUES (?, ?, ?)", (_this_user(), socket.gethostname(), token))
    lock.execute("COMMIT")
    # This transaction stays open. It keeps out writers, and lets them read who we are.
    lock.execute("BEGIN IMMEDIATE")
    with suppress(sqlite3.Error), closing(connect(path, timeout=0.2)) as seen:
        return seen.execute("SELECT token FROM holder").fetchone() == (token,)
    return False


def _refusal(study: Path, lock: sqlite3.Connection) -> InputError:
    with suppress(sqlite3.Error, TypeError):
        user, computer = map(str, lock.execute("SELECT user, computer FROM holder").fetchone())
        if (user, computer) != (_this_user(), socket.gethostname()):
            return InputError(messages.held_by_another(study.name, user, computer))
    return InputError(messages.open_elsewhere(study.name))


def claim(study: Path) -> Claim:
    """Raises InputError, naming the holder, if another program has the study open in order to change it."""
    path = paths.reachable(Path(f"{paths.resolved(study)}-lock"))
    for _ in range(5):
        lock, overtaken = None, False
        try:
            lock = connect(path, "rwc", timeout=0.2, isolation_level=None)
            if _take(lock, path):
                held, lock = lock, None
                return Claim(held, path)
            overtaken = True
        except sqlite3.Error as error:
            if lock and error_name(error).startswith("SQLITE_BUSY"):
                raise _refusal(study, lock) from None
            if error_name(error) in _UNUSABLE:
                _release(lock, path)
        finally:
            if lock:
                lock.close()
        time.sleep(0.02)
    if overtaken:
        raise InputError(messages.open_elsewhere(study.name))
    return Claim()
