"""Finding DLLs that a clean Windows would lack. Wine cannot show that: it has a Visual C++ runtime."""

import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from installer.application import runtime_folder, site_packages

READER = "x86_64-w64-mingw32-objdump"
# Each is part of Windows 10 from version 1809.
_OF_WINDOWS = {
    *("advapi32", "authz", "bcrypt", "bcryptprimitives", "combase", "comdlg32", "crypt32", "d3d11"),
    *("d3d12", "d3d9", "dbghelp", "dwmapi", "dwrite", "dxgi", "gdi32", "icuuc", "imm32", "iphlpapi"),
    *("kernel32", "mpr", "mscms", "msvcrt", "ncrypt", "netapi32", "ntdll", "ole32", "oleaut32", "pdh"),
    *("powrprof", "psapi", "rpcrt4", "secur32", "setupapi", "shell32", "shlwapi", "uiautomationcore"),
    *("user32", "userenv", "uxtheme", "version", "webservices", "winhttp", "wininet", "winmm", "ws2_32"),
    *("wtsapi32",),
}
_SETS_OF_WINDOWS = ("api-ms-win-core-", "api-ms-win-crt-", "api-ms-win-shcore-")


def imported_by(binary: Path) -> list[str]:
    listing = subprocess.run([READER, "--private-headers", binary], capture_output=True, check=True).stdout
    return [name.decode() for name in re.findall(rb"DLL Name: (\S+)", listing)]


def _of_windows(name: str) -> bool:
    return name.startswith(_SETS_OF_WINDOWS) or Path(name).stem in _OF_WINDOWS


def _searched(application: Path, binary: Path) -> list[Path]:
    """Its own folder, Python's, and those that its package adds when it is imported."""
    folders, packages = [binary.parent, runtime_folder(application)], site_packages(application)
    if packages in binary.parents:
        package = binary.relative_to(packages).parts[0]
        added = (f"{package}.libs", f"{package}/.libs", *(("PySide6", "shiboken6") * (package == "PySide6")))
        folders += [packages / name for name in added]
    return folders


def missing(application: Path, read: Callable[[Path], list[str]] = imported_by) -> Iterator[str]:
    binaries = [path for path in application.rglob("*") if path.suffix.lower() in (".dll", ".pyd", ".exe")]
    present = {(path.parent, path.name.lower()) for path in binaries}
    for binary in sorted(binaries):
        folders = _searched(application, binary)
        for name in map(str.lower, read(binary)):
            if not _of_windows(name) and not any((folder, name) in present for folder in folders):
                yield f"{binary.relative_to(application)} needs {name}"
