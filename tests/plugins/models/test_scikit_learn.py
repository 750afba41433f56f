import pickle
import sys

import joblib
import numpy as np
import pytest
import sklearn
import skops.io
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from plugins.models import messages
from tests.messages import refused, the
from workbench.registry import messages as registry_messages
from workbench.sdk import check_model
from workbench.sdk import messages as sdk_messages

VERSIONS = messages.other_version("1.2.2", sklearn.__version__)


@pytest.fixture
def fitted(loans):
    cases, outcomes = loans
    cases = cases[["age", "income"]]
    return LogisticRegression().fit(cases, outcomes["binary"]), cases


@pytest.mark.parametrize("name", ["m.joblib", "M.PKL", "m.pkl.gz", "m.sav", "m.model", "m", "m.skops"])
def test_every_usual_file_name_opens(tmp_path, load, fitted, name):
    estimator, cases = fitted
    (skops.io.dump if name.endswith("skops") else joblib.dump)(estimator, tmp_path / name)
    model = load(tmp_path / name)
    check_model(model, cases)
    assert np.array_equal(model.predict(cases).probabilities, estimator.predict_proba(cases))


def test_a_pickle_needs_consent_and_a_plain_skops_file_does_not(tmp_path, registry, fitted):
    joblib.dump(fitted[0], tmp_path / "m.joblib")
    skops.io.dump(fitted[0], tmp_path / "plain.skops")
    skops.io.dump({"model": fitted[0], "step": pickle.dumps}, tmp_path / "odd.skops")
    loader = registry.loader_for(str(tmp_path / "m.joblib"))
    assert loader.risk(str(tmp_path / "m.joblib")).has(messages.pickle_runs_code)
    assert loader.risk(str(tmp_path / "plain.skops")) is None
    assert (
        "dumps" in the([loader.risk(str(tmp_path / "odd.skops"))], messages.skops_unknown_types)["types"][0]
    )


def test_spss_data_is_not_taken_for_a_model(tmp_path, registry):
    (tmp_path / "survey.sav").write_bytes(b"$FL2@(#) IBM SPSS")
    with refused(registry_messages.unknown_model_format):
        registry.loader_for(str(tmp_path / "survey.sav"))


def saved_by_older_version(estimator, path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", "1.2.2")
        path.write_bytes(pickle.dumps(estimator, protocol=2))
    return path


def test_a_model_from_another_version_answers_with_a_note_naming_both(tmp_path, load, fitted, monkeypatch):
    model = load(saved_by_older_version(fitted[0], tmp_path / "m.pkl", monkeypatch))
    check_model(model, fitted[1])
    assert the(model.info.notes, messages.other_version) == VERSIONS.fields


def test_one_that_cannot_open_names_both_and_offers_saved_predictions(tmp_path, load, fitted, monkeypatch):
    path = saved_by_older_version(fitted[0], tmp_path / "m.pkl", monkeypatch)
    path.write_bytes(path.read_bytes().replace(b"linear_model._logistic", b"linear_model.gone"))
    with refused(messages.version_cannot_open, versions=VERSIONS):
        load(path)


@pytest.mark.parametrize(
    ("content", "kind", "fields"),
    [
        (b"", messages.pickle_damaged, {}),
        (b"age,income\n1,2\n", messages.pickle_damaged, {}),
        (pickle.dumps({"a": 1}), messages.holds_only_data, {}),
        (pickle.dumps(LogisticRegression()), sdk_messages.untrained, {}),
        (pickle.dumps(StandardScaler()), sdk_messages.not_a_model, {"type_name": "StandardScaler"}),
        (b"cteam_features\nCleaner\n.", messages.pickle_needs_package, {"package": "team_features"}),
        (b"c__main__\nCleaner\n.", messages.pickle_needs_script, {"missing": "Cleaner"}),
    ],
)
def test_an_unusable_file_is_explained(tmp_path, load, content, kind, fields):
    (tmp_path / "m.pkl").write_bytes(content)
    with refused(kind, **fields):
        load(tmp_path / "m.pkl")


def test_a_pickle_that_needs_an_extra_names_it(tmp_path, load, monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    (tmp_path / "m.pkl").write_bytes(b"cxgboost\nXGBClassifier\n.")
    with refused(messages.pickle_needs_extra, package="xgboost"):
        load(tmp_path / "m.pkl")


def test_a_model_is_found_in_a_dict_unless_its_scaler_lies_beside_it(tmp_path, load, fitted):
    estimator, cases = fitted
    joblib.dump({"model": estimator, "threshold": 0.3, "auc": 0.8}, tmp_path / "a.pkl")
    assert the(load(tmp_path / "a.pkl").info.notes, messages.holds_more)["keys"] == ["auc"]
    joblib.dump({"model": estimator, "scaler": StandardScaler().fit(cases)}, tmp_path / "b.pkl")
    with refused(messages.holds_loose_steps):
        load(tmp_path / "b.pkl")
