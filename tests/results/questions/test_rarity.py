"""A question must be rare: clean tables and real ones raise none about their values."""

import numpy as np
import pandas as pd
import pytest

from workbench.intake.reading import from_frame, read_table
from workbench.intake.sentinels import codes_among
from workbench.results.questions import about_cases
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


def _asked(table, folder, **options):
    with Study.create(folder / "s.study") as study:
        fill(study, table, Request(**options))
        return [each.key for each in about_cases(study.cases())]


def test_synthetic_numbers_of_many_shapes_seldom_seem_to_hold_a_code():
    random = np.random.default_rng(0)
    shapes = (
        lambda size: random.normal(50, 20, size).round(),
        lambda size: random.normal(3, 2, size).round(),
        lambda size: random.poisson(2, size),
        lambda size: random.negative_binomial(1, 0.05, size),
        lambda size: random.lognormal(5, 1.5, size).round(),
        lambda size: random.lognormal(4, 1, size).round(-1) + 9,
        lambda size: random.beta(1, 20, size).round(3),
        lambda size: random.integers(300, 1_000, size),
    )
    sizes = (30, 200, 2_000) * 40
    found = [bool(codes_among(shape(size).astype(float))) for shape in shapes for size in sizes]
    assert np.mean(found) < 0.01


def test_a_clean_synthetic_table(tmp_path):
    random = np.random.default_rng(0)
    chance = random.random(500).round(2)
    columns = {
        "y": random.random(500) < chance,
        "s": chance,
        "share": [f"{each:.0%}" for each in chance[::-1]],
    }
    assert not _asked(from_frame(pd.DataFrame(columns), "cases"), tmp_path, outcome="y", scores=["s"])


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("compas/two_years.csv", {"outcome": "two_year_recid", "scores": ["decile_score"]}),
        ("bike_sharing/hour.csv", {"outcome": "cnt"}),
        ("banking77/test.csv", {"outcome": "category"}),
    ],
)
def test_real_tables(shared_data, tmp_path, file, options):
    assert not _asked(read_table(shared_data / file), tmp_path, **options)
