"""A small study whose model files note each call, and can be told to misbehave."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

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
