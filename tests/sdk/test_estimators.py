import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from tests.messages import refused
from workbench.sdk import check_model, match_categories, messages, wrap_estimator

RANDOM = np.random.default_rng(0)
TRAINING = pd.DataFrame(
    {
        "id": range(120),
        "size": RANDOM.normal(size=120),
        "job": RANDOM.choice([" Clerk", " Nurse", None], 120).tolist(),
        "code": RANDOM.choice(["1", "2", "10"], 120),
    }
)
AMOUNTS = TRAINING["size"] + 2 * (TRAINING.job == " Nurse") - (TRAINING.code == "10")
OUTCOMES = np.where(AMOUNTS > 0.3, "yes", "no")
# The same table as the program reads it.
CASES = TRAINING.assign(job=TRAINING.job.str.strip(), code=TRAINING.code.astype(int))


def pipeline(last):
    words = make_pipeline(SimpleImputer(strategy="constant"), OneHotEncoder(handle_unknown="ignore"))
    return make_pipeline(make_column_transformer((words, ["job", "code"]), ("passthrough", ["size"])), last)


@pytest.mark.parametrize(
    "estimator",
    [
        pipeline(LogisticRegression()),
        GridSearchCV(pipeline(LogisticRegression()), {"logisticregression__C": [1]}, cv=2),
        CalibratedClassifierCV(pipeline(LinearSVC()), cv=2),
        FixedThresholdClassifier(pipeline(LogisticRegression()), threshold=0.9),
        VotingClassifier([("a", pipeline(LogisticRegression()))], voting="soft"),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_wrapped_pipeline_sees_categories_as_in_training_and_needs_no_dropped_column(estimator):
    model = wrap_estimator(estimator.fit(TRAINING, OUTCOMES))
    assert model.info.inputs == ["size", "job", "code"]
    check_model(model, CASES)
    answers = model.predict(CASES[model.info.inputs])
    assert answers.probabilities == pytest.approx(estimator.predict_proba(TRAINING))
    assert list(answers.labels) == list(estimator.predict(TRAINING))


def test_native_categories_are_matched_too():
    table = TRAINING.astype({"job": "category", "code": "category"})
    estimator = HistGradientBoostingClassifier(max_iter=5).fit(table, OUTCOMES)
    assert wrap_estimator(estimator).predict(CASES).probabilities == pytest.approx(
        estimator.predict_proba(table)
    )


def test_a_regressor_gives_numbers():
    estimator = TransformedTargetRegressor(pipeline(LinearRegression())).fit(TRAINING, AMOUNTS)
    assert wrap_estimator(estimator).predict(CASES).numbers == pytest.approx(AMOUNTS.to_numpy())


def test_a_model_without_probabilities_gives_scores():
    answers = wrap_estimator(pipeline(LinearSVC()).fit(TRAINING, OUTCOMES)).predict(CASES)
    assert answers.probabilities is None
    assert np.array_equal(answers.scores > 0, answers.labels == answers.classes[-1])


def test_a_model_trained_on_an_array_takes_columns_by_position():
    estimator = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(
        TRAINING[["code"]].to_numpy(), OUTCOMES
    )
    model = wrap_estimator(estimator)
    assert (model.info.inputs, model.info.input_count) == (None, 1)
    check_model(model, CASES[["code"]])


def test_a_text_pipeline_takes_text():
    texts = pd.DataFrame({"review": ["good film", "bad film", "good"]})
    model = wrap_estimator(
        make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts.review, [1, 0, 1])
    )
    assert model.info.takes == "text"
    check_model(model, texts)


def test_an_object_of_the_teams_own_may_give_labels():
    class Rule:
        def predict(self, cases):
            return np.where(cases["size"] > 0, "yes", "no")

    assert set(wrap_estimator(Rule()).predict(CASES).labels) == {"yes", "no"}


def test_words_in_place_of_numbers_are_blamed_on_the_column():
    model = wrap_estimator(LogisticRegression().fit(CASES[["size", "code"]], OUTCOMES))
    with refused(messages.words_in_number_column, column="code"):
        model.predict(CASES[["size"]].assign(code="north"))


@pytest.mark.parametrize("estimator", [LinearRegression(), DecisionTreeClassifier(), KMeans(2)], ids=repr)
def test_a_model_of_no_single_outcome_is_refused(estimator):
    with refused(messages.only_clusters if isinstance(estimator, KMeans) else messages.several_outcomes):
        wrap_estimator(estimator.fit(np.eye(3), np.eye(3))).predict(pd.DataFrame(np.eye(3)))


@pytest.mark.parametrize(
    ("values", "known", "expected"),
    [
        (["male", "other"], [" Male"], [" Male", "other"]),
        ([1.0, 2.0], ["1", "2"], ["1", "2"]),
        ([True, False], ["no", "yes"], ["yes", "no"]),
        (["a", "A "], ["a", "A"], ["a", "A "]),
        (["NA", "None"], ["NA", None], ["NA", None]),
    ],
)
def test_categories_are_respelled_only_where_that_is_unambiguous(values, known, expected):
    assert match_categories(pd.Series(values), known).tolist() == expected
