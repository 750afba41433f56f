"""Compiling the two programs, which carry the name, version and icon that Windows shows."""

import tempfile
from pathlib import Path

from portable import layout
from windows import runtime

COMPILER, _RESOURCE_COMPILER = "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-windres"
PYTHON_DLL = f"python{runtime.PYTHON_VERSION.replace('.', '')}.dll"
_HERE = Path(__file__).parent
ICON = _HERE / "icon.ico"
_RESOURCES = """
1 ICON "icon.ico"
1 24 "launcher.manifest"
1 VERSIONINFO FILEVERSION {numbers} PRODUCTVERSION {numbers} FILETYPE 1
BEGIN
  BLOCK "StringFileInfo" BEGIN BLOCK "040904B0" BEGIN
    VALUE "FileDescription", "{name}"
    VALUE "ProductName", "{name}"
    VALUE "ProductVersion", "{version}"
  END END
  BLOCK "VarFileInfo" BEGIN VALUE "Translation", 0x409, 1200 END
END
"""


def four_numbers(version: str) -> list[str]:
    """Windows has no place for the rest of a version such as 1.2.0rc1."""
    release = version.removesuffix(version.lstrip("0123456789."))
    return [*release.strip(".").split("."), "0", "0", "0"][:4]


def compile_into(folder: Path, version: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, resources = Path(scratch, "resources.rc"), Path(scratch, "resources.o")
        numbers = ",".join(four_numbers(version))
        source.write_text(_RESOURCES.format(numbers=numbers, name=layout.NAME, version=version), "ascii")
        runtime.run(_RESOURCE_COMPILER, "--include-dir", _HERE, source, resources)
        for name, subsystem in ((layout.WINDOWED, "windows"), (layout.CONSOLE, "console")):
            runtime.run(
                *(COMPILER, "-Os", "-s", "-Wall", "-Werror", "-nostdlib", f'-DPYTHON_DLL=L"{PYTHON_DLL}"'),
                # The stack is no smaller than that of python.exe.
                f"-Wl,--entry=start,--subsystem={subsystem},--stack={4 << 20},--no-insert-timestamp",
                *(_HERE / "launcher.c", resources, "-lkernel32", "-lshell32", "-luser32"),
                *("-o", folder / f"{name}.exe"),
            )
