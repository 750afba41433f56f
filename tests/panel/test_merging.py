"""Merging loses nothing and gives one result, whatever the order."""

import io
import random
from datetime import UTC, datetime, timedelta
from itertools import count
from unittest import mock

import openpyxl
import pytest

from tests.panel.panels import started
from tests.report.packets import CRITICAL
from workbench.domain.rating.history import by_item
from workbench.domain.rating.packet import Entry, Returned
from workbench.domain.rating.panel import Answer, Assignment, Item, Panel, PanelRecord, Rater
from workbench.panel import blinding, merging, messages
from workbench.panel.rating_session import RatingSession
from workbench.report.packet_sheet import as_sheet, choice
from workbench.report.returned_sheet import read_sheet
from workbench.workspace.rating import packets

ONE, TWO = Answer(model="Kestrel", text="Rest"), Answer(model="Osprey", text="Call us")
ITEMS = tuple(Item(id=f"i{n}", row=n, answers=(ONE, TWO)[: 1 + (n == 2)]) for n in range(3))
RATERS = tuple(
    Rater(
        id=id,
        name=f"Rater {id}",
        queue=tuple(Assignment(id=id + i.id, item=i.id, swapped=(id, i.row) == ("1", 2)) for i in ITEMS),
    )
    for id in "12"
)
EMPTY = PanelRecord(Panel(id="p", title="Advice", rubric=CRITICAL, raters=RATERS, items=ITEMS))
START = datetime(2030, 1, 1, tzinfo=UTC)


def device(record=EMPTY, rater=RATERS[0]):
    return RatingSession(blinding.packet_for(record, rater, lambda _: ()), lambda _: None, count().__next__)


def file_of(session):
    return Returned(panel="p", title="Advice", rater=session.packet.rater, entries=tuple(session.history))


def merge(*files, record=EMPTY):
    for each in files:
        record = PanelRecord(record.panel, (*record.history, *merging.merged(record, each, "a.json")[0]))
    return record


def workbook_of(session, path, wanted, at):
    """The session's packet as a workbook, with one cell of the first item filled in."""
    key, value = wanted
    question, book = CRITICAL.question(key), openpyxl.load_workbook(io.BytesIO(as_sheet(session.packet)))
    column = [cell.value for cell in book["Ratings"][1]].index(question.wording)
    book["Ratings"][2][column].value = value if question.typed else choice(question, question.option(value))
    book.save(path)
    with mock.patch("workbench.report.returned_sheet._saved", return_value=at):
        return read_sheet(path).returned


def scattered_work(chance, path):
    """Files from raters who work on several devices with wrong clocks, and are sent new files meanwhile.

    Also, kept by hand: each answer given, with all the answers that its rater had been shown by then.
    """
    files, given, numbers = [], [], count()
    devices = [(device(rater=rater), rater, set()) for rater in RATERS for _ in range(2)]
    sent = []

    def value_for(question):
        return f"<{next(numbers)}>" if question.typed else chance.choice(question.values)

    def note(rater, place, key, value, seen):
        value = blinding.sided(CRITICAL, {key: value}, rater.queue[place].swapped)[key]
        given.append(((ITEMS[place].id, rater.id, key), value, set(seen)))
        seen.add(len(given) - 1)

    for _ in range(40):
        session, rater, seen = chance.choice(devices)
        now = START + timedelta(seconds=chance.randrange(20))
        session.go(place := chance.randrange(3))
        question, roll = chance.choice(session.questions), chance.random()
        with mock.patch("workbench.panel.rating_session.datetime", **{"now.return_value": now}):
            before = len(session.history)
            if roll < 0.6:
                session.answer(question.key, value := value_for(question) if roll < 0.52 else "")
                if len(session.history) > before:
                    note(rater, place, question.key, value, seen)
            elif roll < 0.75:
                chance.choice((session.skip, session.flag))()
            elif roll < 0.88:
                files.append(file_of(session))
                sent.append(set(seen))
            elif roll < 0.97:
                devices.append((device(merge(*files), rater), rater, set().union(*sent)))
            else:
                question, seen = chance.choice(CRITICAL.asked(1)), set().union(*sent)
                fresh, value = device(merge(*files), rater), value_for(question)
                files.append(workbook_of(fresh, path, (question.key, value), now))
                if files[-1].entries:
                    note(rater, 0, question.key, value, seen)
                sent.append(seen)
    return files + [file_of(session) for session, _, _ in devices], given


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 60))]
)
def test_any_files_in_any_order_and_any_number_of_times_lose_no_rating_and_give_one_result(seed, tmp_path):
    chance = random.Random(seed)
    files, given = scattered_work(chance, tmp_path / "back.xlsx")
    record = merge(*files)
    for _ in range(3):
        again = files + chance.choices(files, k=4)
        other = merge(*chance.sample(again, len(again)))
        assert (other.current, other.conflicts) == (record.current, record.conflicts)
        assert len(other.history) == len(record.history)
    for number, (where, value, _) in enumerate(given):
        # Only its own rater takes an answer back, by changing it or the very same answer elsewhere.
        twins = {n for n, each in enumerate(given) if each[:2] == (where, value)}
        changes = [seen for place, _, seen in given if place == where and seen & twins]
        standing, key = record.standings[where[:2]], where[2]
        if value and not changes:
            assert value in standing.entry.answers[key] or value in standing.rivals[key]
            assert value != "yes" or standing.entry.answers[key] == "yes"
        elif twins == {number} and value:
            assert value not in (standing.entry.answers.get(key), *standing.rivals.get(key, ()))


def test_a_skip_or_flag_on_another_device_wipes_nothing():
    desk, phone = device(), device()
    for key, value in {"correct": "2", "harm": "no", "note": "Fine"}.items():
        desk.answer(key, value)
    phone.answer("note", "Too long")
    phone.flag()
    phone.skip()
    record = merge(file_of(desk), file_of(phone))
    rating = record.current["i0", "1"]
    assert set(rating.answers.pop("note").split("\n")) == {"Fine", "Too long"} and not record.conflicts
    assert (rating.answers, rating.flagged, rating.skipped) == ({"correct": "2", "harm": "no"}, True, False)


def test_entries_that_differ_only_in_time_spent_give_one_result():
    entry = Entry(item="1i0", at=START, flagged=True, replaces={":flagged": ()})
    files = [Returned(panel="p", title="", rater="1", entries=(entry.but(seconds=n),)) for n in (1, 2)]
    assert merge(*files).current == merge(*files[::-1]).current


def test_a_true_conflict_is_told_hides_no_harm_and_ends_when_the_rater_chooses():
    desk, phone = device(), device()
    desk.answer("correct", "2")
    desk.answer("harm", "yes")
    phone.answer("harm", "no")
    said = merging.merged(merge(file_of(desk)), file_of(phone), "a.json")[1].describe()
    fields = said.part(messages.two_answers).fields
    assert (fields["item"], set(fields["answers"]), fields["counts"]) == (1, {"Yes", "No"}, "Yes")
    again = device(record := merge(file_of(desk), file_of(phone)))
    assert (again.place, again.loose_ends["Answered in two ways"]) == (0, [0])
    again.answer("harm", "no")
    record = merge(file_of(again), file_of(desk), record=record)
    assert not record.conflicts and record.current["i0", "1"].answers["harm"] == "no"


def test_files_of_format_1_from_two_browsers_merge_question_by_question():
    def entry(second, **fields):
        return Entry(item="1i0", at=START + timedelta(seconds=second), **fields)

    rated = (entry(0, answers={"correct": "1"}), entry(1, answers={"correct": "2"}))
    flagged = (entry(2, flagged=True),)
    files = [Returned(version=1, panel="p", title="", rater="1", entries=e) for e in (rated, flagged)]
    resumed = files[0].but(entries=rated + flagged)
    for order in (files, files[::-1], [resumed], [*files, resumed]):
        rating = merge(*order).current["i0", "1"]
        assert (rating.answers, rating.flagged) == ({"correct": "2"}, True)
    # In a study, they go on meaning what they did.
    assert by_item(resumed.entries, CRITICAL)["1i0"].entry == flagged[0]


def test_a_rubric_with_a_critical_answer_gets_somewhere_to_say_why(study):
    rating_session = packets.sit(study, started(study, "clinical").raters[0].id)
    rating_session.answer(rating_session.packet.rubric.reason.key, "Twice the dose")
    assert study.ratings.is_whole() and study.ratings.history[0].answers == {"comment": "Twice the dose"}
