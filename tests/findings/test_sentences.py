from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binom

from tests.messages import has
from workbench.findings import summarise
from workbench.findings.messages.calibration import chances_off
from workbench.findings.messages.comparison import best_model, not_compared, some_win, unanswered_left_out
from workbench.findings.messages.fairness import gaps, largest_differ_too, largest_do_not_differ
from workbench.findings.messages.limitations import unanswered
from workbench.findings.messages.robustness import cannot_answer
from workbench.intake.reading import from_frame
from workbench.registry import discover
from workbench.sdk import ModelInfo, Prediction
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

STUDIES = 60


class Model:
    def __init__(self, score):
        self.info, self.score = ModelInfo(), score

    def predict(self, cases):
        return Prediction(scores=self.score(cases))


@pytest.fixture
def summary_of(tmp_path):
    registry = discover()

    def summary_of(cases, **request):
        with Study.create(tmp_path / "s.study", registry) as study:
            fill(study, from_frame(cases, "cases"), Request(**{"outcome": "y", "baselines": False} | request))
            running.run_now(study)
            return summarise(study.evaluation())

    return summary_of


def world(size, seed):
    """Two equally good, perfectly calibrated models, and groups that have no bearing on anything."""
    random = np.random.default_rng(seed)
    truth = random.integers(2, size=size)
    a, b = (expit(2 * (2 * truth - 1 + random.normal(size=size))) for _ in range(2))
    groups = random.choice(list("ABCDEF"), size, p=[0.4, 0.3, 0.15, 0.1, 0.04, 0.01])
    return pd.DataFrame({"y": truth, "a": a, "b": b, "g": groups, "h": random.choice(["F", "M"], size)})


@pytest.mark.slow
def test_with_no_real_difference_each_kind_of_alarm_is_rare(summary_of):
    alarms = Counter()
    for seed in range(STUDIES):
        cases = world(300, seed)
        summary = summary_of(cases, scores=["a", "b"], groups=["g", "h"], ignore=["g", "h"])
        alarms.update({(each.topic, each.measure == "impact_ratio") for each in summary.concerns})
        alarms["best"] += has(summary.detail, best_model, level_with=[])
    assert max(alarms.values()) <= binom.ppf(0.99, STUDIES, 0.05), alarms


@pytest.mark.slow
def test_a_model_that_knows_nothing_rarely_beats_the_baselines(summary_of):
    wins = 0
    for seed in range(40):
        cases = world(200, seed)[["y"]].assign(a=np.random.default_rng([seed, 1]).random(200))
        wins += summary_of(cases, scores=["a"], baselines=True).headline.has(some_win)
    assert wins <= binom.ppf(0.99, 40, 0.05)


@pytest.mark.parametrize(
    ("distort", "direction"),
    [
        (lambda logit: 3 * logit, "too extreme"),
        (lambda logit: logit / 3, "too cautious"),
        (lambda logit: logit + 1, "too high"),
        (lambda logit: logit - 1, "too low"),
    ],
)
def test_miscalibration_is_named_by_its_direction(summary_of, distort, direction):
    cases = world(3_000, 0)
    cases["a"] = expit(distort(np.log(cases.a / (1 - cases.a))))
    (finding,) = summary_of(cases, scores=["a"]).about("calibration")
    assert finding.severity == "problem" and has(finding, chances_off, faults=[direction])


def test_the_two_largest_groups_are_spoken_of_beside_the_clearest_gap(summary_of):
    cases = world(6_000, 0)
    cases.loc[cases.g == "D", "a"] **= 0.1
    gap = summary_of(cases, scores=["a"], groups=["g"]).about("fairness")[0]
    assert gap.selection.describe() == "g is D"
    assert has(gap, largest_do_not_differ, groups=["A", "B"])
    cases.loc[cases.g == "B", "a"] **= 0.4
    gap = summary_of(cases, scores=["a"], groups=["g"]).about("fairness")[0]
    named = (part.fields["pairs"] for part in gap.message.walk() if part.kind == gaps.name)
    assert has(gap, largest_differ_too)
    assert {"B", "D"} <= {each.group for pairs in named for pair in pairs for each in pair}


def test_the_headline_says_when_a_win_leaves_out_unanswered_cases(summary_of):
    cases = world(400, 0)[["y", "a"]]
    cases.loc[:199, "a"] = np.nan
    summary = summary_of(cases, scores=["a"], baselines=True)
    assert has(summary.headline, unanswered_left_out, models=["a"])
    assert has(summary.concerns[0], unanswered, count=200, cases=400)


def test_a_model_that_cannot_be_compared_is_not_said_to_lose(summary_of):
    cases = world(400, 0).assign(points=lambda frame: frame.a * 100, said=lambda frame: (frame.b > 0.5) * 1)
    summary = summary_of(
        cases[["y", "points", "said"]], scores=["points"], predictions=["said"], baselines=True
    )
    assert has(summary.headline, some_win, losers=[], all_tried=False)
    assert has(summary.headline, not_compared, models=["points"])


def test_a_good_model_is_not_brittle_for_having_more_to_lose_than_a_useless_one(summary_of):
    cases = world(2_000, 0)[["y", "a"]]
    sources = [("good", Model(lambda given: given.a)), ("useless", Model(lambda given: given.a * 0 + 0.5))]
    good, useless = summary_of(cases, sources=sources, scenarios=[("entry-errors", 1)]).about("robustness")
    assert (good.severity, useless.severity) == ("caution", "good")


def test_cases_that_a_scenario_leaves_unanswered_are_a_problem(summary_of):
    cases, sources = world(500, 0)[["y", "a"]], [("m", Model(lambda given: given.a))]
    (finding,) = summary_of(cases, sources=sources, scenarios=[("missing-information", 1)]).about(
        "robustness"
    )
    assert finding.severity == "problem" and has(finding, cannot_answer)


def test_a_difference_in_the_last_digits_makes_no_model_the_best(summary_of):
    truth = np.random.default_rng(0).normal(50, 10, 500)
    cases = pd.DataFrame({"y": truth, "a": truth + 3, "b": truth + 3.000001})
    assert has(summary_of(cases, predictions=["a", "b"]).detail, best_model, level_with=["b"])
