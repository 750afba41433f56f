"""Slopes against finite differences of each model's own answers."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    PolynomialFeatures,
    RobustScaler,
    StandardScaler,
)
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from plugins.models.scikit_learn import ScikitLearn
from workbench.sdk import wrap_estimator

pytestmark = pytest.mark.filterwarnings("ignore")
NUMBERS = ["a", "b", "c"]
RANDOM = np.random.default_rng(0)
CASES = pd.DataFrame(RANDOM.normal(size=(80, 3)) * [1, 10, 0.3], columns=NUMBERS)
CASES["job"] = RANDOM.choice(["day clerk", "night nurse", "smith"], 80)
AMOUNT = (CASES.a - CASES.b / 10 + CASES.c + RANDOM.normal(size=80)).to_numpy()
OUTCOMES = {2: np.where(AMOUNT > 0, "yes", "no"), 3: np.digitize(AMOUNT, [-1, 1]), 0: np.exp(AMOUNT / 3)}


def preference(model, cases, truth):
    answers = model.predict(cases)
    if truth is None:
        return answers.numbers
    own = truth[:, None] == np.array(answers.classes)
    if answers.probabilities is None:
        return np.where(own[:, 1], answers.scores, -answers.scores)
    logs = np.log(answers.probabilities)
    return logs[own] - np.where(own, -np.inf, logs).max(axis=1)


def check(model, cases, truth):
    slopes = model.gradient(cases, None if truth is None else [str(name) for name in truth])
    assert list(slopes) == list(cases.select_dtypes("number")) and slopes.index.equals(cases.index)
    expected = np.column_stack(
        [
            preference(model, cases.assign(**{name: cases[name] + 1e-6}), truth)
            - preference(model, cases.assign(**{name: cases[name] - 1e-6}), truth)
            for name in slopes
        ]
    )
    found, expected = (
        x / (np.abs(x).sum(axis=1, keepdims=True) + 1e-300) for x in (slopes.to_numpy(), expected)
    )
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("last", "classes"),
    [
        (LogisticRegression(), 2),
        (LogisticRegression(), 3),
        (GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=2), 3),
        (LinearSVC(), 2),
        (LinearDiscriminantAnalysis(), 3),
        (Ridge(), 0),
        (PoissonRegressor(), 0),
        (MLPClassifier((8, 5), max_iter=20, random_state=0), 2),
        (MLPClassifier((8, 5), activation="tanh", max_iter=20, random_state=0), 3),
        (MLPClassifier((8,), activation="logistic", max_iter=20, random_state=0), 3),
        (MLPRegressor(hidden_layer_sizes=(8,), activation="identity", max_iter=20, random_state=0), 0),
    ],
)
def test_slopes_through_a_column_transformer(last, classes):
    cases = CASES.assign(b=CASES.b.mask(CASES.index % 7 == 0), empty=np.nan, unused=1.0)
    columns = ColumnTransformer(
        [
            ("words", make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), ["job"]),
            ("text", TfidfVectorizer(), "job"),
            (
                "numbers",
                make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()),
                ["empty", "b", "a"],
            ),
            ("plain", "passthrough", ["c", "a"]),
        ],
        transformer_weights={"plain": 3},
    )
    model = wrap_estimator(make_pipeline(columns, last).fit(cases, OUTCOMES[classes]))
    check(model, cases[model.info.inputs], OUTCOMES[classes] if classes else None)


@pytest.mark.parametrize(
    "scaler",
    [
        "passthrough",
        StandardScaler(copy=False),
        StandardScaler(with_std=False),
        RobustScaler(),
        RobustScaler(with_scaling=False),
        MaxAbsScaler(),
        MinMaxScaler((-2, 5), clip=True),
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_slopes_through_scalers(scaler, named):
    table = CASES[NUMBERS].copy() if named else CASES[NUMBERS].to_numpy(copy=True)
    model = wrap_estimator(make_pipeline(scaler, LogisticRegression()).fit(table, OUTCOMES[3]))
    check(model, CASES[NUMBERS] * 1.5, OUTCOMES[3])


@pytest.mark.parametrize(
    "steps", [[DecisionTreeClassifier()], [SVC()], [PolynomialFeatures(), LogisticRegression()]]
)
def test_other_models_have_no_slope(steps):
    model = wrap_estimator(make_pipeline(*steps).fit(CASES[NUMBERS], OUTCOMES[2]))
    assert model.gradient(CASES[NUMBERS], list(OUTCOMES[2])) is None


def test_a_number_that_is_encoded_or_reshaped_has_an_unknown_slope_not_a_flat_one():
    cases = CASES[NUMBERS].assign(c=np.sign(CASES.c))
    columns = ColumnTransformer(
        [("b", FunctionTransformer(np.abs), ["b"]), ("c", OneHotEncoder(), ["c"])], remainder="passthrough"
    )
    model = wrap_estimator(make_pipeline(columns, LogisticRegression()).fit(cases, OUTCOMES[2]))
    assert model.gradient(cases, list(OUTCOMES[2])).isna().mean().tolist() == [0, 1, 1]


def test_slopes_pass_through_the_loader(tmp_path):
    joblib.dump(LogisticRegression().fit(CASES[NUMBERS], OUTCOMES[2]), tmp_path / "m.joblib")
    model = ScikitLearn().load(str(tmp_path / "m.joblib"), {})
    check(model, CASES[NUMBERS], OUTCOMES[2])
    assert model.gradient(CASES[NUMBERS], ["maybe"] * 80) is None
    assert model.gradient(CASES[NUMBERS], None) is None
