"""A model gets its categories as it learnt them, and a caution says where it cannot."""

import warnings

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.sparse import csr_matrix
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import workbench
from tests.messages import of_kind
from workbench.domain.message import NO_MESSAGE
from workbench.engine.models import input_messages as messages
from workbench.engine.models.written_values import WrittenColumn
from workbench.intake.images import lost_in_8_bits
from workbench.intake.messages.files import clipped_in_8_bits, dark_in_8_bits
from workbench.registry import discover
from workbench.sdk import ModelInfo, Prediction, wrap_function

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


@pytest.mark.parametrize("values", [B, (B == 0) * 1, B * np.abs(A)], ids=["counts", "flags", "amounts"])
def test_only_xgboost_trained_on_a_sparse_matrix_raises_that_caution(run, values):
    xgboost, cases = pytest.importorskip("xgboost"), pd.DataFrame({"a": A, "b": values})

    def fitted(table, **settings):
        return xgboost.XGBClassifier(n_estimators=20, n_jobs=1, **settings).fit(table, Y)

    sparse = csr_matrix(cases.to_numpy())
    assert "sparse matrix" in run(fitted(sparse).get_booster(), cases)[1][0]
    assert run(fitted(cases.to_numpy()), cases)[1] == []
    model = fitted(sparse, missing=0)
    assert run(model, cases) == (pytest.approx(roc_auc_score(Y, model.predict_proba(sparse)[:, 1])), [])


@pytest.mark.parametrize(
    ("top", "kind", "cause"),
    [
        (4095, "uint16", dark_in_8_bits(4095)),
        (65535, "uint16", NO_MESSAGE),
        (9, "uint8", NO_MESSAGE),
        (1, "float32", clipped_in_8_bits()),
    ],
)
def test_images_that_8_bits_would_ruin_are_found(tmp_path, top, kind, cause):
    Image.fromarray(np.array([[0, top]], dtype=kind)).save(tmp_path / "scan.tif")
    found = lost_in_8_bits([str(tmp_path / "scan.tif"), str(tmp_path / "absent.png")])
    assert found == cause


def test_12_bit_scans_raise_a_caution_on_the_model(run, tmp_path):
    class Looking:
        info = ModelInfo(takes="image")

        def predict(self, cases):
            return Prediction(scores=np.full(len(cases), 0.4))

    Image.fromarray(np.array([[0, 4095]], dtype=np.uint16)).save(tmp_path / "scan.png")
    assert of_kind(run(Looking(), pd.DataFrame({"scan": ["scan.png"] * 300}))[1], messages.images_in_8_bits)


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
