"""Where bundled folders and the user's own folders are, and which names every system accepts."""

import os
import re
import sys
from pathlib import Path, PureWindowsPath

import platformdirs

_APP = "Evaluation Workbench"
_PACKAGE = Path(__file__).resolve().parent
_LONGEST = 240
"""Windows stops at 260 characters, or 248 for a folder, and SQLite adds an ending for its journal."""
_UNLIMITED = "\\\\?\\"
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)


def reachable(path: Path) -> Path:
    """The same file. On Windows a long path gets the form that works without an administrator's setting."""
    if sys.platform == "win32":
        whole = os.path.abspath(path)  # noqa: PTH100
        if len(whole) > _LONGEST and not whole.startswith(_UNLIMITED):
            return Path(_UNLIMITED + (f"UNC{whole[1:]}" if whole.startswith("\\\\") else whole))
    return path


def resolved(path: Path) -> Path:
    """With links followed, where the drive can say. On Windows some virtual and network drives cannot."""
    try:
        return reachable(reachable(path).resolve())
    except OSError:
        return reachable(path.absolute())


def network_host(path: str | Path) -> str:
    """The computer in a Windows network path, or nothing. Merely looking there sends it the user's login."""
    drive = PureWindowsPath(path).drive.lower().removeprefix(_UNLIMITED + "unc")
    if sys.platform != "win32" or not drive.startswith("\\") or drive.endswith(":"):
        return ""
    return drive.lstrip("\\").partition("\\")[0]


def file_stem(title: str, longest: int = 60) -> str:
    """A title as the name of a file that Windows, too, can hold. It may be empty."""
    stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", title).strip(" .")[:longest].rstrip(" .")
    return f"_{stem}" if _DEVICE.match(stem) else stem


def bundled(name: str) -> Path:
    """A folder shipped with the program: inside the package once installed, beside it in a checkout."""
    installed = _PACKAGE / "_bundled" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def resource(*parts: str) -> Path:
    """The path of a file or folder in `resources/`, in a checkout or a wheel."""
    return bundled("resources").joinpath(*parts)


def _home(part: str, default: Path) -> Path:
    # One variable moves everything, for portable use and for tests.
    home = os.environ.get("WORKBENCH_HOME")
    return Path(home) / part if home else default


def settings_folder() -> Path:
    """Where the user's settings are kept."""
    return _home("settings", platformdirs.user_config_path(_APP, appauthor=False))


def cache_folder() -> Path:
    """Where files that can be made again are kept."""
    return _home("cache", platformdirs.user_cache_path(_APP, appauthor=False))


def studies_folder() -> Path:
    """Where studies are saved by default."""
    return _home("studies", platformdirs.user_documents_path() / _APP)


def plugin_folder() -> Path:
    """Where the user's own plugins are looked for."""
    return _home("plugins", settings_folder() / "plugins")
