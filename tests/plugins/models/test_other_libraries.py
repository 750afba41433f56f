"""statsmodels, CatBoost and MLflow folders, against each library's own answers on synthetic loans."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from plugins.models import messages
from tests.messages import refused
from workbench.sdk import check_model, library_messages
from workbench.sdk.booster_training import catboost_had_offset

pytestmark = pytest.mark.slow


def answers(model, cases):
    cases = cases[list(model.info.inputs)] if model.info.inputs else cases
    check_model(model, cases)
    found = model.predict(cases)
    return found.numbers if found.probabilities is None else found.probabilities


@pytest.fixture
def table(loans):
    cases, outcomes = loans
    counts = np.random.default_rng(1).poisson(cases.age / 20)
    return cases.assign(**outcomes, y=(outcomes["binary"] == "yes") * 1, visits=counts)


@pytest.mark.parametrize("remove_data", [False, True])
def test_statsmodels_results_answer_as_statsmodels_does(load, table, tmp_path, remove_data):
    import statsmodels.api as sm
    import statsmodels.formula.api as smf
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    plain = table[["income", "age"]]
    first, last = sm.add_constant(plain), sm.add_constant(plain, prepend=False)
    graded = table.multiclass.astype(pd.CategoricalDtype(["low", "medium", "high"], ordered=True))
    for model, given, classes in (
        (sm.Logit(table.y, first), first, [0, 1]),
        (sm.Probit(table.y, last), last, [0, 1]),
        (sm.OLS(table.regression, plain), plain, None),
        (sm.OLS(table.regression.to_numpy(), first.to_numpy()), first, None),
        (sm.Poisson(table.visits, first), first, None),
        (sm.NegativeBinomial(table.visits, first), first, None),
        (sm.MNLogit(table.multiclass, first), first, ["high", "low", "medium"]),
        (OrderedModel(graded, plain, distr="logit"), plain, ["low", "medium", "high"]),
        (smf.logit("y ~ np.log(age) + income + job + C(branch)", table), table, [0, 1]),
        (smf.glm("binary ~ income + job", table, family=sm.families.Binomial()), table, ["yes", "no"]),
    ):
        results = model.fit()
        expected = np.asarray(results.predict(given))
        results.save(tmp_path / "m.pickle", remove_data=remove_data)
        opened = load(tmp_path / "m.pickle")
        found = answers(opened, table if opened.info.inputs else plain)
        assert opened.info.classes == classes
        np.testing.assert_allclose(found[:, 1] if found.ndim > expected.ndim else found, expected)
    assert (found[table.binary == "yes", 0] > 0.5).mean() > 0.8

    for model, kind in (
        (sm.Poisson(table.visits, first, exposure=table.age), library_messages.needs_offset),
        (sm.Logit(table.y, first, offset=table.age / 99), library_messages.needs_offset),
        (sm.GLM(table.visits, first, sm.families.Poisson(), table.age / 99), library_messages.needs_offset),
        (smf.ols("np.log(age) ~ income", table), library_messages.transformed_outcome),
        (sm.tsa.AutoReg(table.age, 1), library_messages.unknown_regression),
    ):
        model.fit().save(tmp_path / "m.pickle", remove_data=remove_data)
        with refused(kind):
            load(tmp_path / "m.pickle")


@pytest.mark.parametrize("loss", ["Logloss", "MultiClass", "RMSE", "Poisson"])
def test_catboost_answers_as_catboost_does(load, loans, table, tmp_path, loss):
    catboost = pytest.importorskip("catboost")
    cases, outcome = loans[0], {"Logloss": "binary", "MultiClass": "multiclass"}.get(loss)
    kind = catboost.CatBoostClassifier if outcome else catboost.CatBoostRegressor
    trees = kind(iterations=8, loss_function=loss, thread_count=1, verbose=0, allow_writing_files=False)
    trees.fit(cases, table[outcome or "visits"], cat_features=["job", "branch"])
    expected = trees.predict_proba(cases) if outcome else trees.predict(cases)
    trees.save_model(str(tmp_path / "m"))
    trees.save_model(str(tmp_path / "m.json"), format="json", pool=catboost.Pool(cases, cat_features=[2, 3]))
    (tmp_path / "m.pkl").write_bytes(pickle.dumps(trees))
    for name in ("m", "m.json", "m.pkl"):
        model = load(tmp_path / name)
        np.testing.assert_allclose(answers(model, cases.astype({"branch": float})), expected)
        assert model.info.classes == (trees.classes_.tolist() if outcome else None)
    (tmp_path / "m").write_bytes((tmp_path / "m").read_bytes()[:900])
    with refused(messages.file_damaged):
        load(tmp_path / "m")


@pytest.mark.parametrize(
    ("learnt", "given"),
    [
        ([False, True], [0, 1]),
        (["1.0", "2.0"], [1, 2]),
        (["0", "1"], [False, True]),
        (["A", "B"], ["a", "b"]),
    ],
)
def test_catboost_is_given_categories_as_it_learnt_them(load, table, tmp_path, learnt, given):
    catboost = pytest.importorskip("catboost")
    flag = np.where(np.arange(len(table)) % 5, table.y, 1 - table.y)
    trained, cases = (table[["age"]].assign(flag=np.array(each)[flag]) for each in (learnt, given))
    trees = catboost.CatBoostClassifier(8, thread_count=1, verbose=0, allow_writing_files=False)
    trees.fit(trained, table.y, cat_features=["flag"]).save_model(str(tmp_path / "m"))
    np.testing.assert_allclose(answers(load(tmp_path / "m"), cases), trees.predict_proba(trained))


def test_catboost_trained_from_a_baseline_waits_for_its_column(command, tmp_path):
    catboost = pytest.importorskip("catboost")
    random = np.random.default_rng(0)
    cases = pd.DataFrame({"age": random.normal(size=2_000), "years": random.lognormal(0, 1, 2_000)})
    cases["y"] = random.poisson(3 * cases.years * np.exp(cases.age / 2)) + 0.0
    pool = catboost.Pool(cases[["age"]], cases.y, baseline=np.log(cases.years))
    quiet = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}
    trees = catboost.CatBoostRegressor(40, 0.2, loss_function="Poisson", **quiet).fit(pool)
    trees.save_model(str(tmp_path / "m.cbm"))
    cases.to_csv(tmp_path / "c.csv", index=False)
    line = "evaluate c.csv --outcome y --task regression --model m.cbm --no-baselines --results -"
    assert "offset:m" in command(line, tmp_path).err
    found = command(f"{line} --assume offset:m=log(years)", tmp_path).figure("mae").value
    assert found == pytest.approx(np.abs(trees.predict(pool) - cases.y).mean(), rel=1e-5)


@pytest.mark.parametrize("loss", ["RMSE", "MAE", "Logloss", "Poisson"])
@pytest.mark.parametrize("trained_from_one", [False, True])
def test_catboost_shows_a_baseline_that_is_not_among_the_cases(tmp_path, loss, trained_from_one):
    catboost = pytest.importorskip("catboost")
    random = np.random.default_rng(0)
    age, start = random.normal(size=1_000), np.log(random.uniform(0.1, 1, 1_000))
    y = {
        "Logloss": age + start > random.logistic(size=1_000),
        "Poisson": random.poisson(np.exp(age / 2 + start - 1)),
    }
    pool = catboost.Pool(
        age[:, None], y.get(loss, age + start) * 1, baseline=start if trained_from_one else None
    )
    quiet = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}
    trees = catboost.CatBoost({"iterations": 3, "learning_rate": 0.05, "loss_function": loss} | quiet)
    trees.fit(pool).save_model(path := str(tmp_path / "m.cbm"))
    assert bool(catboost_had_offset(catboost.CatBoost().load_model(path), loss)) == trained_from_one


@pytest.mark.parametrize("trained_from_one", [False, True])
def test_catboost_shows_a_baseline_that_lowers_the_loss_less_than_a_first_tree_might(trained_from_one):
    catboost = pytest.importorskip("catboost")
    age, start, luck = np.random.default_rng(0).normal(size=(3, 2_000))
    trees = catboost.CatBoostClassifier(3, 0.3, thread_count=1, verbose=0, allow_writing_files=False)
    trees.fit(age[:, None], (age + start + 1.7 * luck > 0) * 1, baseline=start if trained_from_one else None)
    assert bool(catboost_had_offset(trees, "Logloss")) == trained_from_one


def test_catboost_of_three_classes_is_evaluated():
    catboost = pytest.importorskip("catboost")
    from workbench import evaluate

    age, luck = np.random.default_rng(0).normal(size=(2, 300))
    cases = pd.DataFrame({"age": age, "y": np.digitize(age + luck, [-1, 1])})
    trees = catboost.CatBoostClassifier(3, thread_count=1, verbose=0, allow_writing_files=False)
    trees.fit(cases[["age"]], cases.y)
    found = evaluate(cases, outcome="y", task="multiclass", models={"m": trees}, baselines=False).results
    right = trees.predict(cases[["age"]]).ravel() == cases.y
    assert found[found.metric == "accuracy"].value.item() == pytest.approx(right.mean())


SAVE = """
import sys
sys.path.append(sys.argv[1])  # For the libraries that MLflow's own environment lacks.
import catboost, lightgbm, mlflow, pandas, skl2onnx, statsmodels.formula.api as smf, xgboost
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
import team_steps

table = pandas.read_csv("cases.csv")
cases, y = table[["income", "age"]], table.y
plain = LogisticRegression().fit(cases.to_numpy(), y)
own = make_pipeline(FunctionTransformer(team_steps.halved), LogisticRegression()).fit(cases, y)
booster = lightgbm.train(dict(objective="binary", num_threads=1), lightgbm.Dataset(cases, y), 3)
signature = mlflow.models.infer_signature(cases)
quiet = dict(verbose=0, allow_writing_files=False, thread_count=1)
for name, flavour, model, options in (
    ("default", mlflow.sklearn, plain, {}),
    ("code", mlflow.sklearn, own, dict(serialization_format="cloudpickle", code_paths=["team_steps.py"])),
    ("xgboost", mlflow.xgboost, xgboost.XGBClassifier(n_estimators=3, n_jobs=1).fit(cases.to_numpy(), y), {}),
    ("lightgbm", mlflow.lightgbm, booster, {}),
    ("catboost", mlflow.catboost, catboost.CatBoostClassifier(3, **quiet).fit(cases, y), {}),
    ("statsmodels", mlflow.statsmodels, smf.logit("y ~ income + age", table).fit(), {}),
    ("onnx", mlflow.onnx, skl2onnx.to_onnx(plain, cases.to_numpy("float32")[:1]), {}),
):
    flavour.save_model(model, name, signature=signature, pip_requirements=[], **options)
    again = plain if name == "onnx" else flavour.load_model(name)
    classifies = hasattr(again, "predict_proba")
    table[name] = again.predict_proba(cases)[:, 1] if classifies else again.predict(cases)
table.to_csv("expected.csv", index=False)
"""


def test_folders_saved_by_the_real_mlflow_answer_as_it_does(load, table, tmp_path):
    if not os.environ.get("WORKBENCH_TEST_MLFLOW"):
        pytest.skip("WORKBENCH_TEST_MLFLOW does not name an mlflow program")
    table.to_csv(tmp_path / "cases.csv", index=False)
    (tmp_path / "team_steps.py").write_text("def halved(cases): return cases / 2")
    python = Path(os.environ["WORKBENCH_TEST_MLFLOW"]).with_name("python")
    env = os.environ | {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
    subprocess.run([python, "-c", SAVE, Path(pd.__file__).parents[1]], cwd=tmp_path, env=env, check=True)
    expected = pd.read_csv(tmp_path / "expected.csv").iloc[:, table.shape[1] :]
    assert expected.shape[1] == 7
    for name, chances in expected.items():
        model = load(tmp_path / name)
        assert list(model.info.inputs) == ["income", "age"]
        np.testing.assert_allclose(answers(model, table)[:, 1], chances, atol=1e-5)


def test_a_folder_asks_as_its_model_would_and_says_what_is_wrong(registry, load, tmp_path):
    def index(**flavours):
        (tmp_path / "MLmodel").write_text(json.dumps({"flavors": flavours}))

    index(sklearn={"pickled_model": "model.pkl"})
    with refused(messages.mlflow_incomplete, lacking="model.pkl"):
        load(tmp_path)
    (tmp_path / "model.pkl").write_text("1")
    loader = registry.loader_for(str(tmp_path / "MLmodel"))
    before = loader.fingerprint(str(tmp_path))
    assert loader.risk(str(tmp_path)).has(messages.pickle_runs_code)
    (tmp_path / "model.pkl").write_text("2")
    assert loader.fingerprint(str(tmp_path)) != before
    index(sklearn={"pickled_model": f"../{tmp_path.name}/model.pkl"})
    with refused(messages.mlflow_incomplete):
        load(tmp_path)
    index(python_function={}, spark={})
    with refused(messages.unknown_flavour, flavour="spark"):
        load(tmp_path)
    (tmp_path / "MLmodel").write_text("flavors: [")
    with refused(messages.mlflow_damaged):
        load(tmp_path)
