"""A bank's validation, from the window alone."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from pytest import approx

from tests.ui.driver import LEFT
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.questions.weight_messages import is_a_weight

pytestmark = pytest.mark.slow


def run(user):
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)


def figure(user, model, metric):
    evaluation = user.study.evaluation()
    return evaluation.supplied.estimate(model, evaluation.task.metrics[metric]).value


def lines(table):
    rows = [line.split("\t") for line in table.as_text(range(table.cells.lines)).splitlines()]
    return {row[0]: dict(zip(rows[0], row, strict=True)) for row in rows[1:]}


def join(user, path):
    user.view.go("models")
    user.wait()
    with user.naming(path):
        user.menu("Other ways", "Saved answers in a second file")
    user.ok()


def test_the_sample_shows_grades_stability_cut_offs_and_swaps(user):
    user.click("Credit portfolio (synthetic)")
    results = user.view.results
    assert not user.study.evaluation().questions
    user.tab("Back-test")
    assert len(lines(results.back_test.grades)) == 8 and len(lines(results.back_test.ranking)) == 2
    user.tab("Stability")
    assert lines(results.stability.moves)["limit_used"]["Reading"] == "Moved"
    assert len(lines(results.stability.groups)) == 2
    user.tab("Decisions")
    tab = results.decisions
    user.choose("Model", "Challenger")
    table = tab.cut_offs.table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(3, 0)).center())
    user.wait()
    assert tab.shown.trial and f"above {tab.shown.cut:g} (trial)" in lines(table)
    user.click("Cut at the same approval rate")
    assert tab.shown.cut == 627 and len(lines(tab.swaps.table)) == 4
    user.choose("Columns", "As in medicine")
    assert "PPV" in table.cells.header and not tab.swaps.isVisible()


def test_two_quarters_of_card_accounts_give_their_known_figures(user, shared_data):
    folder = shared_data / "credit_cards"
    user.drop(folder / "quarter1.xlsx")
    user.click("Validation sample")
    assert user.study.setup.outcome == "BAD_FLAG" and user.sees(is_a_weight)
    user.click("Weight the cases by it")
    user.choose("Exposure", "EAD")
    user.choose("Decision that benefits the person", "not BAD")
    user.click("Next: Models")
    user.click("Add saved answers…")
    for field, name in (("Column of scores", "SCORE"), ("Its chances", "PD")):
        user.choose(field, f"CHAMPION_{name}")
    user.choose("Its rating grades", "RATING_GRADE")
    user.ok()
    user.type("Cut-off", "620")
    join(user, folder / "vendor1.csv")
    user.choose("Column of scores", "BureauScore")
    user.ok()
    user.choose("Direction of the score", "or less", user.find("BureauScore"))
    run(user)
    results = user.view.results
    assert figure(user, "CHAMPION_SCORE", "auc") == approx(0.7640, abs=5e-5)
    assert figure(user, "CHAMPION_SCORE", "observed_expected") == approx(1.025, abs=5e-4)
    user.tab("Back-test")
    user.choose("Model in use", "CHAMPION_SCORE")
    assert lines(results.back_test.grades)["All"]["Observed rate"].startswith("22.9%")
    assert lines(results.back_test.ranking)["BureauScore"]["Lead in Gini"]
    user.tab("Decisions")
    line = lines(results.decisions.cut_offs.table)["above 620 (as set)"]
    assert line["Approval rate"] == "74.4%" and line["Bad rate"][:4] in ("13.4", "13.5") and line["Loss"]
    assert results.decisions.cut.plot.chart.x.low > 300
    user.click("Cut at the same approval rate")
    user.click("Use this cut-off")
    assert figure(user, "BureauScore", "selection_rate") == approx(1 - 0.7442, abs=0.01)
    assert not user.study.setup.model("BureauScore").tuned

    with user.naming(folder / "quarter2.xlsx"):
        user.click("Next review…")
    with user.naming(folder / "vendor2.csv"):
        user.click("In another file…")
    results = user.view.results
    # The known 0.7811 is that of the PDs. Whole points have more ties.
    assert figure(user, "CHAMPION_SCORE", "auc") == approx(0.78116, abs=5e-6)
    assert figure(user, "CHAMPION_SCORE", "observed_expected") == approx(0.937, abs=5e-4)
    user.tab("Stability")
    moves = lines(results.stability.moves)
    assert all(moves[name]["Reading"] for name in ("Score of CHAMPION_SCORE", "Score of BureauScore", "AGE"))


def test_understated_chances_fail_the_starting_criteria(user, shared_data):
    user.drop(shared_data / "credit_cards" / "understated.csv")
    user.choose("Decision that benefits the person", "not defaulted")
    user.click("Next: Models")
    user.click("Add saved answers…")
    user.choose("Column of scores", "PD")
    user.ok()
    user.view.go("criteria")
    user.wait()
    user.click("Start from a set…")
    user.click("Lending")
    run(user)
    assert figure(user, "PD", "observed_expected") == approx(395 / 155.3, abs=0.002)
    [checked] = check_criteria(user.study.evaluation()).values()
    assert "observed_expected" in [each.criterion.metric for each in checked if each.verdict == "not met"]
