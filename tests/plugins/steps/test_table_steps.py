"""Steps that change numbers and categories."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.steps.measurement_faults import DriftDown, DriftUp, Outliers, Rounding, WrongUnits
from plugins.steps.replaced_values import StuckColumn, SwapValue, UnseenCategory
from workbench.sdk import ColumnProfile, Draws, check_perturbation

NUMBER_STEPS = [Rounding(), WrongUnits(), DriftUp(), DriftDown(), Outliers(), StuckColumn(), SwapValue()]
CATEGORY_STEPS = [UnseenCategory(), StuckColumn(), SwapValue()]


def column(entries, *dtypes):
    return st.builds(pd.Series, st.lists(entries, min_size=1, max_size=25), dtype=st.sampled_from(dtypes))


NUMBERS = st.one_of(
    column(st.integers(0, 120), "int8", "uint8", "int64"),
    column(st.integers(-(10**9), 10**9) | st.none(), "Int64", "float64"),
    column(st.integers(-9999, 9999).map(lambda n: n / 100) | st.none(), "float64", "float32", "Float64"),
    column(st.floats(-1e12, 1e12) | st.just(np.inf), "float64"),
)
CATEGORIES = st.one_of(
    column(st.sampled_from(["a", "unlisted", "女性", None]), "str", "object", "category"),
    column(st.sampled_from([1, 2, 99]), "int8", "category", "float64"),
    column(st.booleans(), "bool", "category"),
    column(st.booleans() | st.none(), "boolean", "object"),
)


def stress(step, values, kind, amount, rows=None):
    rows = np.arange(len(values)) if rows is None else rows
    return step.apply(values.iloc[rows], ColumnProfile.of(values, kind), amount, Draws(rows, "test"))


def changed(before, after):
    return np.array([a != b for a, b in zip(before.dropna(), after.dropna(), strict=True)], dtype=bool)


def promises_kept(step, values, kind, shares):
    low, high = (share * step.maximum for share in sorted(shares))
    result = stress(step, values, kind, high)
    assert result.dtype.name == values.dtype.name
    assert result.isna().equals(values.isna())
    assert stress(step, values, kind, 0).equals(values)
    assert (changed(values, stress(step, values, kind, low)) <= changed(values, result)).all()
    rows = np.arange(len(values))[::-2]
    assert stress(step, values, kind, high, rows).equals(result.iloc[rows])
    assert step.describe(high, [ColumnProfile.of(values, kind)])
    return result


@pytest.mark.parametrize("step", NUMBER_STEPS, ids=lambda step: step.name)
@given(values=NUMBERS, shares=st.tuples(st.floats(0, 1), st.floats(0.2, 1)))
def test_numbers_stay_valid_and_do_not_depend_on_the_batch(step, values, shares):
    numbers = promises_kept(step, values, "number", shares).to_numpy(dtype=float, na_value=np.nan)
    numbers = numbers[np.isfinite(numbers)]
    assert numbers == pytest.approx(ColumnProfile.of(values, "number").valid(numbers), rel=1e-12)


@pytest.mark.parametrize("step", CATEGORY_STEPS, ids=lambda step: step.name)
@given(values=CATEGORIES, shares=st.tuples(st.floats(0, 1), st.floats(0.2, 1)))
def test_categories_stay_valid_and_do_not_depend_on_the_batch(step, values, shares):
    result = promises_kept(step, values, "category", shares)
    new = set(result.dropna()[changed(values, result)])
    known = set(values.dropna())
    assert not new & known if step.name == "unseen-category" else new <= known


def test_rounding_does_what_it_says():
    ages = pd.Series(np.arange(18, 69), name="age")
    assert Rounding().describe(0.3, [ColumnProfile.of(ages, "number")]) == "To the nearest 5 in age"
    assert stress(Rounding(), ages, "number", 0.3).iloc[[0, 4, 5, -1]].tolist() == [20, 20, 25, 65]


@pytest.mark.parametrize(("step", "sign"), [(DriftUp(), 1), (DriftDown(), -1)])
def test_a_drift_smaller_than_one_still_moves_whole_numbers(step, sign):
    counts = pd.Series(np.random.default_rng(0).binomial(16, 0.5, 20_000))
    assert (stress(step, counts, "number", 0.15) - counts).mean() == pytest.approx(sign * 0.3, abs=0.02)


@pytest.mark.parametrize("step", [WrongUnits(), Outliers(), StuckColumn(), SwapValue()])
def test_the_amount_is_the_share_of_entries(step):
    values = pd.Series(np.random.default_rng(0).gamma(2, 50, 20_000))
    assert changed(values, stress(step, values, "number", 0.2)).mean() == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    ("pair", "kind"), [(["F", "M"], "category"), ([True, False], "category"), ([-1, 100], "number")]
)
def test_two_values_trade_places(pair, kind):
    assert stress(SwapValue(), pd.Series(pair * 9), kind, 1).tolist() == pair[::-1] * 9


@pytest.mark.parametrize("kind", ["category", "number"])
def test_every_case_gets_another_value(kind):
    values = pd.Series([1, 2, 3, 4, 5] * 40)
    assert changed(values, stress(SwapValue(), values, kind, 1)).all()


@pytest.mark.parametrize(
    ("values", "expected"),
    [(["a", "b"], ["unlisted"] * 2), ([1, 99], [100] * 2), ([True, False], [True, False])],
)
def test_a_new_category_suits_its_column(values, expected):
    for dtype in (None, "category"):
        assert stress(UnseenCategory(), pd.Series(values, dtype=dtype), "category", 1).tolist() == expected


def test_a_new_category_must_be_declared():
    step = UnseenCategory()
    step.new_categories = False
    with pytest.raises(AssertionError, match="made up a category"):
        check_perturbation(step)
