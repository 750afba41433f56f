"""How often each interval covers the truth, and how often a finding appears where there is none.

Run `python -m benchmarks.coverage`. It prints the tables of docs/reference/statistics.md, and each miss.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Any
from zlib import crc32

import numpy as np

from benchmarks.coverage_trials import FALSE_ALARMS, INTERVALS
from benchmarks.coverage_worlds import World

AVERAGE_COVERAGE, LEAST_COVERAGE, MOST_ALARMS = 0.93, 0.90, 0.05
# Design, cases, and studies for each truth.
COLUMNS = [
    ("plain", 50, 800),
    ("plain", 500, 400),
    ("plain", 5000, 300),
    ("units", 50, 300),
    ("units", 500, 200),
    ("sites", 500, 200),
    ("time", 500, 200),
    ("weights", 50, 300),
    ("weights", 500, 200),
]


@dataclass(frozen=True)
class Rate:
    truth: tuple[Any, ...]
    share: float
    studies: int


def simulate(name: str, design: str, cases: int, studies: int) -> list[Rate]:
    trial, truths = (INTERVALS | FALSE_ALARMS)[name]
    rates = []
    for truth in truths:
        random = np.random.default_rng(crc32(repr((name, truth, design, cases)).encode()))
        outcomes = [trial(World(random, cases, design), *truth) for _ in range(studies)]
        if told := [outcome for outcome in outcomes if outcome is not None]:
            rates.append(Rate(truth, sum(told) / len(told), len(told)))
    return rates


def misses(name: str, rates: list[Rate], errors: float) -> Iterator[str]:
    """The targets that are missed by more than this many standard errors of the simulation."""

    def slack(target: float, studies: int) -> float:
        return errors * sqrt(target * (1 - target) / studies)

    for rate in rates:
        if name in FALSE_ALARMS and rate.share > MOST_ALARMS + slack(MOST_ALARMS, rate.studies):
            yield f"{rate.share:.1%} false alarms at {rate.truth}"
        if name in INTERVALS and rate.share < LEAST_COVERAGE - slack(LEAST_COVERAGE, rate.studies):
            yield f"{rate.share:.1%} coverage at {rate.truth}"
    average, studies = np.mean([rate.share for rate in rates]), sum(rate.studies for rate in rates)
    if name in INTERVALS and average < AVERAGE_COVERAGE - slack(AVERAGE_COVERAGE, studies):
        yield f"{average:.1%} coverage on average"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    parser.add_argument("--times", type=float, default=1, help="multiply the number of studies")
    options = parser.parse_args()
    missed = []
    for title, grid, worst in (("Coverage", INTERVALS, min), ("False alarms", FALSE_ALARMS, max)):
        heads = [f"{cases:,}" + ("" if design == "plain" else f", {design}") for design, cases, _ in COLUMNS]
        print(f"\n| {title}, % | {' | '.join(heads)} |\n|---|{'---:|' * len(heads)}")
        for name in (name for name in grid if options.only.lower() in name.lower()):
            cells = []
            for design, cases, studies in COLUMNS:
                rates = simulate(name, design, cases, round(studies * options.times))
                percents = [100 * rate.share for rate in rates]
                cells.append(f"{np.mean(percents):.1f} ({worst(percents):.1f})")
                missed += [f"{name}, {cases} cases, {design}: {miss}" for miss in misses(name, rates, 2)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print("\nMissed by more than two standard errors:", *(missed or ["none"]), sep="\n- ")


if __name__ == "__main__":
    main()
