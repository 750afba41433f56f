"""Headers of several rows, short and hidden rows, R's blanks, centuries and the limit on cells."""

import datetime as dt
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from tests.messages import the
from workbench.intake.reading import delimited, limits
from workbench.intake.reading.messages import refusals

BODY = "".join(f"{n},{'ab'[n % 2]},0.{n + 11},0.{90 - n}\n" for n in range(12))


def workbook(rows, hidden=(), merged=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "R&D <1>"
    for row in rows:
        book.active.append(row)
    for row in hidden:
        book.active.row_dimensions[row].hidden = True
    for span in merged:
        book.active.merge_cells(span)
    book.save(data)
    return data.getvalue()


def open_document(rows):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<x><table:table table:name="S">{rows}</table:table></x>')
    return data.getvalue()


@pytest.mark.parametrize(
    "lines",
    [
        "int64,object,float64,float64",
        "<int>,<chr>,<dbl>,<dbl>",
        "continuous,discrete,continuous,continuous\nmeta,class,,",
        "INTEGER,VARCHAR(20),DOUBLE,DOUBLE",
        "Number of the case,What happened,The first score,The second score",
    ],
)
def test_rows_that_describe_the_columns_are_no_cases(cells, lines):
    assert cells(f"id,y,p,q\n{lines}\n{BODY}") == cells(f"id,y,p,q\n{BODY}")


def test_types_above_words_alone_are_no_case_but_a_label_that_recurs_is(cells):
    assert len(cells("truth,said\nstring,string\n" + "cat,dog\ndog,dog\n" * 5)["truth"]) == 10
    assert len(cells("truth,said\n" + "text,date\ndate,date\n" * 5)["truth"]) == 10


def test_a_header_of_two_rows_is_joined(cells):
    top = [["Case", "Outcome", "Model A", None, "Model B"], [None, None, "Label", "Score", "Label", "Score"]]
    rows = [[n, n % 2, 1, n / 20, 0, 0.5] for n in range(12)]
    names = ["Case", "Outcome", "Model A Label", "Model A Score", "Model B Label", "Model B Score"]
    for merged in ((), ("A1:A2", "B1:B2", "C1:D1", "E1:F1")):
        found = cells(workbook(top + rows, merged=merged), "a.xlsx")
        assert list(found) == names and found["Case"] == list(range(12))
    for lines in (",,Old,New\nid,y,score,score", "id,y,Old,New\n,,score,score"):
        assert len(cells(f"Results\n{lines}\n{BODY}")["id"]) == 12
    assert list(cells(f",,Old,New\nid,y,score,score\n{BODY}"))[2:] == ["Old score", "New score"]


@pytest.mark.parametrize("lost", [0, 1, 2, 3])
@pytest.mark.parametrize("every", [5, 100])
def test_a_short_row_is_read_only_if_it_is_the_end_that_is_missing(cells, refused, lost, every):
    random = np.random.default_rng(0)
    rows = [["ab"[n % 2], random.integers(18, 80), f"{random.random():.3f}", 1000 + n] for n in range(100)]
    for row in rows[3::every]:
        del row[lost]
    content = "y,age,score,cost\n" + "\n".join(",".join(map(str, row)) for row in rows)
    if lost == 3:
        assert cells(content)["cost"].count(None) == 100 // every
    else:
        assert the([refused(content)], refusals.shifted_row)["row"] == 5


def test_hidden_rows_are_asked_about(cells, asked):
    rows = [["Title"], ["n", "p"], *([n, 0.5] for n in range(5))]
    content = workbook(rows, hidden=(4, 6))
    assert asked(content, "a.xlsx").option == "hidden_rows"
    assert cells(content, "a.xlsx", hidden_rows="skip")["n"] == [0, 2, 4]
    assert cells(content, "a.xlsx", hidden_rows="keep") == cells(workbook(rows, hidden=(1, 20)), "a.xlsx")


def test_filtered_rows_of_an_open_document_are_found(cells):
    def row(value, about=""):
        cell = f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f"<table:table-row{about}>{cell}</table:table-row>"

    rows = row(7) + row(8, ' table:visibility="filter" table:number-rows-repeated="2"') + row(9)
    assert cells(open_document(rows), "a.ods", header=False, hidden_rows="skip") == {"column1": [7, 9]}


@pytest.mark.parametrize("mark", [",", ";", "\t", " "])
def test_the_bare_na_of_r_is_blank_and_a_quoted_one_a_name(cells, mark):
    content = '"region","note","p"\nNA,"so,NA,it is",0.5\n"NA",NA,NA\n"EU","x",1\n'.replace(",", mark)
    found = cells(content)
    assert (found["region"], found["note"]) == ([None, "NA", "EU"], [f"so{mark}NA{mark}it is", None, "x"])
    assert cells('"region","p"\nNA,1\nEU,2\n')["region"] == ["NA", "EU"]


@pytest.mark.parametrize("name", ["date_of_birth", "DOB", "Geburtsdatum", "birthDate"])
@pytest.mark.parametrize("form", ["31/12/{:02}", "31-Dec-{:02}"])
def test_no_birth_lies_in_the_future(cells, name, form):
    dates = cells(f"n,{name}\n" + "\n".join(f"{n},{form.format(n)}" for n in range(100)))[name]
    assert len(set(dates)) == 100 and max(dates) <= dt.date.today().isoformat()


@pytest.mark.parametrize("years", [range(1935, 2005), range(2025, 2060), range(1998, 2025)])
def test_two_digit_years_stay_together(cells, years):
    dates = cells("n,when\n" + "\n".join(f"1,31/12/{year % 100:02}" for year in years))["when"]
    assert dates == [f"{year}-12-31" for year in years]


def test_a_table_past_the_limit_is_refused_before_its_cells_are_made(refused, cells, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 100)
    assert len(cells("a,b\n" + '1,"x\ny"\n' * 50)["a"]) == 50
    monkeypatch.setattr(delimited, "_blocks", None)
    assert refused("a,b\n" + "1,2\n" * 51).has(refusals.too_many_cells)
    assert refused('{"a": 1, "b": 2}\n' * 51 + "{broken", "a.jsonl").has(refusals.too_many_cells)
    cell = (
        '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="9000"/>'
    )
    rows = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
    assert refused(open_document(rows), "a.ods").has(refusals.sheet_too_large)
