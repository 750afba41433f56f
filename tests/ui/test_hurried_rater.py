"""The rater's page in the window, under hurried hands."""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from tests.report.packets import CRITICAL, PROSE, packet
from workbench.domain.rating.history import by_item
from workbench.domain.rating.packet import Entry
from workbench.storage import packets as packet_files
from workbench.ui import messages

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
FIRST, PAIR = "00123", "1e5"
ENTER, COMMENT, FLAG, SKIP = Key.Key_Return, Key.Key_F2, Key.Key_F4, Key.Key_F8


@pytest.fixture
def begin(user, tmp_path):
    def begin(**changes):
        packet_files.write_packet(packet(rubric=CRITICAL).but(**changes), tmp_path / "a.packet")
        user.window.resize(1366, 700)
        user.window.open_path(tmp_path / "a.packet")
        user.wait()
        user.window.rater_mode.rater_view.notice.hide()
        return user.window.rater_mode.rater_view

    return begin


@pytest.fixture
def saved(tmp_path):
    def saved():
        standings = by_item(packet_files.read_packet(tmp_path / "a.packet").entries, CRITICAL)
        return {item: each.entry.parts for item, each in standings.items() if each.entry.parts}

    return saved


def keys(user, *pressed):
    for key in pressed:
        QTest.keyClick(user.window.focusWidget(), key)
    user.wait()


def in_sight(widget):
    return widget.visibleRegion().boundingRect().height() == widget.height()


def shot(user, name):
    if folder := os.environ.get("SHOTS"):
        user.window.grab().save(f"{folder}/window-{name}.png")


@pytest.mark.slow
def test_a_critical_answer_stays_and_its_reason_is_on_its_item(user, begin, saved):
    view = begin()
    keys(user, "0", "1", ENTER, *"says 5 g is fine")
    assert view.rating_session.place == 0 and in_sight(view.questions.typed[0].alert)
    shot(user, "critical")
    user.click("Next →")
    keys(user, "1", ENTER)
    assert "Item 3 of 3" in user.text() and "Item 2 saved" in user.text() and "more below" in user.text()
    shot(user, "moved")
    user.click("Comment on item 2")
    keys(user, *"close", Key.Key_Escape)
    assert saved() == {
        FIRST: {"correct": "0", "harm": "yes", "note": "says 5 g is fine"},
        PAIR: {"better": "first", "note": "close"},
    }


@pytest.mark.slow
def test_a_comment_written_after_moving_on_can_be_moved_back(user, begin, saved):
    view = begin()
    keys(user, "3", "2", ENTER)
    QTest.keyClick(view, "C", Qt.KeyboardModifier.ShiftModifier)
    keys(user, *"ould harm")
    assert view.stray.field.text() == "Could harm"
    keys(user, Key.Key_Escape, COMMENT, *"good")
    user.click("Move this comment to item 1")
    assert saved() == {FIRST: {"correct": "3", "harm": "no", "note": "good"}}


@pytest.mark.slow
def test_prose_changes_nothing_and_goes_where_the_rater_says(user, begin, saved):
    view = begin()
    for number in ("", "3"):  # Whether a scale is outlined, or the critical question.
        keys(user, *number, ENTER)
        history = list(view.rating_session.history)
        for prose in PROSE:
            keys(user, *prose, ENTER)
            assert (view.stray.field.text(), view.rating_session.place) == (prose, 0)
            keys(user, Key.Key_Escape, ENTER, Key.Key_Backspace)
            assert view.rating_session.history == history and not view.view.as_typed
    keys(user, "1")
    QTest.qWait(1_100)
    assert saved() == {FIRST: {"correct": "3"}} and "Not saved yet" in user.text()
    shot(user, "picked")
    keys(user, *" day", Key.Key_Escape, "2", ENTER, *"fine for 1 day")
    shot(user, "prose")
    user.click("Add to item 1")
    assert saved() == {FIRST: {"correct": "3", "harm": "no", "note": "fine for 1 day"}}


@pytest.mark.slow
def test_next_saves_chosen_numbers_and_leaving_otherwise_says_that_they_were_not_saved(user, begin, saved):
    view = begin()
    keys(user, "3", "2", COMMENT, *"good")
    user.click("Next →")
    keys(user, "1", Key.Key_Left)
    assert view.rating_session.place == 0 and "item 2 were not saved" in user.text()
    assert saved() == {FIRST: {"correct": "3", "harm": "no", "note": "good"}}


@pytest.mark.slow
def test_going_back_corrects_the_question_meant_in_sight(user, begin, saved):
    scale = CRITICAL.questions[0]
    many = (*(scale.but(key=f"q{n}", title=f"Q{n}") for n in range(5)), *CRITICAL.questions[2:])
    view = begin(rubric=CRITICAL.but(questions=many))
    assert in_sight(view.questions.typed[0]) and "More questions" in user.text()
    keys(user, *"11111", ENTER, Key.Key_Left)
    assert view.questions.active.question.key == "q4" and in_sight(view.questions.active)
    keys(user, "3", ENTER, Key.Key_Up, Key.Key_Up, "2", ENTER)
    assert view.rating_session.place == 0 and in_sight(view.questions.active)
    user.click("Clear Q3")
    assert saved() == {FIRST: {"q0": "1", "q1": "1", "q2": "2", "q4": "3"}}


@pytest.mark.slow
def test_one_gesture_is_one_action_which_can_be_undone_and_redone(user, begin, saved):
    view = begin()
    for text in ("Skip", "Flag"):
        (pressed,) = (each for each in view.findChildren(QPushButton) if each.text() == text)
        QTest.mouseClick(pressed, Qt.MouseButton.LeftButton)
        QTest.mouseDClick(pressed, Qt.MouseButton.LeftButton)
        QTest.mouseRelease(pressed, Qt.MouseButton.LeftButton)
    keys(user, " ", COMMENT, *"odd")
    user.click("Undo")
    assert "Undone on item 2: “Comment”" in user.text()
    assert saved() == {FIRST: {":skipped": "yes"}, PAIR: {":flagged": "yes"}}
    user.press(Key.Key_Y, CONTROL, on=view)
    assert saved()[PAIR] == {":flagged": "yes", "note": "odd"}


@pytest.mark.slow
def test_the_last_screen_steps_through_loose_ends_and_a_later_change_is_to_be_sent_again(user, begin, saved):
    twice = tuple(
        Entry(item="i5", at=f"2020-01-0{day}T00:00:00Z", answers={"harm": value}, replaces={"harm": ()})
        for day, value in ((1, "yes"), (2, "no"))
    )
    view = begin(items=tuple(packet().items[0].but(id=f"i{n}") for n in range(6)), entries=twice)
    keys(user, SKIP, FLAG, "3", "2", ENTER, "1", ENTER, Key.Key_Right, SKIP)
    assert view.notice.message is None
    user.click("What is left")
    for line in ("Skipped: 2", "Flagged: 1", "Partly rated: 1", "Not rated: 1", "in two ways: 1"):
        assert line in user.text()
    shot(user, "end")
    user.click("Go through: Skipped")
    keys(user, "3", "2", ENTER)
    assert view.rating_session.place == 3 and view.notice.message.has(messages.sent_copy_outdated)
    keys(user, Key.Key_Right)
    user.click("Answered in two ways: item 6")
    assert "“Yes” and “No”" in user.text()
    keys(user, "1", "2", ENTER)
    assert saved()["i5"] == {"correct": "1", "harm": "no"} and "two ways" not in user.text()
