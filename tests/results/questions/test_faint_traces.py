"""Faults that leave only a faint trace, each beside sound data that is much like it. All is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from scipy.special import expit

from tests.results.questions.test_under_any_name import LOT, LUCK, NOISE, OWNER, PART, SIZE, X, Y, asked, said

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RIVALS = {"predictions": ["m", "old"], "require": []}


def shuffled(columns):
    return pd.DataFrame(columns).sample(frac=1, random_state=0)


def just_met(answers):
    return f"accuracy>={(answers == Y).mean() - 0.021:.3f}"


def test_a_follow_up_under_any_name():
    time, left = -np.log(LUCK) * 60 * np.exp(-X), 1 + 47 * LOT
    columns = {"Dauer": np.minimum(time, left), "y": (time < left) * 1, "m": 1 - np.exp(-0.35 * np.exp(X))}
    given = {"scores": "m", "require": "observed_expected<=1.2"}
    assert asked(columns, **given) == ["follow-up:Dauer"]
    assert not asked(columns, **given, assume={"follow-up:Dauer": "no"})
    assert not asked(columns, scores="m", require="auc>=0.6")
    savings = -np.log(LOT)
    chance = expit(X - 1.5 * savings)
    assert not asked({"Guthaben": savings, "y": (chance > LUCK) * 1, "m": chance}, **given)
    unread = {"Guthaben": savings, "y": (chance > LUCK) * 1, "m": expit(0.85 * X - 1.3)}
    assert not asked(unread, **given)


def test_the_term_of_a_loan_is_no_follow_up():
    columns = {"Time": np.select([LOT < 0.2, LOT < 0.5], [24, 36], 60), "status": Y, "m": said(0.9)}
    assert not asked(columns, outcome="status", positive=1)


@pytest.mark.parametrize("values", [(3, 41), (0.35, 0.024)])
def test_a_weight_or_chance_for_each_stratum(values):
    columns = {"Schicht": np.where(PART, "a", "b"), "h": np.where(PART, *values), "x": X + PART, "y": Y}
    uneven = columns | {"m": said(np.where(PART, 0.96, 0.75))}
    assert asked(uneven) == ["weight:h"]
    assert not asked(uneven, assume={"weight:h": "no"})
    assert not asked(uneven, require="accuracy>=0.7")
    assert not asked(columns | {"m": said(0.87)}, require=just_met(said(0.87)))


def test_errors_that_go_together_along_a_shuffled_counter():
    errors, y = 3 * lfilter([1], [1, -0.97], NOISE), 100 + 30 * X
    limit = f"mae<={1.08 * np.abs(errors).mean():.2f}"
    columns = {"Tag": np.arange(SIZE), "y": y, "m": y + errors}
    assert asked(shuffled(columns), require=limit) == ["unit:Tag"]
    assert not asked(shuffled(columns | {"Tag": LOT.argsort()}), require=limit)
    assert not asked(shuffled(columns | {"Tag": (y + errors).argsort().argsort()}), require=limit)


def test_shuffled_series_are_compared_with_their_last_values():
    y = 200 + 3 * X[:400].reshape(4, 100).cumsum(1).ravel()
    columns = {"Filiale": np.repeat(list("ABCD"), 100), "KW": np.arange(400) % 100, "y": y}
    assert "last-value" in asked(shuffled(columns | {"m": y + 4.5 * NOISE[:400]}), require=[], baselines=True)


def test_a_unit_in_two_columns_but_not_two_inputs():
    columns = {"first": [f"F{each % 10}" for each in OWNER], "last": [f"L{each // 10}" for each in OWNER]}
    answers = said(np.random.default_rng(3).permutation(np.linspace(0.55, 1.15, 60))[OWNER])
    assert asked(columns | {"y": Y, "m": answers}, require=just_met(answers)) == ["unit:first"]
    answers = said(1 - 0.012 * (OWNER % 10) * (OWNER // 10))
    assert not asked(columns | {"y": Y, "m": answers}, require=just_met(answers))


def test_years_of_school_a_size_and_a_column_that_is_nearly_all_one_are_no_units():
    years = (12 + 1.7 * X).round()
    answers = said(np.where(years % 2, 0.7, 0.97))
    assert not asked({"school": years, "y": Y, "m": answers}, require=just_met(answers))
    answers = said(np.where(LOT < 0.9, 0.95, OWNER % 2))
    notes = np.where(LOT < 0.9, "none", [f"n{each}" for each in OWNER])
    assert not asked({"note": notes, "y": Y, "m": answers}, require=just_met(answers))
    errors = 10 * NOISE + 10 * X[OWNER]
    y = 20 * OWNER + 300 * LOT
    columns = {"disk": 80 + 7 * OWNER, "y": y, "m": y + errors}
    assert not asked(columns, require=f"mae<={1.06 * np.abs(errors).mean():.2f}")


def joined(cases):
    rows = cases.loc[cases.index.repeat(np.where(cases.y == cases.m, 1 + np.arange(SIZE) % 3, 1))]
    return rows.assign(fee=np.sin(np.arange(len(rows))))


def test_a_coarse_join_that_was_sorted_by_the_outcome():
    cases = pd.DataFrame({"band": OWNER % 6, "plan": PART * 1, "y": Y, "m": said(0.78)})
    (found,) = asked(joined(cases).sort_values("y", kind="stable"))
    assert found in ("every-row:band", "every-row:plan")
    assert not asked(cases.assign(m=said(0.87), fee=X).sort_values("y", kind="stable"))


def test_a_coarse_join_that_was_shuffled():
    random = np.random.default_rng(4)
    columns = {name: random.integers(count, size=SIZE) for name, count in (("a", 60), ("b", 6), ("c", 10))}
    cases = pd.DataFrame(columns | {"y": Y, "m": said(0.78)})
    assert asked(shuffled(joined(cases))) == ["every-row:a"]
    assert not asked(cases.assign(m=said(0.87), fee=X))


def test_a_rival_whose_answers_are_on_other_rows():
    y = 100 + 30 * X
    columns, better = {"y": y, "m": y + 40 * (LOT - 0.5)}, y + 5 * NOISE
    for old in (np.roll(better, 1), np.roll(better, -1), np.sort(better)):
        assert asked(columns | {"old": old}, **RIVALS) == ["aligned:old"]
    assert not asked(columns | {"old": old}, **RIVALS, assume={"aligned:old": "yes"})
    for old in (np.roll(y, 1), np.linspace(90, 110, SIZE), 100 + 30 * NOISE):
        assert not asked(columns | {"old": old}, **RIVALS)
    assert asked({"x": X, "y": Y, "m": said(0.8), "old": np.roll(said(0.9), 1)}, **RIVALS) == ["aligned:old"]


def test_rows_of_one_outcome_that_were_added_at_the_end():
    last = np.arange(SIZE) >= 900
    y, given = ((LOT < 0.15) | last) * 1, {"scores": "m", "require": "auc>=0.8"}
    columns = pd.DataFrame({"x": X, "y": y, "m": expit(NOISE + 0.7 * y + 1.4 * last)})
    assert asked(columns, **given) == ["real:y"]
    assert not asked(columns, **given, assume={"real:y": "yes"})
    for order in ("y", "m"):
        assert not asked(columns.sort_values(order, kind="stable"), **given)
    assert not asked(columns.assign(m=expit(NOISE + 1.6 * y)), **given)


def test_a_split_that_is_coded_as_ten_folds():
    columns = {"pli": 1 + OWNER % 10, "x": X, "y": Y}
    assert asked(columns | {"m": said(np.where(OWNER % 10 < 8, 0.92, 0.7))}) == ["real:pli"]
    assert not asked(columns | {"m": said(0.87)})


def test_outcomes_in_two_currencies():
    def amounts(error):
        rate = np.where(PART, 1, 150)
        y, m = rate * (400 + 30 * X), rate * (400 + 30 * X + error * NOISE)
        return {"Währung": np.where(PART, "USD", "JPY"), "y": y, "m": m}

    assert asked(amounts(60), require="r2>=0.8") == ["units:Währung"]
    assert not asked(amounts(60), require="r2>=0.8", assume={"units:Währung": "yes"})
    assert not asked(amounts(8), require="r2>=0.8")
