"""Simulated panels with known truth, put through the product's own drawing, assigning and estimating.

python -m benchmarks.panel [TRIALS]
"""

import random
import sys
from collections import defaultdict
from datetime import UTC, datetime

import numpy as np
import pandas as pd
from scipy.special import ndtr

from workbench.domain.cases import Cases
from workbench.domain.rating.panel import CRITICAL, Panel, PanelRecord, Rater, Rating
from workbench.domain.rating.rubric import Option, Rubric, RubricQuestion
from workbench.domain.setup import Column, Setup
from workbench.panel import assigning, case_sampling
from workbench.results.ratings import quality_checks
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.group_gaps import group_gaps

SIZE, NOISE, RATERS = 5_000, 0.6, 4
CUTS = np.array([1.5, 2.5, 3.5, 4.5])
MODELS = ("first", "second")
GROUP = Column(name="group", kind="category")
OPTIONS = tuple(Option(value=str(point), critical=point == 1) for point in range(1, 6))
RUBRIC = Rubric(questions=(RubricQuestion(key="q", kind="scale", title="Quality", options=OPTIONS),))


def expected(worth: np.ndarray, habits: np.ndarray) -> float:
    return float(1 + ndtr((worth[:, None, None] + habits[:, None] - CUTS) / NOISE).sum(axis=2).mean())


def trials(cases: int, level: float, by_group: bool, returned: float, count: int) -> dict[str, float]:
    """Two equally good models, a small group that fares worse, and raters of whom none or two lean."""
    world = np.random.default_rng(0)
    small = np.arange(SIZE) % 10 == 0
    shared = level - 1.2 * small + world.normal(0, 0.6, SIZE)
    worth = {model: shared + world.normal(0, 0.6, SIZE) for model in MODELS}
    table = Cases(pd.DataFrame({"group": np.where(small, "small", "large")}), Setup(columns=(GROUP,)))
    habits, now = np.array([-0.6, 0, 0, 0.6]), datetime.now(UTC)
    truth = {lean: expected(worth["first"], habits * lean) for lean in (0, 1)}
    # Groups that have nothing to do with the ratings, one of them small.
    mixed = pd.DataFrame({"group": world.choice(list("abc"), SIZE, p=[0.6, 0.3, 0.1])})
    found, alike = defaultdict(list), {"group": Cases(mixed, Setup(columns=(GROUP,))).groups("group")}
    for seed in range(count):
        chance, lean = random.Random(seed), seed % 2
        rows = case_sampling.drawn_rows(
            np.arange(SIZE), SIZE, cases, seed, (), small.astype(int) if by_group else None
        )
        answers = {model: model for model in MODELS}
        items = {
            i.id: i for row in rows for i in case_sampling.items_of(row, answers, RUBRIC, "random", chance)
        }
        people = [Rater(id=str(number), name=f"Rater {number + 1}") for number in range(RATERS)]
        raters, given = assigning.assigned(people, list(items.values()), 2, {}, chance), []
        for rater, habit in zip(raters, habits * lean, strict=True):
            for item in (items[each.item] for each in rater.queue if chance.random() < returned):
                seen = worth[item.answers[0].model][item.row] + habit + chance.gauss(0, NOISE)
                point = {"q": str(1 + np.searchsorted(CUTS, seen))}
                given.append(Rating(item=item.id, rater=rater.id, at=now, answers=point))
        panel = Panel(id="", title="", rubric=RUBRIC, raters=raters, items=tuple(items.values()))
        ratings = Ratings(PanelRecord(panel.but(strata=GROUP if by_group else None), tuple(given)), table)
        mean = ratings.estimate("q", "first")
        found["mean covered"].append(not (mean.above(truth[lean]) or mean.below(truth[lean])))
        found["false lead"].append(ratings.differences("q")[0][3])
        found["false group gap"].append(any(group_gaps(ratings, alike)))
        if not lean:
            found["false habit"].append(any(each.leans for each in quality_checks.conduct(ratings)))
        if not lean and returned == 1:
            rate = float(np.mean(1 - (1 - ndtr((CUTS[0] - worth["first"]) / NOISE)) ** 2))
            found["critical bound holds"].append(not ratings.estimate(CRITICAL, "first").below(rate))
    return {name: float(np.mean(values)) for name, values in found.items()}


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000
    grid = [
        (cases, level, by_group, returned)
        for cases in (20, 50, 200)
        for level in (3.2, 5.0)
        for by_group, returned in ((False, 1.0), (True, 1.0), (False, 0.7))
    ]
    index = pd.MultiIndex.from_tuples(grid, names=["cases", "level", "by group", "returned"])
    print(pd.DataFrame([trials(*each, repeats) for each in grid], index).round(3).to_string())
