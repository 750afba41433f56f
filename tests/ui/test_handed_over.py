"""An SPSS file of synthetic patients, with models as their teams hand them over."""

import json

import joblib
import numpy as np
import pandas as pd
import pyreadstat
import pytest
from PySide6.QtWidgets import QPlainTextEdit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from plugins.models._formula import messages
from workbench.results.questions import weights

pytestmark = pytest.mark.slow

WRITES = """
INPUTS = ["age", "sex"]
def predict(cases):
    cases.to_csv("last.csv")
    return cases.age / 100 + 0.1 * (cases.sex == SEX)
"""


def test_a_declared_weight_is_offered_and_a_scorecard_may_come_with_the_cases(user, tmp_path):
    cases = pd.DataFrame({"v1": np.linspace(1, 9, 40), "age": range(30, 70), "outcome": [0, 1] * 20})
    pyreadstat.write_sav(cases, path := tmp_path / "survey.sav")
    path.write_bytes(path.read_bytes()[:76] + b"\1" + path.read_bytes()[77:])
    (tmp_path / "card.csv").write_text("Variable,Points\nage,2")
    user.drop(path, tmp_path / "card.csv")
    assert [spec.loader for spec in user.study.setup.models] == ["formula"]
    assert [each.key for each in weights.in_cases(user.study.cases())] == ["weight:v1"]


def test_they_are_dropped_or_typed_and_give_their_own_figures(user, tmp_path):
    import statsmodels.formula.api as smf
    from statsmodels.genmod.families import Binomial

    random = np.random.default_rng(0)
    cases = pd.DataFrame({"age": random.integers(20, 80, 300), "sex": random.integers(1, 3, 300)})
    died = random.random(300) < (cases.age + 20 * cases.sex) / 300
    labels = {"sex": {1: "Male", 2: "Female"}, "outcome": {1: "Lived", 2: "Died"}}
    pyreadstat.write_sav(cases.assign(outcome=died + 1), tmp_path / "ward.sav", variable_value_labels=labels)

    (tmp_path / "folder").mkdir()
    joblib.dump(on_codes := LogisticRegression().fit(cases.to_numpy(), died + 1), tmp_path / "folder/m.pkl")
    signature = {"inputs": json.dumps([{"name": name, "type": "long"} for name in cases])}
    index = {"flavors": {"sklearn": {"pickled_model": "m.pkl"}}, "signature": signature}
    (tmp_path / "folder/MLmodel").write_text(json.dumps(index))
    worded = pd.read_spss(tmp_path / "ward.sav")
    on_labels = smf.glm("outcome ~ age + sex", worded, family=Binomial()).fit()
    on_labels.save(tmp_path / "regression.pickle")
    (tmp_path / "card.csv").write_text(
        "Variable,Value,Points\nage,<50,0\nage,50+,3\nsex,Male,0\nsex,Female,1"
    )
    (tmp_path / "codes.py").write_text(WRITES.replace("SEX", "2"))
    (tmp_path / "words.py").write_text(WRITES.replace("SEX", "'Female'"))

    user.drop(tmp_path / "ward.sav")
    assert user.study.setup.positive == "Died"
    assert set(user.study.cases().labels_of("sex")) == {"Male", "Female"}
    user.click("Next: Models")
    user.click("Compare every model with four simple methods")
    for name in ("folder", "regression.pickle", "card.csv", "codes.py", "words.py"):
        user.drop(tmp_path / name)
        if name != "card.csv":
            user.click("Allow")
    user.menu("Other ways ▾", "Formula")
    user.find("Formula or table", QPlainTextEdit).setPlainText("log odds = -3 + (0.02 × age")
    user.ok()
    assert user.sees(messages.in_line, line=1)
    user.find("Formula or table", QPlainTextEdit).setPlainText("log odds = -3 - 0.02 × age")
    user.ok()
    user.click("Formula…")
    user.find("Formula or table", QPlainTextEdit).setPlainText("log odds = -3 + 0.02 × age + (sex = Female)")
    user.ok()
    user.click("Results")
    user.click("Run")

    evaluation = user.study.evaluation()
    for name, scores in {
        "folder": on_codes.predict_proba(cases.to_numpy())[:, 1],
        "regression": on_labels.predict(worded),
        "card": 3 * (cases.age >= 50) + cases.sex,
        "codes": cases.age / 100 + 0.1 * (cases.sex - 1),
        "words": cases.age / 100 + 0.1 * (cases.sex - 1),
        "Formula": -3 + 0.02 * cases.age + (cases.sex - 1),
    }.items():
        found = evaluation.supplied.estimate(name, evaluation.task.metrics["auc"]).value
        assert found == pytest.approx(roc_auc_score(died, scores), abs=1e-3), name
