"""A report leaves out a message's private fields. The user's own window must show them."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt

from workbench.charts.chart_types import DotChart
from workbench.domain.errors import InputError
from workbench.domain.messages import unreadable_turns
from workbench.results.tables import Cell, Grid
from workbench.ui.plots.dots import DotPlot
from workbench.ui.widgets.basics import label
from workbench.ui.widgets.cards import Card, Notice, finding_row
from workbench.ui.widgets.forms import Dialog
from workbench.ui.widgets.tables import Table

PRIVATE = "Mrs <b>Okafor"
MESSAGE = unreadable_turns(PRIVATE)


def test_each_shared_widget_shows_a_message_in_full_and_keeps_it(user):
    def refuse():
        raise InputError(MESSAGE)

    later, card, notice = label(), Card(), Notice()
    dialog = Dialog(user.window, "", "", later, card, notice, finding_row("note", MESSAGE), apply=refuse)
    dialog.open()
    later.setText(MESSAGE)
    card.say("", MESSAGE)
    notice.say("note", MESSAGE)
    user.ok()
    assert PRIVATE not in MESSAGE
    assert user.messages() == [MESSAGE] * 5 and user.text().count(PRIVATE) == 5


def test_tables_and_charts_show_a_message_in_full(qtbot):
    table, plot = Table("Figures"), DotPlot()
    table.show_grid(Grid(("Model", "AUC"), ((Cell(MESSAGE), Cell("not tested", note=MESSAGE)),)))
    assert PRIVATE in table.cells.index(0, 0).data() and PRIVATE in table.as_text([0])
    assert "Okafor" in table.cells.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
    plot.show_chart(DotChart(title="", empty=MESSAGE))
    assert PRIVATE in plot.accessibleDescription()


def test_a_reading_note_shows_its_example(user, loans):
    frame = pd.read_csv(loans).astype({"debt": object})
    frame.loc[3, "debt"] = "ask Okafor"
    frame.to_csv(loans, index=False)
    user.drop(loans)
    assert "ask Okafor" in user.text()
    user.view.session.tell("note", MESSAGE)
    assert PRIVATE in user.window.notice.text


@pytest.mark.slow
def test_a_models_own_error_shows_on_its_card_and_in_the_results(user, loans, tmp_path):
    (tmp_path / "broken.py").write_text("def predict(cases):\n    raise RuntimeError('no file on Okafor')\n")
    user.drop(loans)
    user.drop(tmp_path / "broken.py")
    user.click("Compare every model with four simple methods")
    user.click("Allow")
    assert "no file on Okafor" in user.text(user.view.models.cards[0])
    user.click("Results")
    user.click("Run")
    assert "no file on Okafor" in user.text(user.view.results)
