"""How often the question on clusters is asked of synthetic studies, with and without clusters.

Each criterion's limit lies just under the plain range, where a wider one most easily ends "met".

    python -m benchmarks.cluster_questions
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.coverage_studies import Plan, Random, evaluated

SIZE, STUDIES = 2_000, 40
World = Callable[[Random], tuple[dict[str, np.ndarray], np.ndarray]]
"""Further columns, and how much each case's log odds of a right answer differ."""


def _levels(name: str, count: int, spread: float, *, numbers: bool = False) -> World:
    def world(random: Random) -> tuple[dict[str, np.ndarray], np.ndarray]:
        codes = random.integers(count, size=SIZE)
        values = 100 + codes if numbers else np.char.add("v", codes.astype(str))
        return {name: values}, random.normal(0, spread, count)[codes]

    return world


def _age(random: Random) -> tuple[dict[str, np.ndarray], np.ndarray]:
    age = random.integers(18, 90, SIZE)
    return {"age": age}, (54 - age) / 8


WORLDS: dict[str, World] = {
    "No clusters: 30 sites that are alike": _levels("site", 30, 0),
    "No clusters: 20 products that differ a little": _levels("product", 20, 0.5),
    "No clusters: errors rise steeply with age": _age,
    "30 sites that differ a little": _levels("site", 30, 0.6),
    "30 numbers under an unknown name that differ greatly": _levels("krankenhaus", 30, 3, numbers=True),
}


def asked(world: World, studies: int) -> int:
    count = 0
    for random in map(np.random.default_rng, range(studies)):
        columns, ease = world(random)
        y, right = random.integers(2, size=SIZE), random.random(SIZE) < expit(1.5 + ease)
        cases = pd.DataFrame(
            {"x": random.normal(size=SIZE), **columns, "y": y, "m": np.where(right, y, 1 - y)}
        )
        options = {"predictions": ["m"], "require": [f"accuracy>={right.mean() - 0.024:.3f}"]}
        with evaluated(Plan(cases, options)) as evaluation:
            count += bool(evaluation.questions)
    return count


if __name__ == "__main__":
    for name, each in WORLDS.items():
        print(f"{name}: asked in {asked(each, STUDIES)} of {STUDIES}", flush=True)
