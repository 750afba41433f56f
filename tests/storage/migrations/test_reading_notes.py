"""The sentences are those that 0.1.0 stored."""

import pytest

from tests.messages import the
from workbench.domain.message import Message
from workbench.intake.reading.messages import values
from workbench.storage.messages import legacy_private_text
from workbench.storage.migrations.reading_notes import reading_note


def reopened(text):
    return Message.from_stored(reading_note(text).stored())


@pytest.mark.parametrize("start", ["", "scores.csv: "])
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("“None” or “-” was read as blank (1,200 cells).", values.read_as_blank),
        ("“?” was read as blank, in 1 row.", values.read_as_blank),
        ("different spellings of a label were merged, reading “77a” as “77A”.", values.spellings_merged),
        ("dates such as “25/12/1977” were read as 1977-12-25 (year, month, day).", values.dates_rewritten),
        ("values such as “77%” were read as 0.77.", values.numbers_rewritten),
        ("values such as “1,277.5” were read as 1277.5.", values.numbers_rewritten),
        ("codes that differ only by case were kept apart, such as “77q” and “77Q”.", legacy_private_text),
    ],
)
def test_an_old_note_still_says_what_reading_did_to_its_column(start, text, kind):
    note = reopened(sentence := f"{start}In “Q1: age”, {text}")
    assert note.has(kind)
    assert note.full == sentence and "77" not in str(note.redacted().stored())


def test_an_old_note_on_words_among_numbers_keeps_its_rows():
    note = reopened(
        "“age” is mostly numbers, but was read as words because of 2 other values: “Zed” in row 7 and "
        "“Zod” in row 1,200. Correct the file, or change the column's kind to number."
    )
    assert the([note], values.mostly_numbers)["rows"] == (7, 1200) and "Zed" not in note
