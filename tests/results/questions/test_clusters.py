"""Rows that are not separate evidence, where no column is named as the unit. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SITE = np.repeat(np.arange(40), 25)


def table(right, **columns):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, len(right))
    frame = pd.DataFrame({"x": random.normal(size=len(y)), "y": y, "p": np.where(right, y, 1 - y), **columns})
    return frame.sample(frac=1, random_state=0)


def asked(frame, limit=0.78, **options):
    given = {"outcome": "y", "predictions": ["p"], "require": [f"accuracy>={limit}"], "baselines": False}
    return [each.key for each in workbench.evaluate(frame, **given | options).questions]


@pytest.mark.parametrize(("name", "values"), [("Site No", SITE), ("trust", [f"T{n}" for n in SITE])])
def test_sites_are_asked_about(name, values):
    assert asked(table(SITE < 33, **{name: values})) == [f"unit:{name}"]


@pytest.mark.parametrize("options", [{"unit": "site"}, {"assume": {"unit:site": "no"}}, {"limit": 0.5}])
def test_not_once_answered_nor_where_the_verdict_stands(options):
    assert not asked(table(SITE < 33, site=SITE), **options)


def test_cases_multiplied_by_a_join():
    random = np.random.default_rng(1)
    rows = table(np.arange(60) < 51, age=random.integers(20, 80, 60)).sample(
        900, replace=True, random_state=1
    )
    assert asked(rows.assign(fee=random.normal(size=900)), 0.8) == ["unit:x"]


def test_few_levels_a_measurement_and_sites_that_are_alike_raise_nothing():
    sites = np.random.default_rng(1).permutation(SITE)
    assert not asked(table(SITE < 33, region=[f"R{n // 8}" for n in SITE], age=SITE + 30, site=sites))
