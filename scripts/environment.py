"""Making a virtual environment from the pinned versions, and keeping it in step with the checkout."""

import contextlib
import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from launching import ROOT, Problem, tell

_RECORD, _LOCK = "workbench-setup.json", "workbench-setup.lock"
PURE_PYTHON_WITHOUT_WHEEL = ("autograd-gamma", "odfpy", "rouge-score")


class Environment:
    """A record in the folder says what it holds, so that an ordinary start needs no pip."""

    def __init__(self, name: str = ".venv") -> None:
        self.folder = ROOT / name
        self.python = self.folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    def prepare(self, extras: Iterable[str] = ()) -> Path:
        """Returns its Python. Extras that were installed earlier are kept."""
        asked = set(extras)
        if not self._holds(asked):
            try:
                self.folder.mkdir(exist_ok=True)
                with _only_one(self.folder / _LOCK):
                    if not self._holds(asked):  # Another start may have done it meanwhile.
                        self._update(asked)
            except OSError as error:
                raise Problem(
                    f"{self.folder} cannot be set up: {error.strerror}. Close Evaluation Workbench if it is "
                    "open, and check that its folder can be written to and that the disk has room."
                ) from error
        return self.python

    def _record(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / _RECORD).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError):
            return {}

    def _write(self, record: dict[str, Any]) -> None:
        draft = self.folder / f"{_RECORD}.draft"
        draft.write_text(json.dumps(record, indent=2), encoding="utf-8")
        draft.replace(self.folder / _RECORD)

    def _place(self) -> list[str]:
        """An environment breaks when it is moved, or when the Python that it points to is replaced."""
        return [str(self.folder), str(self.python.resolve())]

    def _sound(self, record: dict[str, Any]) -> bool:
        # On Windows its Python is a copy, which stays when the real one is removed.
        present = self.python.exists() and Path(record.get("base", self.folder)).exists()
        return present and bool(record.get("finished")) and record.get("place") == self._place()

    def _holds(self, asked: set[str]) -> bool:
        record = self._record()
        return self._sound(record) and record.get("pins") == _pins() and asked <= set(record["extras"])

    def _update(self, asked: set[str]) -> None:
        record = self._record()
        if not record and any(not entry.name.startswith("workbench-setup") for entry in self._entries()):
            record = self._adopt()
        if not self._sound(record):
            record = self._create(record.get("extras", []))
        extras = sorted(asked.union(record["extras"]))
        tell(f"Installing what Evaluation Workbench needs in {self.folder}. This can take a few minutes.")
        before = self._installed()
        # pip cannot tell a package that was cut short from a whole one, so an unfinished folder is made anew.
        self._write(record | {"finished": False})
        try:
            self._install(extras)
        except (Problem, KeyboardInterrupt):
            if self._installed() == before:  # A failed download must not cost a working environment.
                self._write(record)
            raise
        self._write(record | {"pins": _pins(), "extras": extras})

    def _entries(self) -> list[Path]:
        return [entry for entry in self.folder.iterdir() if entry.name not in (_RECORD, _LOCK)]

    def _adopt(self) -> dict[str, Any]:
        """A folder that someone else made is used if it can be, but is not cleared for being unusable."""
        check = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
        if not (self.python.exists() and _run(self.python, "-c", check, quiet=True)):
            raise Problem(
                f"{self.folder} was not made by this script, and holds no Python 3.11 or newer with pip. "
                "Remove or rename it, and run this again."
            )
        return {"finished": True, "place": self._place(), "extras": []}

    def _create(self, extras: list[str]) -> dict[str, Any]:
        _require_venv()
        # The running Python may be the one in the folder that is about to be cleared.
        base = Path(getattr(sys, "_base_executable", sys.executable))
        self._write({"finished": False, "extras": extras})
        for entry in self._entries():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        if not _run(base, "-m", "venv", str(self.folder)):
            raise Problem(f"Python could not make an environment in {self.folder}; its reason is above.")
        return {"finished": True, "place": self._place(), "base": str(base), "extras": extras}

    def _site_packages(self, pattern: str) -> list[Path]:
        library = "Lib" if sys.platform == "win32" else "lib/python*"
        return sorted(self.folder.glob(f"{library}/site-packages/{pattern}"))

    def _installed(self) -> list[Path]:
        return [path for path in self._site_packages("*") if path.name != "__pycache__"]

    def _install(self, extras: list[str]) -> None:
        project = f".[{','.join(extras)}]" if extras else "."
        # Compiling would fail slowly and obscurely on most computers.
        wheels = ("--only-binary", ":all:", "--no-binary", ",".join(PURE_PYTHON_WITHOUT_WHEEL))
        pip = ("-m", "pip", "--disable-pip-version-check", "--no-input", "install", "--compile", *wheels)
        if not _run(self.python, *pip, "--constraint", "constraints.txt", "--editable", project):
            raise Problem(
                "The packages could not be installed; pip's reason is above. Check the network connection "
                "and the free disk space, and run this again. docs/how-to/install.md lists the systems."
            )
        # Relative, since an older Python on Windows misreads a path with accents in this file.
        for link in self._site_packages("*evaluation_workbench*.pth"):
            link.write_text(os.path.relpath(ROOT, link.parent.resolve()) + "\n", encoding="utf-8")
        _run(self.python, "-m", "compileall", "-q", "workbench", "plugins", "sample_models", quiet=True)


def _pins() -> str:
    """Changes with whatever decides what is installed, but not with the settings of linters."""
    try:
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        constraints = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    except (OSError, ValueError) as error:
        raise Problem(f"The program's own files are incomplete ({error}). Get a new copy.") from error
    return hashlib.sha256((json.dumps(project, sort_keys=True) + constraints).encode()).hexdigest()


def _run(python: Path, *arguments: str, quiet: bool = False) -> bool:
    # With the caller's PYTHONPATH, pip would take packages from elsewhere as installed.
    variables = {name: text for name, text in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    output = subprocess.DEVNULL if quiet else sys.stderr
    ended = subprocess.run(
        [python, *arguments], cwd=ROOT, env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output
    )
    return ended.returncode == 0


def _require_venv() -> None:
    if all(importlib.util.find_spec(name) for name in ("venv", "ensurepip")):
        return
    remedy = "Install a complete Python from https://www.python.org/downloads/ and run this again with it."
    if shutil.which("apt-get"):
        sudo = "" if os.geteuid() == 0 else "sudo "
        package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
        remedy = f"Install it with:\n\n    {sudo}apt-get update && {sudo}apt-get install {package}"
    raise Problem(f"This Python lacks the part that makes environments (venv and ensurepip). {remedy}")


def _try_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # Some network drives have no locks.
    return True


@contextlib.contextmanager
def _only_one(path: Path) -> Iterator[None]:
    """The system releases the lock however the process ends, so it is never left stale."""
    with path.open("ab") as file:
        if not _try_lock(file):
            tell("Waiting for another start of Evaluation Workbench to finish setting up.")
            while not _try_lock(file):
                time.sleep(0.2)
        yield
