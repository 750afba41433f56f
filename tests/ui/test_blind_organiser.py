"""A total by model can tell whose an item is, so none is given while the panel is blind."""

import openpyxl
import pytest
from PySide6.QtWidgets import QPlainTextEdit

from tests.messages import has
from tests.panel.panels import rate_all, started
from tests.panel.replies import careful, replies, replies_study
from tests.panel.test_stages import printed
from workbench.findings.messages.rating_quality import still_blind
from workbench.findings.messages.ratings import critical_by_model
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.ratings.messages import sealed
from workbench.results.results_table import results_table
from workbench.workspace.criteria.edit_criteria import parse_requirement
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.results.history import summary_of


@pytest.mark.slow
def test_no_page_table_or_report_gives_ratings_by_model_until_unblinding(user, tmp_path):
    with replies_study(path := tmp_path / "chat.study", replies(12)) as study:
        started(study, "clinical", cases=12, blind=True)
        rate_all(study, careful)
    user.drop(path)
    page, study, lenient = user.view.rating, user.study, parse_requirement("rating:critical<=0.9")
    assert user.view.current == "rating" and has([summary_of(study).headline], still_blind, critical=2)
    for step in ("results", "criteria", "audit", "report", "rating"):
        user.view.go(step)
        user.wait()
        assert "Osprey 2" not in user.text()
    for tab in (page.settling, page.review, page.reliability, page.results):
        page.tabs.setCurrentWidget(tab)
        user.wait()
        assert "Osprey" not in user.text(tab)
    table, waiting = results_table(study.evaluation()), check_criterion(study.evaluation(), "Osprey", lenient)
    assert table[table.metric.str.startswith("rating:")].value.isna().all()
    assert waiting.verdict == "not enough evidence" and waiting.decisive.why.has(sealed)
    assert "Osprey 2" not in (text := printed(study)) and "2 answers are marked as critical" in text
    user.click("Unblind…")
    user.ok()
    assert user.sees(critical_by_model, page.results, standing={"Kestrel": 0, "Osprey": 2})
    assert (
        "Osprey 2" in printed(study)
        and check_criterion(study.evaluation(), "Osprey", lenient).verdict == "met"
    )


def test_setting_a_blind_panel_aside_is_recorded_as_unblinding(tmp_path):
    with replies_study(tmp_path / "chat.study", replies(6)) as study:
        panel = started(study, "clinical", cases=6, blind=True)
        rate_all(study, careful)
        edit_panel.draft(study, panel.rubric)
        assert [each.panel.unblinded.how for each in study.set_aside()] == ["chosen"]


@pytest.mark.slow
def test_every_bad_cell_can_be_read(user, tmp_path):
    with replies_study(path := tmp_path / "chat.study", replies(12)) as study:
        rater = started(study, "clinical", cases=12).raters[0]
        (sheet,) = packets.export(study, tmp_path, ".xlsx", [rater.id], ["message"])
        rate_all(study, careful)
        wording = study.ratings.panel.rubric.measured[0].wording
    book = openpyxl.load_workbook(sheet)
    headings, *rows = book["Ratings"].iter_rows()
    for number, row in enumerate(rows):
        row[[cell.value for cell in headings].index(wording)].value = f"unsure-{number}"
    book.save(sheet)
    user.drop(path)
    user.drop(sheet)
    user.click("Read it all")
    assert user.find("What was merged", QPlainTextEdit).toPlainText().count("unsure-") == len(rows) == 24
    user.click("Close")
