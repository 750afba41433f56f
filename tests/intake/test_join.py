import pandas as pd
import pytest

from tests.messages import refused, the
from workbench.domain.errors import Question
from workbench.domain.table import Table
from workbench.intake.join import join_by_id, likely_ids
from workbench.intake.messages import joins
from workbench.intake.reading import from_frame
from workbench.intake.reading.messages.structure import no_header


def cases(**columns):
    return from_frame(pd.DataFrame(columns), "cases.csv")


def other(**columns):
    return from_frame(pd.DataFrame(columns), "model.csv")


def test_rows_follow_the_cases_and_every_mismatch_is_reported():
    ours = cases(id=[1, 2, 3, 3], label=["a", "b", "c", "c"])
    ours = Table(ours.frame, ours.kinds, ours.name, notes=(no_header(),))
    theirs = other(case=[3, 9, 1, 1], label=["z", "y", "x", "x"], ok=[True, True, False, False])
    table = join_by_id(ours, theirs, "id", "case")
    assert (table.name, list(table.kinds)) == ("cases.csv", ["id", "label", "model.label", "ok"])
    assert table.frame["model.label"].dropna().to_dict() == {0: "x", 2: "z", 3: "z"}
    assert table.frame["ok"].dtype == "boolean"
    assert table.notes[0] == no_header()
    for kind, file, named in (
        (joins.unmatched_cases, "model.csv", "2"),
        (joins.unmatched_rows, "model.csv", "9"),
        (joins.repeated_row_ids, "model.csv", "1"),
        (joins.repeated_case_ids, "cases.csv", "3"),
    ):
        assert the(table.notes, kind) == {"file": file, "count": 1, "ids": [named]}


@pytest.mark.parametrize("ids", [["8", "7"], [8.0, 7.0], ["8.0", " 7"], ["008", "007"]])
def test_ids_match_across_spellings(ids):
    assert join_by_id(cases(id=[7, 8]), other(id=ids, p=[0.8, 0.7]), "id", "id").frame["p"].tolist() == [
        0.7,
        0.8,
    ]


@pytest.mark.parametrize("ids", [["aB", "Ab"], ["07", "7"], [2**53, 2**53 + 1]])
def test_distinct_ids_stay_distinct(ids):
    table = join_by_id(cases(id=ids), other(id=ids[::-1], p=[2, 1]), "id", "id")
    assert table.frame["p"].tolist() == [1, 2]


def test_blank_ids_match_nothing():
    table = join_by_id(cases(id=[1, None]), other(id=[None, None, 1], p=[5, 6, 7]), "id", "id")
    assert table.frame["p"].dropna().to_dict() == {0: 7}


def test_images_match_by_the_end_of_their_path():
    ours = Table(pd.DataFrame({"image": ["/x/cat/1.png", "/x/dog/1.png"]}), {"image": "image"}, "x")
    theirs = other(file=["dog/1.png", "cat/1.png"], p=[2, 1])
    assert join_by_id(ours, theirs, "image", "file").frame["p"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("theirs", "column", "kind", "fields"),
    [
        (other(id=[1, 1], p=[0.1, 0.2]), "id", joins.conflicting_rows, {"ids": ["1"]}),
        (other(id=[5, 6], p=[0.1, 0.2]), "id", joins.no_id_matches, {"file": "model.csv"}),
        (other(id=[None, None], p=[0.1, 0.2]), "id", joins.no_id_matches, {"file": "model.csv"}),
        (other(id=[1, 2]), "key", joins.no_id_column, {"column": "key"}),
    ],
)
def test_refusals(theirs, column, kind, fields):
    with refused(kind, **fields) as caught:
        join_by_id(cases(id=[1, 2]), theirs, "id", column)
    assert not isinstance(caught.value, Question)


def test_likely_ids():
    ours = cases(age=[1, 2, 3], loan_id=[11, 12, 13], y=[0, 1, 1])
    assert likely_ids(ours, other(age=[3, 2, 1], ID=["13", "12", "11"])) == ("loan_id", "ID")
    assert likely_ids(ours, other(rank=[3, 2, 1], y=[1, 0, 1])) is None
    assert likely_ids(cases(ref=["a", "b", "c"]), other(case=["c", "a", "b"])) == ("ref", "case")


def test_row_numbers_and_outcomes_are_not_taken_for_ids():
    columns = {"Unnamed: 0": [0, 1, 2], "price": [120, 340, 560]}
    assert likely_ids(cases(**columns), other(**columns)) is None
