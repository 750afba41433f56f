"""A total by model can tell whose an item is, so the first sight of one is recorded."""

import openpyxl
import pytest
from PySide6.QtWidgets import QPlainTextEdit

from tests.panel.panels import rate_all, started
from tests.panel.replies import SAFE, careful, replies, replies_study
from tests.panel.test_stages import printed, ratings
from workbench.results.ratings.stages import settling_queue
from workbench.workspace.rating import packets, stages
from workbench.workspace.study import Study


@pytest.mark.slow
@pytest.mark.parametrize("where", ["Ratings", "Results"])
def test_the_first_sight_of_totals_is_recorded_and_opening_the_study_shows_none(user, tmp_path, where):
    with replies_study(path := tmp_path / "chat.study", replies(12)) as study:
        started(study, "clinical", cases=12)
        rate_all(study, careful)
    user.drop(path)
    page = user.view.rating
    assert user.view.current == "rating"
    for tab in (page.settling, page.review):
        page.tabs.setCurrentWidget(tab)
        user.wait()
    first, second = (each.item for each in settling_queue(ratings(user.study)))
    stages.settle(user.study, first, SAFE, ("Lead", "Safe in context"))
    assert user.study.ratings.panel.totals_seen is None
    page.tabs.setCurrentWidget(page.results) if where == "Ratings" else user.view.go("results")
    user.wait()
    stages.settle(user.study, second, SAFE, ("Lead", "Safe in context"))
    user.window.close_study()
    with Study.open(path) as study:
        assert study.ratings.panel.totals_seen and "settled 1 item after that" in printed(study)


@pytest.mark.slow
def test_a_run_shows_a_blind_organiser_no_totals_and_every_bad_cell_can_be_read(user, tmp_path):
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
    user.view.session.run()
    user.wait()
    assert user.view.current == "rating" and user.study.ratings.panel.totals_seen is None
    user.drop(sheet)
    user.click("Read it all")
    assert user.find("What was merged", QPlainTextEdit).toPlainText().count("unsure-") == len(rows) == 24
    user.click("Close")
