"""A pipeline gets its columns in the types that it was trained on. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import workbench
from workbench.engine.models.column_types import typed

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM = np.random.default_rng(0)
N = RANDOM.integers(0, 3, 120)
BLANK = np.arange(120) % 7 == 3
DAYS = pd.Series(pd.Timestamp("2024-01-20") + pd.to_timedelta(N * 100, "D"))
WORDS = pd.Series(np.array(["low", "mid", "high"])[N])

# Each column, what a pipeline does with it, and whether a text file could be read to the same.
COLUMNS = {
    "category": (WORDS.astype("category"), lambda v: v.cat.codes, True),
    "ordered": (
        WORDS.astype(pd.CategoricalDtype(["no", "low", "mid", "high"], True)),
        lambda v: v > "low",
        False,
    ),
    "coded": (pd.Series(N * 10).astype(pd.CategoricalDtype([20, 5, 0, 10])), lambda v: v.cat.codes, False),
    "date": (DAYS.mask(BLANK), lambda v: v.dt.month.fillna(0), True),
    "zoned": (DAYS.dt.tz_localize("Europe/Paris"), lambda v: v.dt.hour * v.dt.month + v.dt.day, False),
    "day": (DAYS.dt.date, lambda v: v.map(lambda day: day.month), True),
    "duration": (pd.Series(pd.to_timedelta(N, "D")), lambda v: v.dt.days, False),
    "truth": (pd.Series(N > 0), lambda v: ~v, True),
    "truth or blank": (pd.Series(N > 0, dtype="boolean").mask(BLANK), lambda v: (~v).fillna(False), True),
    "whole": (pd.Series(N, dtype="Int64").mask(BLANK), lambda v: v.astype(str) == "2", False),
    "bits": (pd.Series(N, dtype="Int64").mask(BLANK), lambda v: (v & 2).fillna(0), True),
}


@pytest.mark.parametrize(
    ("name", "form"),
    [(name, "frame") for name in COLUMNS]
    + [(name, "parquet") for name in ("ordered", "date", "whole")]
    + [(name, "csv") for name, (*_, readable) in COLUMNS.items() if readable],
)
@pytest.mark.slow
def test_the_figure_is_that_of_the_library(tmp_path, figures, name, form):
    values, prepare, _ = COLUMNS[name]
    table, outcome = (
        pd.DataFrame({"x": RANDOM.normal(size=120), "c": values}),
        2 * N + RANDOM.normal(size=120),
    )
    step = FunctionTransformer(lambda cases: cases.assign(c=prepare(cases.c)).astype(float))
    model = make_pipeline(step, LinearRegression()).fit(table, outcome)
    cases = table.assign(y=outcome)
    if form != "frame":
        getattr(cases, f"to_{form}")(cases := tmp_path / f"cases.{form}", index=False)
    found = workbench.evaluate(cases, outcome="y", models={"m": model}, baselines=False)
    assert figures(found.results)("mae").value == pytest.approx(
        mean_absolute_error(outcome, model.predict(table))
    )


def test_what_a_scenario_makes_is_not_forced_into_the_type():
    assert (
        typed(pd.Series([1.5, 2]), "int8").tolist()
        == typed(pd.Series([1.5, 2]), "Int64").tolist()
        == [1.5, 2]
    )
    assert typed(pd.Series([300]), "int8").tolist() == [300]
    assert typed(pd.Series(["new", "b"]), pd.CategoricalDtype(["b", "a"])).cat.codes.tolist() == [2, 0]
