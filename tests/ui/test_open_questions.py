import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from workbench.domain import messages
from workbench.results.questions import row_messages, value_messages


@pytest.mark.slow
def test_a_question_is_answered_beside_the_verdict_and_taken_back_with_the_cases(user, tmp_path):
    random = np.random.default_rng(0)
    x = random.normal(size=200)
    outcome = np.where(np.arange(200) % 20, (100 + 9 * x + random.normal(size=200)).round(1), -999)
    pd.DataFrame({"x": x, "outcome": outcome}).to_csv(tmp_path / "synthetic.csv", index=False)
    user.drop(tmp_path / "synthetic.csv")
    assert user.sees(value_messages.is_missing_code, code="-999")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert user.view.current == "results" and user.study.evaluation().all_withheld
    user.click("Yes, missing")
    assert not user.study.out_of_date and not user.study.evaluation().questions
    assert user.study.evaluation().task.known.sum() == 190
    user.view.go("cases")
    user.wait()
    user.menu("Your answers", "Take back")
    assert user.sees(value_messages.is_missing_code, code="-999")


@pytest.mark.slow
def test_a_fault_that_the_user_confirms_ends_the_question_and_still_gives_no_figure(user, tmp_path):
    random = np.random.default_rng(0)
    one = pd.DataFrame({"case_id": range(100), "outcome": random.integers(2, size=100)})
    both = pd.concat(
        one.assign(model=name, prob=(one.outcome + 2 * random.random(100)) / 3) for name in ("xgb", "glm")
    )
    both.to_csv(tmp_path / "synthetic.csv", index=False)
    user.drop(tmp_path / "synthetic.csv")
    user.click("prob")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert user.sees(row_messages.are_models_stacked, column="model")
    user.click("Yes")
    assert user.sees(messages.ruled_out, answer="Yes")
    assert user.study.evaluation().all_withheld and not user.study.evaluation().questions
