"""A model without column names gets its library's figure, or none. The data is synthetic."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

import workbench
from workbench.engine.doubts import messages
from workbench.sdk import ModelInfo, wrap_function

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(800, 4)), columns=["debt", "age", "term", "income"])
Z = X @ [2, -1, 0.5, 0] + RANDOM.logistic(size=800)
CASES = X.assign(y=(Z > 0).astype(int))
MODEL = LogisticRegression().fit(X.to_numpy(), CASES.y)
AUC = pytest.approx(roc_auc_score(CASES.y, MODEL.predict_proba(X.to_numpy())[:, 1]))
TRAINING = CASES.assign(debt=X.debt + 0.01, age=X.age + 0.01, term=X.term + 0.01, income=-X.income)
MOVED = CASES[["income", "age", "term", "debt", "y"]]


def test_the_order_of_the_file_is_taken_where_no_other_fits_better(asked):
    assert asked(MODEL, CASES) == (AUC, {})


def test_another_order_is_asked_about_and_can_be_given(asked):
    value, questions = asked(MODEL, MOVED, train=TRAINING)
    assert np.isnan(value)
    question = questions["columns:m"]
    assert question.evidence.part(messages.other_order_fits).fields["exchanged"] == ["income", "debt"]
    assert question.flag_of(question.choices[1]) == "--columns m=debt,age,term,income"
    assert asked(MODEL, MOVED, columns={"m": list(X)}) == (AUC, {})
    # Naming that choice does not reorder the columns, so it must not release the figures.
    assert np.isnan(asked(MODEL, MOVED, train=TRAINING, assume={"columns:m": question.choices[1].value})[0])


def test_a_confirmed_order_does_not_hold_for_a_file_in_another_order(asked):
    confirmed = {"columns:m": asked(MODEL, MOVED)[1]["columns:m"].choices[0].value}
    assert asked(MODEL, MOVED, assume=confirmed)[1] == {}
    assert list(asked(MODEL, CASES.iloc[:, ::-1], assume=confirmed)[1]) == ["columns:m"]


@pytest.mark.parametrize(
    ("outcome", "kind"), [(Z, LinearRegression), (np.digitize(Z, [-1, 1]), LogisticRegression)]
)
def test_other_tasks_are_checked_alike(asked, outcome, kind):
    model = kind().fit(X.to_numpy(), outcome)
    assert asked(model, CASES.assign(y=outcome), "failed_share")[1] == {}
    assert list(asked(model, MOVED.assign(y=outcome), "failed_share")[1]) == ["columns:m"]


def test_outcomes_that_bear_out_no_order_raise_the_question(asked):
    assert "columns:m" in asked(MODEL, CASES.assign(y=np.arange(800) % 2))[1]


def test_a_function_is_asked_about_only_if_it_ignores_the_names(asked):
    by_name = wrap_function(lambda cases: MODEL.predict_proba(cases[list(X)].to_numpy()), ModelInfo())
    by_place = wrap_function(lambda cases: MODEL.predict_proba(cases.to_numpy()), ModelInfo())
    assert asked(by_name, MOVED) == asked(by_place, CASES) == (AUC, {})
    assert list(asked(by_place, MOVED)[1]) == ["columns:m"]


@pytest.mark.slow
def test_names_and_a_cut_off_saved_beside_the_model_are_used(tmp_path, command):
    joblib.dump({"model": MODEL, "features": list(X), "threshold": 0.2}, tmp_path / "m.pkl")
    MOVED.to_csv(tmp_path / "cases.csv", index=False)
    ran = command("evaluate cases.csv --outcome y --model m.pkl --trust --no-baselines --results -", tmp_path)
    assert ran.figure("auc").value == AUC
    assert ran.figure("selection_rate").value == pytest.approx(
        (MODEL.predict_proba(X.to_numpy())[:, 1] >= 0.2).mean()
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_question_survives_reopening(tmp_path):
    from workbench.workspace.study import Study

    workbench.evaluate(MOVED, outcome="y", models={"m": MODEL}, baselines=False).save_study(
        tmp_path / "s.study"
    )
    study = Study.open(tmp_path / "s.study")
    assert [each.key for each in study.evaluation().questions] == ["columns:m"]
    study.close()
