"""A quick run of benchmarks/coverage_power.py, on synthetic data."""

from math import sqrt

import pytest

from benchmarks.coverage import simulate
from benchmarks.coverage_power import rates

STUDIES = 120
SLACK = 2.5 * sqrt(0.07 * 0.93 / STUDIES)


@pytest.mark.parametrize(
    "name",
    [
        "Covers mean absolute error: 730 days, correlation 0.9",
        "The same: 100 rows with no dates, correlation 0.5",
        "Covers accuracy: 200 days, correlation 0.7",
        "Covers a difference of ratings: 3 raters, 3 a case, spread 0.3",
    ],
)
def test_ranges_cover_where_the_plain_method_does_not(name):
    ours, plain = rates(name, STUDIES)
    assert ours >= 0.93 - SLACK > plain


def test_equal_forecasts_seldom_differ():
    ours, plain = rates("Equal forecasts differ: 730 days, correlation 0.8", STUDIES)
    assert ours <= 0.05 + SLACK < plain


@pytest.mark.parametrize(
    "name",
    [
        "Finds a better forecast: 730 days, correlation 0",
        "Finds a better AUC: 5 sites",
        "Finds better ratings: 12 raters, 3 a case, who agree",
    ],
)
def test_a_lead_is_found_nearly_as_often_as_by_the_textbook_test(name):
    ours, plain = rates(name, STUDIES)
    assert ours >= plain - 0.06 > 0.5


def test_the_advised_number_of_sites_settles_it_about_four_times_in_five():
    assert rates("The advised number of sites settles it, from 5", 300)[0] == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize("name", ["Root mean square", "Difference of roots, skewed outcome"])
def test_the_tail_that_a_sample_of_skewed_errors_lacks_is_allowed_for(name):
    assert min(rate.share for rate in simulate(name, "plain", 300, STUDIES)) >= 0.92
