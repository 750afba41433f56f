"""The whole job by clicks and keys, on the Adult census data, checked against other libraries."""

import joblib
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, false_positive_rate
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider
from sklearn.calibration import calibration_curve
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, recall_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tests.ui.driver import LEFT, QTest
from workbench.findings.messages.comparison import some_win
from workbench.ui.cases.columns import GROUP

CONTROL = Qt.KeyboardModifier.ControlModifier
NUMBERS, WORDS = ["age", "education_num", "capital_gain", "hours_per_week"], ["marital_status", "occupation"]


@pytest.fixture
def adult(shared_data, tmp_path):
    """The test cases, with the chances that two freshly trained pipelines give them."""
    training, cases = (pd.read_csv(shared_data / "adult" / name) for name in ("train.csv", "test.csv"))
    for name, last in (
        ("trees", HistGradientBoostingClassifier(random_state=0)),
        ("plain", LogisticRegression()),
    ):
        words = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        columns = make_column_transformer(
            (words, WORDS if name == "trees" else WORDS[1:]), (StandardScaler(), NUMBERS)
        )
        model = make_pipeline(columns, last).fit(training[WORDS + NUMBERS], training.income)
        joblib.dump(model, tmp_path / f"{name}.joblib")
        cases[name] = model.predict_proba(cases[WORDS + NUMBERS])[:, 1]
    return cases.assign(high=cases.income == ">50K")


def values(chart):
    return {row.label.split(" (")[0]: [mark.estimate.value for mark in row.marks] for row in chart.rows}


@pytest.mark.slow
def test_from_a_table_and_two_models_to_a_report_and_back(user, adult, shared_data, tmp_path, pdf_text):
    user.drop(shared_data / "adult" / "test.csv")
    shown = user.find("True outcome"), user.find("Outcome to look for")
    assert [each.currentText() for each in shown] == ["income", ">50K"]
    assert {"sex", "race", "age"} <= set(user.study.setup.groups)
    user.column_cell("age", GROUP)
    user.tab("Set-up", user.view.cases.tabs)
    user.choose("Decision that benefits", ">50K")
    assert "age" not in user.study.setup.groups

    user.click("Next: Models")
    with user.naming(tmp_path / "trees.joblib"):
        user.click("Add model file…")
    user.drop(tmp_path / "plain.joblib")
    assert "pickle" in user.text() and "Ready" not in user.text(user.view.models)
    user.click("Allow")
    user.click("Allow")
    assert user.text(user.view.models).count("✓ Ready") == 2

    user.click("Next: Scenarios")
    slider, scenarios = user.find("Imprecise numbers", QSlider), user.view.scenarios
    user.press(Qt.Key.Key_Home, on=slider)
    assert scenarios.editor.editors[0].setting.text() == "Off"
    for _ in range(3):
        user.press(Qt.Key.Key_PageUp, on=slider)
    assert f"{0.3 * adult.age.std():.1f} in age" in scenarios.editor.editors[0].setting.text()
    assert "trees changes its answer on" in scenarios.preview_card.subtitle.text()
    assert "→" in scenarios.preview.as_text(range(5))

    user.click("Run", wait=False)
    assert user.view.session.is_running
    user.click("Cases", wait=False)
    user.wait()
    assert user.view.current == "cases"
    user.click("See results")
    headline = some_win(["trees"], ["plain"], unproven=False, all_tried=True)
    assert user.view.results.verdict.headline.text() == headline

    user.tab("Robustness")
    curve = user.view.results.robustness.curve.plot.chart.lines[0].marks
    assert [mark.x for mark in curve] == [0, 0.25, 0.5, 0.75, 1]
    assert curve[0].estimate.value == pytest.approx(roc_auc_score(adult.high, adult.trees))
    assert curve[-1].estimate.high < curve[0].estimate.low

    user.tab("Explore")
    explore = user.view.results.explore
    explore.look(group_measure="false_positive_rate")
    user.wait()
    reliability, groups, comparison = explore.calibration.plot, explore.fairness.plot, explore.comparison.plot
    rates = MetricFrame(
        metrics=false_positive_rate,
        y_true=adult.high,
        y_pred=adult.trees > 0.5,
        sensitive_features=adult.race,
    )
    for race, rate in rates.by_group.items():
        assert values(groups.chart)[race][0] == pytest.approx(rate)

    user.click_row(groups, "Female")
    women = adult[adult.sex == "Female"]
    assert f"Showing {len(women):,} of 16,281" in user.text() and explore.table.cells.lines == len(women)
    assert values(comparison.chart)["plain"] == [pytest.approx(roc_auc_score(women.high, women.plain))]
    user.menu("View of calibration", "Ten equal bins")
    observed, _ = calibration_curve(women.high, women.trees, n_bins=10)
    assert [mark.estimate.value for mark in reliability.chart.lines[0].marks] == pytest.approx(observed)
    assert values(groups.chart)["Male"][0] is not None

    user.drag(reliability, 0.35, 0.65)
    unsure = women[(women.trees > 0.3) & (women.trees <= 0.7)]
    user.choose("Measure to compare between models", "Correct answers (accuracy)")
    user.choose("Measure to compare between groups", "Share of “>50K” cases found")
    assert values(comparison.chart)["trees"] == [
        pytest.approx(accuracy_score(unsure.high, unsure.trees > 0.5))
    ]
    assert values(groups.chart)["Female"][1] == pytest.approx(recall_score(unsure.high, unsure.plain > 0.5))

    user.click_row(comparison, "plain")
    assert explore.table.cells.lines == ((unsure.plain > 0.5) != unsure.high).sum()
    table = explore.table
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.cells.index(1, 0)).center())
    user.wait()
    assert "Showing 1 of" in user.text() and comparison.chart.rows[0].marks[0].estimate.n == 1
    user.click("Clear all")
    user.click_row(groups, "Female")

    with user.naming(tmp_path / "review"):
        user.click("Export report")
    report = pdf_text(tmp_path / "review.pdf")
    for expected in (
        headline,
        f"{roc_auc_score(adult.high, adult.trees):.3f}",
        "Entry errors",
    ):
        assert expected in report
    assert "5,421 of 16,281 cases, as supplied: sex is Female" in report

    setup, seen = user.study.setup, values(comparison.chart)
    user.quit()
    for name in ("trees", "plain"):
        (tmp_path / f"{name}.joblib").unlink()
    user.start()
    user.click("test")
    assert user.study.setup == setup and "Up to date" in user.text()
    user.tab("Explore")
    user.choose("Measure to compare between models", "Correct answers (accuracy)")
    assert "Showing 5,421 of" in user.text()
    assert values(user.view.results.explore.comparison.plot.chart) == seen
    user.press(Qt.Key.Key_3, CONTROL)
    assert user.find("Imprecise numbers", QSlider).value() == 30
