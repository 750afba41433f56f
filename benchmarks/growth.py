"""How CPU time and memory grow at ten times the cases, for each shape of study. The data are synthetic.

python -m benchmarks.growth [SHAPE [CASES]]

The work is `evaluate` on saved answers, from a CSV file to a study, a PDF and the results table, without
baselines, whose fitting stops growing at 100,000 cases. A small study goes first, so that no import counts.
"""

import contextlib
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, which would count as work.

import numpy as np
import pandas as pd
import psutil

from benchmarks.measuring import synthetic
from workbench import cli

MOST_TIME, MOST_MEMORY = 15, 12
SCORES = "--outcome label --scores prob_a --scores prob_b --group sex --group region --favourable 0"


def weighted(size: int) -> pd.DataFrame:
    frame = synthetic(size)
    return frame.assign(stands_for=np.where(frame.label, 1, 5))


def followed(size: int) -> pd.DataFrame:
    frame, random = synthetic(size), np.random.default_rng(1)
    event, lost = random.exponential(5 / (frame.prob_a + 0.05)), random.uniform(1, 15, size)
    return frame.assign(years=np.minimum(event, lost).round(4) + 0.001, label=(event <= lost).astype(int))


def many_models(size: int) -> pd.DataFrame:
    frame, random = synthetic(size), np.random.default_rng(1)
    more = {f"p{n}": np.clip(frame.prob_a + random.normal(0, 0.1, size), 0, 1).round(5) for n in range(18)}
    return frame.assign(**more)


def many_groups(size: int) -> pd.DataFrame:
    return synthetic(size).assign(
        region=[f"Area {n}" for n in np.random.default_rng(1).integers(200, size=size)]
    )


def written(size: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    days = random.integers(2, 500, size)
    said = np.where(random.random(size) < 0.8, days, days + 1)
    return pd.DataFrame(
        {
            "question": [f"When does parcel {n} come?" for n in range(size)],
            "expected": [f"{n} days" for n in days],
            "reply": [
                f"Thank you for asking. Parcel {n} should come in {d} days." for n, d in enumerate(said)
            ],
            "desk": random.choice(["Post", "Freight"], size),
        }
    )


@dataclass(frozen=True)
class Shape:
    make: Callable[[int], pd.DataFrame]
    options: str
    cases: int = 200_000


SHAPES = {
    "plain": Shape(synthetic, SCORES, 500_000),
    "weights": Shape(weighted, f"{SCORES} --weight stands_for", 500_000),
    "time-to-event": Shape(followed, f"{SCORES} --task survival --positive 1 --follow-up years --horizon 5"),
    "20-models": Shape(many_models, SCORES + "".join(f" --scores p{n}" for n in range(18)), 30_000),
    "200-groups": Shape(many_groups, SCORES),
    "written": Shape(
        written,
        "--task text-answer --outcome expected --input question --predictions reply --group desk",
        100_000,
    ),
}


def cpu_seconds(name: str, options: str) -> float:
    line = f"evaluate {name}.csv {options} --no-baselines --study {name}.study --report {name}.pdf"
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said := io.StringIO()):
        status = cli.main([*line.split(), "--results", f"{name}-results.csv"])
    if status:
        raise SystemExit(said.getvalue())
    return time.process_time() - start


def grows_well(name: str, cases: int) -> bool:
    shape, found, idle = SHAPES[name], [], psutil.Process().memory_info().rss
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["WORKBENCH_HOME"] = folder
        for size in (500, cases // 10, cases):
            shape.make(size).to_csv(f"{size}.csv", index=False)
            seconds = cpu_seconds(str(size), shape.options)
            found.append((seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - idle))
    (few, small), (many, large) = found[1:]
    print(
        f"| {name} | {cases:,} | {few:.1f} to {many:.1f} s, {many / few:.1f} × "
        f"| {small / 1e6:.0f} to {large / 1e6:.0f} MB, {large / small:.1f} × |",
        flush=True,
    )
    return many <= MOST_TIME * few and large <= MOST_MEMORY * small


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(not grows_well(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else SHAPES[sys.argv[1]].cases))
    # Each in a process of its own, whose peak of memory is then its own.
    sys.exit(max(subprocess.call([sys.executable, "-m", "benchmarks.growth", name]) for name in SHAPES))
