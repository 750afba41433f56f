import numpy as np
import pandas as pd
import pytest

from tests.intake.test_row_matches import coarse, fine
from workbench.intake import column_guesses
from workbench.intake.duplicate_rows import row_hashes
from workbench.intake.reading import from_frame
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.fixture
def screen(tmp_path):
    def screen(frame):
        with Study.create(tmp_path / "s.study") as study:
            fill(study, from_frame(frame, "cases"), Request(outcome="y"))
            return study.setup

    return screen


def test_a_column_that_gives_away_the_outcome_is_withheld_and_noise_is_not(screen):
    cases, noise = fine(400), np.random.default_rng(1).normal(size=400)
    cases = cases.assign(
        days_in_arrears=cases.y * 9 + noise,
        closed_on=np.where(cases.y, noise, np.nan),
        letter=np.where(cases.y, "sent", "none"),
        useful=cases.y * 2 + noise,
        surname=[f"name {number}" for number in range(400)],
    )
    assert screen(cases).named("withheld") == ("days_in_arrears", "closed_on", "letter")


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "b", None], "binary"),
        (["Yes", "yes", "no"], "binary"),
        (["a", "b", "c"], "multiclass"),
        ([*range(50)] * 3, "multiclass"),
        ([0.5, 1, 2], "regression"),
        ([number**2 for number in range(20)], "regression"),
    ],
)
def test_the_task_is_guessed_from_the_outcomes(values, task):
    assert column_guesses.guess_task(pd.Series(values)) == task


def test_roles_are_guessed_from_names_and_values():
    frame = coarse(60).assign(id=range(60), patient_id=np.arange(60) // 2, y_pred=1, body_mass_index=25)
    columns = column_guesses.guess_columns(from_frame(frame, "cases"))
    roles = {column.name: column.role for column in columns if column.role != "input"}
    assert roles == {"id": "id", "patient_id": "unit", "y_pred": "answers"}
    assert column_guesses.guess_outcome(frame, columns) == "y"
    assert column_guesses.guess_groups(frame, columns) == ["age"]


@pytest.mark.parametrize("last", ["old_risk_2y", "New PD", "score"])
def test_a_risk_in_the_last_column_is_not_taken_for_the_outcome(last):
    frame = pd.DataFrame({"egfr": range(60), "relapsed": np.arange(60) % 2, last: np.linspace(0, 1, 60)})
    columns = column_guesses.guess_columns(from_frame(frame, "cases"))
    assert column_guesses.guess_outcome(frame, columns) == "relapsed"


def test_a_column_set_aside_for_its_name_is_mentioned(saved):
    ran = saved({"y": [1, 0], "p": [0.9, 0.2], "prob_of_rain": [0.1, 0.3]}, "--scores p", "")
    assert "not used by the simple methods: “prob_of_rain”." in ran.err


def test_a_rows_hash_is_the_same_in_a_table_that_several_threads_hash():
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=70_000), "n": np.arange(70_000)})
    some = [0, 32_767, 32_768, 69_999]
    assert row_hashes(frame, ["x", "n"])[some].tolist() == row_hashes(frame.iloc[some], ["x", "n"]).tolist()
