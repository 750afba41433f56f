"""Reading, marking and judging answers in the window."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from tests.chat_mock import Mock
from tests.language.judged import Judge, accuracy, is_right, support, verdict
from workbench.intake.reading import from_frame
from workbench.results.marks import mark_messages
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow


def opened(user, folder, judge, **more):
    columns = support(A={0, 1}, B={1, 2, 3}) | {"topic": ["Road", "Rail"] * 20}
    columns["B"][0] += " <img src='x.png'> <b>bold</b>"
    asking = {"documents": ("article",)}
    request = Request(
        outcome="y", task="text-answer", predictions=["A", "B"], asking=asking, judge=judge, **more
    )
    with Study.create(folder / "s.study") as study:
        fill(study, from_frame(pd.DataFrame(columns), "cases"), request)
        running.run_now(study)
    user.drop(folder / "s.study")
    user.tab("Answers")
    return user.view.results.answers


def test_filters_search_the_keyboard_quoting_and_export(user, tmp_path):
    tab = opened(user, tmp_path, Judge())
    assert "<b>bold</b>" in tab.case.cards[1].reply.toPlainText() and "by road" in tab.case.case.toPlainText()
    user.click("Models differ")
    assert tab.cases.rows.tolist() == [0, 2, 3]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_R, Qt.Key.Key_Q):
        user.press(key, on=tab.cases)
    assert accuracy(user.study, "B").value == 38 / 40 and tab.cases.row == 2
    assert [each.quoted for each in user.study.setup.review.answers] == [True, True]
    user.click("Right", tab.case.cards[1])
    assert accuracy(user.study, "B").value == 37 / 40
    user.press(Qt.Key.Key_C, on=tab.cases)
    user.find("Comment", QPlainTextEdit).setPlainText("A month late")
    user.ok()
    assert "A month late" in tab.case.cards[1].why.text()
    user.click("All")
    user.menu("+ Add filter", "topic", "Rail")
    user.type("Search", "PARCEL number 3")
    assert tab.cases.rows.tolist() == [3, 31, 33, 35, 37, 39]
    with user.naming(tmp_path / "a.csv"):
        user.click("Export")
    assert len(pd.read_csv(tmp_path / "a.csv")) == 80


def test_a_random_check_hides_each_mark_until_the_reviewer_has_given_theirs(user, tmp_path):
    tab = opened(user, tmp_path, Judge(lambda _: "It looks fine.\nRating: Yes"))
    assert user.sees(mark_messages.not_checked)
    user.click("Check 10 at random")
    agreed = 0
    for _ in range(20):
        card = tab.case.cards[tab.cases.chosen_model]
        assert "looks fine" not in user.text(card)
        agreed += (right := is_right(card.reply.toPlainText()))
        QTest.keyClick(tab.cases, Qt.Key.Key_R if right else Qt.Key.Key_W)
    user.wait()
    assert user.sees(mark_messages.checks_so_far, checked=20, agreed=agreed, needed=0)
    user.click("Check 10 more")
    user.click("Stop checking")
    assert len(tab.cases.rows) == 40


def test_a_criterion_waits_beside_the_verdict_until_the_judge_is_accepted(user, tmp_path):
    opened(user, tmp_path, Judge(), require=["accuracy>=0.6"])
    user.tab("Verdict")
    assert user.sees(mark_messages.accept_judge) and "Check 10 at random" in user.text()
    user.click("Accept its word")
    assert user.sees(mark_messages.met_on_judges_word) and not user.study.evaluation().questions


def test_a_judge_is_set_up_in_five_clicks_and_nothing_is_sent_before_consent(user, tmp_path):
    opened(user, tmp_path, None)
    with Mock(verdict) as mock:
        user.click("Use a judge…")
        user.click("On a server…")
        user.type("Address", mock.address)
        user.find("Model", QComboBox).setEditText("tiny")
        user.ok()
        user.ok()
        assert not mock.requests
        user.click("Allow and run")
    assert accuracy(user.study).value == accuracy(user.study, metric="grounded_share").value == 0.95
    user.tab("Answers")
    assert "Keeps to the document" in user.text() and "The number of days" in user.text()
    user.click("The judge…")
    user.click("Remove the judge")
    assert not accuracy(user.study).defined
