"""One model that saved several columns, on synthetic cases."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import brier_score_loss, recall_score, roc_auc_score

import workbench
from tests.messages import refused
from workbench.workspace.models.saved_outputs import suggestions
from workbench.workspace.start import messages
from workbench.workspace.study import Study

_random = np.random.default_rng(0)
CHANCE = expit(_random.normal(-0.8, 1.8, 400)).round(4)
Y = (_random.random(400) < CHANCE).astype(int)
AUC = roc_auc_score(Y, CHANCE)


def decided(cut):
    return (cut <= CHANCE).astype(int)


def confidence(cut):
    return np.where(decided(cut), CHANCE, 1 - CHANCE).round(4)


def assert_one_model(ran, cut):
    assert ran.status == 0, ran.err
    assert ran.figure.table.model.nunique() == 1
    assert ran.figure("recall").value == pytest.approx(recall_score(Y, decided(cut)))
    assert ran.figure("auc").value == pytest.approx(AUC, abs=1e-4)
    assert ran.figure("brier").value == pytest.approx(brier_score_loss(Y, CHANCE))


@pytest.mark.parametrize(
    "options",
    [
        "--scores p1",
        "--scores p1 --predictions predict",
        "--scores p1 --decisions p1=predict",
        "--scores p0 --reversed p0",
        "--predictions predict --confidence p1",
        "--probabilities p0,p1 --predictions predict",
    ],
)
def test_h2o_columns_are_one_model(saved, options):
    assert_one_model(saved({"y": Y, "predict": decided(0.28), "p0": 1 - CHANCE, "p1": CHANCE}, options), 0.28)


@pytest.mark.parametrize(("name", "labels"), [("alert", ["No", "Yes"]), ("decision", ["approve", "decline"])])
def test_decisions_are_known_by_their_values(saved, name, labels):
    assert_one_model(saved({"y": Y, name: np.array(labels)[decided(0.2)], "r": CHANCE}, "--scores r"), 0.2)


@pytest.mark.parametrize("options", ["--threshold 0.5", "--ignore predict"])
def test_the_user_may_say_otherwise(saved, options):
    assert_one_model(saved({"y": Y, "predict": decided(0.28), "p1": CHANCE}, f"--scores p1 {options}"), 0.5)


def test_another_models_labels_stay_its_own(saved):
    other = (CHANCE + np.random.default_rng(1).normal(0, 0.05, 400) > 0.3).astype(int)
    ran = saved({"y": Y, "predict": other, "p1": CHANCE}, "--scores p1 --predictions predict")
    assert ran.figure("recall", "p1").value == pytest.approx(recall_score(Y, decided(0.5)))
    assert ran.figure("recall", "predict").value == pytest.approx(recall_score(Y, other))


@pytest.mark.parametrize(
    ("label", "score", "cut", "options"),
    [
        ("prediction_label", "prediction_score", 0.5, ""),
        ("prediction_label", "prediction_score", 0.3, "--predictions prediction_label"),
        ("a", "b", 0.5, ""),
        ("a", "b", 0.5, "--decisions b=a"),
    ],
)
def test_confidence_in_a_label_is_not_taken_for_a_chance(saved, label, score, cut, options):
    assert_one_model(
        saved({"y": Y, label: decided(cut), score: confidence(cut)}, f"--scores {score} {options}"), cut
    )


def test_confidence_is_known_where_every_label_is_no(saved):
    ran = saved(
        {"y": Y, "prediction_label": 0, "prediction_score": 1 - CHANCE / 2}, "--scores prediction_score"
    )
    assert ran.figure("auc").value == pytest.approx(AUC) and ran.figure("recall").value == 0


def test_a_high_chance_beside_a_yes_no_input_stays_a_chance(saved):
    ran = saved({"y": Y, "pred": np.arange(400) % 2, "s": 0.5 + CHANCE / 2}, "--scores s")
    assert ran.status == 0 and ran.figure("auc").value == pytest.approx(AUC)


def test_it_asks_where_too_few_cases_tell(saved, tmp_path):
    few = pd.DataFrame({"y": Y, "pred": decided(0.5), "s": confidence(0.5)}).head(24)
    assert saved(few, "--scores s --study s.study").status == 2
    with Study.open(tmp_path / "s.study") as study:
        [question] = study.evaluation().questions
        assert question.answered(study.setup, question.choices[0]).model("s").settings["confidence"] == "s"
    for choice, scores in zip(question.choices, (CHANCE[:24], few.s), strict=True):
        ran = saved(few, f"--scores s {question.flag_of(choice)}")
        assert ran.figure("auc").value == pytest.approx(roc_auc_score(few.y, scores))


def test_points_rank_chances_calibrate_and_decisions_stand(figures):
    overridden = np.where(np.arange(400) % 10, decided(0.3), 0)
    frame = pd.DataFrame(
        {"y": Y, "points": (800 - 400 * CHANCE).round(-1), "pd": CHANCE * 100, "d": overridden}
    )
    given = {
        "outcome": "y",
        "scores": "points",
        "chances": {"points": "pd"},
        "percent": "pd",
        "baselines": False,
    }
    figure = figures(workbench.evaluate(frame, decisions={"points": "d"}, **given).results)
    assert figure("auc").value == pytest.approx(roc_auc_score(Y, -frame.points))
    assert figure("brier").value == pytest.approx(brier_score_loss(Y, CHANCE))
    assert figure("recall").value == pytest.approx(recall_score(Y, overridden))
    figure = figures(workbench.evaluate(frame, threshold=600, **given).results)
    assert figure("recall").value == pytest.approx(recall_score(Y, frame.points <= 600))


def test_an_output_needs_its_scores():
    with refused(messages.output_without_scores, scores="t"):
        workbench.evaluate(pd.DataFrame({"y": Y, "s": CHANCE}), outcome="y", scores="s", decisions={"t": "s"})


def test_with_many_classes_the_outputs_make_one_offer(saved, tmp_path):
    random, names = np.random.default_rng(3), np.array(["cat", "dog", "fox"])
    chances = random.dirichlet([0.6] * 3, 300)
    y, said = names[[random.choice(3, p=each) for each in chances]], names[chances.argmax(axis=1)]
    for columns, wanted in (
        ({"prediction_label": said, "prediction_score": chances.max(axis=1)}, "confidence"),
        ({"predict": said, "pred": said[::-1], **dict(zip(names, chances.T, strict=True))}, "probabilities"),
    ):
        saved({"y": y, "m": said[::-1], **columns}, "--predictions m --study s.study --overwrite")
        with Study.open(tmp_path / "s.study") as study:
            offers = [each for each in suggestions(study.cases()) if each[0] != "pred"]
        assert len(offers) == 1 and wanted in offers[0][2]


def test_an_input_that_lifts_the_scores_apart_is_not_the_models_decision(saved):
    smoker = decided(0.3)
    risk = (0.1 + 0.3 * smoker + 0.2 * np.random.default_rng(2).random(400)).round(4)
    ran = saved({"y": Y, "smoker": smoker, "risk": risk}, "--scores risk")
    assert ran.figure("recall").value == pytest.approx(recall_score(Y, risk >= 0.5))
