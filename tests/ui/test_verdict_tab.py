import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QPlainTextEdit, QScrollArea

from tests.report.models import SLOPE, reviewed
from workbench.findings import summarise
from workbench.findings.messages.calibration import chances_off
from workbench.findings.messages.limitations import no_baselines
from workbench.report.overview.messages import recalibrating_passes
from workbench.ui.results.scoreboard import RangeStrip
from workbench.ui.widgets.slider import Slider

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


@pytest.fixture
def verdict(user, tmp_path):
    criteria = ["auc>=0.7", *SLOPE, "auc>=0.7 in each sex", "brier<=0.25"]
    review = reviewed(["extreme", "noisy", "uneven"], criteria, groups=["sex"], favourable="0")
    review.save_study(tmp_path / "a.study")
    user.window.resize(1366, 768)
    user.drop(tmp_path / "a.study")
    user.click("Results")
    return user.view.results.verdict


def test_three_models_and_four_criteria_fit_on_a_laptop_in_few_words(user, verdict):
    assert len(user.all(RangeStrip, verdict)) == 4
    assert verdict.findChild(QScrollArea).verticalScrollBar().maximum() == 0
    buttons = " ".join(each.text() for each in user.all(QAbstractButton, verdict))
    assert len(f"{user.text(verdict)} {buttons}".split()) < 200
    assert user.sees(recalibrating_passes) and not user.sees(no_baselines)
    user.click("Not tested")
    assert user.sees(no_baselines)


def test_a_concern_is_read_in_full_and_answered_and_the_reviewer_adds_their_own(user, verdict, tmp_path):
    user.click("Details")
    assert user.sees(chances_off)
    user.find("Response", QPlainTextEdit).setPlainText("Refit it")
    user.type("By", "soon")
    user.ok()
    assert user.front is not user.window
    user.type("By", "2030-06-30")
    user.ok()
    user.click("Report")
    user.click("Add a finding…")
    user.find("Your finding", QPlainTextEdit).setPlainText("No fallback <b>plan</b>")
    user.ok()
    answered, own = user.study.setup.review.responses
    assert (answered.text, str(answered.due), own.finding) == (
        "Refit it",
        "2030-06-30",
        "No fallback <b>plan</b>",
    )
    assert [each.text() for each in user.all(QAbstractButton)].count("Remove") == 1
    with user.naming(tmp_path / "a.docx"):
        user.menu("Other exports", "The report for Word")
    assert (tmp_path / "a.docx").read_bytes().startswith(b"PK")


def test_explore_leaves_out_a_view_that_the_study_has_nothing_for(user, tmp_path):
    reviewed(["sound"], []).save_study(tmp_path / "a.study")
    user.drop(tmp_path / "a.study")
    user.click("Results")
    user.tab("Explore")
    explore = user.view.results.explore
    assert explore.calibration.isVisible() and not explore.fairness.isVisible()
    assert explore.comparison.y() == explore.calibration.y()


def test_explore_opens_on_the_concerns_and_tabs_that_do_not_apply_are_absent(user, verdict):
    tabs = user.view.results.tabs
    shown = {tabs.tabText(place) for place in range(tabs.count()) if tabs.isTabVisible(place)}
    assert "Explore" in shown and not shown & {"Robustness", "Cost", "History"}
    user.tab("Explore")
    risks = summarise(user.study.evaluation()).risks(has_criteria=True)
    gap = next(each for each in risks if each.topic == "fairness")
    assert user.view.results.explore.shown.choices.group_measure == gap.measure


def test_a_slider_takes_a_typed_value_within_its_range(qtbot):
    qtbot.addWidget(slider := Slider("Noise", 0.5, 0.005))
    field, heard = slider.findChild(QLineEdit), []
    slider.settled.connect(lambda: heard.append(slider.value))
    for typed in ("12,34%", "7", "much"):
        field.selectAll()
        qtbot.keyClicks(field, typed)
        qtbot.keyClick(field, Qt.Key.Key_Return)
    assert heard == [pytest.approx(0.1234)] and slider.track.value() == 25 and field.text() == "0.1234"
