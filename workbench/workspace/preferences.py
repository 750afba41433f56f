"""The user's own settings. Trust lives here and never in a study, since studies arrive by mail."""

import contextlib
import json
import os
from pathlib import Path
from typing import Any

from workbench import paths
from workbench.domain.errors import InputError
from workbench.storage.writing import write_bytes

_MOST_RECENT = 8
_MOST_WORKERS = 32


def _path() -> Path:
    return paths.settings_folder() / "preferences.json"


def _all() -> dict[str, Any]:
    try:
        found = json.loads(_path().read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def get(name: str, default: Any) -> Any:
    """A remembered setting, or the default where none of its type is stored."""
    found = _all().get(name)
    return found if isinstance(found, type(default)) else default


def put(name: str, value: Any) -> None:
    """Remembers a setting. Work goes on without it where the folder cannot be written."""
    with contextlib.suppress(OSError, InputError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        write_bytes(_path(), json.dumps(_all() | {name: value}, indent=1).encode())


def worker_choices() -> list[int]:
    """How many processes a run in the window may use."""
    cores = min(os.cpu_count() or 1, _MOST_WORKERS)
    return sorted({count for count in (1, 2, 3, 4, 6, 8, 12, 16, 32, cores) if count <= max(cores, 2)})


def workers() -> int:
    """The number of processes that the user chose, if this computer offers it."""
    return chosen if (chosen := get("workers", 1)) in worker_choices() else 1


def recent_studies() -> list[Path]:
    """Those that still exist, the latest first."""
    return [Path(name) for name in get("recent", []) if isinstance(name, str) and Path(name).is_file()]


def remember_study(path: Path) -> None:
    """Puts a study at the top of the recent ones."""
    put("recent", [str(each) for each in dict.fromkeys([path, *recent_studies()])][:_MOST_RECENT])
