import io
from pathlib import Path

import openpyxl
import pytest

from tests.messages import refused, the
from tests.report.packets import CRITICAL, POINTS, packet
from workbench.domain.rating.packet import Entry
from workbench.report import messages
from workbench.report.packet_sheet import MARKS, as_sheet
from workbench.report.returned_sheet import read_sheet


@pytest.fixture
def book():
    return openpyxl.load_workbook(io.BytesIO(as_sheet(packet())))


@pytest.fixture
def returned(tmp_path):
    def returned(book, **cells):
        for cell, value in cells.items():
            book["Ratings"][cell] = value
        book.save(tmp_path / "back.xlsx")
        return read_sheet(tmp_path / "back.xlsx")

    return returned


def answers(returned):
    return {entry.item: entry.answers for entry in returned.returned.entries}


def test_each_item_has_drop_downs_for_its_own_questions_only(book):
    sheet = book["Ratings"]
    lists = {str(rule.sqref): rule.formula1 for rule in sheet.data_validations.dataValidation}
    assert set(lists) == {"F2", "G2", "J2", "H3", "J3", "F4", "G4", "J4"}
    assert [row[0].value for row in book["Lists"][lists["F2"].split("!")[1]]][:2] == [
        "0 – Wrong",
        "1 – Mostly wrong",
    ]
    assert not sheet["F2"].protection.locked and sheet["H2"].protection.locked


def test_text_stays_text_and_a_long_answer_is_whole_and_fits_its_rows(book):
    sheet = book["Ratings"]
    assert (sheet["E3"].value, sheet["E3"].data_type) == ("=1+1", "s")
    assert sheet["D3"].alignment.readingOrder == 2 and "Assistant: Since when?" in sheet["B2"].value
    assert "".join(cell.value for cell in sheet["D"][3:]) == packet().items[2].answers[0]
    assert max(row.height for row in sheet.row_dimensions.values()) <= 409 and len(sheet._images) == 1


def test_choices_and_pasted_numbers_or_labels_come_back(book, returned):
    found = returned(book, F2="2 – Mostly right", G2=" no", I2="Ask first", H3="Answer B", J3="Flag", F5=3)
    assert (found.returned.panel, found.returned.rater) == ("p1", "r1")
    assert answers(found) == {
        "00123": {"correct": "2", "harm": "no", "note": "Ask first"},
        "1e5": {"better": "second"},
        "c": {"correct": "3"},
    }
    assert [entry.flagged for entry in found.returned.entries] == [False, True, False]


def test_y_and_n_are_yes_and_no_as_they_are_on_the_keyboard(book, returned):
    assert answers(returned(book, G2="Y", G4="n")) == {"00123": {"harm": "yes"}, "c": {"harm": "no"}}


def test_rows_and_columns_may_be_moved(book, returned):
    sheet = book["Ratings"]
    sheet["G2"] = "Yes"
    sheet.move_range("A2:J2", rows=200)
    sheet.insert_cols(2)
    sheet.insert_rows(1)
    assert answers(returned(book)) == {"00123": {"harm": "yes"}}


def test_earlier_work_is_filled_in_and_comes_back_only_if_changed(returned):
    given = {"correct": "1", "note": " Two\r\nlines "}
    earlier = Entry(item="00123", at="2999-01-01T00:00:00Z", answers=given, flagged=True)
    book = openpyxl.load_workbook(io.BytesIO(as_sheet(packet(entries=(earlier,)))))
    book["Ratings"]._images.clear()  # openpyxl can save a picture only once.
    assert book["Ratings"]["F2"].value == "1 – Mostly wrong" and not answers(returned(book))
    (cleared,) = returned(book, F2=None).returned.entries
    assert "correct" not in cleared.answers and cleared.flagged and cleared.at > earlier.at


CHOICES = [f"{point} – {label}" for point, label in enumerate(POINTS)]


@pytest.mark.parametrize(
    ("cells", "cause", "fields"),
    [
        (
            {"F2": 7},
            messages.not_a_choice,
            {"row": 2, "text": "7", "heading": "How correct is it?", "choices": CHOICES},
        ),
        ({"H2": "Answer A"}, messages.not_asked, {}),
        ({"F4": 1, "F5": 2}, messages.rated_twice, {}),
        ({"F2": 1, "A2": "x"}, messages.changed_code, {}),
        ({"G1": "Harm"}, messages.missing_heading, {"heading": "Could it do harm?"}),
        ({"J2": "later"}, messages.not_a_choice, {"choices": tuple(MARKS)}),
    ],
)
def test_a_cell_that_cannot_be_read_is_named_and_the_rest_is_read(book, returned, cells, cause, fields):
    found = returned(book, H3="Answer B", **cells)
    assert len(found.faults) == 1 and the(found.faults, cause).items() >= fields.items()
    assert answers(found) == {"1e5": {"better": "second"}}


def test_a_bad_cell_or_a_lost_column_does_not_clear_what_was_sent(returned):
    earlier = Entry(item="00123", at="2020-01-01T00:00:00Z", answers={"correct": "1", "harm": "no"})
    book = openpyxl.load_workbook(io.BytesIO(as_sheet(packet(entries=(earlier,)))))
    (entry,) = returned(book, F2="good", G1="Harm", I2="Why").returned.entries
    assert entry.answers == earlier.answers | {"note": "Why"} and entry.replaces == {"note": ()}


def test_two_answers_are_left_to_choose_between_and_cells_say_what_they_wait_for(returned):
    twice = tuple(
        Entry(item="00123", at=f"2020-01-0{day}T00:00:00Z", answers={"harm": value}, replaces={"harm": ()})
        for day, value in ((1, "yes"), (2, "no"))
    )
    book = openpyxl.load_workbook(io.BytesIO(as_sheet(packet(entries=twice, rubric=CRITICAL))))
    sheet = book["Ratings"]
    sheet._images.clear()
    assert sheet["G2"].value is None and "“Yes” and “No”" in sheet["G2"].comment.text
    red = {str(each.sqref): each.rules[0].formula[0] for each in sheet.conditional_formatting}
    assert (red["F2"], red["I2"]) == ('AND(F2="",F2&G2<>"")', 'AND(I2="",OR(G2="Yes"))')
    assert ["more below" in cell.number_format for cell in (sheet["A2"], sheet["A4"], sheet["A"][-1])] == [
        False,
        True,
        False,
    ]
    assert not answers(returned(book))
    assert returned(book, G2="No").returned.entries[0].replaces == {"harm": ("yes", "no")}


def test_other_files_are_refused(book, returned, tmp_path):
    del book["Key"]
    with refused(messages.foreign_workbook):
        returned(book)
    (tmp_path / "cut.xlsx").write_bytes(as_sheet(packet())[:3000])
    with refused(messages.damaged_workbook):
        read_sheet(tmp_path / "cut.xlsx")


def test_a_sheet_of_the_first_version_saved_by_libreoffice_is_read():
    found = read_sheet(Path(__file__).parent / "fixtures" / "sheet-1.xlsx")
    assert answers(found) == {"00123": {"correct": "2", "harm": "no"}, "1e5": {"better": "tie"}}


@pytest.mark.parametrize("text", ["Yes - wrong dose", "yes, wrong dose", "Y (wrong dose)", "YES!"])
def test_a_critical_answer_that_gives_its_reason_in_the_cell_counts(returned, text):
    book = openpyxl.load_workbook(io.BytesIO(as_sheet(packet(rubric=CRITICAL))))
    found = returned(book, G2=text, G4="Yesterday’s advice")
    said, unclear = found.returned.entries
    assert said.answers == {"harm": "yes", "note": text} and not said.flagged
    assert unclear.answers == {"note": "Yesterday’s advice"} and unclear.flagged
    assert the(found.faults, messages.not_a_choice)["row"] == 4


def test_answers_that_were_sorted_apart_from_their_codes_are_refused(book, returned):
    sheet = book["Ratings"]
    for one, other in zip(sheet[2][1:], sheet[4][1:], strict=True):
        one.value, other.value = other.value, one.value
    with refused(messages.parted_from_code):
        returned(book, G2="Yes")
