"""Sparse training and offsets: the library's own figure, or none. The data is synthetic."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench
from workbench.workspace import running

xgboost, lightgbm = pytest.importorskip("xgboost"), pytest.importorskip("lightgbm")
SMALL = {"n_estimators": 15, "n_jobs": 1, "max_depth": 3}
RANDOM = np.random.default_rng(0)
A, B, PRIOR = RANDOM.normal(size=600), np.arange(600) % 3, RANDOM.normal(size=600)
Y = (A + 2.5 * (B == 0) + 1.5 * PRIOR + RANDOM.logistic(size=600) > 1).astype(int)
X = pd.DataFrame({"a": A, "b": B})


def auc(chances):
    return pytest.approx(roc_auc_score(Y, chances), abs=1e-4)


@pytest.mark.parametrize("values", [B, (B == 0) * 1, B * np.abs(A)], ids=["counts", "flags", "amounts"])
@pytest.mark.slow
def test_only_a_model_trained_on_a_sparse_matrix_raises_that_question(asked, values):
    cases, given = X.assign(b=values, y=Y), {"columns": {"m": ["a", "b"]}}
    dense = cases[["a", "b"]].to_numpy()
    model = xgboost.XGBClassifier(**SMALL).fit(csr_matrix(dense), Y)
    for each in (model, model.get_booster()):
        value, questions = asked(each, cases, **given)
        assert np.isnan(value) and list(questions) == ["absent:m"]
    expected = auc(model.predict_proba(csr_matrix(dense))[:, 1])
    assert asked(model, cases, assume={"absent:m": 0}, **given) == (expected, {})
    assert asked(xgboost.XGBClassifier(**SMALL).fit(dense, Y), cases, **given)[1] == {}


@pytest.mark.slow
def test_a_code_for_missing_that_the_file_does_not_record_is_asked_about(asked):
    table = X.assign(a=np.where(A > 1, -999, A))
    model = xgboost.XGBClassifier(missing=-999, **SMALL).fit(table, Y)
    expected = auc(model.predict_proba(table)[:, 1]), {}
    assert asked(model, table.assign(y=Y)) == expected
    assert list(asked(model.get_booster(), table.assign(y=Y))[1]) == ["absent:m"]
    assert asked(model.get_booster(), table.assign(y=Y), assume={"absent:m": -999}) == expected


def with_offsets():
    first = xgboost.XGBClassifier(**SMALL).fit(X, Y, base_margin=PRIOR)
    second = lightgbm.LGBMClassifier(verbose=-1, **SMALL).fit(X, Y, init_score=PRIOR)
    piped = make_pipeline(StandardScaler(), xgboost.XGBClassifier(**SMALL))
    piped.fit(X, Y, xgbclassifier__base_margin=PRIOR)
    own, light = (
        first.predict_proba(X, base_margin=PRIOR)[:, 1],
        expit(second.predict(X, raw_score=True) + PRIOR),
    )
    yield from ((first, own), (first.get_booster(), own), (second, light), (second.booster_, light))
    yield piped, piped.predict_proba(X, base_margin=PRIOR)[:, 1]


@pytest.mark.slow
def test_an_offset_is_asked_about_and_then_given(asked):
    cases = X.assign(earlier=expit(PRIOR), y=Y)
    for model, chances in with_offsets():
        value, questions = asked(model, cases)
        assert np.isnan(value) and "logit(earlier)" in [each.value for each in questions["offset:m"].choices]
        brier = pytest.approx(((chances - Y) ** 2).mean(), abs=1e-6)
        assert asked(model, cases, "brier", assume={"offset:m": "logit(earlier)"}) == (brier, {})
        assert list(asked(model, X.assign(y=Y))[1]) == ["offset:m"]
    value, questions = asked(model, X.assign(y=Y), assume={"offset:m": "other"})
    assert np.isnan(value) and not questions


def test_counts_are_predicted_for_their_exposure(asked):
    years = RANDOM.uniform(0.1, 9, 600)
    counts = RANDOM.poisson(years * np.exp(A / 2))
    model = xgboost.XGBRegressor(objective="count:poisson", **SMALL).fit(X, counts, base_margin=np.log(years))
    cases, given = X.assign(years=years, y=counts), {"measure": "rmse", "task": "regression"}
    assert asked(model, cases, **given)[1]["offset:m"].choices[0].value == "log(years)"
    rmse = pytest.approx(root_mean_squared_error(counts, model.predict(X, base_margin=np.log(years))))
    assert asked(model, cases, assume={"offset:m": "log(years)"}, **given) == (rmse, {})


@pytest.mark.parametrize("options", [{}, {"subsample": 0.7}, {"scale_pos_weight": 2.7}])
def test_ordinary_boosters_raise_no_question(asked, options):
    for model in (
        xgboost.XGBClassifier(**SMALL, **options),
        lightgbm.LGBMClassifier(verbose=-1, **SMALL, **options),
    ):
        assert asked(model.fit(X, Y), X.assign(y=Y)) == (auc(model.predict_proba(X)[:, 1]), {})


def test_an_answer_that_changes_what_the_model_is_given_releases_nothing_until_the_next_run():
    model, chances = next(with_offsets())
    with warnings.catch_warnings(action="ignore"):
        review = workbench.evaluate(
            X.assign(start=PRIOR, y=Y), outcome="y", models={"m": model}, baselines=False
        )
    study = review._study
    study.change(study.setup.assuming("offset:m", "start"))
    assert study.evaluation().supplied.scored("m") is None
    running.run_now(study)
    assert study.evaluation().supplied.scored("m").chance == pytest.approx(chances, abs=1e-6)
