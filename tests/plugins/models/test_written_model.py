"""Formulas and scorecards, against the same arithmetic in NumPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from plugins.models._formula import messages
from tests.messages import refused
from workbench.domain.errors import InputError
from workbench.sdk import check_model

CASES = pd.DataFrame(
    {
        "age": [20, 25, 34.5, 35, 70],
        "blood pressure": [110, 120, 130, 140, np.nan],
        "job": ["nurse", "Clerk", "smith", "nurse", None],
        "smoker": ["Yes", "No", "No", "Yes", "No"],
    }
)
AGE, PRESSURE, SMOKES = CASES.age, CASES["blood pressure"], CASES.smoker == "Yes"
NURSE = np.array([1, 0, 0, 1, np.nan])
BANDS = "Variable\tValue\tPoints\nage\t{}\t1\n\t{}\t2\n\t{}\t3"


@pytest.fixture
def written(tmp_path, load):
    def written(text):
        (tmp_path / "m.formula").write_text(text, "utf-8")
        return load(tmp_path / "m.formula")

    return written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("logit(p) = −4 + 0.05 × age + 0.7 (smoker = yes)", expit(-4 + 0.05 * AGE + 0.7 * SMOKES)),
        ("ln(p/(1-p)) = -4 + 0.05 age\n + 0.7 x smoker", expit(-4 + 0.05 * AGE + 0.7 * SMOKES)),
        ("A risk model\nrisk = 1 / (1 + e^-z)\nz = age/10 - 3", expit(AGE / 10 - 3)),
        (
            "a = max(age - 30, 0)\ny = -a² + 2^-1 * ln(blood pressure)",
            np.log(PRESSURE) / 2 - (AGE - 30).clip(0) ** 2,
        ),
        ("y = 8 / 2 / 2 * (25 <= age < 35) - 1 - 1", [-2, 0, 0, -2, -2]),
        ("y = 2 * (job != nurse)", 2 * (1 - NURSE)),
        (
            ",coef,std err\nIntercept,-2,1\nC(job)[T.nurse],0.5,1\nage:smoker,1e-2,1",
            expit(-2 + NURSE / 2 + AGE * SMOKES / 100),
        ),
        (
            "Term;Level;Beta\nage;;0,02\njob;nurse;1\nrisk = 1 - 0.9 ^ exp(total)",
            1 - 0.9 ** np.exp(AGE / 50 + NURSE),
        ),
        (
            "| Factor | Value | Points |\n|--|--|--|\n| Base | | 9 |\n| job | nurse, clerk | 2 |\n"
            "| | other | 1 |\n| | missing | 0 |",
            [11, 11, 10, 11, 9],
        ),
        ("Risk factor   Points\nage >= 35   2\nsmoker   1", [1, 0, 0, 3, 2]),
        (BANDS.format("under 25", "25–34", "35+"), [1, 2, 2, 3, 3]),
        (BANDS.format("<25", "25-35", "35-99"), [1, 2, 2, 3, 3]),
        (BANDS.format("≤25", "25-35", "35-99"), [1, 1, 2, 2, 3]),
        (BANDS.format("[-inf,25)", "[25,35]", "(35, inf)"), [1, 2, 2, 2, 3]),
        (BANDS.format("<25", "25 <= age < 30", "35 to 1,000"), [1, 2, np.nan, 3, 3]),
    ],
)
def test_it_gives_what_is_written(written, text, expected):
    model = written(text)
    check_model(model, CASES)
    np.testing.assert_allclose(model.predict(CASES).scores, expected)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("y = __import__('os').getcwd()", messages.unknown_function),
        ("y = 2 * (age + 1", messages.ends_early),
        ("y = 0,5 * age", messages.unexpected),
        ("y = 1/2 age", messages.unclear_product),
        ("y = " + "(" * 500 + "age", messages.too_involved),
        ("a = age\nb = 2 * age", messages.unused),
        ("Variable,Odds ratio\nage,1.2", messages.no_formula),
        ("Variable,Coefficient\nage,high", messages.not_a_number),
        ("Variable,Coefficient\nage,0,5", messages.uneven_row),
        (BANDS.format("<25", ">=65", ">=75"), messages.overlap),
        (BANDS.format("<25", "25-35", ">ten"), messages.unreadable_band),
        (BANDS.format("<1.500", "1.500-30.000", ">30.000"), messages.thousands_or_decimals),
    ],
)
def test_what_cannot_be_read_is_refused(written, text, kind):
    with refused(kind):
        written(text)


def test_a_raised_point_between_digits_is_a_decimal_point(written):
    found = written("y = -3·5 + 0·05·age + 2·10^2 + 1.5·4").predict(CASES).numbers
    np.testing.assert_allclose(found, -3.5 + 0.05 * AGE + 200 + 6)
    np.testing.assert_allclose(written("Variable\tCoefficient\nage\t0·10").predict(CASES).numbers, AGE / 10)


def test_words_are_not_matched_with_codes(written):
    with refused(messages.holds_codes):
        written("y = age + (job = nurse)").predict(CASES.assign(job=1))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_scorecard_is_told_from_a_table_of_cases(tmp_path, load, suffix):
    card = pd.DataFrame({"Characteristic": ["age", "age"], "Bin": ["<30", ">=30"], "Points": [5, 9]})
    for name, table in (("card", card), ("cases", CASES.assign(points=1))):
        (table.to_csv if suffix == "csv" else table.to_excel)(tmp_path / f"{name}.{suffix}", index=False)
    assert load(tmp_path / f"card.{suffix}").predict(CASES).scores.tolist() == [5, 5, 9, 9, 9]
    with pytest.raises(InputError):
        load(tmp_path / f"cases.{suffix}")
