"""Cases and models that do not quite agree on spellings, names or copies."""

import shutil

import joblib
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from tests.messages import has
from workbench.domain.cases import Cases
from workbench.domain.setup import Column, Setup
from workbench.findings.messages.comparison import auc_undefined
from workbench.intake.messages.screening import copies_left_out, trained_on_left_out
from workbench.workspace.models.saved_outputs import suggestions


@pytest.mark.parametrize("blank", [np.nan, "?"])
@pytest.mark.slow
def test_the_original_adult_file_gives_the_figures_of_the_tidy_one(command, shared_data, tmp_path, blank):
    training, cases = (
        pd.read_csv(shared_data / "adult" / name).fillna({"occupation": blank})
        for name in ("train.csv", "test.csv")
    )
    columns = ["education_num", "occupation"]
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["occupation"]), remainder="passthrough"),
        LogisticRegression(max_iter=300),
    )
    joblib.dump(model.fit(training[columns], training.income), tmp_path / "m.joblib")
    shutil.copyfile(shared_data / "adult" / "adult.test", tmp_path / "adult.test")
    line = "evaluate adult.test --outcome column15 --positive '>50K' --model m.joblib --trust --no-baselines"
    figure = command(f"{line} --columns m=column5,column7 --results -", tmp_path).figure
    assert figure("accuracy").value == pytest.approx(model.score(cases[columns], cases.income))


@pytest.mark.slow
def test_copied_images_are_found_under_other_paths(command, tmp_path):
    random = np.random.default_rng(0)
    for name in ("no", "yes"):
        (tmp_path / "cases" / name).mkdir(parents=True)
        for number in range(15):
            Image.fromarray(random.integers(0, 255, (8, 8, 3), dtype=np.uint8)).save(
                tmp_path / "cases" / name / f"{number}.png"
            )
    shutil.copytree(tmp_path / "cases", tmp_path / "training")
    for number in range(10):
        (tmp_path / "training" / "no" / f"{number}.png").unlink()
    for number in range(5):
        shutil.copyfile(
            tmp_path / "cases" / "no" / f"{number}.png", tmp_path / "cases" / "no" / f"again {number}.png"
        )
    said = command("evaluate cases --outcome label --train training", tmp_path).messages
    assert has(said, trained_on_left_out, count=20, total=35) and has(said, copies_left_out, count=5)


@pytest.mark.slow
def test_xgboost_is_told_its_code_for_missing(command, tmp_path):
    xgboost = pytest.importorskip("xgboost")
    x = np.random.default_rng(0).choice([1.0, 20.0, 40.0], 300)
    cases = pd.DataFrame({"x": x, "y": (x == 20).astype(int)})
    xgboost.XGBClassifier(missing=20, n_estimators=10).fit(cases[["x"]], cases.y).save_model(
        tmp_path / "m.json"
    )
    cases.to_csv(tmp_path / "cases.csv", index=False)
    line = "evaluate cases.csv --outcome y --model m.json --no-baselines --results -"
    assert command(line, tmp_path).figure("accuracy").value < 1
    assert command(f"{line} --setting m.missing=20", tmp_path).figure("accuracy").value == 1


def test_percentages_per_class_are_probabilities(saved):
    columns = {
        "y": ["cat", "dog", "bird"],
        "p_cat": [70, 10, 50],
        "p_dog": [20, 80, 20],
        "p_bird": [10, 10, 30],
    }
    figure = saved(columns, "--probabilities p_cat,p_dog,p_bird").figure
    assert figure("log_loss").value == pytest.approx(-np.log([0.7, 0.8, 0.3]).mean())


def test_one_column_per_class_is_offered_as_a_model():
    frame = pd.DataFrame(1 / 3, range(3), ["age", "p_Dog", "p_cat", "p_bird"])
    columns = (
        *(Column(name=n, kind="number") for n in frame),
        Column(name="y", kind="category", role="outcome"),
    )
    cases = Cases(frame.assign(y=["bird", "cat", "dog"]), Setup(task="multiclass", columns=columns))
    [(_, loader, settings)] = suggestions(cases)
    assert (loader, settings) == ("saved-probabilities", {"probabilities": ["p_bird", "p_cat", "p_Dog"]})


def test_the_summary_says_why_auc_is_not_the_main_measure(saved):
    ran = saved(
        {"y": [0, 1] * 20, "p": [0.2, 0.7] * 20, "said": [0, 1] * 20},
        "--scores p --predictions said",
        "--no-baselines",
    )
    assert has(ran.messages, auc_undefined, models=["said"])
