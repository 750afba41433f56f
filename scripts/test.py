"""Run the tests, first installing what they need.

python3 scripts/test.py [--extra NAME]... [arguments for pytest]
"""

import os
import sys

import supported_python  # noqa: F401

# isort: split
from environment import Environment
from launching import ROOT, hand_over, run_script, split_extras, tell
from workbench.system_libraries import missing_libraries_message

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    extras, arguments = split_extras(sys.argv[1:])
    python = Environment().prepare(["test", *extras])
    # Each worker takes a long run of neighbouring tests, so that few shared fixtures are built twice.
    options = ["-n", "2", "--dist", "worksteal"]
    missing = missing_libraries_message(real_window=False)
    if missing:
        tell(f"{missing}\n\nUntil then, the window's tests are skipped.\n")
        options += ["-p", "no:pytest-qt"]  # It imports Qt as pytest starts.
    # Two workers that each start a thread per core are slower than with one thread each.
    for name in THREAD_LIMITS:
        os.environ.setdefault(name, "1")
    # Paths among the arguments are the caller's. With none, pytest must start where its settings are.
    if not any(os.path.lexists(argument.partition("::")[0]) for argument in arguments):
        os.chdir(ROOT)
    hand_over(python, "-m", "pytest", *options, *arguments)


if __name__ == "__main__":
    run_script(main)
