"""What the check of the installer is given from Linux: a study, models, and an earlier version."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from installer import packing
from launching import ROOT, Problem
from portable import layout

EARLIER = "earlier-setup.exe"
OF_EARLIER = Path("runtime", "Lib", "dropped since", "module.py")
_FOR_TEMPLATE = ("--model=skops.skops", "--trust", "--save-template=linux.review")
_RELEASED = ROOT / "tests" / "storage" / "format_1"


def make(folder: Path, python: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for arguments in (
        (ROOT / "scripts" / "portable" / "make_models.py",),
        ("-m", "workbench", "demo", "--study", "linux.study", "--report", "linux.pdf", "--overwrite"),
        ("-m", "workbench", "export", "linux.study", "--results", "linux.csv"),
        ("-m", "workbench", "evaluate", "cases.csv", "--outcome=outcome", *_FOR_TEMPLATE),
    ):
        if subprocess.call([python, "-P", *arguments], cwd=folder, stdout=subprocess.DEVNULL):
            raise Problem("The files for the check could not be made.")
    for name in ("sent.packet", "template.scenario", "template.items"):
        shutil.copy(_RELEASED / name, folder)
    # The same recipe around next to nothing, with one file that today's version lacks.
    with tempfile.TemporaryDirectory() as scratch:
        for path in (OF_EARLIER, f"{layout.WINDOWED}.exe", f"{layout.CONSOLE}.exe"):
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).touch()
        packing.pack(Path(scratch), "0.0.1", folder / EARLIER)
