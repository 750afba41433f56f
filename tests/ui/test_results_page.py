from dataclasses import replace

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QSlider,
    QTableView,
)

from tests.messages import has
from tests.ui.driver import QTest
from workbench.charts.chart_types import DotChart, HeatMap
from workbench.domain.setup import Setup
from workbench.findings.messages.advice import most_harm_from
from workbench.findings.messages.comparison import beats_all_baselines
from workbench.report.overview import messages as titles
from workbench.ui import messages, theme
from workbench.ui.plots.canvas import Canvas, colour_of
from workbench.ui.plots.lines import LinePlot
from workbench.ui.widgets import files
from workbench.workspace.messages import would_lose_work

pytestmark = pytest.mark.slow

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
AWKWARD = ["女性", "عربي", "हिन्दी", "age<30 <i>", '#read("x")', "=1+1", "R&D"]


def run_saved(user, path):
    user.drop(path)
    user.click("Models")
    user.click("Compare every model with four simple methods")
    while offers := [each for each in user.all(QAbstractButton) if each.text().startswith("+ Add")]:
        user.click(offers[0].text())
    user.press(Qt.Key.Key_R, CONTROL)
    user.tab("Explore")
    return user.view.results.explore


def test_the_views_work_from_the_keyboard(user, loans):
    explore, frame = run_saved(user, loans), pd.read_csv(loans)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Space):
        user.press(key, on=explore.fairness.plot)
    user.press(Qt.Key.Key_Left, on=explore.calibration.plot)
    user.press(Qt.Key.Key_Left, SHIFT, on=explore.calibration.plot)
    assert explore.shown.count == ((frame.sex == "Female") & (frame.prob_new > 0.8)).sum()
    user.press(Qt.Key.Key_Escape)
    assert "Showing all 400 cases" in user.text()


def test_groups_gather_with_control_and_a_selection_can_match_nothing(user, loans):
    explore, frame = run_saved(user, loans), pd.read_csv(loans)
    user.click_row(explore.fairness.plot, "Female")
    user.click_row(explore.fairness.plot, "Male", CONTROL)
    assert "Showing 400 of 400" in user.text()
    user.menu("+ Add filter", "debt")
    user.type("From", "0.2")
    user.type("Up to", "0.4")
    user.ok()
    assert explore.table.cells.lines == frame.debt.between(0.2, 0.4).sum()
    user.drag(explore.calibration.plot, 0.95, 0.95)
    assert "None of the 400 cases matches" in user.text()
    assert explore.comparison.plot.chart.rows[0].marks[0].text == "undefined"


def test_the_cases_that_only_one_model_gets_right_can_be_listed(user, tmp_path):
    first, second = [1] * 80 + [0] * 20, [1] * 70 + [0] * 30
    pd.DataFrame({"pred_a": first, "pred_b": second, "label": 1}).to_csv(tmp_path / "two.csv", index=False)
    explore = run_saved(user, tmp_path / "two.csv")
    user.menu("+ Add filter", "Mistakes", "pred_b is wrong and pred_a is right")
    assert explore.shown.order.tolist() == list(range(70, 80))
    user.tab("Figures")
    user.click("Remove the filter: pred_b is wrong and pred_a is right")
    assert "10.0 points" in (copied := user.view.results.figures.pairs.as_text([0])) and "0.002" in copied


def test_a_marker_is_painted_where_its_axes_say(user, loans):
    plot = run_saved(user, loans).calibration.plot
    user.menu("View of calibration", "Ten equal bins")
    mark = plot.chart.lines[0].marks[7]
    x = plot.area.left() + mark.x * plot.area.width()
    y = plot.area.bottom() - mark.estimate.value * plot.area.height()
    picture = plot.grab().toImage()
    assert picture.pixelColor(round(x) + 2, round(y)).name() == colour_of(mark.who).name()
    assert picture.pixelColor(round(x) + 12, round(y) + 30).name() != colour_of(mark.who).name()


def test_users_text_stays_text_on_screen_and_when_copied(user, loans):
    frame = pd.read_csv(loans).rename(columns={"prob_new": "<b>prob</b> & co"})
    frame.assign(sex=[AWKWARD[row % 7] for row in range(400)]).to_csv(loans, index=False)
    explore = run_saved(user, loans)
    assert set(AWKWARD) <= {row.label.rpartition(" (")[0] for row in explore.fairness.plot.chart.rows}
    user.click_row(explore.fairness.plot, "R&D")
    assert user.find("Remove the filter").text().startswith("sex is R&&D")
    user.click_row(explore.fairness.plot, "=1+1")
    user.press(Qt.Key.Key_C, CONTROL, on=explore.table)
    assert "\t'=1+1\t" in QApplication.clipboard().text()
    user.tab("Verdict")
    worded = [each for each in user.view.findChildren(QLabel) if "<" in each.text()]
    assert worded and all(each.textFormat() == Qt.TextFormat.PlainText for each in worded)


def test_the_lending_sample_leads_from_each_finding_to_its_cases(user, tmp_path, pdf_text):
    user.click("Lending (synthetic)")
    results = user.view.results
    assert user.sees(titles.misstates_chances, model="Scorecard", fault="too extreme")
    assert user.sees(titles.worse_under, model="Balance sheet", fails=True)
    assert user.sees(most_harm_from, columns=("assets", "liabilities"))
    gap = next(each for each in user.messages() if has(each, titles.worse_for_group, column="sex"))
    assert not user.sees(beats_all_baselines, model="Scorecard")
    user.click("Further findings")
    assert user.sees(beats_all_baselines, model="Scorecard")
    user.click("Further findings")
    finding = next(each for each in user.all(QLabel) if gap in each.text())
    user.click("Show cases", finding.parent())
    assert results.explore.isVisible()
    assert user.study.selection.describe() == "sex is Female"
    user.choose("Cases shown", "Entry errors, 100%")
    assert "→" in results.explore.table.as_text([0, 1])
    assert user.find("Remove the filter: Under Entry errors, 100% strength")
    with user.naming(tmp_path / "stressed.pdf"):
        user.click("Export report")
    assert "under “Entry errors, 100% strength”: sex is Female" in pdf_text(tmp_path / "stressed.pdf")

    user.click("Scenarios")
    user.click("Run", wait=False)
    QTest.keyClick(user.find("Imprecise numbers", QSlider), Qt.Key.Key_End)
    user.wait()
    assert user.study.run.setup.scenarios[0].steps[0].amount == 0.5
    assert "out of date" in user.view.scenarios.curve.title.text()

    for look in ("dark", "light"):
        theme.apply(look)
        for step, tabs in (
            ("Cases", ()),
            ("Models", ()),
            ("Scenarios", ()),
            ("Report", ()),
            ("Results", ("Verdict", "Explore", "Robustness", "Figures")),
        ):
            user.click(step)
            for tab in tabs or [None]:
                if tab:
                    user.tab(tab)
                assert (user.window.width(), user.window.height()) == (1280, 720)
                for kind in (QComboBox, QLineEdit, QSlider, QTableView, Canvas):
                    assert all(each.accessibleName() for each in user.all(kind))
    assert user.sees(messages.results_out_of_date)
    assert user.view.report.pages.count() > 5


def test_exports_to_a_missing_folder_say_so_and_lose_nothing(user, loans, tmp_path, monkeypatch):
    run_saved(user, loans)
    monkeypatch.setattr("workbench.ui.widgets.files.to_save", lambda *_: tmp_path / "gone" / "report.pdf")
    user.click("Export report")
    assert "does not exist" in user.window.notice.text and user.study.run


def test_save_as_goes_on_in_the_new_file(user, loans, tmp_path):
    run_saved(user, loans)
    with user.naming(tmp_path / "mine"):
        user.press(Qt.Key.Key_S, CONTROL | SHIFT)
    assert user.study.file.path == tmp_path / "mine.study" and not user.study.out_of_date
    user.click("Report")
    user.type("Title", "Board paper")
    assert user.window.windowTitle().startswith("Board paper")
    with user.naming(tmp_path / "figures.xlsx"):
        user.menu("Other exports", "All figures")
    table = pd.read_excel(tmp_path / "figures.xlsx", engine="calamine")
    frame = pd.read_csv(loans)
    right = (frame.prob_new >= 0.5) == (frame.outcome == "default")
    assert table.query("metric == 'accuracy'").value.iloc[0] == pytest.approx(right.mean())


def test_a_redrawn_chart_leaves_nothing_of_the_last_one(user, loans):
    explore = run_saved(user, loans)
    plot = explore.calibration.plot
    before, picture = len(plot.scene().items()), plot.grab().toImage()
    user.click_row(explore.fairness.plot, "Female")
    assert plot.grab().toImage() != picture
    user.click_row(explore.fairness.plot, "Female")
    assert len(plot.scene().items()) == before and plot.grab().toImage() == picture

    fewer, fresh = replace(plot.chart, lines=plot.chart.lines[:1]), LinePlot()
    plot.show_chart(fewer)
    fresh.setParent(plot.parentWidget())
    fresh.setGeometry(plot.geometry())
    fresh.show()
    fresh.show_chart(fewer)
    assert plot.grab().toImage() == fresh.grab().toImage()


def test_undoing_a_pick_moves_the_highlight_back(user, loans):
    explore = run_saved(user, loans)
    for line in (0, 3):
        explore.table.selectRow(line)
        user.wait()
    user.click("↶ Undo filter")
    assert explore.table.selected_lines(9) == [0]


def test_a_chart_that_is_being_worked_out_keeps_the_focus_and_drops_its_scroll_bar(user, loans):
    card = run_saved(user, loans).comparison
    dots = card.plot.chart
    card.show_chart(replace(dots, rows=dots.rows * 40))
    card.plot.setFocus()
    assert card.plot.scroller.isVisible()
    card.show_chart(DotChart(title="", empty="Working out the figures…"))
    assert not card.plot.scroller.isVisible()
    card.show_chart(HeatMap(title="", empty="Nothing"))
    assert card.shown is not card.plot and card.shown.hasFocus()


def test_save_as_asks_before_it_replaces_work_and_the_time_limit_is_kept(user, loans, monkeypatch):
    user.drop(loans)
    first = user.study.file.path
    limits = next(each for each in user.window.findChildren(QMenu) if "hangs" in each.title())
    limits.aboutToShow.emit()
    next(each for each in limits.actions() if each.text() == "1 hour").trigger()
    assert user.study.file.setting("setup", Setup).review.time_limit == 3_600
    user.window.close_study()
    user.drop(loans)
    monkeypatch.setattr(files, "to_save", lambda *_: first)
    user.press(Qt.Key.Key_S, CONTROL | SHIFT)
    assert user.sees(would_lose_work, work={"settings": 1}) and user.study.file.path != first
    user.click("Replace it and lose that")
    assert user.study.file.path == first and user.study.setup.review.time_limit == 600
