"""Marks corrected by random checks."""

import numpy as np
import pytest

from benchmarks.checked_marks import JUDGES, checked, coverage
from workbench.analysis.intervals import checked_marks
from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.analysis.intervals.unsure_marks import Hits
from workbench.analysis.ratings.prediction_powered import assisted_mean


def test_it_agrees_with_the_general_form_of_ppi_where_checks_are_many():
    random = np.random.default_rng(0)
    truth = random.random(20_000) < 0.7
    judge = truth ^ (random.random(20_000) < 0.2)
    found = checked_marks.share(*checked(truth, judge, 2_500), PLAIN)
    general = assisted_mean(np.where(np.arange(20_000) < 2_500, truth, np.nan), judge.astype(float)).estimate
    assert (found.value, found.low, found.high) == pytest.approx(
        (general.value, general.low, general.high), abs=0.002
    )


def test_with_every_mark_checked_it_is_the_plain_share():
    truth = np.arange(50) < 40
    found = checked_marks.share(*checked(truth, ~truth, 50), PLAIN)
    assert (found.value, found.low, found.high) == pytest.approx((0.8, 0.6696, 0.8876), abs=1e-4)


def test_a_group_with_few_checks_keeps_its_figure_and_allows_for_the_markers_mistakes():
    checks, yes = np.zeros(1_000, checked_marks.CHECKS), np.ones(1_000, dtype=bool)
    checks["doubt"] = 0.3
    found = checked_marks.share(Hits(yes, ~yes, ~yes), checks, PLAIN)
    assert found.value == 1 and 0.66 < found.low < 0.7


@pytest.mark.slow
@pytest.mark.parametrize("judge", JUDGES)
def test_a_judge_that_is_wrong_one_time_in_five_checked_on_40_marks_gives_ranges_that_cover(judge):
    assert coverage(judge, 0.7, 200, 40, trials=400).corrected >= 0.93
