import joblib
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QSlider
from sklearn.linear_model import LogisticRegression

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def builder(user, loans):
    user.drop(loans)
    user.click("Next: Models")
    user.click("Compare every model with four simple methods")
    user.click("+ Add “prob_new”")
    user.click("Next: Scenarios")
    return user.view.scenarios


def plugins(user):
    return [step.plugin for step in user.study.setup.scenarios[-1].steps]


@pytest.mark.slow
def test_steps_are_added_moved_locked_aimed_undone_and_shared(user, builder, tmp_path):
    user.menu("More scenarios", "Empty scenario")
    user.menu("+ Add step", "Numbers and categories", "Imprecise numbers")
    user.menu("+ Add step", "Numbers and categories", "Fields left blank")
    user.click("Move Fields left blank up")
    assert plugins(user) == ["blank-fields", "imprecise-numbers"]
    user.click("Remove the step Fields left blank")
    user.press(Qt.Key.Key_Z, CONTROL)
    assert plugins(user) == ["blank-fields", "imprecise-numbers"]
    user.click("Remove the step Fields left blank")
    user.click("age")
    user.click("Choose the cases that this step applies to")
    user.choose("Group column", "Only some groups of sex")
    user.find("Groups", QListWidget).item(0).setCheckState(Qt.CheckState.Checked)
    user.ok()
    [step] = user.study.setup.scenarios[-1].steps
    assert (step.locked, step.among.describe()) == (("age",), "sex is Female")
    assert "age" not in builder.preview.cells.header and "debt" in builder.preview.cells.header
    with user.naming(tmp_path / "mine"):
        user.menu("More ▾", "Save as a template")
    user.drop(tmp_path / "mine.scenario")
    user.ok()
    assert user.study.setup.scenarios[-1].steps == (step,) and len(user.study.setup.scenarios) == 2


@pytest.mark.slow
def test_a_shift_is_set_from_menus_and_opens_in_explore(user, builder, loans):
    user.click("Different population")
    editor = builder.editor.editors[0]
    user.choose("Column", "debt", editor)
    user.press(Qt.Key.Key_PageUp, on=user.find("", QSlider, editor))
    assert (
        "Average debt rises" in editor.setting.text() and builder.preview.as_text([0]).count("Average") == 1
    )
    user.click("Run")
    user.tab("Robustness")
    assert "Which columns moved?" in user.text()
    user.click("Show cases")
    assert "Figures are weighted" in user.text()
    assert user.view.results.explore.shown.scored_set.case_set.strength == 1


def test_a_field_template_asks_which_column_plays_each_part(user, builder):
    user.menu("More scenarios", "For a field of work", "Lending")
    assert user.find("Existing debt").currentText() == "debt"
    user.choose("Income", "credit_score")
    user.choose("Credit history", "Not set")
    user.ok()
    assert plugins(user) == ["worse-outcomes", "tilt", "rounding"]
    assert builder.editor.title.text() == "Lending"


@pytest.mark.slow
def test_a_scenario_taken_out_of_the_run_is_still_there_after_reopening(user, builder):
    user.menu("More scenarios", "Empty scenario")
    user.menu("+ Add step", "Numbers and categories", "Fields left blank")
    user.click("In the run")
    path = user.study.file.path
    user.window.close_study()
    user.drop(path)
    user.click("Scenarios")
    user.click("My scenario")
    assert not user.study.setup.scenarios
    user.click("In the run")
    assert plugins(user) == ["blank-fields"]


def test_a_second_file_becomes_a_scenario(user, builder, loans, tmp_path):
    pd.read_csv(loans).query("age > 50").to_csv(tmp_path / "older.csv", index=False)
    user.drop(tmp_path / "older.csv")
    user.click("Test on these too")
    assert builder.preview.cells.cell(0, 0)[0] == "age"
    user.click("Run")
    user.tab("Explore")
    user.choose("Cases shown", "Cases from older")
    assert user.view.results.explore.table.cells.lines == len(pd.read_csv(tmp_path / "older.csv"))


@pytest.mark.slow
def test_stressed_cases_go_to_a_vendor_and_their_scores_come_back(user, builder, tmp_path):
    user.menu("More ▾", "Export stressed cases")
    assert "It will hold these inputs: “sex”" in user.text()
    with user.naming(tmp_path / "out.csv"):
        user.ok()
    sent = pd.read_csv(tmp_path / "out.csv")
    sent.assign(prob_new=sent.debt).to_csv(tmp_path / "back.csv", index=False)
    with user.naming(tmp_path / "back.csv"):
        user.menu("More ▾", "Import the scores")
    assert "Took in 1,600 answers" in user.window.notice.text
    user.click("Run")
    user.tab("Robustness")
    assert len(user.view.results.robustness.curve.plot.chart.lines[0].marks) == 5


@pytest.mark.slow
def test_an_attack_previews_only_when_asked_and_cost_is_measured_on_request(user, builder, loans, tmp_path):
    frame = pd.read_csv(loans)
    joblib.dump(LogisticRegression().fit(frame[["debt"]], frame.outcome), tmp_path / "line.joblib")
    user.drop(tmp_path / "line.joblib")
    user.click("Allow")
    user.click("Scenarios")
    user.click("Gaming the model")
    assert builder.preview.cells.lines == 0 and "A run takes about" in user.text()
    user.click("Ask the models now")
    assert "line is fooled on" in user.text() and "debt 0." in builder.preview.as_text([0])
    user.click("Run")
    user.tab("Cost")
    assert "Not measured yet" in user.text()
    user.click("Measure now")
    path = user.study.file.path
    user.window.close_study()
    user.drop(path)
    user.tab("Cost")
    assert [line.who.name for line in user.view.results.cost.chart.plot.chart.lines] == ["line"]
