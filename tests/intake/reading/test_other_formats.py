import datetime as dt
import decimal
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from workbench.intake.reading import from_frame
from workbench.intake.reading.messages import refusals, structure

FRAME = pd.DataFrame(
    {
        "id": [1, 2, 3],
        "code": ["007", "012", "100"],
        "p": [1.234, None, 0.1 + 0.7],
        "ok": [True, False, True],
        "day": ["2024-01-31", "2024-02-01", "2024-02-02"],
        "group": ["NA", None, "女性"],
    }
).round(12)
ROWS = [["name", "age"], ["Ann", 31], ["Bob", 45]]
WANTED = {"name": ["Ann", "Bob"], "age": [31, 45]}


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(change=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    return saved(book.save)


WRITERS = {
    "a.xlsx": lambda out: FRAME.to_excel(out, index=False, engine="openpyxl"),
    "a.ods": lambda out: FRAME.to_excel(out, index=False, engine="odf"),
    "misnamed.xls": lambda out: FRAME.to_csv(out, index=False, sep="\t"),
    "misnamed.csv": lambda out: FRAME.to_excel(out, index=False, engine="openpyxl"),
    "a.parquet": FRAME.to_parquet,
    "a.jsonl": lambda out: FRAME.to_json(out, orient="records", lines=True),
    "records.json": lambda out: FRAME.to_json(out, orient="records", indent=2),
    "columns.json": FRAME.to_json,
    "split.json": lambda out: FRAME.to_json(out, orient="split"),
    "table.json": lambda out: FRAME.to_json(out, orient="table", index=False),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_table(read, name):
    wanted, table = read(FRAME.to_csv(index=False)), read(saved(WRITERS[name]), name)
    pd.testing.assert_frame_equal(table.frame, wanted.frame, check_exact=True)
    assert table.kinds == wanted.kinds


def test_several_sheets_are_a_question(asked, read):
    data = workbook(Train=ROWS, Test=ROWS[:2], Empty=[])
    assert [value for value, _ in asked(data, "a.xlsx").choices] == ["Train", "Test"]
    table = read(data, "a.xlsx", sheet="test")
    assert (len(table.frame), table.sheets) == (1, ("Train", "Test", "Empty"))
    assert asked(data, "a.xlsx", sheet="Gone").option == "sheet"


def test_remarks_and_hidden_sheets_are_no_question(cells):
    def hide(book):
        book["Lists"].sheet_state = "hidden"

    assert cells(workbook(hide, About=[["Made in March"]], Lists=ROWS, Data=ROWS), "a.xlsx") == WANTED


def test_titles_and_totals_on_a_sheet(cells):
    rows = [[], [None, "Staff"], [], *([None, *row] for row in ROWS), [None, "Total", 76]]
    assert cells(workbook(Data=rows), "a.xlsx") == WANTED


def test_typed_cells_are_never_reinterpreted(cells):
    rows = [["a", "b", "day"], [1.234, "0,5", dt.date(2024, 2, 1)], [5.678, "1,5", dt.datetime(2024, 2, 3)]]
    assert cells(workbook(Data=rows), "a.xlsx", decimal=",", date_order="mdy") == {
        "a": [1.234, 5.678],
        "b": [0.5, 1.5],
        "day": ["2024-02-01", "2024-02-03"],
    }


def test_merged_cells_fill_their_rows(cells):
    data = workbook(lambda book: book["Data"].merge_cells("A2:A3"), Data=ROWS)
    assert cells(data, "a.xlsx")["name"] == ["Ann", "Ann"]


def test_errors_are_mentioned(read):
    notes = read(workbook(Data=[*ROWS, ["Cy", "#DIV/0!"]]), "a.xlsx").notes
    assert notes == (structure.workbook_errors(),)


def test_a_far_off_cell_is_refused_before_it_takes_the_memory(refused):
    data = workbook(lambda book: book["Data"].cell(1_000_000, 9_000, "x"), Data=ROWS)
    assert refused(data, "a.xlsx").has(refusals.sheet_too_large)


def test_nested_fields_and_missing_keys(cells):
    records = [{"a": {"b": 1, "c": {"d": "x"}}, "tags": ["p", "é"]}, {"a": None, "late": 2}]
    assert cells("\n".join(map(json.dumps, records)), "a.jsonl") == {
        "a.b": [1, None],
        "a.c.d": ["x", None],
        "tags": ['["p", "é"]', None],
        "late": [None, 2],
    }


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        json.dumps(WANTED),
        '{"count": 2, "result": {"items": [{"name": "Ann", "age": 31}, {"age": 45, "name": "Bob"}]}}',
        '```json\n// export\n{"name": "Ann", "age": 31},\n\n{"name": "Bob", "age": "45"},\n```',
    ],
)
def test_shapes_of_json(cells, content):
    assert cells(content, "a.json") == WANTED


def test_several_lists_are_a_question(asked, cells):
    content = '{"train": [{"x": 1}], "test": [{"x": 2}]}'
    assert asked(content, "a.json").option == "sheet"
    assert cells(content, "a.json", sheet="test") == {"x": [2]}


def test_a_single_record_with_a_list_in_it_is_one_row(cells):
    assert cells('{"q": "Why?", "turns": [{"x": 1}, {"x": 2}]}\n', "a.jsonl")["q"] == ["Why?"]


def test_parquet_keeps_a_named_index_and_flattens_structs(cells):
    frame = pd.DataFrame({"a": [{"b": 1}, {"b": 2}]}, index=pd.Index([7, 8], name="id"))
    assert cells(saved(frame.to_parquet), "a.parquet") == {"a.b": [1, 2], "id": [7, 8]}


def test_a_frame_keeps_its_values_and_is_not_changed():
    frame = pd.DataFrame(
        {
            0: np.array([1, 2], "int8"),
            "small": np.array([0.1, 0.2], "float32"),
            "gap": pd.array([1, None], "Int64"),
            "money": [decimal.Decimal("1.5"), None],
            "words": [" Male", "male"],
            "digits": ["1", "2"],
            "size": pd.Categorical(["S", "L"], ["S", "M", "L"], ordered=True),
            "grade": pd.Categorical([3, 1]),
            "flag": [True, None],
            "day": pd.to_datetime(["2024-01-31", None]),
            "mixed": [1, "a"],
            "huge": np.array([2**63, 1], "uint64"),
        },
        index=[9, 9],
    )
    before = frame.copy(deep=True)
    table = from_frame(frame, "mine")
    assert table.frame.iloc[0].tolist() == [
        *[1, float(np.float32(0.1)), 1, 1.5, " Male", "1", "S", 3, True, "2024-01-31", "1", str(2**63)]
    ]
    assert table.frame.dtypes.astype(str).tolist()[:4] == ["int64", "float64", "float64", "float64"]
    assert list(table.frame["size"].cat.categories) == ["S", "M", "L"]
    assert (table.kinds["grade"], table.kinds["day"], list(table.frame.index)) == ("category", "date", [0, 1])
    table.frame.iloc[0, 1] = 9
    pd.testing.assert_frame_equal(frame, before)
