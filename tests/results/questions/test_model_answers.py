"""Answers that could be read in two ways are asked about. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import workbench

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM = np.random.default_rng(0)
RISK = RANDOM.random(400)
Y = np.where(RANDOM.random(400) < RISK, "yes", "no")
SAID = np.where(RISK > 0.5, "yes", "no")
AUC = pytest.approx(roc_auc_score(Y == "yes", RISK))


@pytest.fixture
def asked(figures):
    def asked(measure, columns, **options):
        found = workbench.evaluate(pd.DataFrame({"y": Y} | columns), outcome="y", baselines=False, **options)
        return figures(found.results)(measure).value, [each.key for each in found.questions]

    return asked


def test_a_score_that_runs_the_other_way_is_asked_about(asked):
    points = {"s": 850 - 500 * RISK}
    value, keys = asked("auc", points, scores="s")
    assert np.isnan(value) and keys == ["direction:s"]
    assert asked("auc", points, scores="s", reversed="s") == (AUC, [])
    assert asked("auc", points, scores="s", assume={"direction:s": "high"})[0] < 0.3
    assert asked("auc", {"s": np.arange(400) % 7}, scores="s")[1] == []


def test_a_confidence_that_is_plainly_the_chance_of_one_outcome_is_read_so(asked):
    for confidence in (RISK, 1 - RISK, np.maximum(RISK, 1 - RISK)):
        assert asked("auc", {"p": SAID, "c": confidence}, predictions="p", confidence="c") == (AUC, [])


def test_a_confidence_that_may_be_either_is_asked_about(asked):
    said = np.where(RISK > 0.2, "yes", "no")
    columns, given = (
        {"p": said, "c": np.where(RISK > 0.2, RISK, 1 - RISK)},
        {"predictions": "p", "confidence": "c"},
    )
    assert asked("auc", columns, **given) == (AUC, [])  # The labels are an exact cut of it, so it is plain.
    noisy = {"p": np.where(np.arange(400) % 9, SAID, "no"), "c": RISK}
    assert asked("auc", noisy, **given)[1] == ["confidence:p"]
    assert asked("auc", noisy, assume={"confidence:p": "yes"}, **given) == (AUC, [])


def test_a_cut_off_outside_the_scores_withholds_only_decisions(asked):
    assert np.isnan(asked("accuracy", {"s": RISK}, scores="s", threshold=50)[0])
    assert asked("auc", {"s": RISK}, scores="s", threshold=50) == (AUC, ["cut-off:s"])
    assert asked("selection_rate", {"s": RISK}, scores="s", threshold=50, assume={"cut-off:s": 50}) == (0, [])


def test_a_label_that_may_be_another_spelling_is_asked_about(asked):
    odd = (SAID == "yes") & (np.arange(400) < 99)
    spelt = {"p": np.where(odd, "Y", SAID)}
    assert asked("accuracy", spelt, predictions="p")[1] == ["label:Y:p"]
    assert asked("accuracy", spelt, predictions="p", labels={"Y": "yes"}) == (
        pytest.approx((SAID == Y).mean()),
        [],
    )
    assert asked("accuracy", {"p": np.where(odd, "unsure", SAID)}, predictions="p")[1] == []


@pytest.mark.parametrize(("stray", "keys"), [("med", ["label:med:p"]), ("critical", [])])
def test_among_many_classes_only_a_near_spelling_is(asked, stray, keys):
    grades = np.array(["low", "medium", "high"])[np.arange(400) % 3]
    said = np.where((grades == "medium") & (np.arange(400) < 99), stray, grades)
    assert asked("accuracy", {"y": grades, "p": said}, predictions="p")[1] == keys
