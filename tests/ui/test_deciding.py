from datetime import date

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QPlainTextEdit

from tests.messages import of_kind
from tests.ui.driver import LEFT, QTest, pause
from tests.ui.test_results_page import CONTROL, run_saved
from workbench.findings.messages.history import changed, review_overdue
from workbench.findings.messages.verdict import fails, set_in_advance, tuned_cut_off
from workbench.workspace.cases.edit_cases import with_positive


def reopened(user):
    path = user.study.file.path
    user.quit()
    user.start()
    user.drop(path)


def exported(user, tmp_path, pdf_text):
    with user.naming(tmp_path / "review.pdf"):
        user.click("Export report")
    return pdf_text(tmp_path / "review.pdf")


@pytest.mark.slow
def test_criteria_from_menus_give_a_verdict_that_keeps_its_history(user, loans, tmp_path, pdf_text):
    user.drop(loans)
    user.click("Criteria")
    user.click("+ Add a criterion…")
    user.choose("Measure", "Share of “default” cases found")
    user.choose("For which cases", "each sex group")
    user.type("Limit", "0.95")
    user.ok()
    assert "Do you mean 95% or 0.95%" in user.front.notice.text
    user.type("Limit", "95")
    user.ok()
    assert "Finds at least 95% of “default” cases, in each sex group" in user.text()
    assert user.sees(set_in_advance, rated=False)
    user.click("Models")
    user.click("Compare every model with four simple methods")
    user.click(next(each.text() for each in user.all(QAbstractButton) if "prob_new" in each.text()))
    user.press(Qt.Key.Key_R, CONTROL)
    assert fails(["prob_new"], failed=1, criteria=1) in user.text()
    QTest.mouseClick(user.find("Finds at least 95%", QAbstractButton), LEFT)
    user.wait()
    assert user.study.selection.clause("column:sex") and user.view.results.explore.isVisible()
    user.click("Criteria")
    QTest.mouseClick(user.find("Edit: Finds", QAbstractButton), LEFT)
    user.type("Limit", "50")
    user.ok()
    user.click("Help me choose a fairness measure…")
    user.click("People are harmed when wrongly called “default”")
    reopened(user)
    user.click("Criteria in full")
    for text in (user.text(), exported(user, tmp_path, pdf_text)):
        assert "after results were seen" in text and "at least 95%" in text
        assert "(false positive rate) differs by at most 5 points" in text


@pytest.mark.slow
def test_a_dragged_cut_off_is_a_trial_until_it_is_used_and_is_then_marked(user, loans, tmp_path, pdf_text):
    run_saved(user, loans)
    user.tab("Decisions")
    tab, frame = user.view.results.decisions, pd.read_csv(loans)
    user.choose("Model", "prob_new")
    user.drag(tab.cut.plot, 0.5, 0.8)
    user.press(Qt.Key.Key_Left, on=tab.cut.plot)
    cut = tab.shown.cut
    assert cut == pytest.approx(0.79) and user.study.setup.model("prob_new").threshold is None
    assert f"Of 1,000 cases, {round(1_000 * (frame.prob_new >= cut).mean())} (" in tab.consequences.text()
    user.click("Set costs…")
    user.type("Cost of a case wrongly called “default”", "1")
    user.type("Cost of a case wrongly called “repaid”", "5")
    user.ok()
    user.click("Use this cut-off")
    reopened(user)
    assert user.study.setup.model("prob_new").threshold == cut and tuned_cut_off(["prob_new"]) in user.text()
    text = exported(user, tmp_path, pdf_text)
    assert tuned_cut_off(["prob_new"]) in text and "costs 5" in text


@pytest.mark.slow
def test_a_cut_off_typed_after_the_results_is_marked_until_it_is_taken_back(user, loans):
    run_saved(user, loans)
    for typed, marked in (("0.3", True), ("", False)):
        user.click("Models")
        user.type("Cut-off", typed)
        user.click("Results")
        user.tab("Verdict")
        assert (tuned_cut_off(["prob_new"]) in user.text()) == marked


@pytest.mark.slow
def test_heat_maps_periods_slices_and_undo_share_one_selection(user, loans):
    frame = pd.read_csv(loans).assign(opened=[f"2024-{n % 2 + 1:02}-15" for n in range(400)])
    frame.to_csv(loans, index=False)
    explore = run_saved(user, loans)
    user.menu("View of the comparison", "Confusions of prob_new")
    plot = explore.comparison.shown
    QTest.mouseClick(plot.viewport(), LEFT, pos=plot.patch_rect(0, 1).center().toPoint())
    user.wait()
    missed = (frame.outcome == "default") & (frame.prob_new < 0.5)
    assert explore.table.cells.lines == missed.sum()
    user.menu("Saved slices", "Save this slice")
    user.type("Name of the slice", "Missed")
    user.ok()
    user.tab("Over time")
    user.choose("Measure by period", "Correct answers (")
    user.drag(user.view.results.over_time.measure.plot, 1, 1)
    assert f"Showing {(missed & (frame.opened > '2024-02')).sum()} of" in user.text()
    user.click("↶ Undo filter")
    user.click("↶ Undo filter")
    assert "Showing all 400" in user.text()
    reopened(user)
    user.tab("Explore")
    user.menu("Saved slices", "Missed")
    assert f"Showing {missed.sum()} of" in user.text()
    user.click("More")
    assert "Gain from recalibrating" in user.view.results.explore.details[0].as_text(range(13))


@pytest.mark.slow
def test_editing_a_case_shows_the_models_new_answer(user, loans, tmp_path):
    (tmp_path / "rule.py").write_text(
        "def predict(cases):\n    return ['default' if d > 0.5 else 'repaid' for d in cases.debt]\n"
    )
    user.drop(loans)
    user.drop(tmp_path / "rule.py")
    user.click(next(each.text() for each in user.all(QAbstractButton) if each.text().startswith("Allow")))
    user.press(Qt.Key.Key_R, CONTROL)
    user.tab("Explore")
    user.click("Open a case…")
    for debt, answer in (("0.9", "default"), ("0.1", "repaid")):
        user.type("debt", debt)
        user.until(lambda answer=answer: user.front.answers.cells.cell(0, 2)[0] == answer)
    user.type("debt", "lots")
    user.until(lambda: "plain number" in user.front.notice.text)
    assert user.front.answers.cells.cell(0, 2)[0] == ""
    user.click("Close")


@pytest.mark.slow
def test_the_reviewers_words_pins_and_history_reach_the_report(user, loans, tmp_path, pdf_text):
    explore = run_saved(user, loans)
    explore.fairness.plot.customContextMenuRequested.emit(QPoint(5, 5))
    pause()
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions() if each.text().startswith("Pin")).trigger()
    menu.close()
    user.type("Comment", "Look at the gap")
    user.ok()
    user.click("Cases")
    pd.read_csv(loans).assign(prob_new=np.random.default_rng(1).random(400)).to_csv(
        tmp_path / "later.csv", index=False
    )
    with user.naming(tmp_path / "later.csv"):
        user.menu("Files ▾", "Next review")
    assert user.sees(changed, model="prob_new")
    worse = of_kind(user.messages(), changed)[0]
    assert worse.fields["worse"] == worse.fields["moved"]
    user.click("Report")
    user.click("Index to NIST AI RMF and EU AI Act topics")
    user.click("Calibration")
    user.type("Next review", "2020-01-31")
    user.choose("Decision", "Deploy credit_score, with")
    (box := user.find("Conditions", QPlainTextEdit)).setFocus()
    QTest.keyClicks(box, "Only <b>with</b> a person")
    reopened(user)
    assert review_overdue(date(2020, 1, 31)) in user.text()
    text = exported(user, tmp_path, pdf_text)
    wanted = (
        "Look at the gap",
        worse,
        "31 January 2020",
        "Annex IV",
        "left out these sections: calibration",
        "with conditions (recorded on",
        "Only <b>with</b> a person",
    )
    assert [each for each in wanted if each not in text] == []


@pytest.mark.slow
def test_mistakes_can_be_priced_where_no_model_has_scores(user, loans):
    frame = pd.read_csv(loans)
    said = np.where(frame.prob_new >= 0.5, "default", "repaid")
    frame[["outcome", "debt"]].assign(prediction=said).to_csv(loans, index=False)
    user.drop(loans)
    user.click("Models")
    user.click(next(each.text() for each in user.all(QAbstractButton) if "prediction" in each.text()))
    user.press(Qt.Key.Key_R, CONTROL)
    user.tab("Decisions")
    user.click("Set costs…")
    for outcome in ("default", "repaid"):
        user.type(f"Cost of a case wrongly called “{outcome}”", "2")
    user.ok()
    cost = user.view.results.decisions.costs.cells.cell(0, 1)[0]
    assert cost.startswith(f"{2_000 * (said != frame.outcome).mean():.0f} (")


def test_undo_brings_back_no_filter_that_would_now_mean_other_cases(user, loans):
    explore = run_saved(user, loans)
    user.drag(explore.calibration.plot, 0.75, 0.95)
    assert user.study.selection.clause("calibration")
    user.view.session.edit(lambda setup: with_positive(setup, "repaid"))
    user.wait()
    assert "Showing all 400" in user.text()
    assert not any("Undo filter" in each.text() and each.isEnabled() for each in user.all(QAbstractButton))
