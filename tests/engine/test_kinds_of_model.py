import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
import skops.io
from PIL import Image
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from workbench.storage.tables import load_thumbnails
from workbench.workspace.study import Study

pytestmark = pytest.mark.filterwarnings("ignore")

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PLUGINS = """
from workbench.sdk import Perturbation, Scorer

class Negate(Perturbation):
    name = "negate"

    def apply(self, values, profile, amount, draws):
        return -values

class Cost(Scorer):
    name = "cost"
    higher_is_better = False

    def score(self, outcomes, answers):
        return 5.0 * ((outcomes == "1") & (answers == "0")) + ((outcomes == "0") & (answers == "1"))

class Faulty(Scorer):
    name = "faulty"

    def score(self, outcomes, answers):
        raise ValueError("no luck")
"""


@pytest.fixture
def cases():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.normal(size=300).round(2) for name in ("income", "debt")})
    frame["job"] = random.choice(["clerk", "nurse", "smith"], 300)
    return frame.assign(
        y=(frame.income - frame.debt + (frame.job == "nurse") + random.normal(size=300) > 0) * 1
    )


@pytest.mark.slow
def test_files_of_every_kind_give_their_own_librarys_figures(command, tmp_path, cases, monkeypatch, pdf_text):
    skl2onnx, xgboost, lightgbm = map(pytest.importorskip, ("skl2onnx", "xgboost", "lightgbm"))
    pytest.importorskip("onnxruntime")
    inputs, numbers = cases.drop(columns="y"), cases[["debt", "income"]]
    columns = make_column_transformer((OneHotEncoder(), ["job"]), (StandardScaler(), ["income", "debt"]))
    pipeline = make_pipeline(columns, LogisticRegression()).fit(inputs, cases.y)
    with monkeypatch.context() as patch:
        patch.setattr("sklearn.base.__version__", "1.1.0")
        joblib.dump(pipeline, tmp_path / "a.joblib")
    skops.io.dump(pipeline, tmp_path / "b.skops")
    example = inputs.astype({"income": "float32", "debt": "float32", "job": object})
    (tmp_path / "c.onnx").write_bytes(skl2onnx.to_onnx(pipeline, example).SerializeToString())
    first = xgboost.XGBClassifier(n_estimators=5, n_jobs=1).fit(numbers, cases.y)
    first.save_model(tmp_path / "d.json")
    second = lightgbm.LGBMClassifier(n_estimators=5, n_jobs=1, verbose=-1).fit(numbers, cases.y)
    second.booster_.save_model(tmp_path / "e.txt")
    cases.to_csv(tmp_path / "cases.csv", index=False)

    files = "".join(f" --model {name}" for name in ("a.joblib", "b.skops", "c.onnx", "d.json", "e.txt"))
    options = "--outcome y --group job --scenario entry-errors=1 --no-baselines --trust --results -"
    options += " --assume version:a=yes"
    ran = command(f"evaluate cases.csv {files} {options} --report r.pdf", tmp_path)
    assert ran.status == 0, ran.err
    # The first was saved by another scikit-learn.
    assert all(
        "1.1.0" in text and sklearn.__version__ in text for text in (ran.err, pdf_text(tmp_path / "r.pdf"))
    )
    for name, model, given in (("a", pipeline, inputs), ("d", first, numbers), ("e", second, numbers)):
        assert ran.figure("auc", name).value == approx(
            roc_auc_score(cases.y, model.predict_proba(given)[:, 1])
        )
        assert ran.figure("accuracy", name).value == approx(model.score(given, cases.y))
    own = ran.figure.table.query("versus == ''").set_index("model").value
    np.testing.assert_array_equal(own["a"], own["b"])
    np.testing.assert_allclose(own["a"], own["c"], atol=1e-3)


@pytest.mark.slow
def test_a_users_scorer_and_scenario_step_are_used(command, tmp_path, home, cases):
    (home / "plugins").mkdir()
    (home / "plugins" / "ours.py").write_text(PLUGINS)
    (tmp_path / "m.py").write_text("def predict(cases):\n    return (cases.income > 0.005).astype(int)\n")
    cases.to_csv(tmp_path / "cases.csv", index=False)
    options = "--outcome y --model m.py --scenario entry-errors=1 --no-baselines --trust --study s.study"
    command(f"evaluate cases.csv {options}", tmp_path)
    with Study.open(tmp_path / "s.study") as study:
        (scenario,) = study.setup.scenarios
        steps = (scenario.steps[0].but(plugin="negate"),)
        study.change(study.setup.but(scenarios=(scenario.but(steps=steps),)))
    figure, said = command("run s.study --trust --results -", tmp_path).figure, cases.income > 0
    assert figure("cost").value == approx((5 * (cases.y & ~said) + (1 - cases.y) * said).mean())
    assert figure("accuracy", scenario="entry-errors").value == accuracy_score(cases.y, cases.income < 0)
    assert figure("flip_rate", scenario="entry-errors").value == approx((cases.income != 0).mean())
    assert figure("faulty").note and "no luck" not in figure("faulty").note


@pytest.mark.slow
def test_images_in_a_folder_per_class_are_evaluated_and_kept_as_thumbnails(command, tmp_path):
    random = np.random.default_rng(0)
    for name, colour in (("red", (150, 0, 0)), ("blue", (0, 0, 150)), ("green", (0, 150, 0))):
        (tmp_path / "pictures" / name).mkdir(parents=True)
        for number in range(10):
            pixels = (random.integers(100, size=(12, 12, 3)) + colour).astype("uint8")
            Image.fromarray(pixels).save(tmp_path / "pictures" / name / f"{number}.png")
    (tmp_path / "m.py").write_text(
        "from PIL import Image\n\ndef predict(cases):\n"
        "    pixels = [Image.open(path).getpixel((0, 0)) for path in cases.iloc[:, 0]]\n"
        "    return ['red' if pixel[0] >= 150 else 'blue' for pixel in pixels]\n"
    )
    ran = command(
        "evaluate pictures --outcome label --model m.py --trust --results - --study s.study", tmp_path
    )
    assert ran.figure("accuracy").value == approx(2 / 3)
    assert ran.figure("accuracy", "baseline:linear").value == 1
    with Study.open(tmp_path / "s.study") as study:
        assert len(load_thumbnails(study.file, study.setup.cases)) == 30


@pytest.mark.slow
def test_a_hugging_face_classifier_runs_beside_the_word_count_baseline(command, shared_data, tmp_path):
    hub = pytest.importorskip("huggingface_hub", reason="needs the huggingface extra")
    try:
        hub.hf_hub_download(SST2, "config.json")
    except Exception:
        pytest.skip("the model cannot be downloaded")
    lines = (shared_data / "sentiment" / "yelp_labelled.txt").read_text(encoding="utf-8").splitlines(True)
    (tmp_path / "some.txt").write_text("".join(lines[:40]), encoding="utf-8")
    (tmp_path / "rest.txt").write_text("".join(lines[40:]), encoding="utf-8")
    options = "--no-header --outcome column2 --match NEGATIVE=0 --match POSITIVE=1 --train rest.txt"
    figure = command(f"evaluate some.txt --model {SST2} {options} --results -", tmp_path).figure
    assert figure("accuracy").value > 0.85
    assert 0.75 < figure("auc", "baseline:linear").value < figure("auc").value
