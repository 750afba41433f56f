import numpy as np
import pytest
from scipy.stats import fisher_exact

from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.analysis.slices import confirmation
from workbench.analysis.slices.slice_search import Condition, Feature, SliceSearch

SIZE = 6_000


@pytest.fixture
def columns():
    random = np.random.default_rng(0)
    return {
        "age": random.integers(20, 45, SIZE).astype(float),
        "amount": np.where(random.random(SIZE) < 0.1, np.nan, random.lognormal(8, 1, SIZE)),
        "gain": np.where(random.random(SIZE) < 0.93, 0, random.lognormal(8, 1, SIZE)),
        "town": random.integers(50, size=SIZE) // 2,
        "sex": random.integers(2, size=SIZE),
    }


def search(columns, inside, most=1):
    features = [Feature(name, values, values.dtype == float) for name, values in columns.items()]
    wrong = np.random.default_rng(1).random(SIZE) < np.where(inside, 0.7, 0.1)
    return [set(each) for each in SliceSearch(features, 20).search(wrong.astype(float), most)]


def test_three_conditions_are_found_exactly(columns):
    inside = (
        (columns["age"] >= 30) & (columns["age"] < 40) & np.isnan(columns["amount"]) & (columns["sex"] == 1)
    )
    wanted = {Condition("age", 30, 40), Condition("amount", blank=True), Condition("sex", categories=(1,))}
    assert search(columns, inside) == [wanted]


def test_one_condition_gains_no_others_by_luck(columns):
    assert search(columns, np.isin(columns["town"], (3, 17))) == [{Condition("town", categories=(3, 17))}]
    assert search(columns, columns["age"] < 25) == [{Condition("age", high=25)}]


def test_a_pile_of_zeros_is_told_from_the_smallest_amounts(columns):
    ((condition,),) = search(columns, columns["gain"] > 0)
    assert np.array_equal(condition.holds(columns["gain"]), columns["gain"] > 0)


def test_a_second_search_leaves_out_the_first_slice(columns):
    found = search(columns, (columns["age"] >= 42) | (columns["town"] == 5), most=2)
    assert found == [{Condition("age", low=42)}, {Condition("town", categories=(5,))}]


@pytest.mark.parametrize("values", [np.full(SIZE, np.nan), np.zeros(SIZE), np.arange(SIZE) % 97 * 1e306])
def test_a_column_that_says_nothing_gives_no_slice(values):
    assert search({"odd": values}, np.zeros(SIZE, dtype=bool)) == []


def test_a_share_is_confirmed_by_fishers_exact_test():
    wrong, inside = np.repeat([True, False, True, False], [9, 11, 30, 170]), np.arange(220) < 20
    found = confirmation.contrast(wrong, inside, PLAIN)
    assert (found.inside.value, found.inside.n, found.rest.value) == (0.45, 20, 0.15)
    assert found.p == pytest.approx(2 * fisher_exact([[9, 11], [30, 170]], alternative="greater").pvalue)


def test_copies_are_no_further_evidence():
    wrong, inside = np.repeat([True, False, True, False], [6, 14, 30, 170]), np.arange(220) < 20
    copies = np.repeat(np.arange(220), 10)
    assert confirmation.contrast(wrong[copies], inside[copies], PLAIN).p < 1e-6
    assert confirmation.contrast(wrong[copies], inside[copies], Design(units=copies)).p > 0.05


def test_one_wild_miss_does_not_confirm_a_slice():
    loss = np.abs(np.random.default_rng(0).normal(size=1_000))
    loss[0] = 1e9
    assert confirmation.contrast(loss, np.arange(1_000) < 50, PLAIN).p > 0.05
    loss[:50] += 1
    assert confirmation.contrast(loss, np.arange(1_000) < 50, PLAIN).p < 1e-6
