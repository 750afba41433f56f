"""A model gets its categories as it learnt them, and a caution says where it cannot."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import workbench
from workbench.engine.models import input_messages as messages
from workbench.engine.models.written_values import WrittenColumn
from workbench.registry import discover
from workbench.sdk import ModelInfo, wrap_function

RANDOM = np.random.default_rng(0)
A, B = RANDOM.normal(size=300).round(3), np.arange(300) % 3
Y = (A + 2.5 * (B == 0) + RANDOM.normal(0, 0.7, 300) > 0.8).astype(int)


def inputs(words):
    return pd.DataFrame({"a": A, "b": np.array(words)[B]})


def encoder(*before):
    steps = make_pipeline(*before, OneHotEncoder(handle_unknown="ignore"))
    return make_pipeline(
        make_column_transformer((steps, ["b"]), remainder="passthrough"), LogisticRegression()
    )


@pytest.fixture
def run(tmp_path, figures):
    """The AUC and the model's cautions, with the cases read from a text file."""

    def run(model, cases, outcome=Y):
        cases.assign(y=outcome).to_csv(tmp_path / "cases.csv", index=False)
        with warnings.catch_warnings(action="ignore"):
            found = workbench.evaluate(
                tmp_path / "cases.csv", outcome="y", models={"m": model}, baselines=False
            )
        cautions = [each for each in found._study.run.facts["m"].notes if "name its col" not in each]
        return figures(found.results)("auc", "m").value, cautions

    return run


@pytest.fixture
def trained(tmp_path):
    """A model of `b` as a category, and its own library's AUC."""

    def trained(kind, cases):
        if kind in ("xgboost", "lightgbm"):
            library, cases = pytest.importorskip(kind), cases.astype({"b": "category"})
            if kind == "xgboost":
                model = library.XGBClassifier(n_estimators=5, n_jobs=1, enable_categorical=True)
            else:
                model = library.LGBMClassifier(n_estimators=5, n_jobs=1, verbose=-1)
        else:
            model = encoder(SimpleImputer(missing_values="", strategy="most_frequent"))
        auc = pytest.approx(roc_auc_score(Y, model.fit(cases, Y).predict_proba(cases)[:, 1]), abs=1e-4)
        if kind == "onnx":
            sample = cases.head(1).astype({"a": "float32", "b": object})
            path = tmp_path / "m.onnx"
            path.write_bytes(pytest.importorskip("skl2onnx").to_onnx(model, sample).SerializeToString())
            model = discover().loader_for(str(path)).load(str(path), {})
        return model, auc

    return trained


@pytest.mark.parametrize(
    "words",
    [
        ("10%", "20%", "30%"),
        ("$10", "$1,200", "$30.50"),
        ("None", "1", "2"),
        ("-", "1", "2"),
        ("?", "x", "z"),
        ("Male", "male", "female"),
        ("Gold", "Gold ", " gold"),
        ("None", "-", "2"),
        ("3.10", "3.1", "3.9"),
        ("01/02/2024", "02/01/2024", "14/02/2024"),
        ("1 Feb 2024", "2 Feb 2024", "3 Feb 2024"),
    ],
)
@pytest.mark.slow
def test_categories_that_reading_rewrote_reach_the_model_as_it_learnt_them(run, words):
    model = encoder().fit(inputs(words), Y)
    auc = roc_auc_score(Y, model.predict_proba(inputs(words))[:, 1])
    assert run(model, inputs(words)) == (pytest.approx(auc), [])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["scikit-learn", "xgboost", "lightgbm", "onnx"])
def test_each_library_gets_its_spelling_and_a_caution_for_unknown_values(run, trained, kind):
    model, auc = trained(kind, inputs(["None", "20%", "30%"]))
    assert run(model, inputs(["None", "20%", "30%"])) == (auc, [])
    (caution,) = run(model, inputs(["L", "M", "30%"]))[1]
    assert caution == messages.unknown_categories("b", 200, 300, 300, ["L", "M"], ["20%", "30%", "None"])
    assert "“L”" in caution.full and "“L”" not in caution


def test_a_few_new_categories_and_blanks_raise_no_alarm(run):
    cases = inputs(["low", "mid", "high"])
    model = encoder().fit(cases, Y)
    cases.loc[:5, "b"], cases.loc[10:60, "b"] = "rare", None
    assert run(model, cases)[1] == []


@pytest.mark.parametrize(
    "words",
    [
        ("?", "x", "z"),
        ("10%", "20%", "30%"),
        ("Gold", "gold", " gold"),
        ("31/01/2024", "1/2/2024", "2/2/2024"),
    ],
)
def test_a_function_gets_the_values_as_written(run, words):
    model = wrap_function(lambda cases: cases.a + 2.5 * (cases.b == words[0]), ModelInfo())
    assert run(model, inputs(words)) == (pytest.approx(roc_auc_score(Y, A + 2.5 * (B == 0))), [])


@pytest.mark.parametrize("words", [("100%", "0%", "0%"), ("$1.00", "$0", "-"), ("1,0", "NA", "0,0")])
def test_a_function_that_cannot_read_the_text_gets_the_numbers(run, words):
    model = wrap_function(lambda cases: cases.a + 2.5 * cases.b.fillna(0), ModelInfo())
    assert run(model, inputs(words))[0] == pytest.approx(roc_auc_score(Y, A + 2.5 * (B == 0)))


@pytest.mark.parametrize(
    ("read", "text", "changed", "spelt"),
    [
        ([0.1, 0.2], ["10%", "20.0%"], [0.2, 0.135], ["20.0%", "13.5%"]),
        ([1200.5, 3.0], ["1200,50 €", "3 €"], [np.nan, 4.25], [None, "4,25 €"]),
        (["2024-01-31", "2024-02-01"], ["31/01/2024", "01/02/2024"], ["2024-03-04"], ["04/03/2024"]),
    ],
)
def test_a_value_that_a_scenario_changed_is_spelt_like_the_others(read, text, changed, spelt):
    column = WrittenColumn(pd.Series(read), pd.Series(text, dtype="category"), isinstance(read[0], str))
    assert column.of(pd.Series(changed)).to_numpy(object, na_value=None).tolist() == spelt
