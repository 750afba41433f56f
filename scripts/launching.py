"""What the scripts share: their messages, `--extra`, and handing over to another program."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
EXTRAS = ("onnx", "xgboost", "lightgbm", "catboost", "huggingface")

# For workbench.system_libraries, which is needed before anything is installed.
sys.path.insert(1, str(ROOT))


class Problem(Exception):
    """The message names the cause and the remedy."""


def tell(text: str) -> None:
    """Standard output is kept for the program that is started."""
    print(text, file=sys.stderr, flush=True)


def split_extras(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The extras that are asked for, and all the other arguments in their order."""
    extras, others, remaining = [], [], iter(arguments)
    for argument in remaining:
        flag, equals, name = argument.partition("=")
        if argument == "--":
            others += [argument, *remaining]
        elif flag == "--extra":
            extras.append((name if equals else next(remaining, "")).lower())
        else:
            others.append(argument)
    if not set(extras) <= set(EXTRAS):
        raise Problem(f"--extra takes one of these names: {', '.join(EXTRAS)}.")
    return extras, others


def hand_over(python: Path, *arguments: str) -> NoReturn:
    """Become that Python, so that signals and the exit status are its own."""
    # -P keeps a file in the current folder from standing in for a library.
    command = [str(python), "-P", *arguments]
    for name in ("PYTHONHOME", "PYTHONPATH"):  # They would put other versions before the pinned ones.
        os.environ.pop(name, None)
    if sys.platform == "win32":
        # There exec returns to the prompt at once. The child gets Ctrl+C too, and decides.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command))
    os.execv(python, command)


def run_script(main: Callable[[], None]) -> None:
    try:
        main()
    except Problem as problem:
        tell(f"error: {problem}")
        sys.exit(2)
    except KeyboardInterrupt:
        tell("Stopped. Run the same command to try again.")
        sys.exit(130)
