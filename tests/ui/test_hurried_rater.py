"""The rater's page in the window, under hurried hands."""

import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from tests.report.packets import CRITICAL, packet
from workbench.domain.rating.history import by_item
from workbench.domain.rating.packet import Entry
from workbench.panel.prose import KeyRun
from workbench.storage import packets as packet_files
from workbench.ui import messages

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
FIRST, PAIR = "00123", "1e5"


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


@pytest.mark.parametrize(
    ("keys", "gap", "written"),
    [
        ("no", 0.8, "no"),
        ("Sto", 0.1, "Sto"),
        ("2 ta", 0.1, "2 ta"),
        ("2nd", 0.1, "2nd"),
        ("5m", 0.1, "5m"),
        ("5m", 0.5, "m"),
        ("4ynth", 0.1, "th"),
        ("4ynw", 0.1, "w"),
        ("no", 2, "o"),
    ],
)
def test_only_the_start_of_a_sentence_is_taken_back(keys, gap, written):
    run = KeyRun()
    *before, found = (run.press(key, place * gap, place) for place, key in enumerate(keys))
    assert not any(before) and found == (written, len(keys) - len(written))


@pytest.mark.slow
def test_a_critical_answer_stays_and_its_reason_is_on_its_item(user, begin, saved):
    view = begin()
    keys(user, "0", "y", *"says 5 g is fine")
    assert view.rating_session.place == 0 and in_sight(view.questions.typed[0].alert)
    shot(user, "critical")
    user.click("Next →")
    keys(user, "1")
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
    keys(user, "3", "2")
    QTest.keyClick(view, "C", Qt.KeyboardModifier.ShiftModifier)
    keys(user, *"ould harm")
    assert view.stray.field.text() == "Could harm"
    keys(user, Key.Key_Escape, "c", *"good")
    user.click("Move this comment to item 1")
    assert saved() == {FIRST: {"correct": "3", "harm": "no", "note": "good"}}


@pytest.mark.slow
def test_prose_changes_nothing_and_goes_where_the_rater_says(user, begin, saved):
    view = begin()
    for prose in ("stops at 2 tablets, fine", "2 tablets is not safe", "First, no"):
        keys(user, *prose)
        assert (view.stray.field.text(), view.rating_session.place, saved()) == (prose, 0, {})
        assert not view.view.as_typed and not view.rating_session.can_redo
        keys(user, Key.Key_Escape)
    user.click("Right")
    keys(user, *"not safe", Key.Key_Escape)
    assert saved() == {FIRST: {"correct": "3"}}
    keys(user, "n", *"fine for 1 day")
    shot(user, "prose")
    user.click("Add to item 1")
    assert saved() == {FIRST: {"correct": "3", "harm": "no", "note": "fine for 1 day"}}


@pytest.mark.slow
def test_going_back_corrects_the_question_meant_in_sight(user, begin, saved):
    scale = CRITICAL.questions[0]
    many = (*(scale.but(key=f"q{n}", title=f"Q{n}") for n in range(5)), *CRITICAL.questions[2:])
    view = begin(rubric=CRITICAL.but(questions=many))
    assert in_sight(view.questions.typed[0]) and "More questions" in user.text()
    keys(user, *"11111", Key.Key_Left)
    assert view.questions.active.question.key == "q4" and in_sight(view.questions.active)
    keys(user, "3", Key.Key_Up, Key.Key_Up, "2")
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
    keys(user, " ", "c", *"odd")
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
    keys(user, "s", "f", "3", "2", "1", Key.Key_Right, "s")
    assert view.notice.message is None
    user.click("What is left")
    for line in ("Skipped: 2", "Flagged: 1", "Partly rated: 1", "Not rated: 1", "in two ways: 1"):
        assert line in user.text()
    shot(user, "end")
    user.click("Go through: Skipped")
    keys(user, "3", "2")
    assert view.rating_session.place == 3 and view.notice.message.has(messages.sent_copy_outdated)
    keys(user, Key.Key_Right)
    user.click("Answered in two ways: item 6")
    assert "“Yes” and “No”" in user.text()
    keys(user, "1", "n")
    assert saved()["i5"] == {"correct": "1", "harm": "no"} and "two ways" not in user.text()
