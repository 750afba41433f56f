"""Next month's cases are read as the first were, and have the columns that the figures rest on."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import the
from workbench.domain.errors import Question
from workbench.workspace.cases.messages import new_cases_lack_columns
from workbench.workspace.study import Study

ROWS = np.arange(120)
CASES = pd.DataFrame(
    {"y": ROWS % 2, "p": (ROWS % 2) ^ (ROWS < 30), "Patient No": ROWS // 10, "sex": ["f", "m", "m"] * 40}
)
FIRST = (
    "--outcome y --predictions p --unit 'Patient No' --group sex --no-baselines --study s.study --results -"
)


@pytest.fixture
def first(command, tmp_path):
    CASES.assign(spare=1).to_csv(tmp_path / "a.csv", index=False)
    return command(f"evaluate a.csv {FIRST}", tmp_path)


def test_a_name_that_differs_in_case_or_spacing_is_the_same_column(first, command, tmp_path):
    CASES.set_axis(["Y", "P", "patient_no", "SEX"], axis=1).to_csv(tmp_path / "b.csv", index=False)
    again = command("run s.study --cases b.csv --results -", tmp_path)
    assert again.figure("accuracy").low == first.figure("accuracy").low < 0.6


@pytest.mark.parametrize("name", CASES.columns)
def test_a_missing_column_stops_the_run(first, command, tmp_path, name):
    CASES.drop(columns=name).to_csv(tmp_path / "b.csv", index=False)
    again = command("run s.study --cases b.csv", tmp_path)
    assert again.status == 2 and the(again.messages, new_cases_lack_columns)["columns"] == [name]


@pytest.mark.slow
def test_the_sheet_and_the_order_of_dates_are_remembered(command, tmp_path):
    def save(name, day, sheets=("Train", "Test")):
        with pd.ExcelWriter(tmp_path / name) as book:
            for sheet in sheets:
                CASES.assign(day=day, sheet=sheet).to_excel(book, sheet_name=sheet, index=False)

    def after(options):
        assert command(f"run s.study {options}", tmp_path).status == 0
        with Study.open(tmp_path / "s.study") as study:
            return study.cases().frame.loc[0, ["sheet", "day"]].tolist()

    save("a.xlsx", "31/01/2024")
    save("b.xlsx", "01/02/2024")
    save("c.xlsx", "01/03/2024", ["March"])
    command(f"evaluate a.xlsx --sheet Test {FIRST}", tmp_path)
    assert after("--cases b.xlsx") == ["Test", "2024-02-01"]
    assert after("--cases b.xlsx --date-order mdy --sheet Train") == ["Train", "2024-01-02"]
    assert after("--cases c.xlsx") == ["March", "2024-01-03"]
    given = {"outcome": "y", "predictions": "p", "baselines": False}
    with pytest.raises(Question):
        workbench.evaluate(tmp_path / "a.xlsx", **given)
    with pytest.warns(UserWarning):
        assert len(workbench.evaluate(tmp_path / "a.xlsx", reading={"sheet": "Test"}, **given).results)


def test_rows_to_skip_are_forgotten_where_the_titles_are_gone(command, tmp_path):
    (tmp_path / "a.csv").write_text("Title\n\n" + CASES.to_csv(index=False))
    CASES.to_csv(tmp_path / "b.csv", index=False)
    command(f"evaluate a.csv --skip-rows 2 {FIRST}", tmp_path)
    assert command("run s.study --cases b.csv --results -", tmp_path).figure("accuracy").n == 120
