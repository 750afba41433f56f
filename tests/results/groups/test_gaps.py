"""Gaps in the main measure and in calibration, and the advice on them. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import group_gaps as made
from tests.messages import has, the
from workbench.findings import summarise
from workbench.findings.messages import fairness
from workbench.findings.messages import weak_spot_advice as advice


def test_a_group_for_which_the_model_tosses_a_coin_leads_the_findings(build):
    frame = made.people(np.random.default_rng(0), (2_000, 2_000), base=-3)[["g", "p", "y"]]
    frame.loc[frame.g == "1", "p"] = frame.p[:2_000].to_numpy()
    first = summarise(build(frame, scores=["p"], groups=["g"]).evaluation()).concerns[0]
    found = the(first, fairness.works_less_well)
    assert first.severity == "problem" and found["guessing"] and found["worse"].group == "1"


@pytest.mark.parametrize("fault", made.PLANTED)
def test_a_planted_gap_is_usually_found(fault):
    (measure, make), random = made.PLANTED[fault], np.random.default_rng(0)
    assert sum(measure in made.gaps_found(make(random)) for _ in range(8)) >= 5


def test_equal_groups_seldom_differ():
    random = np.random.default_rng(0)
    assert sum(bool(made.gaps_found(make(random))) for make in made.EQUAL.values() for _ in range(8)) <= 4
    assert (
        sum(
            "ece" in made.gaps_found(make(random))
            for make in made.EQUALLY_CALIBRATED.values()
            for _ in range(8)
        )
        <= 1
    )


@pytest.mark.parametrize(
    ("column", "options", "apart"),
    [
        ("team", {"groups": ["team"]}, False),
        ("Gender", {}, False),
        ("team", {"breakdowns": ["team"]}, True),
    ],
)
def test_no_remedy_treats_a_protected_group_apart(build, column, options, apart):
    random = np.random.default_rng(0)
    group, truth = random.choice(["a", "b"], 2_000, p=[0.8, 0.2]), random.normal(size=2_000)
    guess = truth + 3 * (group == "b") + random.normal(0, 0.3, 2_000)
    study = build(pd.DataFrame({column: group, "y": truth, "p": guess}), predictions=["p"], **options)
    steps = [each.advice for each in summarise(study.evaluation()).about("weak-spot")]
    assert has(steps, advice.correct_shift) == apart and has(steps, advice.retrain_for_everyone) != apart
