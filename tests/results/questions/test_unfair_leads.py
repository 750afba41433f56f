"""Files in which the worse of two models seems the better, and their sound twins. All synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import workbench

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SIZE = 2_000
_random = np.random.default_rng(0)
X, FIRST, SECOND, NOISE = _random.normal(size=(4, SIZE))
LOT, LUCK = _random.random((2, SIZE))
EVENT = (expit(1.5 * X - 1) > LUCK) * 1
RISKS = pd.DataFrame({"y": EVENT, "a": expit(1.5 * X + 0.3 * FIRST - 1), "b": expit(X + SECOND - 1)})
DEMAND = 110 + 25 * X
SALES = pd.DataFrame({"y": (DEMAND + 8 * NOISE).round(), "a": DEMAND + 5 * FIRST, "b": DEMAND + 10 * SECOND})
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(_random.integers(500, size=SIZE), "D")


def asked(cases, models=("a", "b"), **options):
    given = {"scores" if cases.y.max() == 1 else "predictions": list(models)}
    cases = cases.assign(size=LUCK[::-1]).reset_index(drop=True)
    found = workbench.evaluate(cases, outcome="y", baselines=False, **given, **options)
    return [each.key for each in found.questions]


def learnt(rows):
    return RISKS.assign(b=RISKS.b.mask(rows, expit(X + SECOND + 3 * EVENT - 2)))


def test_a_lead_from_the_first_rows_of_the_file():
    cases = learnt(np.arange(SIZE) < 1_100)
    assert asked(cases) == ["throughout:b"]
    assert not asked(cases, assume={"throughout:b": "yes"})


def test_a_lead_from_one_period():
    assert asked(learnt(DAYS < "2024-10-01").assign(day=DAYS)) == ["throughout:b"]


def test_a_lead_from_one_series_of_ids():
    ids = [f"{'G' if lot < 0.5 else 'L'}{row:05}" for row, lot in enumerate(LOT)]
    assert asked(learnt(LOT < 0.5).assign(id=ids)) == ["throughout:b"]


def test_a_rival_that_slips_a_row_half_way_down():
    assert asked(RISKS.assign(a=RISKS.a.mask(RISKS.index > 900, np.roll(RISKS.a, 1)))) == ["throughout:b"]


def test_a_rival_in_dozens_for_one_department_but_not_one_that_is_just_worse_there():
    cases = SALES.assign(department=np.where(LOT < 0.25, "toys", "food"))
    assert asked(cases.assign(a=cases.a.mask(LOT < 0.25, cases.a / 12))) == ["throughout:b"]
    worse = cases.assign(a=cases.a.mask(LOT < 0.25, DEMAND + 35 * FIRST))
    assert not asked(worse)
    assert not asked(worse.sort_values("department", kind="stable"))


def test_a_file_sorted_by_its_outcome_has_no_odd_batch():
    assert not asked(SALES.assign(a=SALES.a + 6, b=0.6 * DEMAND + 44).sort_values("y"))


def test_sales_that_stop_at_the_stock():
    stock = (40 + 110 * LOT).round()
    cases = SALES.assign(stock=stock, y=np.minimum(SALES.y, stock), b=0.75 * SALES.b)
    assert asked(cases) == ["ceiling:stock"]
    assert not asked(cases.assign(a=np.minimum(cases.a, stock) + FIRST))


def test_claims_that_are_still_open():
    cases = SALES.assign(status=np.where(LOT < 0.6, "Open", "Closed"), b=0.75 * SALES.b)
    assert asked(cases.assign(y=cases.y.mask(LOT < 0.6, 0.6 * cases.y))) == ["final:status"]
    assert not asked(cases)


def test_flagged_customers_who_were_persuaded_to_stay():
    cases = RISKS.assign(offer=RISKS.a > 0.4, b=expit(1.5 * X + 0.7 * SECOND - 1))
    assert asked(cases.assign(y=EVENT * ~(cases.offer & (LOT < 0.75))), require="auc>=0.5") == ["untouched:a"]
    assert not asked(cases, require="auc>=0.5")


@pytest.mark.parametrize(("shift", "expected"), [(-90, ["real:diagnosed"]), (30, [])])
def test_patients_who_had_the_diagnosis_already(shift, expected):
    known = (EVENT == 1) & (LOT < 0.5)
    dated = pd.Series(DAYS + pd.to_timedelta(np.where(known, shift, 90), "D")).where(EVENT == 1)
    cases = RISKS.assign(index_date=DAYS, diagnosed=dated, b=RISKS.b.mask(known, 0.8 + LOT / 4))
    assert asked(cases) == expected


@pytest.mark.parametrize(("weeks", "expected"), [(1, ["horizon:a_weeks_ahead"]), (8, [])])
def test_a_forecast_that_looks_less_far_ahead(weeks, expected):
    assert asked(SALES.assign(a_weeks_ahead=weeks, b_weeks_ahead=8)) == expected


@pytest.mark.parametrize(("name", "expected"), [("incl_vat", ["units:incl_vat"]), ("neural_net", [])])
def test_predictions_with_tax(name, expected):
    assert asked(SALES.assign(a=1.2 * SALES.a).rename(columns={"a": name}), (name, "b")) == expected
