import joblib
import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC

from plugins.models import messages
from tests.messages import refused
from workbench.sdk import check_model
from workbench.sdk import messages as sdk_messages

pytest.importorskip("onnxruntime", reason="needs the onnx extra")
skl2onnx = pytest.importorskip("skl2onnx", reason="needs skl2onnx")
pytestmark = pytest.mark.filterwarnings("ignore")


def export(estimator, example, path, **options):
    path.write_bytes(skl2onnx.to_onnx(estimator, example, options=options or None).SerializeToString())
    return path


def pipeline(last):
    encode = (OneHotEncoder(handle_unknown="ignore"), ["job"])
    return make_pipeline(make_column_transformer(encode, (StandardScaler(), ["income"])), last)


@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_joblib_skops_and_onnx_give_the_same_answers(tmp_path, load, loans, task):
    cases, outcomes = loans
    cases = cases[["income", "job"]]
    # The team's table kept the space after each comma, which the program's reader drops.
    training = cases.assign(job=(" " + cases.job).astype(object))
    estimator = pipeline(LinearRegression() if task == "regression" else LogisticRegression())
    estimator.fit(training, outcomes[task])
    joblib.dump(estimator, tmp_path / "m.joblib")
    skops.io.dump(estimator, tmp_path / "m.skops")
    export(estimator, training.astype({"income": "float32"}), tmp_path / "m.onnx")
    for name in ("m.joblib", "m.skops", "m.onnx"):
        model = load(tmp_path / name)
        check_model(model, cases)
        answers = model.predict(cases)
        assert list(model.info.inputs) == ["income", "job"]
        if task == "regression":
            assert answers.numbers == pytest.approx(estimator.predict(training), rel=1e-5)
        else:
            assert list(answers.classes) == list(estimator.classes_)
            assert list(answers.labels) == list(estimator.predict(training))
            assert answers.probabilities == pytest.approx(estimator.predict_proba(training), abs=1e-5)


@pytest.mark.parametrize("task", ["binary", "multiclass"])
@pytest.mark.parametrize(
    ("estimator", "options"),
    [
        (RandomForestClassifier(5, random_state=0), {}),
        (GradientBoostingClassifier(n_estimators=5), {"zipmap": False}),
        (MLPClassifier((4,), max_iter=30, random_state=0), {"zipmap": False}),
        (GaussianNB(), {"zipmap": False, "output_class_labels": True}),
        (OneVsRestClassifier(LogisticRegression()), {"zipmap": False}),
        (
            VotingClassifier([("a", LogisticRegression())], voting="soft", flatten_transform=False),
            {"zipmap": False},
        ),
        (LinearSVC(), {}),
        (SVC(), {}),
        (RidgeClassifier(), {"zipmap": False}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_model_of_one_matrix_matches_the_original(tmp_path, load, loans, estimator, options, task):
    cases = loans[0][["age", "income"]] / 50 - 1
    matrix = cases.to_numpy(dtype=np.float32)
    estimator.fit(matrix, loans[1][task])
    model = load(export(estimator, matrix, tmp_path / "m.onnx", **options))
    check_model(model, cases)
    answers = model.predict(cases)
    assert model.info.input_count == 2
    assert np.mean(answers.labels == estimator.predict(matrix)) > 0.98
    if hasattr(estimator, "predict_proba"):
        assert list(answers.classes) == list(estimator.classes_)
        assert answers.probabilities == pytest.approx(estimator.predict_proba(matrix), abs=1e-4)
    elif task == "binary":
        assert answers.scores == pytest.approx(estimator.decision_function(matrix), abs=1e-3)
    else:
        assert answers.probabilities is None


def test_a_blank_leaves_a_case_unanswered_and_words_stop_the_model(tmp_path, load):
    matrix = np.array([[0.0], [1.0]], dtype=np.float32)
    model = load(export(LogisticRegression().fit(matrix, [0, 1]), matrix, tmp_path / "m.onnx"))
    assert list(model.predict(pd.DataFrame({"x": [np.nan, 5]})).labels) == [None, 1]
    with refused(sdk_messages.words_in_number_column, column="x", example="tall"):
        model.predict(pd.DataFrame({"x": ["tall"]}))


def test_a_blank_is_not_cast_to_a_whole_number(tmp_path, load):
    matrix = np.array([[0], [1]])
    model = load(export(LogisticRegression().fit(matrix, [0, 1]), matrix, tmp_path / "m.onnx"))
    with pytest.raises(ValueError, check=lambda error: error.args[0].has(messages.takes_whole_numbers)):
        model.predict(pd.DataFrame({"x": [np.nan]}))


def test_several_predicted_quantities_are_not_taken_for_classes(tmp_path, load):
    matrix = np.eye(2, dtype=np.float32)
    model = load(export(LinearRegression().fit(matrix, matrix * 7), matrix, tmp_path / "m.onnx"))
    with refused(messages.several_outcomes):
        model.predict(pd.DataFrame(matrix))


def test_a_model_of_texts_matches_the_original_or_names_the_missing_locale(tmp_path, load):
    texts = np.array(["good film", "bad film", "good"], dtype=object)
    estimator = make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts, [1, 0, 1])
    model = load(export(estimator, texts, tmp_path / "m.onnx", countvectorizer__locale="C"))
    assert model.info.takes == "text"
    answers = model.predict(pd.DataFrame({"review": texts}))
    assert answers.probabilities == pytest.approx(estimator.predict_proba(texts), abs=1e-5)
    with refused(messages.locale_missing):
        load(export(estimator, texts, tmp_path / "m.onnx", countvectorizer__locale="no_SUCH"))


def test_a_damaged_file_is_explained(tmp_path, load):
    (tmp_path / "m.onnx").write_bytes(b"not a model")
    with refused(messages.onnx_damaged):
        load(tmp_path / "m.onnx")


@pytest.mark.parametrize("location", ["m.onnx.data", "weights.bin", "w" * 140, None])
def test_the_fingerprint_covers_weights_stored_beside_the_model(tmp_path, registry, location):
    onnx, source = pytest.importorskip("onnx"), str(tmp_path / "m.onnx")
    weights = onnx.numpy_helper.from_array(np.ones(500), "layer")
    model = onnx.helper.make_model(onnx.helper.make_graph([], "g", [], [], [weights]))
    onnx.save(
        model, source, save_as_external_data=True, location=location, all_tensors_to_one_file=bool(location)
    )
    before = registry.loader_for(source).fingerprint(source)
    (tmp_path / (location or "layer")).write_bytes(np.zeros(500).tobytes())
    assert registry.loader_for(source).fingerprint(source) != before
