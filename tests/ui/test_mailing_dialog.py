import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QTabWidget


@pytest.mark.slow
def test_a_reduced_copy_is_saved_as_listed_and_every_page_of_it_opens(user, command, loans):
    options = "--outcome outcome --positive default --id id --group sex --group age --scores prob_new"
    options += " --favourable repaid"
    ran = command(f"evaluate loans.csv {options} --scenario entry-errors=1 --study whole.study", loans.parent)
    assert ran.status == 0, ran.err
    user.drop(loans.parent / "whole.study")
    user.view.exports.copy()
    user.wait()
    assert "“age”: as bands only." in user.text() and "chosen by you" not in user.text()
    ticks = user.find("Further columns", QListWidget)
    ticks.findItems("debt", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    assert "“debt”: chosen by you, in full." in user.text()
    with user.naming(loans.parent / "copy.study"):
        user.ok()
    assert "Its figures match" in user.text()
    user.drop(loans.parent / "copy.study")
    assert list(user.study.cases().frame.columns) == ["sex", "age", "debt", "outcome"]
    for step in user.view.steps:
        user.view.go(step)
        user.wait()
        for tabs in user.all(QTabWidget):
            for place in range(tabs.count()):
                tabs.setCurrentIndex(place)
                user.wait()
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert "cannot be run" in user.text()
