import numpy as np
import pandas as pd
import pytest

from workbench.intake.reading import from_frame, read_table
from workbench.results.participants.case_flow import _not_read, flow_grid
from workbench.results.participants.characteristics import HIDDEN, OTHERS, characteristics


@pytest.fixture
def ward():
    """Synthetic patients."""
    random, size = np.random.default_rng(1), 400
    risk = random.beta(2, 5, size)
    return pd.DataFrame(
        {
            "age": np.where(np.arange(size) % 10, random.normal(70, 9, size), np.nan),
            "ward": ["Ann Lee’s room"] * 2 + [*random.choice(["A", "B", "C"], size - 2, p=(0.6, 0.3, 0.1))],
            "p": risk,
            "y": (random.random(size) < risk) * 1.0,
        }
    )


def texts(grid):
    return {row[0].text: [each.text for each in row[1:]] for row in grid.rows}


def test_every_row_is_counted_once_from_file_to_figure(build, ward):
    ward = ward.assign(w=np.where(ward.index < 7, 0, 2.0))
    ward.loc[5:14, "y"], ward.loc[12:19, "p"] = np.nan, np.nan
    evaluation = build(ward, scores=["p"], weight="w", names={"1": "died"}).evaluation()
    events = int(ward.y[20:].sum())
    assert texts(flow_grid(evaluation.supplied, evaluation.models)) == {
        "Rows read": ["400"],
        "Left out: a weight of 0": ["7"],
        "Left out: no true outcome": ["8"],
        "Unanswered by the model": ["5"],
        "Analysed": ["380"],
        "Events: “died”": [str(events)],
        "Analysed, by weight": ["760"],
        "Events, by weight": [str(2 * events)],
    }


def test_rows_that_the_reader_left_out_are_counted(tmp_path):
    (tmp_path / "a.csv").write_text("y,p\n1,0.9\n0,0.2\ny,p\n1,0.7\n0,0.4\ny,p\n1,0.6\n")
    assert list(_not_read(read_table(tmp_path / "a.csv"))) == [("Not read: repeated headings", 2)]


def test_the_table_agrees_with_pandas_by_outcome_and_beside_the_development_sample(build, ward):
    earlier = ward.drop(columns="p").head(250).assign(age=lambda each: each.age - 10)
    study = build(
        ward, scores=["p"], names={"1": "died", "0": "lived"}, training=from_frame(earlier, "earlier")
    )
    grid = characteristics(study.evaluation())[1]
    parts, found = (ward, ward[ward.y == 0], ward[ward.y == 1], earlier), texts(grid)
    assert grid.header[1:] == ("All", "lived", "died", "Development")
    assert found["age"] == [f"{each.age.median():.3g}" for each in parts]
    assert found["age: missing"] == [str(each.age.isna().sum()) for each in parts]
    assert found["ward: A"] == [str((each.ward == "A").sum()) for each in parts]
    assert found["Outcome: died"][::3] == [f"{each.y.sum():.0f}" for each in (ward, earlier)]


def test_shares_are_weighted_and_counts_are_not(build, ward):
    ward = ward.assign(w=np.where(ward.ward == "A", 5, 1))
    grid = characteristics(build(ward, scores=["p"], weight="w").evaluation())[1]
    cell = next(row[1] for row in grid.rows if row[0].text == "ward: A")
    count = (ward.ward == "A").sum()
    assert (cell.text, cell.detail) == (str(count), f"{5 * count / ward.w.sum():.1%}")


def test_no_small_group_is_named_counted_or_left_to_subtraction(build, ward):
    ward["sex"] = np.where(ward.y.cumsum().between(1, 2), "X", np.where(ward.index % 3, "F", "M"))
    ward.loc[ward[ward.y == 0].index[-20:], "sex"] = "X"
    found = texts(characteristics(build(ward, scores=["p"]).evaluation())[1])
    assert not any("Ann" in title for title in found) and "ward: C" not in found
    assert found[f"ward: {OTHERS}"][0] == str((~ward.ward.isin(["A", "B"])).sum())
    assert found["sex: X"][1:] == found["sex: M"][1:] == [HIDDEN] * 2 != found["sex: F"][1:]


def test_a_few_missing_values_are_told_of_but_not_counted(build, ward):
    ward = ward.assign(age=ward.age.fillna(70), ward=np.resize(["A", "A", "B"], len(ward)), pulse=ward.index)
    ward.loc[:1, ["age", "ward"]] = None
    found = texts(characteristics(build(ward, scores=["p"]).evaluation())[1])
    assert found["age: missing"] == found["ward: missing"] == found["ward: B"] == [HIDDEN] * 3
    assert found["ward: A"][0] == str((ward.ward == "A").sum())
    assert "pulse: missing" not in found and f"ward: {OTHERS}" not in found


def test_the_table_describes_the_selected_cases(build, ward):
    evaluation, chosen = build(ward, scores=["p"]).evaluation(), ward[ward.p > 0.3]
    found = texts(characteristics(evaluation, chosen.index.to_numpy())[1])
    assert found["Cases"] == [
        str(each) for each in (len(chosen), (chosen.y == 0).sum(), (chosen.y == 1).sum())
    ]
    assert found["age"][0] == f"{chosen.age.median():.3g}"
    assert not characteristics(evaluation, np.arange(4))[1].rows
