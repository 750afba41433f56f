"""Rows that the file itself marks as trained on are no evidence. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import workbench

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM = np.random.default_rng(0)
CHANCE = RANDOM.random(300)
Y = (RANDOM.random(300) < CHANCE).astype(int)
SEEN = np.arange(300) < 200
SCORE = np.where(SEEN, 0.6 * Y + 0.4 * CHANCE, CHANCE)


def auc(name, seen, fresh, **options):
    cases = pd.DataFrame({name: np.where(SEEN, seen, fresh), "y": Y, "score": SCORE})
    review = workbench.evaluate(cases, outcome="y", scores="score", baselines=False, **options)
    return review.results.query("metric == 'auc' and group == ''").value.item()


@pytest.mark.parametrize(
    "marks",
    [
        ("split", "train", "test"),
        ("part", "Training set", "Hold-out"),
        ("sample", "1_DEV", "2_OOT"),
        ("period", "In-sample", "Out-of-sample"),
        ("used_in_training", "Y", "N"),
        ("split", "train", "production"),
        ("split", "train", None),
        ("is_train", True, False),
        ("train_ind", 1, 0),
        ("holdout_flag", 0, 1),
    ],
)
def test_figures_are_those_of_the_held_out_rows(marks):
    assert auc(*marks) == pytest.approx(roc_auc_score(Y[~SEEN], SCORE[~SEEN]))


@pytest.mark.parametrize(
    "marks",
    [("travel", "train", "car"), ("server", "dev", "test"), ("training", 1, 0), ("split", "train", "train")],
)
def test_other_meanings_leave_every_row_in(marks):
    assert auc(*marks) == pytest.approx(roc_auc_score(Y, SCORE))


def test_a_column_that_is_kept_as_an_input_marks_nothing():
    assert auc("split", "train", "test", keep="split") == pytest.approx(roc_auc_score(Y, SCORE))
