import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.setup import Setup
from workbench.results.questions import value_messages
from workbench.ui import open_questions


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


def test_a_question_with_one_button_says_what_to_do_otherwise(qtbot):
    def texts(*choices):
        cards = open_questions.QuestionCards(None)
        qtbot.addWidget(cards)
        cards.show_questions([OpenQuestion("k", value_messages.is_missing_code("9", "x"), choices)], Setup())
        return [each.text() for each in cards.findChildren(QLabel)]

    assert open_questions.OTHERWISE in texts(Choice("yes", "Yes"))
    assert open_questions.OTHERWISE not in texts(Choice("yes", "Yes"), Choice("no", "No"))
