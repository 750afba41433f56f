"""Rows of averages at the foot of a synthetic table."""

import numpy as np
import pandas as pd
import pytest

from workbench.domain.table import ReadOptions
from workbench.intake.reading import read_table
from workbench.intake.reading.frames import cases_from_frame
from workbench.intake.reading.summary_rows import summary_rows

SALES = np.random.default_rng(0).normal(600, 90, (80, 2)).round(1)
CASES = pd.DataFrame(SALES, columns=["ist", "soll"]).assign(shop=[f"S{n}" for n in range(80)])


@pytest.mark.parametrize(
    ("foot", "decimals"),
    [
        ({"Mittelwert": "mean"}, 0),
        ({"Average": "mean"}, 1),
        ({"Alle Filialen": "mean"}, 1),
        ({None: "mean"}, 0),
        ({"Moyenne": "mean", "Écart-type": "std", "Min": "min", "Max": "max"}, 2),
        ({"n": "count", "min": "min", "max": "max", "Ø": "mean", "Σ": "sum"}, 9),
    ],
)
def test_they_are_left_out_under_any_name(tmp_path, foot, decimals):
    rows = CASES[["ist", "soll"]].agg(list(foot.values())).round(decimals).assign(shop=list(foot))
    table = pd.concat([CASES, rows], ignore_index=True)
    table.to_csv(tmp_path / "cases.csv", index=False)
    for read in (read_table(tmp_path / "cases.csv"), cases_from_frame(table, "cases", ReadOptions())):
        np.testing.assert_array_equal(read.frame[["ist", "soll"]], SALES)


def test_cases_that_lie_at_the_mean_stay():
    random = np.random.default_rng(1)
    for size in (8, 30, 200) * 40:
        age = random.normal(50, 5, size).round()
        numbers = [age, age + random.integers(2, size=size), *random.integers(2, size=(3, size)), age * 0]
        for each in numbers:
            each[-1] = each[:-1].mean().round()
        assert summary_rows(numbers, []) == []
