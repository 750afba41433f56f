"""Someone on another computer who has a study open."""

import os
import subprocess
import sys
from contextlib import contextmanager

HOLDING = """
import socket, sys
from pathlib import Path
from workbench.storage import lock

socket.gethostname = lambda: "LAPTOP-2"
held = lock.claim(Path(sys.argv[1]))
print("held", flush=True)
sys.stdin.read()
"""


@contextmanager
def colleague_holding(path):
    theirs = os.environ | {"LOGNAME": "second", "WORKBENCH_HOME": str(path.parent / "absent")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDING, path], env=theirs, **pipes) as process:
        assert process.stdout.readline().strip() == b"held"
        yield process
