import pandas as pd
import pytest

from workbench.intake.reading import read_table

WITHOUT_HEADER = {"sentiment": 1000, "mgsm": 250}


@pytest.mark.slow
def test_every_table_has_all_its_rows_and_numbers(shared_data):
    paths = [path for path in shared_data.rglob("*") if path.suffix in (".csv", ".tsv", ".txt", ".jsonl")]
    assert paths
    for path in paths:
        frame = read_table(path).frame
        if path.parent.name in WITHOUT_HEADER:
            assert frame.shape == (WITHOUT_HEADER[path.parent.name], 2), path
            assert frame["column2"].dtype == "int64", path
        elif path.suffix == ".jsonl":
            assert len(frame) == len(path.read_bytes().splitlines()), path
        else:
            wanted = pd.read_csv(path, sep=";" if "student" in path.name else ",")
            assert frame.shape == wanted.shape, path
            numbers = wanted.select_dtypes("number")
            pd.testing.assert_frame_equal(frame[numbers.columns], numbers, check_exact=True)


@pytest.mark.slow
def test_the_original_census_file_matches_the_tidied_one(shared_data):
    original, tidied = (read_table(shared_data / "adult" / name).frame for name in ("adult.test", "test.csv"))
    assert original.shape == (16_281, 15)
    assert (original.select_dtypes("number").to_numpy() == tidied.select_dtypes("number").to_numpy()).all()
    assert original["column10"].tolist() == tidied["sex"].tolist()


def test_77_intents_are_a_category(shared_data):
    table = read_table(shared_data / "banking77" / "test.csv")
    assert table.kinds == {"text": "text", "category": "category"}
    assert table.frame["category"].nunique() == 77
