"""A small study whose model files note each call, and can be told to misbehave."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from tests.chat_mock import Mock
from tests.language.judged import support, verdict

# It refuses blank kinds, so that some batches need the search for failing cases.
MODEL = """
import os, signal, time
from pathlib import Path
import numpy as np

NOTES = Path(os.environ["TEST_NOTES"])

def first_to(name):
    try:
        (NOTES / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

def predict(cases):
    with (NOTES / "calls").open("a") as file:
        print(os.getpid(), os.getppid(), len(cases), __file__, file=file)
    {mischief}
    if cases.kind.isna().any():
        raise ValueError("no kind")
    return 1 / (1 + np.exp(-cases.x.fillna(0) - cases.z.fillna(0) * (cases.kind == "a")))
"""
OPTIONS = (
    "--outcome y --keep x --keep z --trust --no-baselines --scenario entry-errors "
    "--scenario missing-information=0.1 --results -"
)


def write_cases(folder, size=400):
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, size)).round(2)
    columns = {"x": x, "z": z, "kind": random.choice(["a", "b"], size)}
    frame = pd.DataFrame(columns | {"y": (x + random.normal(size=size) > 0) * 1})
    frame.to_csv(folder / "cases.csv", index=False)


def write_model(folder, name="m", mischief="pass"):
    (folder / f"{name}.py").write_text(MODEL.format(mischief=mischief))


def calls():
    """Each call's process, that process's parent, the number of cases, and the model's file."""
    path = Path(os.environ["TEST_NOTES"], "calls")
    lines = [line.split(maxsplit=3) for line in path.read_text().splitlines()] if path.exists() else []
    return [(int(pid), int(parent), int(size), Path(file)) for pid, parent, size, file in lines]


def living(pids):
    def lives(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in set(pids) if lives(pid)]


_SCORE = "1 / (1 + np.exp(-cases.x.fillna(0) - cases.z.fillna(0)))"
_STRESSED = "--keep x --keep z --group kind --scenario entry-errors"
TASKS = {
    "weights": (_SCORE, f"--outcome y --weight stands_for {_STRESSED}"),
    "time to an event": (
        _SCORE,
        f"--outcome y --task survival --positive 1 --follow-up years --horizon 5 {_STRESSED}",
    ),
    "ordered classes": (
        f"np.array(list('ABC'))[np.digitize({_SCORE}, [0.3, 0.7])]",
        f"--outcome grade --task ordinal --order A,B,C {_STRESSED}",
    ),
    "judged answers": (
        None,
        "--outcome y --task text-answer --input question --scorer judge --judge {judge}=tiny",
    ),
}
"""What the model answers, and the command's options. The one that writes has only `reply`."""
_PREDICTS = """
import os
import numpy as np

def predict(cases):
    with open(os.path.join(os.environ["TEST_NOTES"], "calls"), "a") as file:
        print(os.getpid(), os.getppid(), len(cases), __file__, file=file)
    return {answer}
"""
_REPLIES = """
import re

def reply(conversation):
    parcel = int(re.search(r"number (\\d+)", conversation.text)[1])
    return f"Please expect it in {parcel + 2 + 1000 * (parcel % 4 == 0)} days."
"""


def results_with_and_without(command, folder, task, helpers):
    """The results table from one process, and then with the options `helpers`."""
    answer, options = TASKS[task]
    if answer:
        frame, random = pd.read_csv(folder / "cases.csv"), np.random.default_rng(1)
        more = {
            "weights": {"stands_for": np.where(frame.y, 1, 5)},
            "time to an event": {
                "years": np.where(frame.y, *random.uniform([[0.1], [1]], 9, (2, len(frame))))
            },
            "ordered classes": {"grade": np.array(list("ABC"))[np.digitize(frame.x, [-0.5, 0.5])]},
        }
        frame.assign(**more[task]).to_csv(folder / "cases.csv", index=False)
    else:
        pd.DataFrame(support(24)).drop(columns="article").to_csv(folder / "cases.csv", index=False)
    (folder / "m.py").write_text(_PREDICTS.format(answer=answer) if answer else _REPLIES)
    with Mock() as judge:
        judge.script = verdict
        line = f"evaluate cases.csv --model m.py --trust --no-baselines --results - {options}"
        ran = [command(f"{line} {more}".format(judge=judge.address), folder) for more in ("", helpers)]
    assert [each.status for each in ran] == [0, 0], ran[0].err + ran[1].err
    if not answer:
        assert ran[0].figure("accuracy").value == 0.75 and judge.requests
    return [each.out for each in ran]
