"""Writing a file so that a failure leaves the old one whole."""

import errno
import hashlib
import os
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench import paths
from workbench.domain.errors import InputError
from workbench.storage import messages

APPLICATION_ID = b"EvWb"
"""What marks an SQLite file as a study."""
_ABANDONED_SECONDS = 600
_PAUSES = (0.05, 0.15, 0.3, 0.5) if sys.platform == "win32" else ()
"""There a virus scanner or the search index may hold a file for a moment, which stops its renaming."""


def _cannot_write(path: Path, error: OSError, *, folder_is_open: bool) -> InputError:
    folder = path.parent.absolute()
    if not paths.reachable(folder).is_dir():
        cause = messages.no_folder(folder)
    elif error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = messages.disk_full()
    elif isinstance(error, PermissionError) and folder_is_open:
        cause = messages.file_protected()
    elif isinstance(error, PermissionError | FileNotFoundError) or error.errno == errno.EROFS:
        cause = messages.folder_protected(folder)
    else:
        cause = messages.system_refused(error.strerror)
    return InputError(messages.cannot_save(path.name, cause))


def _is_stream(path: Path) -> bool:
    return path.is_char_device() or path.is_fifo()


def check_writable(path: Path) -> None:
    """Fail before long work rather than after it."""
    target, folder_is_open = paths.reachable(path), False
    try:
        if target.is_dir():
            raise InputError(messages.is_a_folder(path))
        if _is_stream(target):
            return
        # Not with tempfile, which on Windows takes a refusal for a name that is taken, and tries for ever.
        (trial := _draft_for(paths.resolved(path))).touch(exist_ok=False)
        folder_is_open = True
        with suppress(OSError):
            trial.unlink()
        if sys.platform == "win32" and target.exists():  # It replaces no file that Excel or Acrobat shows.
            _patiently(lambda: target.open("r+b").close())
    except OSError as error:
        raise _cannot_write(path, error, folder_is_open=folder_is_open) from error


def _patiently(action: Callable[[], object]) -> None:
    for seconds in _PAUSES:
        try:
            action()
            return
        except PermissionError:
            time.sleep(seconds)
    action()


def is_study(path: Path) -> bool:
    """By its first bytes, whatever its name, and even if the rest is damaged."""
    with suppress(OSError):
        if (path := paths.reachable(path)).is_file():
            with path.open("rb") as file:
                start = file.read(72)
            return start.startswith(b"SQLite format 3") and start[68:] == APPLICATION_ID
    return False


def check_not_study(path: Path) -> None:
    """For a report, table or picture, which never takes a study's place."""
    check_writable(path)
    if is_study(path):
        raise InputError(messages.is_a_study(path.name))


def _put_in_place(draft: Path, path: Path) -> None:
    """Unsynced, a power cut could leave the new name on an empty file, and the old content gone."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    _patiently(lambda: draft.replace(path))
    with suppress(OSError):  # Windows and some shared drives cannot sync a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _draft_for(path: Path) -> Path:
    """Drafts of this file that a killed program left are cleared away."""
    stem = f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]}"
    with suppress(OSError):
        for old in path.parent.glob(f"{stem}-*.part"):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                old.unlink()
    return paths.reachable(path.with_name(f"{stem}-{uuid.uuid4().hex}.part"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name to write to, which takes the place of `path` only if all goes well."""
    check_writable(path)
    # A pipe or device is written to, never replaced; a link keeps pointing where it did.
    direct = _is_stream(path)
    draft = path if direct else _draft_for(paths.resolved(path))
    try:
        yield draft
        if not direct:
            _put_in_place(draft, paths.resolved(path))
    except OSError as error:
        raise _cannot_write(path, error, folder_is_open=True) from error
    finally:
        if not direct:
            with suppress(OSError):
                draft.unlink()


def write_bytes(path: Path, data: bytes) -> None:
    """Writes the whole file, or leaves the old one as it was."""
    check_not_study(path)
    with replacing(path) as draft:
        draft.write_bytes(data)
