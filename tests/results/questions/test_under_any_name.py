"""Faults that the values show, where no column's name does. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import workbench
from workbench.baselines.features import Features
from workbench.intake.unit_guess import behaves_as_one

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SIZE = 1_500
_random = np.random.default_rng(0)
X, NOISE = _random.normal(size=(2, SIZE))
LOT, LUCK = _random.random((2, SIZE))
Y = _random.integers(2, size=SIZE)
PART = LOT < 0.6


def said(accuracy):
    return np.where(accuracy > LUCK, Y, 1 - Y)


def asked(columns, **options):
    given = {"outcome": "y", "baselines": False} | options
    if "scores" not in given:
        given = {"predictions": "m", "require": "accuracy>=0.83"} | given
    return [each.key for each in workbench.evaluate(pd.DataFrame(columns), **given).questions]


@pytest.mark.parametrize(
    ("marks", "x", "options", "expected"),
    [
        (("Entwicklung", "Prüfung"), X, {}, ["real:teil"]),
        ((1, 2), X, {}, ["real:teil"]),
        ((None, "x"), X, {}, ["real:teil"]),
        ((1, 2), X, {"assume": {"real:teil": "yes"}}, []),
        ((1, 2), X, {"require": "accuracy>=0.6"}, []),
        ((1, 2), X, {"breakdowns": "teil"}, []),
        ((1, 2), X + PART, {}, []),
    ],
)
def test_a_part_that_differs_only_in_getting_better_answers(marks, x, options, expected):
    columns = {"teil": [marks[not each] for each in PART], "x": x, "y": Y}
    assert asked(columns | {"m": said(np.where(PART, 0.96, 0.75))}, **options) == expected


def test_columns_that_were_worked_out_from_the_answers_mark_no_part():
    right = said(0.87) == Y
    assert not asked({"x": X, "y": Y, "m": said(0.87), "correct": right * 1, "cost": np.where(right, 1, 50)})
    errors = 10 * NOISE
    columns = {
        "x": LOT,
        "y": 100 + 30 * X,
        "m": 100 + 30 * X + errors,
        "band": pd.qcut(abs(errors), 4, False),
    }
    assert not asked(columns, require="mae<=9")
    chance = expit(3 * X)
    columns = {"x": NOISE, "y": (chance > LUCK) * 1, "m": chance, "sure": (abs(X) > 0.5) * 1}
    assert not asked(columns, scores="m", require="accuracy>=0.8")


def test_outcomes_that_are_yet_to_come_but_not_a_consequence_of_the_outcome():
    chance = expit(1.5 * X - 2.5)
    event = expit(1.5 * X - 1.8) > LUCK
    given = {"scores": "m", "require": "observed_expected<=1.3"}
    columns = {"debt": NOISE, "m": chance}
    assert asked(columns | {"stand": PART * 1, "y": (event & PART) * 1}, **given) == ["final:stand"]
    given["require"] = "auc>=0.75"
    assert not asked(columns | {"gemahnt": (event | PART) * 1, "y": event * 1}, **given)


OWNER = np.random.default_rng(1).permutation(SIZE) // 25
EASE = np.random.default_rng(2).permutation(np.linspace(0.68, 1.04, 60))[OWNER]
JUST_MET = f"accuracy>={(said(EASE) == Y).mean() - 0.023:.3f}"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Kundennummer", 1_000 + 7 * OWNER),
        ("paciente", [f"P{each}" for each in OWNER]),
        ("birth_date", pd.Timestamp("1950-01-01") + pd.to_timedelta(OWNER * 99, "D")),
        ("file", [f"p{each}_slice{row}.png" for row, each in enumerate(OWNER)]),
    ],
)
def test_many_codes_whose_rows_err_a_little_alike(name, values):
    columns = {name: values, "x": X, "y": Y}
    assert asked(columns | {"m": said(EASE)}, require=JUST_MET) == [f"unit:{name}"]
    assert not asked(columns | {"m": said(EASE)}, require=JUST_MET, assume={f"unit:{name}": "no"})
    assert not asked(columns | {"m": said(EASE.mean())}, require=JUST_MET)


def test_a_measurement_whose_ends_are_hard_is_no_unit():
    pressure = (130 + 20 * X).round()
    answers = said(np.where(abs(X) > 1.5, 0.3 + 0.7 * (pressure % 2), 0.9))
    limit = f"accuracy>={(answers == Y).mean() - 0.021:.3f}"
    assert not asked({"pressure": pressure, "y": Y, "m": answers}, require=limit)


def test_stays_in_hospital_are_no_site():
    stays = np.where(LOT < 0.7, 0, 1 + OWNER % 8)
    assert not asked({"hospital": stays, "x": X, "y": Y, "m": said(np.where(stays, 0.65, 0.95))})


def test_people_in_the_training_file():
    who = np.arange(SIZE) % 300
    table = pd.DataFrame({"dossier": [f"Z{each}" for each in who], "x": X, "y": Y[who]})
    assert asked(table[900:].assign(m=np.where(LUCK < 0.9, Y[who], 0)[900:]), train=table[:900]) == [
        "new-units"
    ]
    assert not behaves_as_one(table.dossier, pd.Series(Y))
    measured = pd.Series((X * 40).astype(int))
    assert not behaves_as_one(measured, pd.Series(X + 0.1 * NOISE))
    assert not behaves_as_one(measured, pd.Series(X + 0.1 * NOISE > 0))


def test_a_join_among_many_equal_cases_but_not_a_sorted_file_or_a_series():
    cases = pd.DataFrame({"band": OWNER % 6, "plan": PART * 1, "y": Y, "m": said(0.78)})
    joined = cases.loc[cases.index.repeat(np.where(cases.y == cases.m, 1 + np.arange(SIZE) % 3, 1))]
    fees = {"fee": lambda table: np.sin(np.arange(len(table)))}
    assert asked(joined.assign(**fees)) == ["every-row:band"]
    cases = cases.assign(m=said(0.87), **fees)
    assert not asked(cases.sort_values(["band", "plan", "y", "m"]))
    steps = np.arange(SIZE)
    slow = cases.assign(band=steps // 7 % 6, y=steps // 10 % 2)
    assert not asked(slow.assign(m=np.where(LUCK < 0.87, slow.y, 1 - slow.y)))


def test_a_join_that_repeats_only_the_rare_events_that_were_found():
    y = (X > 1.4) * 1
    cases = pd.DataFrame({"band": OWNER % 6, "y": y, "m": y * (LUCK < 0.65)})
    joined = cases.loc[cases.index.repeat(1 + 3 * cases.m)]
    assert asked(joined.assign(fee=np.sin(np.arange(len(joined)))), require="recall>=0.78") == [
        "every-row:band"
    ]


def test_weights_and_counts():
    answers = said(0.88)
    columns, heavy = {"x": X, "y": Y, "m": answers}, np.where(answers == Y, 1, 3) * np.exp(NOISE / 5)
    assert asked(columns | {"vikt": heavy / heavy.mean()}) == ["weight:vikt"]
    assert not asked(columns | {"belopp": heavy * 100})
    assert asked(columns | {"faktor": np.where(answers, 2.5, 20)}, require="recall>=0.8") == ["weight:faktor"]
    cells = [
        (f"R{each}", y, m) for each in range(200) for y, m in ((0, 0), (1, 1), (0, 1))[: 2 + (each < 50)]
    ]
    table = pd.DataFrame(cells, columns=["ort", "y", "m"])
    counts = np.where(table.y == table.m, 1 + table.index % 7, 15)
    assert asked(table.assign(Anzahl=counts)) == ["weight:Anzahl"]


def test_models_one_under_another():
    cases = pd.DataFrame({"id": range(SIZE), "x": X, "y": Y})
    both = pd.concat([cases.assign(lauf="A", m=said(0.8)), cases.assign(lauf="B", m=said(0.95))])
    assert asked(both) == ["stacked:lauf"]


@pytest.mark.parametrize(("factor", "expected"), [(2.2, ["units:old"]), (-1, ["units:old"]), (1.2, [])])
def test_a_rival_on_another_scale(factor, expected):
    y = 100 + 40 * X
    columns = {"y": y, "m": y + 30 * LOT, "old": factor * (y + 5 * NOISE)}
    assert asked(columns, predictions=["m", "old"], require=[]) == expected


@pytest.mark.parametrize(("order", "expected"), [([0, 1, 3, 2], ["labels:old"]), ([0, 1, 2, 2], [])])
def test_a_rival_that_numbers_the_classes_in_another_order(order, expected):
    y = OWNER % 4
    columns = {"x": X, "y": y, "m": (y + (LOT > 0.8)) % 4, "old": np.array(order)[(y + (LUCK > 0.9)) % 4]}
    assert asked(columns, predictions=["m", "old"], require=[]) == expected


def test_a_rival_whose_missing_scores_were_filled_in():
    better, given = expit(1.6 * Y + NOISE), {"scores": ["m", "old"]}
    columns = {"y": Y, "m": expit(1.3 * Y + X), "old": np.where(PART, 0.5, better)}
    assert asked(columns, **given) == ["missing:old:0.5"]
    for answer in ("yes", "no"):
        assert not asked(columns, assume={"missing:old:0.5": answer}, **given)
    assert not asked(columns | {"old": np.where(PART, 0.5, expit(NOISE))}, **given)


def test_the_simple_methods_tell_hundreds_of_products_apart():
    products = pd.DataFrame({"item": [chr(65 + n % 15) + chr(65 + n // 15 % 20) for n in range(SIZE)]})
    matrix = Features(products, {"item": "category"}).matrix(products).toarray()
    assert len(np.unique(matrix, axis=0)) == 300
