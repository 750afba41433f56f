"""A study of one model on a mock server, whose wording is never the same twice."""

from contextlib import contextmanager
from itertools import count

import pandas as pd

from tests.chat_mock import Mock
from workbench.cli import main
from workbench.workspace.study import Study


@contextmanager
def served_study(path, size=6, reply="Reply number {}.".format):
    cases, calls = path.with_suffix(".csv"), count()
    pd.DataFrame({"prompt": [f"Can you explain item {n} to me?" for n in range(size)]}).to_csv(
        cases, index=False
    )
    with Mock(lambda *_: reply(next(calls))) as server:
        model = ["--server", f"{server.address}=tiny"]
        main(
            [
                "evaluate",
                str(cases),
                "--task",
                "text-answer",
                "--input",
                "prompt",
                *model,
                "--study",
                str(path),
            ]
        )
        with Study.open(path) as study:
            yield study
