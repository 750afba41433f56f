import json
import shutil
from pathlib import Path

import pytest

from tests.report.browser import Browser
from tests.report.packets import HOSTILE, RUBRIC, packet
from workbench.domain.rating.history import by_item
from workbench.domain.rating.packet import Entry, Returned
from workbench.report.packet_html import as_html

pytestmark = pytest.mark.slow


@pytest.fixture
def opened(tmp_path):
    """Opens a packet in a browser with the named profile."""
    program, browsers = shutil.which("chromium"), []
    if program is None:
        pytest.skip("Chromium is not installed")

    def opened(profile="one", *flags, **changes):
        (tmp_path / "packet.html").write_bytes(as_html(packet(**changes)))
        browsers.append(Browser(program, tmp_path / profile, *flags))
        browsers[-1].open(tmp_path / "packet.html")
        return browsers[-1]

    yield opened
    for browser in browsers:
        browser.close()
        assert not browser.heard("Runtime.exceptionThrown")


def saved(browser):
    return Returned.model_validate_json(browser.save().read_bytes())


def answers(returned):
    return {item: each.entry.answers for item, each in by_item(returned.entries, RUBRIC).items()}


def test_keys_rate_and_move_on_and_every_change_is_in_the_saved_file(opened):
    browser = opened()
    browser.click("#begin")
    browser.press("F2", "s", "1", "Escape", "0", "2", "Enter")
    assert "Item 2 of 3" in browser.text and "Answer B" in browser.text
    browser.press("1", autoRepeat=True)
    browser.press("F4", "3", "Enter", "F8")
    assert "You have rated 2 of 3." in browser.text and "Skipped: 1" in browser.text
    browser.press("z", "z", control=True)
    assert "Item 2 of 3, flagged" in browser.text and "1 of 3 rated" in browser.text
    browser.click("[value=tie]", times=2)
    browser.press("ArrowLeft", "ArrowLeft", "Delete")
    browser.press("&", code="Digit1")
    browser.press("Enter")
    returned = saved(browser)
    assert (returned.panel, returned.rater) == ("p1", "r1")
    assert answers(returned) == {
        "00123": {"note": "s1", "correct": "0", "harm": "yes"},
        "1e5": {"better": "tie"},
        "c": {},
    }
    history = [entry.answers.get("better") for entry in returned.entries if entry.item == "1e5"]
    assert history == [None, "second", None, "tie"] and by_item(returned.entries, RUBRIC)["1e5"].entry.flagged


def test_nothing_in_an_answer_runs_or_is_fetched_and_arabic_runs_leftward(opened, tmp_path):
    browser = opened()
    browser.click("#begin")
    assert browser.value("document.querySelectorAll('#item table, #item strong').length") == 2
    browser.press("F9")
    assert "**Rest**" in browser.text
    browser.press("F9", "ArrowRight")
    assert browser.value("getComputedStyle(document.querySelector('.answers p')).direction") == "rtl"
    browser.press("ArrowRight")
    assert HOSTILE in browser.text and "<b>Scan</b>" in browser.text and "Advice <i>" in browser.text
    assert browser.until(lambda: browser.value("document.querySelector('img').naturalWidth")) == 60
    assert browser.value("window.ran") is None and browser.value("document.links.length") == 0
    asked = {event["request"]["url"] for event in browser.heard("Network.requestWillBeSent")}
    assert {url for url in asked if not url.startswith("data:")} == {(tmp_path / "packet.html").as_uri()}
    assert not browser.heard("Log.entryAdded")
    browser.value("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert browser.value("window.ran") is None


def test_progress_and_half_a_comment_survive_closing_the_browser(opened):
    browser = opened()
    browser.click("#begin")
    browser.press("3", "2", "Enter", "F2", "h", "m")
    browser.close()
    browser = opened()
    assert "Item 2 of 3" in browser.text and "not keeping" not in browser.text
    assert answers(saved(browser)) == {"00123": {"correct": "3", "harm": "no"}, "1e5": {"note": "hm"}}


def test_two_tabs_lose_nothing_of_each_others_work(opened, tmp_path):
    browser = opened()
    browser.click("#begin")
    first = browser.session
    browser.open(tmp_path / "packet.html")
    browser.click("#begin")
    browser.press("ArrowRight", "1", "Enter")
    browser.session = first
    browser.call("Page.bringToFront")
    browser.until(lambda: "1 of 3 rated" in browser.text)
    browser.press("2", "Enter")
    assert answers(saved(browser)) == {"00123": {"correct": "2"}, "1e5": {"better": "first"}}


def test_a_browser_that_keeps_nothing_warns_and_resumes_from_a_file(opened, tmp_path):
    browser = opened("forgetful", "--disable-local-storage")
    assert "not keeping your progress" in browser.text
    browser.click("#begin")
    browser.press("3", "2", "Enter")
    file = browser.save()
    browser.open(tmp_path / "packet.html")
    assert "0 of 3 rated" in browser.text
    for change, refusal in (
        ({"panel": "p2", "title": "Contracts"}, "another panel, “Contracts”"),
        ({"rater": "r2", "rater_name": "Rater 2"}, "ratings of “Rater 2”"),
        ({"entries": 1}, "damaged"),
        ({"format": "other"}, "not a file that"),
    ):
        wrong = tmp_path / f"{next(iter(change))}.json"
        wrong.write_text(json.dumps(json.loads(file.read_bytes()) | change))
        browser.resume(wrong)
        assert refusal in browser.text and "0 of 3 rated" in browser.text
    browser.resume(file)
    assert "1 of 3 rated" in browser.text and "Item 2 of 3" in browser.text


def test_a_change_outranks_earlier_work_even_if_the_clock_is_behind(opened):
    earlier = Entry(item="00123", at="2999-01-01T00:00:00.000500Z", answers={"correct": "1"})
    browser = opened(entries=(earlier,))
    browser.press("ArrowUp", "2", "Enter")
    assert answers(saved(browser)) == {"00123": {"correct": "2"}}


def test_a_file_saved_by_the_first_version_of_the_page_resumes(opened):
    browser = opened()
    browser.resume(Path(__file__).parent / "fixtures" / "ratings-1.json")
    assert "1 of 3 rated" in browser.text
