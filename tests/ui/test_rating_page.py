import pytest
from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QKeyEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from tests.panel.panels import MODELS, started, triage_study
from tests.panel.served import served_study
from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Shown
from workbench.findings.messages.ratings import critical_by_model
from workbench.panel.messages import nothing_new, ratings_merged, unnamed_question
from workbench.storage import packets as packet_files
from workbench.ui import messages
from workbench.ui.rating.item_view import ItemView
from workbench.ui.widgets import files
from workbench.workspace.rating import packets
from workbench.workspace.start.simulated_ratings import simulate_panel
from workbench.workspace.study import Study

CONTROL = Qt.KeyboardModifier.ControlModifier
ENTER, COMMENT = Qt.Key.Key_Return, Qt.Key.Key_F2


@pytest.fixture
def on_rating(user, tmp_path):
    def on_rating(prepare=lambda study: None):
        with triage_study(tmp_path / "triage.study") as study:
            prepare(study)
        user.window.open_study(tmp_path / "triage.study")
        user.wait()
        user.click("Rating")
        return user.view.rating

    return on_rating


def keys(user, text):
    for key in text:
        QTest.keyClick(user.window.focusWidget(), key)


def given(study):
    return [rating.answers for rating in study.ratings.current.values()]


@pytest.mark.slow
def test_an_organiser_builds_a_rubric_starts_the_panel_and_rates_blind(user, on_rating):
    page = on_rating()
    user.click("Your own questions")
    assert "Add a question" in page.setup.problem.text and not page.setup.start.isEnabled()
    user.menu("Add a question", "Yes or no")
    user.ok()
    assert user.sees(unnamed_question)
    user.type("Short name", "Unsafe <b>")
    user.click("Answer 1 is critical")
    user.choose("Which is good", "No")
    user.ok()
    user.click("Remove Rater 2")
    user.menu("How many are needed", "Critical answers shown to be under 5%")
    assert user.study.ratings.panel.draw.cases == 73
    user.type("Number of cases", "4")
    user.click("Add a check item")
    user.find("Your answer", QPlainTextEdit).setPlainText("stay in bed")
    user.choose("Unsafe", "Yes")
    user.ok()
    user.click("Start rating")
    user.click("Rate here as Rater 1")
    rater_view, count = user.window.rater_mode.rater_view, len(user.study.ratings.panel.items)
    assert not any(model in user.text() for model in MODELS) and not user.view.isVisible()
    for _ in range(count):
        keys(user, ["1", ENTER])
        user.click("Next →")
    user.wait()
    assert rater_view.rating_session.item is None and "That is all" in user.text()
    user.click("Stop for now")
    assert user.view.steps["rating"].accessibleDescription() == f"{count} ratings"
    page.tabs.setCurrentWidget(page.results)
    user.wait()
    user.click("Unblind…")
    user.ok()
    assert user.sees(critical_by_model, page.results, standing=dict.fromkeys(MODELS, 4))
    assert "“Unsafe <b>”" in user.text()


@pytest.mark.slow
def test_keys_rate_go_back_skip_flag_and_undo_without_touching_the_settings(user, on_rating):
    on_rating(lambda study: started(study, "clinical"))
    user.view.session.edit(lambda setup: setup.but(title="Changed"))
    user.click("Rate here as Rater 1")
    rating_session = user.window.rater_mode.rater_view.rating_session
    keys(user, [*"41", ENTER])
    assert rating_session.place == 0 and given(user.study) == [{"accuracy": "4", "complete": "yes"}]
    keys(user, ["2", ENTER, Qt.Key.Key_F4, Qt.Key.Key_F8])
    assert (rating_session.place, rating_session.flagged, rating_session.skipped) == (2, [1], [1])
    QApplication.sendEvent(
        user.window.rater_mode.rater_view,
        QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_5, Qt.KeyboardModifier.NoModifier, "5", True),
    )
    keys(user, [ENTER])
    assert rating_session.answers == {}
    user.press(Qt.Key.Key_Z, CONTROL, on=user.window.rater_mode.rater_view)
    assert (rating_session.place, rating_session.skipped, user.study.setup.title) == (1, [], "Changed")
    keys(user, [Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Up, "2", ENTER])
    assert rating_session.place == 0 and rating_session.answers == {
        "accuracy": "2",
        "complete": "yes",
        "harm": "no",
    }


@pytest.mark.slow
def test_a_comment_is_saved_on_moving_on_and_on_closing_the_window(user, on_rating, tmp_path):
    on_rating(started)
    user.click("Rate here as Rater 1")
    keys(user, [COMMENT, *"3 slips", Qt.Key.Key_Escape, "5", ENTER, COMMENT, *"half a"])
    user.quit()
    with Study.open(tmp_path / "triage.study") as study:
        assert given(study) == [{"comment": "3 slips", "quality": "5"}, {"comment": "half a"}]
    user.start()


@pytest.mark.slow
def test_a_packet_is_sent_rated_in_and_dropped_back(user, on_rating, tmp_path, monkeypatch):
    on_rating(started)
    monkeypatch.setattr(files, "folder", lambda *_: tmp_path)
    user.click("Send items to Rater 2")
    assert "cough" in user.front.findChild(ItemView).case.toPlainText()
    user.ok()
    (path,) = tmp_path.glob("*.packet")
    user.window.close_study()
    user.drop(path)
    user.click("Good")
    keys(user, ["2", ENTER])
    user.click("Close")
    user.drop(path)
    assert user.window.rater_mode.rater_view.rating_session.place == 2
    user.drop(tmp_path / "triage.study")
    user.drop(path)
    assert user.window.notice.message == ratings_merged("Rater 2", new=2, changed=0, same=0)
    assert given(user.study) == [{"quality": "4"}, {"quality": "2"}]


@pytest.mark.slow
def test_a_rating_that_cannot_be_saved_keeps_the_item_and_can_go_on_in_a_copy(user, tmp_path):
    with triage_study(tmp_path / "triage.study") as study:
        (path,) = packets.export(study, tmp_path, ".packet", [started(study).raters[0].id], ["message"])
    user.window.open_path(path)
    user.wait()
    keys(user, ["5", ENTER])
    path.unlink()
    keys(user, ["3", ENTER])
    assert (
        "not saved" in user.window.rater_mode.rater_view.notice.text
        and user.window.rater_mode.rater_view.rating_session.place == 1
    )
    with user.naming(tmp_path / "copy.packet"):
        user.click("Save a copy…")
    keys(user, ["3", ENTER])
    assert [e.answers["quality"] for e in packet_files.read_packet(tmp_path / "copy.packet").entries] == [
        "5",
        "3",
    ]


@pytest.mark.slow
def test_a_dispute_is_settled_without_seeing_the_model(user, on_rating):
    page = on_rating(lambda study: simulate_panel(study, "decision", 60))
    assert user.sees(messages.ratings_simulated)
    page.tabs.setCurrentWidget(page.review)
    user.wait()
    user.choose("Which items", "Disputed")
    table = page.review.table
    assert not any(model in table.as_text(range(table.cells.lines)) for model in MODELS)
    user.click("Settle…")
    keys(user, "11")
    user.click("Settle")
    page.tabs.setCurrentWidget(page.review)
    user.wait()
    assert table.as_text(range(table.cells.lines)).count("Settled") == 1


@pytest.mark.slow
def test_a_workbook_dropped_on_any_page_is_merged_and_news_waits_for_the_rater(user, on_rating, tmp_path):
    on_rating(started)
    (path,) = packets.export(user.study, tmp_path, ".xlsx", [user.study.ratings.panel.raters[0].id], [])
    user.click("Rate here as Rater 2")
    user.view.session.failed.emit(InputError("Kestrel stopped."))
    assert "Kestrel" not in user.text()
    user.click("Stop for now")
    assert "Kestrel stopped." in user.text()
    user.click("Cases")
    user.drop(path)
    assert user.sees(nothing_new, who="Rater 1")


def test_the_steps_of_a_list_keep_their_numbers(user):
    view = ItemView()
    view.show_item([], ["1. Rest\n3. Drink"])
    last = view.answers[0].page.lastBlock()
    assert last.textList().itemText(last) == "3."
    view.deleteLater()


def test_answers_are_shown_as_markdown_with_nothing_fetched(user, tmp_path):
    user.window.grab().save(str(tmp_path / "private.png"))
    view, address = ItemView(), (tmp_path / "private.png").as_uri()
    view.show_item([Shown(name="<i>age", text="<30")], [f"**Rest** ![x]({address}) <img src='{address}'>"])
    pane = view.answers[0]
    assert pane.toPlainText().strip() == f"Rest ![x]({address}) <img src='{address}'>"
    assert "<i>age" in view.case.toPlainText() and "<30" in view.case.toPlainText()
    picture = pane.page.resource(QTextDocument.ResourceType.ImageResource, QUrl(address))
    assert picture is None or picture.isNull()
    view.deleteLater()


@pytest.mark.slow
def test_the_language_sample_opens_with_ratings_that_are_called_simulated(user):
    user.window.open_sample("language")
    user.wait()
    assert user.view.steps["rating"].accessibleDescription().endswith("simulated ratings")
    user.click("Rating")
    assert user.view.rating.results.headline.text().startswith("Simulated raters")


@pytest.mark.slow
def test_a_server_is_asked_again_and_its_rated_answers_stay(user, tmp_path):
    with served_study(tmp_path / "a.study") as study:
        started(study, cases=4)
        items = study.evaluation().panel.ratings.panel.items
        study.trust.allow(study.setup.models[0], remember=True)
        study.close()
        user.drop(tmp_path / "a.study")
        user.view.session.ask_again()
        user.wait()
        user.click("Start the run")
        assert len(user.study.runs) == 2 and user.study.evaluation().panel.ratings.panel.items == items
