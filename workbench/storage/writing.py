"""Writing a file so that a failure leaves the old one whole."""

import errno
import hashlib
import os
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.domain.errors import InputError
from workbench.storage import messages

APPLICATION_ID = b"EvWb"
"""What marks an SQLite file as a study."""
_ABANDONED_SECONDS = 600


def _cannot_write(path: Path, error: OSError) -> InputError:
    folder = path.parent.absolute()
    if not path.parent.is_dir():
        cause = messages.no_folder(folder)
    elif error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = messages.disk_full()
    elif isinstance(error, PermissionError) and path.exists() and os.access(path.parent, os.W_OK):
        cause = messages.file_protected()
    elif isinstance(error, PermissionError | FileNotFoundError) or error.errno == errno.EROFS:
        cause = messages.folder_protected(folder)
    else:
        cause = messages.system_refused(error.strerror)
    return InputError(messages.cannot_save(path.name, cause))


def check_writable(path: Path) -> None:
    """Fail before long work rather than after it."""
    try:
        if path.is_dir():
            raise InputError(messages.is_a_folder(path))
        if not path.is_char_device() and not path.is_fifo():
            tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _cannot_write(path, error) from error


def is_study(path: Path) -> bool:
    """By its first bytes, whatever its name, and even if the rest is damaged."""
    with suppress(OSError):
        if path.is_file():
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
    draft.replace(path)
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
    return path.with_name(f"{stem}-{uuid.uuid4().hex}.part")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a name to write to, which takes the place of `path` only if all goes well."""
    check_writable(path)
    # A pipe or device is written to, never replaced; a link keeps pointing where it did.
    direct = path.is_char_device() or path.is_fifo()
    draft = path if direct else _draft_for(path.resolve())
    try:
        yield draft
        if not direct:
            _put_in_place(draft, path.resolve())
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        if not direct:
            draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    """Writes the whole file, or leaves the old one as it was."""
    check_not_study(path)
    with replacing(path) as draft:
        draft.write_bytes(data)
