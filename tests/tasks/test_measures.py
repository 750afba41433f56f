import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

from workbench.tasks import messages


def test_many_classes_agree_with_scikit_learn(saved):
    random, names = np.random.default_rng(0), np.array(["bird", "cat", "dog", "fish"])
    chances = random.dirichlet([1, 1, 1, 0.5], 400)
    truth, said = np.array([random.choice(names, p=row) for row in chances]), names[chances.argmax(axis=1)]
    cases = pd.DataFrame(chances, columns=[f"p({name})" for name in names]).assign(y=truth, other="cat")
    figure = saved(cases, "--probabilities 'p(dog),p(bird),p(fish),p(cat)' --predictions other").figure
    expected = {
        "accuracy": metrics.accuracy_score(truth, said),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, said),
        "precision": metrics.precision_score(truth, said, average="macro"),
        "recall": metrics.recall_score(truth, said, average="macro"),
        "f1": metrics.f1_score(truth, said, average="macro"),
        "log_loss": metrics.log_loss(truth, chances),
        "brier": metrics.brier_score_loss(truth == said, chances.max(axis=1)),
    }
    assert {name: figure(name, "probabilities").value for name in expected} == approx(expected)
    paired = mcnemar(pd.crosstab(truth == said, truth == "cat")).pvalue
    assert figure("accuracy", "other", versus="probabilities").p == approx(paired)


def test_confidence_in_a_no_is_turned_into_the_chance_of_a_yes(saved):
    cases = {"y": [1, 0, 1, 0], "m": [1, 0, 0, 0], "c": [0.9, 0.8, 0.6, 0.7], "percent": [90, 80, 60, 70]}
    figure = saved(cases, "--predictions m --confidence c").figure
    assert figure("brier").value == approx(metrics.brier_score_loss(cases["y"], [0.9, 0.2, 0.4, 0.3]))
    unusable = saved(cases, "--predictions m --confidence percent")
    assert messages.confidence_out_of_range() in unusable.err and math.isnan(unusable.figure("brier").value)


def test_students_grades_agree_with_scikit_learn(command, shared_data):
    options = "--outcome G3 --predictions G2 --predictions G1 --group sex --no-baselines --results -"
    figure = command(f"evaluate students/student-mat.csv {options}", shared_data).figure
    cases = pd.read_csv(shared_data / "students" / "student-mat.csv", sep=";")
    oracles = {
        "mae": metrics.mean_absolute_error,
        "rmse": metrics.root_mean_squared_error,
        "r2": metrics.r2_score,
        "mean_error": lambda truth, said: (said - truth).mean(),
    }
    for group, part in (("", cases), *cases.groupby("sex")):
        for name, oracle in oracles.items():
            found = figure(name, group=group)
            assert found.value == approx(oracle(part.G3, part.G2)) and found.low < found.value < found.high
    gap = figure("mae", versus="G1")
    assert gap.value == approx(figure("mae").value - figure("mae", "G1").value) and gap.p < 0.001


def test_coverage_counts_the_cases_that_have_a_range(saved):
    cases = {"y": [1.5, 2.5, 3.5, 4.5], "m": [1, 2, 3, 4], "low": [0, 2.5, 2, None], "high": [2, 3, 3, None]}
    ran = saved(cases, "--predictions m --range low high")
    assert (ran.figure("interval_coverage").value, ran.figure("interval_coverage").n) == (approx(2 / 3), 3)
    assert messages.some_without_range(1) in ran.err
    assert messages.range_swapped() in saved(cases, "--predictions m --range high low").err


@pytest.mark.parametrize(
    ("said", "metric", "value"), [([1.5, 2, 3, 4.5], "mae", 0.25), ([1, 2, 3, 3], "accuracy", 0.75)]
)
def test_ratings_are_amounts_once_a_model_predicts_between_them(saved, said, metric, value):
    assert saved({"y": [1, 2, 3, 4], "m": said}, "--predictions m").figure(metric).value == value


def test_rows_of_one_person_add_no_certainty(saved):
    once = pd.DataFrame({"y": [1, 0] * 30, "m": [1, 0, 0, 0] * 15, "person": range(60)})
    alone = saved(once, "--predictions m").figure("accuracy")
    ran = saved(pd.concat([once] * 10), "--predictions m --unit person")
    assert (ran.figure("accuracy").low, ran.figure("accuracy").high) == approx(
        (alone.low, alone.high), abs=0.01
    )
    assert "repeat" not in ran.err


def test_bands_start_at_their_cuts_and_blank_outcomes_are_left_out(saved):
    cases = {"y": [1, 0, 1, 0, None], "m": [1, 0, 0, 0, 1], "age": [29, 30, 44, 45, 50]}
    ran = saved(cases, "--predictions m --bands age=30,45")
    assert [ran.figure("accuracy", group=name).n for name in ("under 30", "30 to 44", "45 and over")] == [
        1,
        2,
        1,
    ]
    assert "1 case with no true outcome" in ran.err


def test_a_large_study_kept_as_bits_has_the_same_figures(saved, monkeypatch):
    random = np.random.default_rng(0)
    chance = random.random(1_003).round(3)
    columns = {
        "y": (random.random(1_003) < chance).astype(int),
        "p": np.where(random.random(1_003) < 0.02, np.nan, chance),
        "q": chance**2,
        "g": random.choice(["a", "b"], 1_003),
    }
    usual = saved(columns, "--scores p --scores q --group g").out
    for module in ("scored", "metrics"):
        monkeypatch.setattr(f"workbench.tasks.{module}.MOST_KEPT", 10)
    assert saved(columns, "--scores p --scores q --group g").out == usual
