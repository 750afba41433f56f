import pandas as pd
import pytest

from workbench.intake.discreet import without_values
from workbench.intake.join import join_by_id
from workbench.intake.reading import from_frame, read_table
from workbench.workspace.cases.edit_cases import with_kind, with_table
from workbench.workspace.study import Study


def column(*values):
    return "n,age\n" + "".join(f"{n},{value}\n" for n, value in enumerate(values))


PLAIN = column(*range(20, 30))
# The file, what its note quotes, and what the note still says without that.
QUOTING = [
    (column(1, 2, 3, 4, 5, "about 12"), "about 12", "because of 1 other value (see row 7). Correct the file"),
    (
        column(*range(9), "Zed”. a", "“Zed”", "Zed)", "Zed"),
        "Zed",
        "4 other values (see row 11, row 12, row 13)",
    ),
    (column(*["2020-01-02"] * 5, "Zed"), "Zed", "“age” is mostly dates"),
    (column(1, "$2", "-Infinity"), "Infinity", "“age” has infinite values (see row 4)."),
    (column("10%", "20%", 77), "77", "were not divided by 100 (see row 4)."),
    (column("$7734", "$7734"), "7734", "In “age”, values with marks or signs were read as plain numbers."),
    ("n;age\n1;77,5\n2;77,25\n", "77", "In “age”, values with marks"),
    (column("25/12/1977", "26/12/1977"), "1977", "In “age”, dates were rewritten"),
    (column("17-11-12", "17-11-13"), "17-11", "“age” was read as words, because the year could"),
    ("n,dob\n1,27734\n2,28000\n", "27734", "“dob” may hold dates as a spreadsheet's day counts. They"),
    ("Notes on Zed (“private”)\n\n" + PLAIN, "Zed", "Left out above the table: row 1."),
    (PLAIN + "\nSource: Zed\n", "Zed", "as totals or remarks: row 13."),
    (PLAIN.replace("\n", "\n(Zed),(years)\n", 1), "Zed", "Left out as a row of units: row 2."),
    (column("Zedland", "zedland", "Zedland"), "edland", "different spellings of a label were merged."),
    (column("Zq", "zq", "Zq"), "zq", "In “age”, codes that differ only by case were kept apart."),
    (column("Zed.png", "Zed2.png"), "Zed", "“age” names image files that were not found, so it was read"),
    (column("here.png", "Zed.png"), "Zed", "Some images in “age” were not found."),
    (column("Zed Müller", "Zed Größe", "Zed für").encode("cp1252"), "Müller", "The text was read as"),
]
HARMLESS = [
    column(1, "NA", "$2"),
    column("a", "?", "a"),
    column("", ""),
    column("$1", "€2"),
    column("a\xa0b", " c"),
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


def check(notes, value, rest):
    assert value in " ".join(notes)
    for start in ("", "scores.csv: "):  # As a joined file's notes are kept.
        said = " ".join(without_values(start + note) for note in notes)
        assert value not in said and rest in said and "“…”" not in said


@pytest.mark.parametrize(("content", "value", "rest"), QUOTING)
def test_a_note_loses_the_cells_that_it_quotes(notes, content, value, rest):
    check(notes(content), value, rest)


@pytest.mark.parametrize("content", HARMLESS)
def test_a_note_that_quotes_no_cell_is_unchanged(notes, content):
    found = [note for note in notes(content) if "such as" not in note]
    assert found and list(map(without_values, found)) == found


def test_the_notes_of_logs_are_unchanged(shared_data):
    found = read_table(shared_data / "logs/lm_eval/gsm8k_two_models").notes
    assert found and tuple(map(without_values, found)) == found


def test_the_ids_of_a_join_are_left_out():
    cases = from_frame(pd.DataFrame({"id": ["Zed1", "Zed1", "Zed2)", None, "Zed3"], "x": 1}), "cases (1).csv")
    other = from_frame(pd.DataFrame({"id": ["Zed1", "Zed3", "Zed3", "Zed9"], "x": 2}), "scores.csv")
    found = join_by_id(cases, other, "id", "id").notes
    assert sum("Zed" in note for note in found) == 4
    check(found, "Zed", "scores.csv has no row for 2 cases, so its columns are blank there.")


def test_the_names_of_stray_files_are_left_out(tmp_path):
    for name in ("cat/1.png", "dog/2.png", "Zed.png", "cat/Zed.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    check(read_table(tmp_path).notes, "Zed", "1 image in no class folder. ")


def test_values_blanked_by_a_change_of_kind_are_left_out(tmp_path):
    with Study.create(tmp_path / "a.study") as study:
        setup = with_table(study, study.setup, from_frame(pd.DataFrame({"age": ["1", "Zed", "Zed2"]}), "c"))
        check(with_kind(study, setup, "age", "number").cases.notes, "Zed", "In “age”, some values could not")


def test_a_note_of_an_unknown_kind_loses_all_that_it_quotes():
    assert without_values("Something new about “Zed” and “Ann”.") == "Something new about “…”."
