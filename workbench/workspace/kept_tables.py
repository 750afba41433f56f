"""Tables that are slow to work out, kept in the study file from one opening to the next."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import pyarrow as pa

from workbench import paths
from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.storage.study_file import StudyFile


def _own_salt() -> str:
    """Studies arrive by mail, so only what this user's program worked out is believed."""
    path, new = paths.cache_folder() / "salt", secrets.token_hex(16)
    with suppress(OSError):
        if not (path.is_file() and path.stat().st_size):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(new, encoding="ascii")
        return path.read_text(encoding="ascii", errors="replace") or new
    return new


class KeptTables:
    """Any of them may be lost without harm."""

    def __init__(self, file: StudyFile) -> None:
        self._file, self._salt = file, cache(_own_salt)
        self.in_use: dict[str, pa.Table] = {}

    def __call__(self, basis: str, rows: int, make: Callable[[], pa.Table]) -> pa.Table:
        key = f"kept:{content_key(basis, self._salt())}"
        if key not in self.in_use:
            with suppress(InputError):
                if self._file.rows_stored(key) == rows:
                    self.in_use[key] = self._file.read(key)
        if key not in self.in_use:
            self.in_use[key] = made = make()
            # Merely looking at an older study must not bring its file up to this format.
            with suppress(InputError):
                if not self._file.is_older:
                    self._file.append(key, 0, made)
        return self.in_use[key]
