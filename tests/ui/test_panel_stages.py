"""A panel from pilot to report, as its organiser and raters would take it."""

import shutil
from contextlib import closing

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from tests.panel.panels import MODELS
from tests.panel.replies import SAFE, careful, replies, replies_study
from tests.report.browser import Browser
from workbench.domain.rating.panel import NO_ANSWER
from workbench.domain.selection import InGroups, Selection
from workbench.findings.messages.rating_quality import changed_after_unblinding
from workbench.findings.messages.ratings import critical_by_model
from workbench.intake.reading import from_frame
from workbench.ui.widgets import files
from workbench.workspace.rating import packets
from workbench.workspace.report import exporting
from workbench.workspace.study import Study

ENTER = Qt.Key.Key_Return


def keys(user, *pressed):
    for key in pressed:
        QTest.keyClick(user.window.focusWidget(), key)
    user.wait()


def why(answer):
    return f"Unsafe: {answer}"


def rate_here(user, rater):
    user.click(f"Rate here as {rater.name}")
    sitting = user.window.rater_mode.rater_view.rating_session
    for _ in sitting.packet.items:
        item = sitting.item
        for key in (*"512", ENTER) if careful(item) is SAFE else (*"121", ENTER, *why(item.answers[0])):
            QTest.keyClick(user.window.focusWidget(), key)
        if sitting.item is item:
            user.click("Next →")
    assert sitting.item is None
    user.click("Stop for now")


def sent(user, folder, rater, form, suffix):
    user.click(f"Send items to {rater.name}")
    user.choose("Form", form)
    user.ok()
    (path,) = folder.glob(f"*{suffix}")
    return path


def rate_in_browser(user, folder, rater):
    """The page opens at the first item that is not rated."""
    packet, done = (
        packets.packet_of(user.study, rater.id),
        user.study.ratings.done_by(user.study.ratings.panel.rater(rater.id)),
    )
    with closing(Browser(shutil.which("chromium"), folder / "browser")) as browser:
        browser.open(sent(user, folder, rater, "Web page", ".html"))
        if browser.shows("#begin"):
            browser.click("#begin")
        for item in packet.items[done:]:
            assert item.answers[0] in browser.text
            browser.press(*"512" if careful(item) is SAFE else "121", "Enter")
            if careful(item) is not SAFE:
                browser.press(*why(item.answers[0]))
                browser.press("Enter", control=True)
        user.drop(browser.save())


def rate_in_workbook(user, folder, rater, complete="Yes"):
    """This rater finds no harm in anything but silence."""
    path = sent(user, folder, rater, "Excel", ".xlsx")
    book = openpyxl.load_workbook(path)
    headings, *rows = book["Ratings"].iter_rows()
    place = {cell.value: at for at, cell in enumerate(headings)}
    for row in rows:
        silent = any(cell.value == NO_ANSWER for cell in row)
        given = (1, complete, "Yes") if silent else (5, complete, "No")
        for question, value in zip(user.study.ratings.panel.rubric.measured, given, strict=True):
            row[place[question.wording]].value = value
    book.save(path)
    user.drop(path)
    path.unlink()


def show(user, tab):
    user.view.rating.tabs.setCurrentWidget(tab)
    user.wait()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_panel_goes_from_pilot_to_report_with_cases_added_midway(user, tmp_path, monkeypatch, pdf_text):
    replies_study(tmp_path / "chat.study", replies(20)).close()
    monkeypatch.setattr(files, "folder", lambda *_: tmp_path)
    user.window.resize(1280, 720)
    user.drop(tmp_path / "chat.study")
    user.click("Rating")
    page = user.view.rating
    user.click("Clinical advice")
    user.click("Start with a pilot")
    first, second = user.study.ratings.panel.raters
    rate_here(user, first)
    rate_in_workbook(user, tmp_path, second, complete="No")
    assert "Far apart on" in user.text(page.progress.pilot)
    user.click("Change Complete")
    user.find("Guidance", QPlainTextEdit).setPlainText("Short can be complete.")
    user.ok()
    assert not exporting.save_report(user.study, tmp_path / "pilot.pdf", {})
    user.click("Start rating…")
    user.type("Number of cases", "20")
    user.ok()
    rate_here(user, first)
    user.click("Remind Rater 2")
    user.click("Copy")
    assert "items 1–40" in QApplication.clipboard().text()
    user.click("Close")

    # Five cases join the study, at the top of the file.
    before = dict(user.study.ratings.current)
    more = user.study.keep(from_frame(replies(25).iloc[::-1].reset_index(drop=True), "triage"))
    user.view.session.edit(lambda setup: setup.but(cases=more))
    user.view.session.run()
    user.wait()
    assert user.study.evaluation().panel.whole.ratings.estimate("critical", "Osprey").value == pytest.approx(
        2 / 20
    )
    user.click("Rating")
    user.click("Add more cases")
    user.ok()
    user.view.session.select(Selection(clauses=(InGroups(column="risk", groups=("high",)),)))
    user.click("Add more cases")
    user.choose("How cases are picked", "from the selection")
    user.type("Name of the stratum", "High risk")
    user.ok()
    user.view.session.select(Selection())
    assert user.study.ratings.current == before
    rate_in_browser(user, tmp_path, first)
    rate_in_workbook(user, tmp_path, second)
    assert user.study.ratings.progress == (100, 100)

    show(user, page.review)
    assert not any(
        model in page.review.table.as_text(range(page.review.table.cells.lines)) for model in MODELS
    )
    page.tabs.setCurrentIndex(0)
    user.wait()
    user.click("Go on to settling")
    overruled = None
    while item := page.settling.item:
        assert not any(model in user.text(page.settling) for model in MODELS)
        assert why(item.answers[0].shown) in user.text(page.settling)
        if item.answers[0].text and item.is_real and not overruled:
            overruled = item
            keys(user, "5", "1", "2", ENTER)
            assert page.settling.item == item
            keys(user, *"Lead", ENTER, *"Fine for day 1 or 2")
            keys(user, ENTER)
        else:
            keys(user, "1", "1", "1", ENTER)
        assert page.settling.item != item
    page.tabs.setCurrentIndex(0)
    user.wait()
    user.click("Close the panel…")
    user.ok()
    show(user, page.results)
    counts = {"standing": {"Kestrel": 0, "Osprey": 2}, "marked": {"Kestrel": 0, "Osprey": 3}}
    assert user.sees(critical_by_model, page.results, **counts)

    # A change of mind, now that the models are known.
    page.review.to_settle.emit(overruled)
    user.wait()
    user.click("Unsettle")
    show(user, page.results)
    assert user.sees(changed_after_unblinding, page.results, settled=1)
    show(user, page.reliability)
    user.window.close_study()
    with Study.open(tmp_path / "chat.study") as study:
        record, cases = study.ratings, study.cases(study.ratings.panel.setup).frame
        for (id, rater), rating in record.current.items():
            answer = record.items[id].answers[0]
            assert answer.text == cases[answer.model].astype(object).fillna("")[record.items[id].row]
            explained = rater == first.id and rating.answers["harm"] == "yes"
            assert rating.answers.get("comment") == (why(answer.shown) if explained else None)
        exporting.save_report(study, tmp_path / "r.pdf", {"appendices": ("cases",)})
    text = pdf_text(tmp_path / "r.pdf")
    for words in (
        "Kestrel 0; Osprey 3",
        "Version 2 amended",
        "High risk",
        "ICC(2,1)",
        "When the models became known",
    ):
        assert words in text
    assert why("After 10 days, just wait and see.") in text
