"""What a clinical statistician looks for in a review. The cases are synthetic."""

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter
from scipy.special import expit

import workbench
from tests.report.models import glance
from tests.tasks.test_survival import patients
from workbench.findings import summarise
from workbench.findings.messages.advice import recalibrate
from workbench.report.overview import messages
from workbench.results.performance.follow_up_tables import cut_offs_grid
from workbench.workspace.report import exporting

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


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_true_risk_of_a_rare_outcome_has_no_weak_spot_among_its_alerts(seed):
    random = np.random.default_rng(seed)
    risk = expit((marker := random.normal(size=6_000)) - 4.6)
    frame = pd.DataFrame({"marker": marker.round(2), "y": 1 * (random.random(6_000) < risk), "risk": risk})
    review = workbench.evaluate(frame, outcome="y", scores=["risk"], threshold=0.025, baselines=False)
    found = [each for each in summarise(review._study.evaluation()).findings if each.topic == "weak-spot"]
    assert found and not any(each.is_concern for each in found)


def test_a_report_on_triage_levels_shows_too_low_apart_from_too_high(tmp_path, pdf_text):
    levels, true = np.array(["green", "amber", "red"]), np.arange(300) % 3
    given = true + np.where(np.arange(300) < 63, -1, np.arange(300) >= 279)
    frame = pd.DataFrame({"level": levels[true], "model": levels[given.clip(0, 2)]})
    options = {"task": "ordinal", "order": levels.tolist(), "predictions": ["model"], "baselines": False}
    review = workbench.evaluate(frame, outcome="level", **options)
    exporting.save_report(review._study, tmp_path / "a.pdf")
    text = pdf_text(tmp_path / "a.pdf")
    assert f"{42 / 300:.1%}" in text and f"{14 / 300:.1%}" in text
