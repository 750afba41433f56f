"""Run the tests or the program on Windows' Python, under Wine. What it sets up is kept in build/windows.

python3 scripts/wine.py test [arguments for pytest]     with none, the part that CI runs
python3 scripts/wine.py start [arguments for workbench]  with none, the window
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import supported_python  # noqa: F401

# isort: split
from launching import ROOT, Problem, run_script, tell
from windows import runtime
from windows.prefix import Prefix, windows_path

FOLDER = runtime.WORK / "wine"
_PART = ROOT / "tests" / "windows" / "under-wine.txt"


def windows_python() -> Path:
    """Made again only when what it should hold has changed."""
    recipe = (ROOT / "pyproject.toml", ROOT / "constraints.txt", Path(runtime.__file__))
    wanted = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()
    folder = FOLDER / "python"
    if not (made := folder / f"made-{wanted[:12]}").exists():
        tell("Setting up Windows' Python.")
        runtime.assemble(folder, ["test"])
        made.touch()
    return folder / "python.exe"


def run(arguments: list[str], variables: dict[str, str]) -> int:
    python = windows_python()
    variables = variables | {
        "PYTHONPATH": windows_path(ROOT),
        # Bytecode names its source file, so Linux and Windows must not share it.
        "PYTHONPYCACHEPREFIX": windows_path(FOLDER / "bytecode"),
    }
    prefix = Prefix.prepare(FOLDER / "prefix", runtime.WORK)
    # Through a pipe, since Python under Wine cannot start with its output sent to a file.
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as relay, prefix:
        output = {"stdout": relay.stdin, "stderr": relay.stdin}
        return prefix.run(python, "-P", *arguments, variables=variables, **output).returncode


def test(arguments: list[str]) -> int:
    if not os.environ.get("DISPLAY"):
        if not shutil.which("xvfb-run"):
            raise Problem("The window's tests need a screen. Install xvfb.")
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", sys.executable, *sys.argv])
    os.chdir(ROOT)
    part = [line for line in _PART.read_text("utf-8").splitlines() if line and not line.startswith("#")]
    return run(
        ["-m", "pytest", "-p", "no:cacheprovider", "-m", "", *(arguments or part)],
        # Wine hands on a variable of Qt's only if its name has WINE before it.
        {"WINEQT_QPA_PLATFORM": "windows", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )


def main() -> None:
    match sys.argv[1:]:
        case ["test", *arguments]:
            sys.exit(test(arguments))
        case ["start", *arguments]:
            sys.exit(run(["-m", "workbench", *arguments], {}))
    raise Problem(f"Say test or start.\n{__doc__}")


if __name__ == "__main__":
    run_script(main)
