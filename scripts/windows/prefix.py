"""A clean Windows 10 under Wine, with no Python in it, and running programs there."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from launching import Problem

ICU = 78
_LINKER = "x86_64-w64-mingw32-ld"
_NEEDED = {"wine": "wine and wine64", _LINKER: "binutils-mingw-w64-x86-64", "micromamba": "micromamba"}


def windows_path(path: Path) -> str:
    """What Windows programs call a file of this computer."""
    return "Z:" + str(path.absolute()).replace("/", "\\")


def _link_forwarder(library: Path, exports: Iterable[tuple[str, str]]) -> None:
    definition = library.with_suffix(".def")
    lines = [f"LIBRARY {library.name}", "EXPORTS", *(f"{name} = {target}" for name, target in exports)]
    definition.write_text("\n".join(lines) + "\n", encoding="ascii")
    subprocess.run([_LINKER, "--shared", "--entry=0", "-o", library, definition], check=True)


def stand_ins(cache: Path) -> list[Path]:
    """Two libraries that Windows 10 has and Wine 8 lacks. They are no part of the product."""
    folder = cache / f"stand-ins-{ICU}"
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            icu, draft = Path(scratch, "icu"), Path(scratch, "draft")
            draft.mkdir()
            create = ["micromamba", "create", "-qy", "--platform=win-64", "--no-deps", "-c", "conda-forge"]
            environment = {**os.environ, "CONDA_OVERRIDE_WIN": "10"}
            subprocess.run([*create, "-p", str(icu), f"icu={ICU}"], env=environment, check=True)
            for name in (f"icuuc{ICU}.dll", f"icudt{ICU}.dll"):
                shutil.copy(icu / "Library" / "bin" / name, draft)
            # Qt asks for ICU's converters by the names that Windows gives them, which have no version.
            content = (draft / f"icuuc{ICU}.dll").read_bytes()
            names = {name.decode() for name in re.findall(rb"(?i)\0(ucnv_\w+)_%d(?=\0)" % ICU, content)}
            _link_forwarder(draft / "icuuc.dll", [(n, f"icuuc{ICU}.{n}_{ICU}") for n in sorted(names)])
            _link_forwarder(draft / "bcryptprimitives.dll", [("ProcessPrng", "advapi32.SystemFunction036")])
            draft.rename(folder)
    return sorted(folder.glob("*.dll"))


@dataclass(frozen=True)
class Prefix:
    """Used in a `with` block, it ends every Windows program that still runs in it at the end."""

    folder: Path

    @classmethod
    def prepare(cls, folder: Path, cache: Path) -> Self:
        """Made in `folder`, unless a finished one is there. For a clean one, give a new folder."""
        for program, packages in _NEEDED.items():
            if not shutil.which(program):
                raise Problem(f"{program} was not found. Install {packages}.")
        prefix = cls(folder.absolute())
        if not (finished := folder / "prepared").exists():
            folder.mkdir(parents=True, exist_ok=True)
            # With no screen, Wine shows no progress window.
            prefix.run("winecfg", "-v", "win10", variables={"DISPLAY": ""}, capture_output=True, check=True)
            prefix._tell_server("--wait")
            for library in stand_ins(cache):
                shutil.copy(library, prefix.drive_c / "windows" / "system32")
            # Wine links Documents and the like to the real user's.
            for link in prefix.drive_c.glob("users/*/*"):
                if link.is_symlink():
                    link.unlink()
                    link.mkdir()
            # As on Windows, the network reaches the drive as \\localhost\c$.
            (server := folder / "dosdevices" / "unc" / "localhost").mkdir(parents=True, exist_ok=True)
            (server / "c$").unlink(missing_ok=True)
            (server / "c$").symlink_to("../../../drive_c")
            finished.touch()
        # Qt would convert the screen's colour profile with a function that Wine 8 lacks.
        for profile in prefix.drive_c.glob("windows/system32/spool/drivers/color/*"):
            profile.unlink()
        return prefix

    @property
    def drive_c(self) -> Path:
        return self.folder / "drive_c"

    def environment(self) -> dict[str, str]:
        """Without the variables that would lead Windows programs to this computer's Python."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return kept | {
            "WINEPREFIX": str(self.folder),
            "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
            # NumPy needs the C runtime that comes with Python. The others are off, since they would
            # offer downloads, write to this computer's menus, or wait for a click after a crash.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            # Wine reads file names in the locale's encoding.
            "LC_ALL": "C.UTF-8",
        }

    def run(
        self, *command: str | Path, variables: dict[str, str] | None = None, **options: Any
    ) -> subprocess.CompletedProcess[Any]:
        """The options are those of `subprocess.run`."""
        options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run(["wine", *command], env=self.environment() | (variables or {}), **options)

    def _tell_server(self, option: str) -> None:
        subprocess.run(["wineserver", option], env=self.environment(), check=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tell_server("--kill")
