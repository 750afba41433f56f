"""Time to an event, from the window alone. The cases are synthetic."""

import pytest
from PySide6.QtCore import Qt

from tests.tasks.test_survival import patients
from workbench.domain import follow_up_messages as errors
from workbench.results.questions.follow_up_messages import is_follow_up


@pytest.mark.slow
def test_follow_up_is_asked_about_and_its_curves_follow_the_selection(user, tmp_path):
    frame = patients(600).rename(
        columns={"years": "follow_up_years", "true": "risk_score", "died": "outcome"}
    )
    frame.drop(columns=["low", "noisy"]).to_csv(tmp_path / "synthetic.csv", index=False)
    user.drop(tmp_path / "synthetic.csv")
    assert user.sees(is_follow_up)
    user.click("Allow for it")
    assert (
        user.sees(errors.no_horizon)
        and user.view.cases.understood.follow_up.currentText() == "follow_up_years"
    )
    user.type("Horizon", "50")
    assert user.sees(errors.past_all_follow_up)
    user.type("Horizon", "5")
    user.click("Models")
    user.click("+ Add “risk_score”")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)

    def at_risk():
        user.tab("Follow-up")
        cells = user.view.results.follow_up.tables[0].cells
        return sum(int(cells.cell(row, 1)[0]) for row in range(cells.rowCount()))

    assert at_risk() == 600 and len(user.view.results.follow_up.curves.plot.chart.lines) == 4
    user.tab("Explore")
    user.drag(user.view.results.explore.calibration.plot, 0.21, 0.39)
    [clause] = user.study.selection.clauses
    assert 0 < at_risk() == frame.risk_score.between(*clause.values).sum() < 600
    selected = at_risk()
    user.tab("Figures")
    assert user.view.results.figures.participants.cells.cell(0, 1)[0] == str(selected)
