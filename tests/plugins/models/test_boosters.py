import json

import joblib
import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from plugins.models import messages
from tests.messages import refused, the
from workbench.registry import messages as registry_messages
from workbench.sdk import ModelError, check_model
from workbench.sdk import messages as sdk_messages

SMALL = {"n_estimators": 8, "n_jobs": 1}


@pytest.fixture
def xgboost():
    return pytest.importorskip("xgboost", reason="needs the xgboost extra")


@pytest.fixture
def lightgbm():
    return pytest.importorskip("lightgbm", reason="needs the lightgbm extra")


@pytest.fixture(params=["xgboost", "lightgbm"])
def train(request):
    """Returns the fitted estimator and its booster."""
    library = request.getfixturevalue(request.param)

    def train(table, outcomes, **options):
        numeric = outcomes.dtype.kind == "f"
        outcomes = outcomes if numeric else np.unique(outcomes, return_inverse=True)[1]
        if request.param == "xgboost":
            kind = library.XGBRegressor if numeric else library.XGBClassifier
            estimator = kind(enable_categorical=True, **SMALL, **options).fit(table, outcomes)
            return estimator, estimator.get_booster()
        kind = library.LGBMRegressor if numeric else library.LGBMClassifier
        estimator = kind(verbose=-1, min_data_per_group=5, **SMALL, **options).fit(table, outcomes)
        return estimator, estimator.booster_

    return train


def assert_matches(model, cases, estimator, table):
    check_model(model, cases)
    answers = model.predict(cases)
    if hasattr(estimator, "predict_proba"):
        assert answers.probabilities == pytest.approx(estimator.predict_proba(table), abs=1e-6)
    else:
        assert answers.numbers == pytest.approx(estimator.predict(table))


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_native_files_and_pickles_match_the_library_with_categories_and_blanks(
    tmp_path, load, loans, train, task
):
    cases, outcomes = loans
    cases.loc[::9, ["income", "job"]] = np.nan
    table = cases.astype({"job": "category", "branch": "category"})
    table["job"] = table.job.cat.reorder_categories(["smith", "clerk", "nurse"])
    estimator, booster = train(table, outcomes[task])
    booster.save_model(tmp_path / "model.json")
    for name, saved in {"a.pkl": estimator, "b.pkl": booster, "c.pkl": make_pipeline(estimator)}.items():
        joblib.dump(saved, tmp_path / name)
    for name in ("model.json", "a.pkl", "b.pkl", "c.pkl"):
        model = load(tmp_path / name)
        assert list(model.info.inputs) == list(cases)
        assert_matches(model, cases.assign(job=cases.job.str.upper()), estimator, table)


@pytest.mark.filterwarnings("ignore")
def test_a_model_trained_on_an_array_asks_for_a_number_of_columns(tmp_path, load, loans, train):
    cases = loans[0][["age", "income"]]
    estimator, booster = train(cases.to_numpy(), loans[1]["binary"])
    booster.save_model(tmp_path / "m.model")
    joblib.dump(estimator, tmp_path / "m.pkl")
    for model in (load(tmp_path / "m.model"), load(tmp_path / "m.pkl")):
        assert (model.info.inputs, model.info.input_count) == (None, 2)
        assert_matches(model, cases, estimator, cases.to_numpy())
        with refused(sdk_messages.words_in_number_column, column="job"):
            model.predict(loans[0][["age", "job"]])


def test_an_unseen_category_counts_as_a_blank(tmp_path, load, loans, train):
    cases = loans[0]
    train(cases.astype({"job": "category"}), loans[1]["regression"])[1].save_model(tmp_path / "m.ubj.json")
    model = load(tmp_path / "m.ubj.json")
    unseen, blank = cases.assign(job="pilot"), cases.assign(job=cases.job.mask(cases.age > 0))
    assert np.array_equal(model.predict(unseen).numbers, model.predict(blank).numbers)


def test_a_file_cut_short_is_explained(tmp_path, load, loans, train):
    path = tmp_path / "m.json"
    train(loans[0][["age", "income"]], loans[1]["binary"])[1].save_model(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(ModelError) as raised:
        load(path)
    assert raised.value.message.has(messages.xgboost_damaged, messages.file_damaged)


@pytest.mark.parametrize(
    ("objective", "task"), [("multi:softmax", "multiclass"), ("binary:logitraw", "binary")]
)
def test_xgboost_margins_become_probabilities(tmp_path, load, loans, xgboost, objective, task):
    cases, outcomes = loans[0][["age", "income"]], np.unique(loans[1][task], return_inverse=True)[1]
    estimator = xgboost.XGBClassifier(objective=objective, **SMALL).fit(cases, outcomes)
    estimator.save_model(tmp_path / "m.ubj")
    model = load(tmp_path / "m.ubj")
    check_model(model, cases)
    margins = estimator.predict(cases, output_margin=True)
    expected = margins.argmax(axis=1) if margins.ndim == 2 else margins > 0
    assert np.array_equal(model.predict(cases).probabilities.argmax(axis=1), expected)


def test_xgboost_stops_at_the_best_round(tmp_path, load, loans, xgboost):
    cases, outcomes = loans[0][["age", "income"]], loans[1]["binary"] == "yes"
    estimator = xgboost.XGBClassifier(n_estimators=60, early_stopping_rounds=4, n_jobs=1)
    estimator.fit(cases[:200], outcomes[:200], eval_set=[(cases[200:], outcomes[200:])], verbose=False)
    estimator.save_model(tmp_path / "m.json")
    model = load(tmp_path / "m.json")
    assert_matches(model, cases, estimator, cases)
    assert the(model.info.notes, sdk_messages.best_rounds_used)["rounds"] == estimator.best_iteration + 1


def test_xgboost_categories_without_names_are_refused(tmp_path, load, loans, xgboost):
    table = loans[0].astype({"job": "category"})
    estimator = xgboost.XGBRegressor(enable_categorical=True, **SMALL).fit(table, loans[1]["regression"])
    saved = json.loads(estimator.get_booster().save_raw("json"))
    saved["learner"]["gradient_booster"]["model"].pop("cats", None)  # As before XGBoost 3.1.
    (tmp_path / "m.json").write_text(json.dumps(saved))
    with refused(sdk_messages.categories_unnamed):
        load(tmp_path / "m.json")


def test_lightgbm_opens_with_windows_line_ends_and_ordered_categories(tmp_path, load, loans, lightgbm):
    cases = loans[0]
    table = cases.assign(job=cases.job.astype("category").cat.as_ordered())
    estimator = lightgbm.LGBMRegressor(verbose=-1, **SMALL).fit(table, loans[1]["regression"])
    (tmp_path / "m.txt").write_text(estimator.booster_.model_to_string(), newline="\r\n")
    assert_matches(load(tmp_path / "m.txt"), cases, estimator, table)


@pytest.mark.parametrize(("name", "content"), [("t.json", '{"learner_id": [1]}'), ("t.txt", "tree\noak\n")])
def test_tables_are_not_taken_for_models(tmp_path, registry, name, content):
    (tmp_path / name).write_text(content)
    with refused(registry_messages.unknown_model_format):
        registry.loader_for(str(tmp_path / name))
