"""Test the built portable application, moved elsewhere and with no Python on the path.

python3 scripts/check_portable.py [FOLDER]
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import supported_python  # noqa: F401

# isort: split
from launching import ROOT, Problem, run_script
from portable import checks, layout


def _prepare(built: Path, scratch: Path) -> checks.Trial:
    trial = checks.Trial(scratch / "Zoë's programs" / built.name, scratch / "work")
    shutil.copytree(built, trial.application, symlinks=True)
    trial.folder.mkdir()
    maker = ROOT / "scripts" / "portable" / "make_models.py"
    if subprocess.call([layout.build_python(), "-P", maker], cwd=trial.folder):
        raise Problem("The models for the check could not be made.")
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=layout.FOLDER)
    built = parser.parse_args().folder.resolve()
    if not layout.program(built, layout.CONSOLE).is_file():
        raise Problem(f"There is no application in {built}. Build it with: python3 scripts/build_portable.py")
    with tempfile.TemporaryDirectory(prefix="portable-", ignore_cleanup_errors=True) as scratch:
        checks.run_all(checks.ALL, _prepare(built, Path(scratch).resolve()))


if __name__ == "__main__":
    run_script(main)
