"""Synthetic cases, and timing things side by side."""

import compileall
import contextlib
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

MODELS = ("prob_a", "prob_b", "prob_c")
REGIONS = ("North", "South", "East", "West", "Centre", "Islands")


def synthetic(size: int) -> pd.DataFrame:
    """Twenty columns: 14 numbers, three models' chances, two groups and the outcome."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(size, 14)).round(3), columns=list("abcdefghijklmn"))
    chance = 1 / (1 + np.exp(1 - frame.a - frame.b * frame.c))
    for number, name in enumerate(MODELS, start=1):
        frame[name] = np.clip(chance + random.normal(0, 0.05 * number, size), 0, 1).round(5)
    groups = {"sex": random.choice(["F", "M"], size), "region": random.choice(REGIONS, size)}
    return frame.assign(**groups, label=(random.random(size) < chance).astype(int))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def apart(home: Path | str) -> dict[str, str]:
    """An environment in which a command keeps its settings in that folder, and sends no statistics of use."""
    return os.environ | {"DO_NOT_TRACK": "1", "EVIDENTLY_DISABLE_TELEMETRY": "1", "WORKBENCH_HOME": str(home)}


def quickest(commands: Sequence[Sequence[str]], home: Path | str, rounds: int = 2) -> list[float]:
    """Each command's best seconds. They take turns, and nothing watches them, which would take a core."""
    for package in ("workbench", "plugins"):  # As installing does, and as the peers' libraries are.
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=2)
    run = partial(subprocess.run, check=True, capture_output=True, env=apart(home))
    times = [[seconds(partial(run, command)) for command in commands] for _ in range(rounds)]
    return np.min(times, axis=0).tolist()


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    """The peak of the process and its children together."""


def usage(command: Sequence[str], **options: object) -> Usage:
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(
                peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
            )
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}")
    return Usage(time.perf_counter() - start, peak / 1e6)
