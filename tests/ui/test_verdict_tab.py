import pytest
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QScrollArea

from tests.report.models import SLOPE, reviewed
from workbench.findings.messages.calibration import chances_off
from workbench.findings.messages.limitations import no_baselines
from workbench.report.overview.messages import recalibrating_passes
from workbench.ui.results.scoreboard import RangeStrip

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
