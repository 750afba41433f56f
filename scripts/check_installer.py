"""Install the built installer, use the program as a user does, upgrade it and uninstall it.

python3 scripts/check_installer.py              on Linux: under Wine, in a clean prefix with no Python
py scripts/check_installer.py --files FOLDER    on Windows, with Pillow, in an account that can be thrown away

Screenshots and the exported report are left in build/windows/check/pictures.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import supported_python  # noqa: F401

# isort: split
from launching import Problem, run_script

# isort: split
from installer import packing, trial_files
from portable import layout, screen
from portable.checks import run_all
from windows import runtime
from windows.prefix import Prefix, windows_path
from workbench import __version__

_FOLDER = runtime.WORK / "check"

if sys.platform == "win32":
    from installer import checks

    def _check(installer: Path, files: Path | None, only: list[str]) -> None:
        if files is None:
            raise Problem("Give --files the folder that --make-files wrote on Linux.")
        if checks.installed_version() and not only:
            raise Problem("Evaluation Workbench is installed here, and the check would remove it.")
        trial = checks.Trial(
            checks.FOLDER.resolve(), Path.home() / "installer check", installer, _FOLDER / "pictures"
        )
        shutil.copytree(files, trial.folder, dirs_exist_ok=True)
        trial.pictures.mkdir(parents=True, exist_ok=True)
        run_all([each for each in checks.ALL if not only or any(w in each.__name__ for w in only)], trial)

else:

    def _check(installer: Path, files: Path | None, only: list[str]) -> None:
        """Runs this script again under Wine, on a Python that the prefix knows nothing of."""
        if not only:
            shutil.rmtree(_FOLDER, ignore_errors=True)
        if files is None:
            trial_files.make(files := _FOLDER / "files", layout.build_python())
        python = runtime.assemble(_FOLDER / "python")
        arguments = [windows_path(installer), "--files", windows_path(files), *(f"--only={w}" for w in only)]
        with screen.display() as display:
            prefix = Prefix.prepare(_FOLDER / "prefix", runtime.WORK)
            # Windows 10 has this C runtime, so the installer leaves it out. NumPy cannot use Wine's.
            shutil.copy(python.with_name("ucrtbase.dll"), prefix.drive_c / "windows" / "system32")
            command = (str(python), "-B", "-Xutf8", windows_path(Path(__file__)), *arguments)
            # Through a pipe, since Python under Wine cannot start with its output sent to a file.
            with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay, prefix:
                ended = prefix.run(*command, variables=display, stdout=relay.stdin, stderr=relay.stdin)
        sys.exit(ended.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("installer", nargs="?", type=Path, default=packing.output(__version__))
    parser.add_argument(
        "--make-files", type=Path, metavar="FOLDER", help="only make what the check needs from Linux"
    )
    parser.add_argument("--files", type=Path, metavar="FOLDER", help="use what --make-files made")
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="WORD",
        help="go on from the last check, with the steps so named",
    )
    options = parser.parse_args()
    if options.make_files:
        trial_files.make(options.make_files.resolve(), layout.build_python())
    elif not options.installer.is_file():
        raise Problem(f"There is no {options.installer}. Build it with: python3 scripts/build_installer.py")
    else:
        _check(options.installer.resolve(), options.files, options.only)


if __name__ == "__main__":
    run_script(main)
