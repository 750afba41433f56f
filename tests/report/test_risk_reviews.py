"""What a clinical statistician looks for in a review of the time to an event. The cases are synthetic."""

import pytest
from lifelines import KaplanMeierFitter

import workbench
from tests.report.models import glance
from tests.tasks.test_survival import patients
from workbench.findings.messages.advice import recalibrate
from workbench.report.overview import messages
from workbench.results.performance.follow_up_tables import cut_offs_grid

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
OPTIONS = {"outcome": "died", "follow_up": "years", "horizon": 5, "threshold": 0.2, "baselines": False}


def test_risks_that_are_too_low_in_every_group_are_called_too_low():
    require = ["observed_expected<=1.25 in each sex"]
    review = workbench.evaluate(patients(), scores=["low"], require=require, **OPTIONS)
    first = glance(review).concerns[0]
    assert first.title.has(messages.misstates_chances) and first.title.fields["fault"] == "too low"
    assert first.step.has(recalibrate)


def test_the_number_to_evaluate_allows_for_censoring():
    frame = patients()
    supplied = workbench.evaluate(frame, scores=["true"], **OPTIONS)._study.evaluation().supplied
    grid, alerted = cut_offs_grid(supplied, supplied.scored("true")), frame[frame["true"] >= 0.2]
    line = dict(zip(grid.header, next(row for row in grid.rows if row[0].text == "20%"), strict=True))
    risk = 1 - KaplanMeierFitter().fit(alerted.years, alerted.died).predict(5)
    assert line["Number to evaluate"].text == f"{1 / risk:.1f}"
