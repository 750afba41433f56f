import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton, QSlider

from tests.ui.driver import LEFT, QTest
from workbench.ui import messages
from workbench.workspace.report import exporting

ENOUGH_CASES = "Have you made sure, by calculation or otherwise, that there are enough cases"


def open_tab(user, title):
    user.click("Audit")
    bar = user.view.audit.tabs.tabBar()
    place = next(each for each in range(bar.count()) if bar.tabText(each) == title)
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
    user.wait()
    return user.view.audit.tabs.currentWidget()


def answer(user, word, question):
    user.click(user.find(f"{word}: {question}", QPushButton).accessibleName())


def reopen(user):
    path = user.study.file.path
    user.quit()
    user.start()
    user.drop(path)


@pytest.fixture
def series(command, tmp_path):
    """A finished synthetic study of a small and a large model, each with two seeds."""
    random = np.random.default_rng(0)
    y, ease = random.integers(2, size=120), random.random(120)
    columns = {"id": np.arange(120) + 1, "topic": np.repeat(["Dosing <i>", "Trivia"], 60), "y": y}
    for name, skill in (("s1", 0.5), ("s2", 0.5), ("l1", 2), ("l2", 2)):
        columns[name] = (1 / (1 + np.exp(-(2 * y - 1) * ease * skill + random.normal(0, 0.4, 120)))).round(4)
    pd.DataFrame(columns).to_csv(tmp_path / "cases.csv", index=False)
    scores = "--scores s1 --scores s2 --scores l1 --scores l2"
    command(
        f"evaluate cases.csv --outcome y --id id --group topic {scores} --no-baselines --study s.study",
        tmp_path,
    )
    return tmp_path / "s.study"


@pytest.mark.slow
def test_the_questions_are_scored_before_any_run_and_survive_reopening(user, loans):
    user.drop(loans)
    tab = open_tab(user, "Questions")
    answer(user, "Yes", ENOUGH_CASES)
    answer(user, "No", "Do you give figures")
    answer(user, "No", "Do you give figures")
    reopen(user)
    tab = open_tab(user, "Questions")
    assert user.study.setup.audit.answers == {33: True}
    assert [row.marks[0].text for row in tab.chart.plot.chart.rows if row.marks] == ["0", "31", "0", "0", "0"]
    assert "1 of 15 answered" in user.text()
    assert not open_tab(user, "Open risks").published.isVisible()
    open_tab(user, "Questions")
    user.choose("What is tested", "A chatbot")
    assert open_tab(user, "Open risks").published.cells.lines == 27


@pytest.mark.slow
def test_every_question_can_be_reached(user, loans):
    user.drop(loans)
    open_tab(user, "Questions")
    user.choose("Questions shown", "All questions")
    for _ in range(3):
        user.click("Show more questions")
    assert len([each for each in user.all(QPushButton) if each.accessibleName().startswith("Yes: ")]) == 120


@pytest.mark.slow
def test_proposed_answers_count_once_confirmed_and_lead_to_their_evidence(user, series):
    user.drop(series)
    open_tab(user, "Questions")
    user.click("See the proposed answers")
    assert "Proposed: yes. The cases are grouped by “topic”." in user.text()
    assert not user.study.setup.audit.answers
    user.click("Confirm them all")
    given = user.study.setup.audit.answers
    assert (given[62], given[34], given[35], given[109]) == (True, True, True, False)
    assert not user.study.out_of_date
    user.click("See it")
    assert user.view.current != "audit"


@pytest.mark.slow
def test_a_risk_of_ones_own_is_added_answered_and_shared(user, loans, tmp_path):
    user.drop(loans)
    open_tab(user, "Your own risks")
    user.click("Add a risk…")
    user.ok()
    assert user.sees(messages.undescribed_risk)
    user.type("What could go wrong", "No <b>night</b> shifts")
    user.type("Safeguard 1", "Every shift?")
    user.ok()
    answer(user, "Yes", "Every shift?")
    assert "No <b>night</b> shifts" in user.text() and "your 1 risk: 50 of 100" in user.text()
    with user.naming(tmp_path / "risks.json"):
        user.click("Save to share…")
    user.click("Remove")
    with user.naming(tmp_path / "risks.json"):
        user.click("Import…")
    assert "your 1 risk: 0 of 100" in user.text()


@pytest.mark.slow
def test_items_are_ranked_and_the_scatter_is_linked_to_the_selection(user, series, tmp_path):
    user.drop(series)
    tab = open_tab(user, "Items")
    assert user.text().count(": missing") == 3
    user.menu("Set welfare", "Sliders")
    user.press(Qt.Key.Key_PageUp, on=user.find("Welfare of Dosing", QSlider))
    user.ok()
    user.menu("Set improvability", "A series")
    for name, step in (("s2", 1), ("l1", 2), ("l2", 2)):
        user.choose(f"Step of {name}", f"Step {step}")
    user.ok()
    assert ": missing" not in user.text() and tab.table.cells.lines == 120
    plot = tab.chart.plot
    QTest.mousePress(plot.viewport(), LEFT, pos=QPoint(1, 1))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=QPoint(plot.width() - 1, int(plot.area.top()) + 20))
    user.wait()
    assert user.study.selection.clause("cases").rows == tuple(range(60)) and tab.table.cells.lines == 60
    user.menu("Select", "The frontier")
    with user.naming(tmp_path / "items.csv"):
        user.click("Save…")
    saved = pd.read_csv(tmp_path / "items.csv")
    assert user.study.selection.clause("cases").rows == tuple(saved.index[saved.dominated_by == 0])
    assert saved.welfare.tolist() == [2] * 60 + [1] * 60
    reopen(user)
    header = open_tab(user, "Weights").table.cells.header
    assert tuple(header) == ("Model", "Equal weights", "Welfare weights", "Suggested weights")


@pytest.mark.slow
def test_imported_figures_give_a_frontier_before_any_run(user, loans, tmp_path):
    pd.DataFrame({"id": [102, 101, 100], "cost": [1.0, 2.5, 4.0]}).to_csv(tmp_path / "cost.csv", index=False)
    user.drop(loans)
    open_tab(user, "Items")
    user.menu("Set welfare", "A column", "age")
    with user.naming(tmp_path / "cost.csv"):
        user.menu("Set improvability", "Import")
    user.click("These are costs of a fixed gain, so lower means easier to improve")
    user.ok()
    assert "as 1 ÷ cost. No figure for 397 items." in user.text() and "the frontier holds" in user.text()


@pytest.mark.slow
def test_the_thai_defect_of_xcopa_is_flagged_from_its_own_files(user, shared_data, tmp_path, pdf_text):
    user.drop(shared_data / "xcopa" / "test.en.jsonl")
    open_tab(user, "Item checks")
    user.click("Name the versions…")
    with user.naming(shared_data / "xcopa" / "test.th.jsonl"):
        user.click("Add files…")
    user.ok()
    flagged = "In “test.th.jsonl”, the column “question” differs from “test.en.jsonl” on 250 of 500 items"
    assert flagged in user.text()
    user.click("Show items")
    assert user.view.audit.items.table.cells.lines == 250
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    reopen(user)
    exporting.save_report(user.study, tmp_path / "report.pdf")
    assert flagged in pdf_text(tmp_path / "report.pdf")
