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
            draft.replace(path.resolve())
    except OSError as error:
        raise _cannot_write(path, error) from error
    finally:
        if not direct:
            draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    """Writes the whole file, or leaves the old one as it was."""
    with replacing(path) as draft:
        draft.write_bytes(data)
