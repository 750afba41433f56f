"""Several models' answers, one under another. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(0, 2, 200)
ROWS = pd.DataFrame({"id": [*range(200)] * 2, "y": [*Y, *Y], "s": RANDOM.random(400)})


def asked(frame, **options):
    review = workbench.evaluate(frame, outcome="y", scores=["s"], baselines=False, **options)
    return [each.key for each in review.questions]


def stacked(name, *values):
    return ROWS.assign(**{name: np.repeat(values, 200)})


def test_with_ids_or_without():
    assert asked(stacked("model", "new", "old").iloc[5:]) == ["stacked:model"]
    assert asked(stacked("source", "XGBoost", "GLM").drop(columns="id")) == ["stacked:source"]


def test_not_once_answered_nor_of_visits_or_cars():
    assert not asked(stacked("model", "new", "old"), assume={"stacked:model": "no"})
    assert not asked(stacked("visit", "first", "second"))
    assert not asked(ROWS.assign(id=range(400), model=["Golf", "Polo", "Polo", "Polo"] * 100))
