"""The web page under a hurried rater's hands, in one session of each browser."""

import json
import os
import random
import shutil
import time
from pathlib import Path

import pytest

from tests.panel.test_merging import device, merge, scattered_work
from tests.report.browser import DESK, PHONE, Browser
from tests.report.firefox import Firefox
from tests.report.packets import CRITICAL, PROSE, packet
from workbench.domain.rating.history import by_item
from workbench.domain.rating.packet import Entry, Returned
from workbench.report.packet_html import as_html

pytestmark = pytest.mark.slow
FIRST, PAIR = "00123", "1e5"


@pytest.fixture(scope="module", params=[("chromium", Browser), ("firefox-esr", Firefox)], ids=lambda p: p[0])
def browser(request, tmp_path_factory):
    name, kind = request.param
    if (program := shutil.which(name)) is None:
        pytest.skip(f"{name} is not installed")
    browser = kind(program, tmp_path_factory.mktemp(name))
    yield browser
    browser.close()
    assert not browser.errors


@pytest.fixture
def begin(browser, tmp_path):
    def begin(size=DESK, content=None):
        content = content or packet(rubric=CRITICAL)
        (tmp_path / "packet.html").write_bytes(as_html(content))
        browser.start_afresh(tmp_path / "packet.html", size)
        if not content.entries:
            browser.click("#begin")

    return begin


def shot(browser, name):
    if folder := os.environ.get("SHOTS"):
        time.sleep(1)
        browser.picture(Path(folder) / f"{type(browser).__name__}-{name}.png")


def saved(browser):
    standings = by_item(Returned.model_validate_json(browser.save().read_bytes()).entries, CRITICAL)
    return {item: each.entry.parts for item, each in standings.items() if each.entry.parts}


def test_a_critical_answer_stays_and_its_reason_is_on_its_item(browser, begin):
    begin()
    browser.press("0", "1", "Enter", *"says 5 g is fine")
    assert (
        "Item 1 of 3" in browser.text
        and browser.shows("#comment .alert")
        and browser.shows("#comment textarea")
    )
    shot(browser, "critical")
    browser.press("Enter", control=True)
    browser.press("1", "Enter")
    assert "Item 3 of 3" in browser.text and "Item 2 saved" in browser.text
    shot(browser, "moved")
    browser.click("#afterthought")
    browser.press(*"close")
    assert saved(browser) == {
        FIRST: {"correct": "0", "harm": "yes", "note": "says 5 g is fine"},
        PAIR: {"better": "first", "note": "close"},
    }


def test_a_comment_written_after_moving_on_can_be_moved_back(browser, begin):
    begin()
    browser.press("3", "2", "Enter")
    browser.click("#comment textarea")
    browser.press(*"good")
    assert "Move this comment to item 1" in browser.text
    browser.click("#afterthought")
    assert saved(browser) == {FIRST: {"correct": "3", "harm": "no", "note": "good"}}


def test_prose_changes_nothing_and_goes_where_the_rater_says(browser, begin):
    begin()
    for number in ("", "3"):  # Whether a scale is outlined, or the critical question.
        browser.press(*number, "Enter")
        for prose in PROSE:
            browser.press(*prose, "Enter")
            assert browser.value("document.getElementById('strayText').value").strip() == prose
            assert "Item 1 of 3\n" in browser.text and "**Rest**" not in browser.text
            browser.press("Escape", "Enter", "Backspace")
        assert saved(browser) == ({FIRST: {"correct": "3"}} if number else {})
    browser.press("1")
    time.sleep(1.1)
    assert browser.shows("[value=yes].picked") and "Not saved yet" in browser.text
    shot(browser, "picked")
    browser.press(*" day", "Escape", "2", "Enter", *"fine for 1 day")
    shot(browser, "prose")
    browser.click("#strayHomes > :first-child")
    assert saved(browser) == {FIRST: {"correct": "3", "harm": "no", "note": "fine for 1 day"}}


def test_going_back_corrects_the_question_meant_in_sight(browser, begin):
    scale = CRITICAL.questions[0]
    many = CRITICAL.but(questions=(*(scale.but(key=f"q{n}") for n in range(5)), *CRITICAL.questions[2:]))
    begin(content=packet(rubric=many))
    assert browser.shows("#comment textarea") and browser.shows("#asking .more button")
    browser.press(*"11111", "Enter", "ArrowLeft")
    assert browser.shows("[data-key=q4].active")
    browser.press("3", "Enter", "ArrowUp", "ArrowUp", "2", "Enter")
    assert browser.shows("[data-key=q2].active") and "Item 1 of 3" in browser.text
    browser.click("[data-key=q3] .clear")
    assert saved(browser) == {FIRST: {"q0": "1", "q1": "1", "q2": "2", "q4": "3"}}


def test_one_gesture_is_one_action_which_can_be_undone_and_redone(browser, begin):
    begin()
    browser.click("#skip", times=2)
    browser.click("#flag", times=2)
    browser.press(" ", "Enter", "F2", *"odd")
    browser.click("#undo", times=2)
    assert "Undone on item 2: “Comment”" in browser.text
    assert saved(browser) == {FIRST: {":skipped": "yes"}, PAIR: {":flagged": "yes"}}
    assert not browser.shows("#outdated")
    browser.press("y", control=True)
    assert browser.shows("#outdated")
    browser.value("document.getElementById('outdated').remove(); location.reload()")
    browser.until(lambda: browser.shows("#outdated"))
    assert saved(browser)[PAIR] == {":flagged": "yes", "note": "odd"} and not browser.shows("#outdated")


@pytest.mark.parametrize("version", [1, 2])
def test_resuming_merges_question_by_question_and_shows_a_true_conflict(browser, begin, tmp_path, version):
    begin()
    browser.press("2", "2", "Enter", "1", "Enter")
    file = json.loads(browser.save().read_bytes()) | {"version": version}
    for entry in file["entries"] if version == 1 else ():
        del entry["replaces"]
    (tmp_path / "desk.json").write_text(json.dumps(file))
    begin()
    browser.press("F4", "F8", "3", "Enter")
    browser.resume(tmp_path / "desk.json")
    assert "Answered in two ways: 1" in browser.text and browser.shows("#outdated")
    browser.click("#loose .through")
    assert "“Answer A” and “Answer B”" in browser.text
    shot(browser, "conflict")
    browser.press("1", "Enter")
    assert "two ways" not in browser.text
    assert saved(browser) == {
        FIRST: {"correct": "2", "harm": "no", ":flagged": "yes"},
        PAIR: {"better": "first"},
    }


def test_the_page_and_the_program_come_to_the_same_ratings(browser, begin, tmp_path):
    for seed in range(4):
        content = device(merge(*scattered_work(random.Random(seed), tmp_path / "a.xlsx")[0])).packet
        begin(content=content)
        for number, item in enumerate(content.items):
            standing = by_item(content.entries, CRITICAL)[item.id]
            browser.click("#left")
            browser.press(*["ArrowLeft"] * (3 - number))
            shown = browser.value(
                "Object.fromEntries([...document.querySelectorAll('.question')].map((card) =>"
                "[card.dataset.key,"
                "card.querySelector('textarea, [aria-pressed=true]')?.value]).filter(([, value]) => value))"
            )
            conflicts = standing.conflicts(CRITICAL)
            assert shown == {k: v for k, v in standing.entry.answers.items() if k not in conflicts}
            assert browser.text.count("Choose one") == len(conflicts)


def test_the_last_screen_lists_loose_ends_and_steps_through_only_those(browser, begin):
    items = tuple(packet().items[0].but(id=f"i{n}") for n in range(6))
    old = Entry(item="i5", at="2020-01-01T00:00:00Z", answers={"correct": "0", "harm": "yes"})
    begin(content=packet(rubric=CRITICAL, items=items, entries=(old,)))
    browser.press("F8", "F4", "3", "2", "Enter", "1", "Enter", "ArrowRight", "F8")
    browser.click("#left")
    for line in ("Skipped: 2", "Flagged: 1", "Partly rated: 1", "Not rated: 1", "with no reason: 1"):
        assert line in browser.text
    shot(browser, "end")
    browser.click("#loose > :nth-child(4) .through")
    assert "Item 1 of 6" in browser.text
    browser.press("3", "2", "Enter")
    assert "Item 4 of 6" in browser.text
    browser.press("ArrowRight")
    assert "Skipped: 1" in browser.text


def test_a_long_answer_says_that_it_goes_on(browser, begin):
    begin()
    assert not browser.shows("#item .more button")
    browser.press("ArrowRight", "ArrowRight")
    assert browser.shows("#item .more button")
    browser.value("document.getElementById('item').scrollTop = 1e6")
    browser.until(lambda: not browser.shows("#item .more button"))


def test_on_a_phone_answers_are_stacked_buttons_are_large_and_moves_stay_in_reach(browser, begin):
    def boxes(selector):
        return browser.value(
            f"[...document.querySelectorAll('{selector}')].map((each) => each.getBoundingClientRect())"
            ".filter((box) => box.width).map((box) => [box.x, box.y, box.width, box.height])"
        )

    begin(PHONE)
    assert browser.shows("#next") and browser.shows("main > .more button")
    assert min(min(box[2:]) for box in boxes("button")) >= 44
    assert browser.value("document.documentElement.scrollWidth <= innerWidth && innerWidth <= 500")
    shot(browser, "phone")
    browser.tap("[value='2']")
    browser.until(lambda: "Correct: Mostly right" in browser.text)
    browser.tap("[value=yes]")
    browser.until(lambda: browser.shows("#comment textarea"))
    shot(browser, "phone-why")
    time.sleep(0.7)  # So that it cannot count as the second half of a double tap.
    browser.tap("[data-key=harm] .clear")
    browser.until(lambda: "Harm: cleared" in browser.text)
    time.sleep(0.4)
    browser.tap("[value=no]")
    browser.until(lambda: "Item 2 of 3" in browser.text)
    shot(browser, "phone-pair")
    first, second = boxes(".answers .card")
    assert first[0] == second[0] and second[1] >= first[1] + first[3] and browser.shows("#back")
    assert saved(browser) == {FIRST: {"correct": "2", "harm": "no"}}
