import re
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import workbench

CASES = pd.DataFrame({"x": [1, 2, 3, 4] * 10, "y": ["good", "good", "bad", "bad"] * 10})


@pytest.mark.slow
def test_the_documented_example_runs_and_its_study_opens_without_the_models(command, tmp_path, figures):
    page = (Path(__file__).parents[1] / "docs/reference/python.md").read_text(encoding="utf-8")
    names = {}
    with chdir(tmp_path):
        exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    expected = names["forest"].score(names["cases"].drop(columns="diagnosis"), names["cases"].diagnosis)
    assert figures(names["review"].results)("accuracy", "Forest").value == pytest.approx(expected)
    exported = command("export review.study --results -", tmp_path)
    assert exported.figure("accuracy", "Forest").value == pytest.approx(expected)
    assert (tmp_path / "review.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("cases", "arguments", "cause"),
    [
        (CASES, {}, "the argument `positive`"),
        (CASES.to_numpy(), {}, "as a pandas DataFrame"),
        (CASES, {"models": [LogisticRegression()]}, "a dict of names"),
        (CASES, {"positive": "bad", "groups": "sex"}, "no column named “sex”"),
        (CASES.assign(m=[0, 0, 1, 1] * 10), {"positive": "bad", "predictions": "m"}, "the argument `labels`"),
    ],
)
def test_bad_input_raises_input_error_with_the_remedy(cases, arguments, cause):
    with pytest.raises(workbench.InputError, match=cause):
        workbench.evaluate(cases, outcome="y", baselines=False, **arguments)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_failed_model_warns_and_the_callers_table_is_unchanged(figures):
    cases = CASES.copy()
    models = {"unfitted": LogisticRegression(), "coded": LogisticRegression().fit(cases[["x"]], cases.x > 2)}
    with pytest.warns(UserWarning, match="Failed: unfitted"):
        review = workbench.evaluate(
            cases, outcome="y", positive="bad", models=models, labels={1: "bad", 0: "good"}, baselines=False
        )
    assert figures(review.results)("accuracy", "coded").value == 1
    pd.testing.assert_frame_equal(cases, CASES)


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("groups", None),
        ("scores", CASES.x / 5),
        ("seed", 1.5),
        ("threshold", "half"),
        ("labels", ["a", "b"]),
        ("positive", ["bad"]),
        ("id", ["x"]),
        ("title", 3),
        ("baselines", None),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(argument, value):
    with pytest.raises(workbench.InputError, match=f"`{argument}` must be"):
        workbench.evaluate(CASES, outcome="y", **{argument: value})


def test_what_was_tidied_in_a_file_arrives_as_a_warning(tmp_path):
    CASES.assign(sex=["Male", "Male", "male", "Female"] * 10).to_csv(tmp_path / "t.csv", index=False)
    with pytest.warns(UserWarning) as caught:
        workbench.evaluate(tmp_path / "t.csv", outcome="y", positive="bad", scores="x", baselines=False)
    assert any("were merged" in str(each.message) for each in caught)
