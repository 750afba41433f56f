import gzip

import numpy as np
import pandas as pd
import pytest

from tests.messages import of_kind, the
from workbench.intake.reading import delimited
from workbench.intake.reading.messages import refusals, structure

CLEAN = "name,age,p\nAnn,31,0.5\nBob,45,0.25\nCy,28,0.75\n"
WANTED = {"name": ["Ann", "Bob", "Cy"], "age": [31, 45, 28], "p": [0.5, 0.25, 0.75]}
HEAD, ROWS = CLEAN.split("\n", 1)

SAME = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "european": CLEAN.replace(",", ";").replace(".", ","),
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": HEAD + "\n" + ROWS.replace("\n", ",\n"),
    "bare separators": CLEAN + ",,\n,,\n",
    "offset": ",,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "markdown": "| name | age | p |\n|---|---:|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in ROWS.splitlines()),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "space before quotes": CLEAN.replace("Ann,31", ' "Ann" , "31"'),
    "gzip": gzip.compress(CLEAN.encode()),
}
NOTED = {
    "title": "Loans in March\n\n" + CLEAN,
    "padded title": "Loans in March,,\n,,\n" + CLEAN,
    "title with a comma": "Loans, March 2024\n" + CLEAN,
    "details": "Exported:,2024-03-01\nRows:,3\n\n" + CLEAN,
    "comments": "# by hand, mostly\n# twice\n" + CLEAN,
    "many titles": "".join(f"Remark {'x' * n}\n" for n in range(12)) + CLEAN,
    "group names": "Person,,Model\n" + CLEAN,
    "repeated group names": "Person,Person,Model\n" + CLEAN,
    "units": HEAD + "\n,years,share\n" + ROWS,
    "wrapped lines": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "mean": CLEAN + "Mean,34.67,0.5\n",
    "no units": HEAD + "\n,-,-\n" + ROWS,
    "fence": "```csv\n" + CLEAN + "```\n",
    "blank rows": CLEAN.replace("\nBob", "\n\n  \nBob"),
    "total": CLEAN + "Total,104,1.5\n",
    "unlabelled total": CLEAN + ",104,1.5\n",
    "average": CLEAN + "Average,,0.5\n",
    "remarks": CLEAN + "Total,104,\n\nSource: the bank\nAll figures are provisional\n",
    "header again": CLEAN.replace("Cy", HEAD + "\nCy"),
    "types": CLEAN.replace("\n", "\nstring,int64,float\n", 1),
}


@pytest.mark.parametrize("form", SAME)
def test_other_spellings_give_the_same_table(cells, form):
    assert cells(SAME[form]) == WANTED


@pytest.mark.parametrize("form", NOTED)
def test_untidy_files_give_the_same_table_and_say_so(cells, read, form):
    assert cells(NOTED[form]) == WANTED
    assert read(NOTED[form]).notes


def test_a_tidy_file_has_no_notes(read):
    table = read(CLEAN)
    assert (table.name, table.notes, len(table.file_hash)) == ("cases.csv", (), 64)


def test_mark_crlf_semicolon_and_decimal_comma(cells):
    assert cells(b"\xef\xbb\xbflabel;p\r\n1;0,75\r\n") == {"label": [1], "p": [0.75]}


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("end", ['it ends" here', 'it ends"'])
def test_stray_quotes_never_swallow_rows(cells, separator, end):
    texts = ["a fine film", '"so it starts', "a dull film", end, '"Up" is good']
    content = f"text{separator}label\n" + "".join(f"{text}{separator}1\n" for text in texts)
    assert cells(content)["text"] == texts


def test_quoted_cells_keep_separators_quotes_and_line_breaks(cells):
    content = 'id,text\r\n1,"a, b\r\nc, d"\r\n2,"say ""hi"""\r\n3,"say \\"no\\", twice"\r\n'
    assert cells(content)["text"] == ["a, b\nc, d", 'say "hi"', 'say "no", twice']


def test_blocks_join_up(cells, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1)
    texts = [f"line {n}\nand, more" if n % 7 else f'{n}" wide' for n in range(2000)]
    rows = [f'{n},"{text}"' if n % 7 else f"{n},{text}" for n, text in enumerate(texts)]
    assert cells("n,text\n" + "\n".join(rows)) == {"n": list(range(2000)), "text": texts}


def test_spaces_around_values_are_no_part_of_their_reading(cells):
    assert cells(CLEAN.replace(",", " , ")) == WANTED


def test_short_rows_are_padded_and_named(read):
    table = read(CLEAN + "Di,50\n")
    assert table.frame["p"].isna().tolist() == [False, False, False, True]
    assert the(table.notes, structure.short_rows)["rows"].fields["first"] == [5]


@pytest.mark.parametrize("content", [CLEAN + "Di, Jr,50,0.5\n", "id,p\n1,0,75\n2,0,25\n3,0,5\n"])
def test_long_rows_are_refused_rather_than_shifted(refused, content):
    assert refused(content).has(refusals.long_row)


def test_row_names_written_by_r(cells):
    assert cells('"x" "y"\n"1" 5 "a b"\n"2" 6 "c"\n', separator="space") == {
        "Unnamed: 0": [1, 2],
        "x": [5, 6],
        "y": ["a b", "c"],
    }


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("p\n0,75\n0,5\n", [0.75, 0.5]),
        (
            "text\nHello, you\nNo comma here\nWell, well, well\n",
            ["Hello, you", "No comma here", "Well, well, well"],
        ),
        ("text\nHello, you\nYes, me\n", ["Hello, you", "Yes, me"]),
        ("room\nRoom 1\nRoom 2\n", ["Room 1", "Room 2"]),
        ("label\nyes\nno\n", ["yes", "no"]),
    ],
)
def test_single_columns_stay_whole(cells, content, values):
    assert list(cells(content).values()) == [values]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (ROWS, ["column1", "column2", "column3"]),
        ("0,1\n1,1\n0,0\n", ["column1", "column2"]),
        ("1,2,3\n4,5,6\n7,8,9\n", ["column1", "column2", "column3"]),
        ("cat,dog\ndog,cat\ncat,cat\ndog,dog\n", ["column1", "column2"]),
        ("truth,guess\ndog,cat\ncat,cat\n", ["truth", "guess"]),
        ("id,0,1\n7,0.2,0.8\n8,0.6,0.4\n", ["id", "0", "1"]),
        ("0,1\n0.2,0.8\n0.6,0.4\n", ["0", "1"]),
        (",0\n0,0.2\n1,0.6\n2,0.7\n", ["Unnamed: 0", "0"]),
        ("land,2019,2020\nPeru,5,6\nChad,7,8\n", ["land", "2019", "2020"]),
        (",p\n0,0.2\n1,0.6\n", ["Unnamed: 0", "p"]),
        ("y,True,False\na,0.2,0.8\nb,0.6,0.4\n", ["y", "True", "False"]),
        ("#,name\n1,Ann\n2,Bob\n", ["#", "name"]),
        ("a,a,a.1\n1,2,3\n", ["a", "a.2", "a.1"]),
    ],
)
def test_whether_there_is_a_header(cells, content, names):
    assert list(cells(content)) == names


def test_an_unclear_first_row_is_asked_about(asked, cells):
    content = "I lost my card.,lost\nWhere is my card?,arrival\nIt has not come.,arrival\n"
    assert [value for value, _ in asked(content).choices] == ["yes", "no"]
    assert len(cells(content, header=False)["column1"]) == 3
    assert len(cells(content, header=True)["lost"]) == 2


def test_two_possible_headers_are_asked_about(asked, cells):
    content = "Report,Sales\nRows,2\n\nname,score\nAnn,1\nBob,2\n"
    question = asked(content)
    assert question.option == "skip_rows"
    assert cells(content, skip_rows=int(question.choices[1][0])) == {"name": ["Ann", "Bob"], "score": [1, 2]}


@pytest.mark.parametrize("last", ["Total,50,0.1", "Di,,", ",50,0.1", "All,50,0.1"])
def test_a_last_case_is_not_mistaken_for_a_footer(cells, last):
    assert len(cells(CLEAN + last)["age"]) == 4


def test_a_first_case_with_blanks_or_words_is_kept(cells):
    assert len(cells(HEAD + "\nDi,,\n" + ROWS)["age"]) == 4
    assert len(cells(HEAD + "\nDi,old,high\n" + ROWS)["age"]) == 4
    assert len(cells(",50,\n" + ROWS)["column1"]) == 4


def _tickets(first, text="ticket {} says the app is down"):
    return "\n".join([first, *(f"{text.format(n)},{'not ' * (n % 2)}urgent" for n in range(20))])


@pytest.mark.parametrize(
    ("first", "names"),
    [
        ("text,urgent", ["text", "urgent"]),
        ("ticket_text,urgent", ["ticket_text", "urgent"]),
        ("ticket 99 says the app is down,urgent", ["column1", "column2"]),
        ("My card was charged twice.,urgent", ["column1", "column2"]),
    ],
)
def test_a_name_that_is_also_a_value_is_settled_by_the_other_columns(cells, first, names):
    assert list(cells(_tickets(first))) == names


@pytest.mark.parametrize("first", ["complaint,urgent", "What is the matter?,urgent", "Bad review,urgent"])
def test_a_name_that_is_also_a_value_is_otherwise_asked_about(asked, first):
    assert asked(_tickets(first)).option == "header"


def test_cases_that_equal_the_header_are_kept_where_its_names_are_values(asked, cells):
    content = "urgent,spam\n" + "urgent,spam\nurgent,not spam\nnot urgent,spam\nnot urgent,not spam\n" * 3
    assert asked(content).option == "header"
    assert len(cells("urgent\n" + "urgent\nnot urgent\n" * 9)["urgent"]) == 18
    assert len(cells(content, header=True)["spam"]) == 12


def test_numbered_names_beside_one_that_is_also_a_value_are_asked_about(asked):
    assert asked("urgent,0,1\n" + "urgent,0.2,0.8\nnot urgent,0.6,0.4\n" * 5).option == "header"


def _grouped(label, above=False, last=""):
    groups = {"Zürich": [12, 30, 45.5], "Basel": [7], "Bern": [20, 21, 33, 8], "Genf": [5, 9]}
    lines = ["town,amount,flag"]
    for town, amounts in groups.items():
        total = [f"{label.format(town)},{sum(amounts):.2f},"]
        lines += total * above + [f"{town},{each},1" for each in amounts] + total * (not above)
    return "\n".join([*lines, last])


@pytest.mark.parametrize(
    "content",
    [
        _grouped("{} Total", last="Grand Total,190.5,"),
        _grouped("{} Ergebnis", last="Gesamtergebnis,190.5,"),
        _grouped("Total for {}", above=True),
        _grouped("Subtotal"),
        _grouped("Subtotal").replace("Bern,20", "Total north,94.5,\nBern,20"),
        "town,amount,flag\nTotal,190.5,\n" + "\n".join(x for x in _grouped("#").split()[1:] if x[0] != "#"),
    ],
)
def test_totals_among_the_cases_are_left_out(cells, read, content):
    assert cells(content)["amount"] == [12, 30, 45.5, 7, 20, 21, 33, 8, 5, 9]
    assert of_kind(read(content).notes, structure.totals_left_out)


def test_cases_that_are_only_called_totals_are_kept(cells, asked):
    claims = [f"{'Total loss' if n % 4 == 0 else 'Repair'},{n * 7 % 5},2020" for n in range(200)]
    assert len(cells("\n".join(["kind,parts,year", *claims]))["parts"]) == 200
    ratings = [f"{'Average' if n % 4 == 0 else 'Good'},{n * 7 % 5},2020" for n in range(200)]
    assert len(cells("\n".join(["rating,parts,year", *ratings]))["parts"]) == 200
    filtered = "\n".join(["kind,parts,year", *claims[1:4] * 9, "North Total,900,", *claims[1:4]])
    for content in (filtered, filtered.replace("North Total", "Sum")):
        assert asked(content).option == "total_rows"
        assert [len(cells(content, total_rows=way)["parts"]) for way in ("keep", "skip")] == [31, 30]


@pytest.mark.parametrize("label", ["Average", "Total loss", "Total", "The food was average"])
@pytest.mark.parametrize("share", [0.01, 0.3])
@pytest.mark.slow
def test_no_case_is_dropped_for_its_name_and_a_coincidence(cells, label, share):
    for seed in range(12):
        random = np.random.default_rng(seed)
        columns = {
            "id": np.arange(200) + 10_000_000,
            "year": random.choice([2023, 2024], 200),
            "parts": random.integers(0, 4, 200),
            "age": random.integers(18, 80, 200),
            "y": random.integers(0, 2, 200),
        }
        kind = np.where(random.random(200) < share, label, "Minor")
        for names in (["id", "y"], ["year", "y"], ["age", "y"], ["parts", "age"], list(columns)):
            frame = pd.DataFrame({"kind": kind} | {name: columns[name] for name in names})
            assert len(cells(frame.to_csv(index=False))["kind"]) == 200
