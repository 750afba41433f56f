"""Assembling, on Linux, a Windows Python that holds the pinned packages.

micromamba and uv keep what they download, so only the first time is slow.
"""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from environment import PURE_PYTHON_WITHOUT_WHEEL
from launching import ROOT, Problem

PYTHON_VERSION = "3.11"
WORK = ROOT / "build" / "windows"
# All that conda-forge's Python needs, but for Tk and pip. `ucrt` is part of Windows 10; only Wine needs it.
_WINDOWS_PACKAGES = (
    *("python=3.11.16", "bzip2=1.0.8", "libexpat=2.8.1", "libffi=3.7.0", "liblzma=5.8.3"),
    *("libsqlite=3.53.4", "libzlib=1.3.2", "openssl=3.6.4", "ucrt=10.0.26100.0"),
    *("vc14_runtime=14.51.36247", "vcomp14=14.51.36247"),
)
# uv, since pip would choose packages by the system that it runs on.
_TOOLS = (f"python={PYTHON_VERSION}", "uv=0.12")


def run(*command: str | Path, variables: dict[str, str] | None = None) -> None:
    if subprocess.call(command, cwd=ROOT, env=os.environ | (variables or {}), stdin=subprocess.DEVNULL):
        raise Problem(f"{Path(command[0]).name} failed; its reason is above.")


def conda_folder(packages: Iterable[str], *options: str) -> Path:
    """A folder that holds those packages of conda-forge. It is made once, and is not to be changed."""
    asked = [*options, *packages]
    folder = WORK / "conda" / hashlib.sha256(" ".join(asked).encode()).hexdigest()[:12]
    if not (finished := folder / "conda-meta" / "finished").exists():
        if not shutil.which("micromamba"):
            raise Problem("This needs micromamba on the PATH, to fetch Windows' Python from conda-forge.")
        shutil.rmtree(folder, ignore_errors=True)
        create = ("create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge")
        run("micromamba", *create, "--prefix", folder, *asked, variables={"CONDA_OVERRIDE_WIN": "10"})
        finished.touch()
    return folder


def windows_python() -> Path:
    return conda_folder(_WINDOWS_PACKAGES, "--platform=win-64", "--no-deps")


def tool(name: str) -> Path:
    """`uv`, or a `python` for this computer that writes the same bytecode as the one for Windows."""
    return conda_folder(_TOOLS) / "bin" / name


def site_packages(folder: Path) -> Path:
    return folder / "Lib" / "site-packages"


def assemble(folder: Path, extras: Iterable[str] = ()) -> Path:
    """Makes the folder anew, with what the project needs but not the project. Returns its python.exe.

    Files may be hard links into a cache: replace or delete them, but do not write into them.
    """
    source = windows_python()
    if folder.exists():
        shutil.rmtree(folder)
    for name in ("DLLs", "Lib"):
        shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    # Beside the program, where Windows finds them without conda's changes to the PATH.
    for path in (*source.glob("python*.exe"), *source.glob("*.dll"), *source.glob("Library/bin/*.dll")):
        shutil.copy2(path, folder)
    run(
        *(tool("uv"), "pip", "install", "--quiet", "--python", tool("python")),
        *("--python-platform", "x86_64-pc-windows-msvc", "--target", site_packages(folder)),
        *("--only-binary", ":all:", *(f"--no-binary={name}" for name in PURE_PYTHON_WITHOUT_WHEEL)),
        *("--constraint", "constraints.txt", "--requirement", "pyproject.toml"),
        *(f"--extra={name}" for name in extras),
    )
    # These commands were written for the system that uv ran on.
    shutil.rmtree(site_packages(folder) / "bin", ignore_errors=True)
    (site_packages(folder) / ".lock").unlink(missing_ok=True)
    return folder / "python.exe"
