"""PyInstaller's recipe. Run it through scripts/build_portable.py."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF

sys.path.insert(0, str(Path(CONF["specpath"]).parent))

import workbench
from launching import ROOT
from portable import contents, layout

found = Analysis(
    [str(ROOT / "scripts" / "portable" / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=contents.modules(),
    datas=contents.data(),
    binaries=contents.libraries(),
    excludes=list(layout.LEFT_OUT),
)
archive = PYZ(found.pure)
# UTF-8 mode, so that a message with typographic quotes prints under any locale.
options = [("X utf8", None, "OPTION")]
programs = [
    EXE(archive, found.scripts, options, name=name, console=name == layout.CONSOLE, exclude_binaries=True)
    for name in (layout.WINDOWED, layout.CONSOLE)
]
folder = COLLECT(*programs, found.binaries, found.datas, name=layout.NAME)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=layout.FOLDER.name,
        version=workbench.__version__,
        bundle_identifier="org.evaluation-workbench.application",
        # PyInstaller would take these from whichever program it saw first or last.
        info_plist={"CFBundleExecutable": layout.WINDOWED, "LSBackgroundOnly": False},
    )
