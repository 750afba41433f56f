"""Measuring a model where it runs, so that the cost of talking to it is no part of the figures."""

import os
import platform
import sys
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import pandas as pd
import psutil

from workbench.domain.cost import Cost
from workbench.sdk import Model

ASSUMED_WATTS_PER_CORE = 10.0
_BATCH = 250
_SECONDS = 1.5
_FOR_A_TAIL = 80
"""A range for the 95th percentile needs 72 timings, which are worth a longer wait."""
_TOO_FEW_TICKS = 0.3
"""Windows counts processor time in 64ths of a second, so a quick model would seem to use none."""


def _peak_bytes() -> int:
    if sys.platform == "linux":
        # getrusage would report the parent's peak, which a child inherits.
        line = next(
            each
            for each in Path("/proc/self/status").read_text().splitlines()
            if "VmHWM" in each or "VmRSS" in each
        )
        return int(line.split()[1]) * 1024
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _counted_joules() -> float | None:
    """The processors' own energy counters, where they exist and may be read."""
    try:
        counters = [
            int(path.read_text()) for path in Path("/sys/class/powercap").glob("intel-rapl:?/energy_uj")
        ]
    except (OSError, ValueError):
        return None
    return sum(counters) / 1e6 if counters else None


def _timed(
    call: Callable[[pd.DataFrame], object], parts: list[pd.DataFrame], fewest: int, most: int, patience: float
) -> list[float]:
    found: list[float] = []
    for part in cycle(parts):
        spent, count = sum(found), len(found)
        tail_in_reach = count < _FOR_A_TAIL and spent * _FOR_A_TAIL <= patience * count
        if count >= most or (count >= fewest and spent > _SECONDS and not tail_in_reach):
            break
        given, start = part.copy(), time.perf_counter()
        call(given)
        found.append(time.perf_counter() - start)
    return found


def measure(load: Callable[[], Model], cases: pd.DataFrame) -> Cost:
    """In a fresh process, so that loading includes the model's libraries."""
    idle, start = psutil.Process().memory_info().rss, time.perf_counter()
    model = load()
    load_s, size = time.perf_counter() - start, min(len(cases), _BATCH, model.info.batch_size or _BATCH)
    singles = [cases.iloc[[row]] for row in range(min(len(cases), 200))]
    batches = [cases.iloc[row : row + size] for row in range(0, len(cases) - size + 1, size)]
    for warming in (*singles[:3], batches[0]):
        model.predict(warming.copy())
    single = _timed(model.predict, singles, 20, 200, patience=90)
    before, processor = _counted_joules(), time.process_time()
    batch = _timed(model.predict, batches, 6, 100, patience=20)
    processor, after = time.process_time() - processor, _counted_joules()
    if sys.platform == "win32" and sum(batch) < _TOO_FEW_TICKS:
        processor = sum(batch)
    counted = after - before if before is not None and after is not None and after > before else None
    return Cost(
        single_ms=tuple(1_000 * each for each in single),
        batch_ms=tuple(1_000 * each / size for each in batch),
        batch_size=size,
        load_s=load_s,
        peak_memory_mb=max(_peak_bytes() - idle, 0) / 1e6,
        joules_per_case=(counted or processor * ASSUMED_WATTS_PER_CORE) / (size * len(batch)),
        energy_measured=counted is not None,
        machine=f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores",
    )
