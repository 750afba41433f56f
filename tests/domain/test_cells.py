"""Cells keep their text, and a column's role decides how it is read. All data is synthetic."""

import json

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import of_kind
from workbench.domain.cells import Cells
from workbench.domain.labels import label_order
from workbench.domain.language.prompts import conversations
from workbench.intake.reading import read_table
from workbench.intake.reading.messages.values import numbers_rewritten
from workbench.tasks.label_matching import match
from workbench.workspace.study import Study


@pytest.mark.parametrize(
    "texts",
    [
        ["1.10", "1.1", "", "2", "2.0", "-0.50", ".5", "1e3", "0.00001", "1.234"],
        ["6%", "NA", "", "12.50%"],
        ["1,50", "2,5", "3"],
        ["Gold", "gold", " gold", "?", "", "a\xa0b"],
        ["31/01/2024", "1/2/2024", "-"],
        ["TRUE", "false", ""],
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_every_cell_comes_back_from_a_study_as_written(tmp_path, texts, suffix):
    frame, path = pd.DataFrame({"n": range(len(texts)), "x": texts}), tmp_path / f"cases{suffix}"
    if suffix == ".jsonl":
        path.write_text("\n".join(map(json.dumps, frame.to_dict("records"))))
    else:
        getattr(frame, {".csv": "to_csv", ".xlsx": "to_excel"}.get(suffix, "to_parquet"))(path, index=False)
    with Study.create(tmp_path / "s.study") as study:
        kept = study.keep(read_table(path))
    with Study.open(tmp_path / "s.study") as study:
        assert study.cells(kept).text("x").to_numpy(object, na_value="").tolist() == texts


def test_no_text_is_kept_where_the_reading_gives_it_back(tmp_path):
    numbers = {"i": range(50), "f": np.arange(50) + 1 / 3, "three": 1.234, "w": ["a", "b"] * 25}
    pd.DataFrame(numbers).to_csv(tmp_path / "a.csv", index=False)
    pd.DataFrame(numbers).to_excel(tmp_path / "a.xlsx", index=False)
    for name in ("a.csv", "a.xlsx"):
        table = read_table(tmp_path / name)
        assert not table.written and Cells.of(table).text("three")[0] == "1.234"


@pytest.mark.parametrize(
    ("labels", "classes", "codes"),
    [
        (["1.0", "0.0", "1"], ["0", "1"], [1, 0, 1]),
        (["yes", "NO", "Yes"], ["No", "Yes"], [1, 0, 1]),
        (["1", "2.5"], ["01", "2.50"], [0, 1]),
        (["1,0", "2,5"], ["01", "2.50"], [0, 1]),
        (["250.1", "250.10"], ["250.10", "401.9"], [-1, 0]),
        (["250", "250.0", "250.1"], ["250.0", "250", "250.1"], [1, 0, 2]),
        (["1.0", "01"], ["01", "1"], [1, 0]),
        (["aa", "Aa", "AA"], ["AA", "Aa", "aa"], [2, 1, 0]),
    ],
)
def test_labels_match_loosely_unless_one_side_tells_them_apart(labels, classes, codes):
    assert match(labels, classes, {}).tolist() == codes


@pytest.mark.parametrize("task", ["", "--task multiclass"])
def test_codes_that_are_equal_as_numbers_are_two_classes(saved, task):
    codes = ["250.1", "250.10", "401.9", "401.90"]
    ran = saved({"y": codes * 25, "p": ["250.1", "250.1", "401.9", "401.90"] * 25}, f"--predictions p {task}")
    assert ran.figure("accuracy").value == 0.75


def test_quantities_with_trailing_zeros_stay_quantities(saved):
    ran = saved({"y": [f"{n / 10:.2f}" for n in range(60)], "p": np.arange(60) / 10 + 0.5}, "--predictions p")
    assert ran.figure("mae").value == pytest.approx(0.5)


def test_versions_are_three_groups_also_after_reopening(saved, command, tmp_path):
    cases = {"y": [0, 1] * 60, "v": ["3.1", "3.10", "3.9"] * 40, "p": [0, 0, 0, 1, 1, 1] * 20}
    saved(cases, "--predictions p --group v", "--no-baselines --study s.study")
    figure = command("export s.study --results -", tmp_path).figure
    assert [figure("accuracy", group_by="v", group=v).value for v in ("3.1", "3.10", "3.9")] == [1, 0, 1]


@pytest.mark.parametrize("options", [["None", "2", "3.50"], ["10%", "N/A", "$5"], ["TRUE", "1/2/2020", "?"]])
def test_options_reach_the_prompt_as_written(command, tmp_path, options):
    rows = [[f"How many pears does box {n} hold today?", *options, "AB"[n % 2], "A"] for n in range(30)]
    rows[-1][1:4] = ["1", "2", "3"] if options[0] != "TRUE" else ["false", "25/2/2020", "x"]
    pd.DataFrame(rows, columns=["question", *"ABC", "answer", "m"]).to_csv(tmp_path / "c.csv", index=False)
    command("evaluate c.csv --outcome answer --predictions m --no-baselines --study s.study", tmp_path)
    with Study.open(tmp_path / "s.study") as study:
        asked = conversations(study.cases())[0].transcript()
    assert all(f" {option}\n" in asked for option in options)


def test_spellings_of_a_group_are_one_in_a_frame_too(figures):
    cases = pd.DataFrame({"y": [0, 1, 1] * 40, "p": [0, 1] * 60, "sex": ["F", "f", "F ", "M"] * 30})
    review = workbench.evaluate(cases, outcome="y", predictions="p", groups="sex", baselines=False)
    assert figures(review.results)("accuracy", group_by="sex", group="F").n == 90


def test_an_expected_percentage_is_marked_as_written(saved):
    cases = {
        "question": [f"A shop sold {n} of its 100 lamps. What percentage did it sell?" for n in range(30)],
        "y": [f"{n}%" for n in range(30)],
        "long": [f"Dividing and multiplying by a hundred, the answer is {n}%." for n in range(30)],
        "bare": [f"{n}%" for n in range(30)],
    }
    ran = saved(cases, "--predictions long --predictions bare")
    assert not of_kind(ran.messages, numbers_rewritten)
    assert [ran.figure("accuracy", name).value for name in ("long", "bare")] == [1, 1]


@pytest.mark.parametrize("labels", [["1,5", "2", "10,5"], ["5%", "25%", "100%"]])
def test_labels_that_are_written_numbers_sort_by_size(labels):
    assert sorted(labels, key=label_order) == labels
