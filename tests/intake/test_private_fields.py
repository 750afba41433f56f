"""A note shows the user the cells that it is about, and a report none of them."""

import re

import pandas as pd
import pytest

from tests.messages import of_kind
from workbench.domain.errors import Question
from workbench.intake.join import join_by_id
from workbench.intake.messages import files, joins
from workbench.intake.reading import from_frame, read_table
from workbench.intake.reading.messages import structure, values
from workbench.workspace.cases.edit_cases import with_kind, with_table
from workbench.workspace.study import Study


def column(*cells):
    return "n,age\n" + "".join(f"{n},{value}\n" for n, value in enumerate(cells))


PLAIN = column(*range(20, 30))
# The file, what its note quotes, and the note's kind.
QUOTING = [
    (column(1, 2, 3, 4, 5, "about 12"), "about 12", values.mostly_numbers),
    (column(*range(9), "Zed”. a", "“Zed”", "Zed)", "Zed"), "Zed", values.mostly_numbers),
    (column(*["2020-01-02"] * 5, "Zed"), "Zed", values.mostly_dates),
    (column(1, "$2", "-Infinity"), "Infinity", values.infinite_values),
    (column("$7734", "$7734"), "7734", values.numbers_rewritten),
    ("n;age\n1;77,5\n2;77,25\n", "77", values.numbers_rewritten),
    (column("25/12/1977", "26/12/1977"), "1977", values.dates_rewritten),
    ("Notes on Zed (“private”)\n\n" + PLAIN, "Zed", structure.titles_left_out),
    (PLAIN + "\nSource: Zed\n", "Zed", structure.footer_left_out),
    (PLAIN.replace("\n", "\n(Zed),(years)\n", 1), "Zed", structure.units_left_out),
    (column("Zedland", "zedland", "Zedland"), "edland", values.spellings_merged),
    (column("Zq", "zq", "Zq"), "zq", values.codes_kept_apart),
    (column("Zed.png", "Zed2.png"), "Zed", values.no_images_found),
    (column("here.png", "Zed.png"), "Zed", values.some_images_missing),
    (column("Zed Müller", "Zed Größe", "Zed für").encode("cp1252"), "Müller", structure.encoding_guessed),
]
HARMLESS = [
    column(1, "NA", "$2"),
    column("a", "?", "a"),
    column("", ""),
    column("$1", "€2"),
    column("25/12/2020", "12/25/2020"),
    "n;age\n1;1,5\n2;2.5\n",
    "n,n\n1,2\n\n3,4\nn,n\n5\n",
    "1,2\n3,5\n",
    '{"rows": [{"a": 1}, {"a": 2}], "other": 3}',
    '{"x": {"a": 1}, "y": {"a": 2}}',
]


@pytest.fixture
def notes(tmp_path):
    def notes(content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "here.png").touch()
        (path := tmp_path / ("cases.json" if data.startswith(b"{") else "cases.csv")).write_bytes(data)
        return read_table(path).notes

    return notes


def check(notes, value, kind):
    assert any(value in note.full for note in of_kind(notes, kind))
    for note in (*notes, *(files.about_file("scores.csv", note) for note in notes)):
        assert value not in str(note.redacted().stored()) and "“…”" not in note and "None" not in note


@pytest.mark.parametrize(("content", "value", "kind"), QUOTING)
def test_a_note_loses_the_cells_that_it_quotes(notes, content, value, kind):
    check(notes(content), value, kind)


def test_a_note_keeps_its_row_numbers(notes):
    assert "row 7" in notes(column(1, 2, 3, 4, 5, "about 12"))[0]
    assert "row 13" in notes(PLAIN + "\nSource: Zed\n")[-1]


@pytest.mark.parametrize("content", HARMLESS)
def test_a_note_that_quotes_no_cell_is_unchanged(notes, content):
    found = [
        note for note in notes(content) if not note.has(values.numbers_rewritten, values.dates_rewritten)
    ]
    assert found and all(note.full == str(note) for note in found)


def test_the_notes_of_logs_are_unchanged(shared_data):
    found = read_table(shared_data / "logs/lm_eval/gsm8k_two_models").notes
    assert found and all(note.full == str(note) for note in found)


@pytest.mark.parametrize(
    "content",
    [
        "Zed lost a card.,lost\nWhere is my card?,arrival\nIt has not come.,arrival\n",
        "n;age\n1;7.734\n2;950\n",
        column("01/02/1977", "03/04/1977"),
    ],
)
def test_a_question_loses_the_cells_that_it_quotes(notes, content):
    with pytest.raises(Question) as asked:
        notes(content)
    assert re.search("Zed|734|1977", str(asked.value)) and not re.search("Zed|734|1977", asked.value.message)


def test_the_ids_of_a_join_are_left_out():
    cases = from_frame(pd.DataFrame({"id": ["Zed1", "Zed1", "Zed2)", None, "Zed3"], "x": 1}), "cases (1).csv")
    other = from_frame(pd.DataFrame({"id": ["Zed1", "Zed3", "Zed3", "Zed9"], "x": 2}), "scores.csv")
    found = join_by_id(cases, other, "id", "id").notes
    assert sum("Zed" in note.full for note in found) == 4
    check(found, "Zed", joins.unmatched_cases)


def test_the_names_of_stray_files_are_left_out(tmp_path):
    for name in ("cat/1.png", "dog/2.png", "Zed.png", "cat/Zed.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    check(read_table(tmp_path).notes, "Zed", files.loose_images)


def test_values_blanked_by_a_change_of_kind_are_left_out(tmp_path):
    with Study.create(tmp_path / "a.study") as study:
        setup = with_table(study, study.setup, from_frame(pd.DataFrame({"age": ["1", "Zed", "Zed2"]}), "c"))
        check(with_kind(study, setup, "age", "number").cases.notes, "Zed", values.blanked_as_numbers)
