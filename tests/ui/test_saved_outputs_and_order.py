"""A model of several columns, and ordered classes, from the window alone. The cases are synthetic."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit
from sklearn.metrics import recall_score

from tests.tasks.test_ordinal import kappa, steps
from tests.workspace.test_saved_outputs import CHANCE, Y, decided
from workbench.results.questions import output_messages
from workbench.tasks import ordinal_messages


def figure(user, model, metric):
    evaluation = user.study.evaluation()
    return evaluation.supplied.estimate(model, evaluation.task.metrics[metric]).value


def test_h2o_columns_are_added_as_one_model(user, tmp_path):
    frame = pd.DataFrame({"outcome": Y, "predict": decided(0.28), "p0": 1 - CHANCE, "p1": CHANCE})
    frame.to_csv(tmp_path / "synthetic.csv", index=False)
    user.drop(tmp_path / "synthetic.csv")
    user.click("Models")
    assert "Add “predict”" not in user.text()
    user.click("+ Add “p0 and 1 more”")
    [spec] = user.study.setup.models
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert figure(user, spec.name, "recall") == pytest.approx(recall_score(Y, decided(0.28)))


def test_an_order_is_asked_for_and_can_be_typed(user, tmp_path):
    steps().rename(columns={"near": "pred_near", "far": "pred_far"}).to_csv(tmp_path / "s.csv", index=False)
    user.drop(tmp_path / "s.csv")
    user.click("Models")
    user.click("+ Add “pred_near”")
    user.click("+ Add “pred_far”")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert user.sees(output_messages.are_levels)
    user.click("Yes, a far miss is worse")
    assert figure(user, "pred_near", "weighted_kappa") == pytest.approx(kappa(steps(), "near"))
    user.view.go("cases")
    user.wait()
    assert user.find("Order of the classes", QLineEdit).text() == "0,1,2,3,4"
    user.type("Order of the classes", "0, 1, 2, 3")
    assert user.sees(ordinal_messages.unknown_level, level="4")
