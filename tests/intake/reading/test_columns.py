import numpy as np
import pandas as pd
import pytest

from tests.messages import the
from workbench.domain.cells import Cells
from workbench.intake.reading import as_numbers
from workbench.intake.reading.messages import questions, values


def column(values, name="x", separator="\t"):
    return f"n{separator}{name}\n" + "".join(
        f'{n}{separator}"{value}"\n' for n, value in enumerate(values, 10)
    )


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1\u202f234,5", "1 000"], [1234.5, 1000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["7%", "12.5 %"], [0.07, 0.125]),
        (["$1,200", "-$3", "($4.50)", "$-1"], [1200, -3, -4.5, -1]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["EUR 5", "6 EUR"], [5, 6]),
        (["−5", "+3", "１２", "4-"], [-5, 3, 12, -4]),
        (["1E-3", "1,5e-2", "0"], [0.001, 0.015, 0]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["1", "NA", "n/a", "null", "?", "#DIV/0!", ""], [1, *[None] * 6]),
        (["1", "-inf", "Infinity"], [1, -np.inf, np.inf]),
    ],
)
def test_spellings_of_numbers(cells, texts, numbers):
    assert cells(column(texts))["x"] == numbers


@pytest.mark.parametrize(
    "texts",
    [
        ["007", "12"],
        ["12345678901234567890123", "1"],
        ["0x1F", "0x20"],
        ["1.2.10", "1.3.11"],
        ["(1)", "(2)"],
        ["NA", "None", "null"],
        ["nan", "inf"],
        ["$5", "€5"],
        ["10²", "5"],
    ],
)
def test_codes_and_names_stay_as_written(cells, texts):
    assert cells(column(texts))["x"] == texts


def test_long_ids_are_never_rounded(cells):
    assert cells(column([2**53 + 1, 5]))["x"] == [2**53 + 1, 5]
    assert cells(column([2**53 + 1, ""]))["x"] == [str(2**53 + 1), None]


def test_types_are_those_of_pandas(read, tmp_path):
    table = read("i,f,whole,gap,b,none\n1,0.1,1.0,1,True,\n-2,1e-300,2.0,,FALSE,\n")
    pd.testing.assert_frame_equal(table.frame, pd.read_csv(tmp_path / "cases.csv"))
    assert read(column(["true", "", "false"])).frame["x"].dtype == "boolean"
    table.frame.loc[0, ["i", "f"]] = 5


def test_na_is_a_name_among_groups(cells):
    assert cells(column(["A", "A", "NA", ""]))["x"] == ["A", "A", "NA", None]


def test_a_stray_word_among_measurements_is_a_blank_that_keeps_its_text(read):
    table = read(column([*range(40), "approx 12", *range(40)]))
    stray = the(table.notes, values.strays_blank)
    assert (stray["cells"], stray["rows"]) == (["approx 12"], [42])
    assert (table.kinds["x"], table.frame["x"].count()) == ("number", 80)
    assert Cells.of(table).column("x", "label")[40] == "approx 12"


def test_a_word_among_a_few_numbers_is_one_more_category(read):
    table = read(column([0, 1, 2, "3+"] * 20))
    assert the(table.notes, values.mostly_numbers)["cells"] == ["3+"]
    numbers, unreadable = as_numbers(table.frame["x"])
    assert (numbers.dtype, numbers.count(), unreadable) == ("float64", 60, ["3+"])


def test_as_numbers_keeps_the_index_and_reads_codes():
    numbers, unreadable = as_numbers(pd.Series(["007", None, "n/a", "1,5"], index=[5, 6, 7, 8]))
    pd.testing.assert_series_equal(numbers, pd.Series([7, np.nan, np.nan, 1.5], index=[5, 6, 7, 8]))
    assert unreadable == []
    assert as_numbers(pd.Series([None], dtype="str"))[0].isna().all()
    assert as_numbers(pd.Series([True, None], dtype="boolean"))[0].count() == 1


@pytest.mark.parametrize(
    ("content", "point", "comma"),
    [(column(["1,234", "5,678"]), 1234, 1.234), (column(["1.234", "950"], separator=";"), 1.234, 1234)],
)
def test_a_doubtful_mark_is_asked_about(asked, cells, content, point, comma):
    question = asked(content)
    assert question.option == "decimal"
    assert the([question], questions.which_decimal_mark)["row"] == 2
    assert [cells(content, decimal=value)["x"][0] for value, _ in question.choices] == [point, comma]


def test_other_columns_settle_the_mark_and_the_order(cells):
    assert cells("a;b\n1.234;0,5\n")["a"] == [1234]
    assert cells("a;b\n1.234;0.5\n")["a"] == [1.234]
    assert cells("a,b\n01/02/2024,12/31/2024\n")["a"] == ["2024-01-02"]


@pytest.mark.parametrize(
    "text",
    [
        *["2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "2024/1/31", "31 Jan 2024", "31-Jan-24"],
        *["January 31st, 2024", "31. Januar 2024", "2024年1月31日", "2024-01-31T00:00:00"],
    ],
)
def test_spellings_of_dates(read, text):
    table = read(column([text, ""]))
    assert (table.frame["x"][0], table.kinds["x"]) == ("2024-01-31", "date")


def test_times_and_zones_are_kept(cells):
    assert cells(column(["1/31/2024 12:05 AM", "2024-01-31T13:05:09.250Z"]))["x"] == [
        "2024-01-31 00:05:00",
        "2024-01-31 13:05:09.25+00:00",
    ]


def test_a_doubtful_date_is_asked_about(asked, cells):
    content = column(["01/02/2024", "03/04/2024"])
    assert asked(content).choices == (
        ("dmy", "Day first: 1 February 2024"),
        ("mdy", "Month first: 2 January 2024"),
    )
    assert cells(content, date_order="mdy")["x"] == ["2024-01-02", "2024-03-04"]


def test_an_impossible_date_is_named(read):
    stray = the(read(column(["2024-01-01", "2024-01-02", "2024-02-30"])).notes, values.mostly_dates)
    assert (stray["cells"], stray["rows"]) == (["2024-02-30"], [4])


def test_spellings_of_a_label_are_merged_to_the_commonest(read):
    table = read(column(["Male", "male ", "Male", "MALE", "Not  given", "Not given", "Zoe\u0308", "Zoë"]))
    assert table.frame["x"].value_counts().to_dict() == {"Male": 4, "Not given": 2, "Zoë": 2}
    assert ("male", "Male") in the(table.notes, values.spellings_merged)["changes"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("x", ["AA", "Aa", "aa", "AA"]),
        ("x", ["x7Kq", "X7kq", "x7Kq"]),
        ("user_id", ["abcd", "ABCD", "abcd"]),
        ("x", ["The film was very good", "the film was very good", "It was not for me"]),
    ],
)
def test_case_is_kept_where_it_may_matter(cells, name, texts):
    assert cells(column(texts, name))[name] == texts


def test_image_paths_start_from_the_tables_folder(read, tmp_path):
    (tmp_path / "pics").mkdir()
    (tmp_path / "pics" / "a.PNG").touch()
    table = read(column(["pics\\a.PNG", "pics/lost.png"]))
    assert (table.kinds["x"], table.frame["x"][0]) == ("image", str(tmp_path / "pics" / "a.PNG"))
    assert the(table.notes, values.some_images_missing)["cell"] == "pics/lost.png"
    assert read(column(["elsewhere.png"])).kinds["x"] != "image"


@pytest.mark.parametrize("beyond", [">230", "> 230", "≥230", ">=230", "230+", "over 230", "<230"])
@pytest.mark.parametrize("times", [1, 40])
def test_a_value_beyond_a_limit_is_not_dropped(read, beyond, times):
    table = read(column([*range(30), *[beyond] * times]))
    assert table.frame["x"].tolist() == [*range(30), *[230] * times]
    assert the(table.notes, values.read_at_limit)["count"] == times
    assert Cells.of(table).text("x").iloc[-1] == beyond


def test_a_limit_among_a_few_numbers_names_a_class(cells):
    assert cells(column(["1", "2", "3+"] * 10))["x"][:3] == ["1", "2", "3+"]


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["Yes", "Y", "y", "No", "N", "NO"], 2),
        (["Female", "F", "f", "M", "male", "Unknown"], 3),
        (["POS", "Positive", "neg", "negative"], 2),
        (["N", "S", "E", "W", "No"], 5),
    ],
)
def test_an_initial_is_the_word_beside_it(cells, texts, labels):
    assert len(set(cells(column(texts * 5))["x"])) == labels


def test_the_word_names_the_label_even_where_its_initial_is_commoner(cells):
    assert set(cells(column(["Yes", "Yes", "Y", "No", "N", "N"]))["x"]) == {"Yes", "No"}


def test_a_few_words_among_many_dates_are_blank(read):
    table = read(column([*(f"{day}/01/2024" for day in range(1, 29)), "pending", "31/02/2024"]))
    assert (table.kinds["x"], table.frame.x[27], table.frame.x.isna().sum()) == ("date", "2024-01-28", 2)
    assert the(table.notes, values.not_dates)["count"] == 2
