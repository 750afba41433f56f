"""Packing a folder of the application into an installer, with NSIS."""

import tempfile
from pathlib import Path

from installer import launchers
from launching import ROOT, Problem
from portable import layout
from windows import runtime

ID = "EvaluationWorkbench"
KINDS_OF_FILE = {
    ".study": "study",
    ".packet": "rating packet",
    ".review": "review template",
    ".scenario": "scenario template",
    ".items": "item templates",
}
_LONGEST_PATH = 259
"""What Windows allows, unless an administrator has raised it."""
_ROOM_FOR_FOLDER = 110


def output(version: str) -> Path:
    return ROOT / "dist" / f"evaluation-workbench-{version}-setup.exe"


def _in_folder(path: Path) -> str:
    return '"$INSTDIR\\' + "\\".join(path.parts).replace("$", "$$") + '"'


def removal(application: Path) -> list[str]:
    """The programs go first, and each folder after all that is in it, if it is then empty."""
    found = sorted(path.relative_to(application) for path in application.rglob("*"))
    files = sorted((path for path in found if (application / path).is_file()), key=lambda p: len(p.parts) > 1)
    folders = [path for path in reversed(found) if (application / path).is_dir()]
    return [*(f"Delete {_in_folder(p)}" for p in files), *(f"RMDir {_in_folder(p)}" for p in folders)]


def pack(application: Path, version: str, installer: Path) -> None:
    files = [path for path in application.rglob("*") if path.is_file()]
    longest = max((str(path.relative_to(application)) for path in files), key=len)
    if (room := _LONGEST_PATH - len(longest) - 1) < _ROOM_FOR_FOLDER:
        raise Problem(f"{longest} is too long a path to install on Windows.")
    kinds = [f'!insertmacro ${{DO}} {end} "{layout.NAME} {title}"' for end, title in KINDS_OF_FILE.items()]
    lines = ["!macro EachKindOfFile DO", *kinds, "!macroend"]
    lines += ["!macro RemoveFiles", *removal(application), "!macroend"]
    installer.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=installer.parent) as scratch:
        lists, draft = Path(scratch, "lists.nsh"), Path(scratch, installer.name)
        lists.write_text("\n".join(lines) + "\n", encoding="utf-8-sig")
        definitions = {
            "NAME": layout.NAME,
            "ID": ID,
            "VERSION": version,
            "NUMBERS": ".".join(launchers.four_numbers(version)),
            "WINDOWED": f"{layout.WINDOWED}.exe",
            "CONSOLE": f"{layout.CONSOLE}.exe",
            "ICON": launchers.ICON,
            "APPLICATION": application,
            "LISTS": lists,
            "OUTPUT": draft,
            "LONGEST_FOLDER": room,
            "KILOBYTES": sum(path.stat().st_size for path in files) // 1024,
        }
        options = [f"-D{name}={value}" for name, value in definitions.items()]
        recipe = Path(__file__).with_name("setup.nsi")
        runtime.run("makensis", "-V2", "-WX", *options, recipe, variables={"LC_ALL": "C.UTF-8"})
        draft.replace(installer)
