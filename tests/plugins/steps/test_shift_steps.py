"""Shifts, against weights that are known beforehand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from plugins.steps import messages
from plugins.steps.case_mix import BaseRate, GroupMix
from plugins.steps.later_period import LaterPeriod
from plugins.steps.long_tail import RareCategories, RareClasses, UnusualCases
from plugins.steps.shifted_average import Tilt
from tests.messages import refused
from workbench.sdk import Population, StepError

SHIFTS = [Tilt, GroupMix, BaseRate, LaterPeriod, RareClasses, RareCategories, UnusualCases]


def population(groups=(), positive=None, **columns):
    cases = pd.DataFrame(columns)
    if "y" not in cases:
        cases["y"] = "no"
    kinds = {name: "number" if cases[name].dtype.kind in "if" else "category" for name in cases}
    kinds |= {name: kind for name, kind in (("day", "date"), ("note", "text")) if name in cases}
    return Population(
        cases=cases,
        kinds=kinds,
        inputs=tuple(name for name in cases if name != "y"),
        groups=groups,
        outcome="y",
        positive=positive,
        labels=lambda name: cases[name].astype("str").fillna("(blank)").astype("category"),
    )


def shifted(shift, people, amount, **settings):
    settings = shift().complete(people, {each.name: each.default for each in shift.settings} | settings)
    weights = np.asarray(shift().weights(people, settings, amount))
    return weights / weights.mean(), shift().describe(people, settings, amount)


@pytest.mark.parametrize("shift", SHIFTS)
@given(seed=st.integers(0, 999), size=st.integers(1, 80), share=st.floats(0.001, 1))
@example(seed=2, size=4, share=0.82)  # The rarer values come to exactly 45.5%.
@pytest.mark.slow
def test_weights_are_valid_in_any_row_order_or_the_step_says_why_not(shift, seed, size, share):
    random = np.random.default_rng(seed)
    columns = {
        "x": np.where(random.random(size) < 0.1, np.nan, random.standard_cauchy(size).round()),
        "job": random.choice(["a", "a", "a", "b", "c", None], size),
        "day": random.choice(["2020-01-01", "2021-05-05", "2022-02-02T10:30:00", None], size),
        "y": random.choice(["no", "no", "yes", None], size),
    }
    try:
        weights, words = shifted(shift, population(**columns), share * shift.maximum)
    except StepError:
        assert size < 30 or shift is RareClasses
        return
    assert weights.shape == (size,)
    assert (np.isfinite(weights) & (weights >= 0)).all()
    backwards = population(**{name: values[::-1] for name, values in columns.items()})
    again, words_again = shifted(shift, backwards, share * shift.maximum)
    assert again[::-1] == pytest.approx(weights)
    assert words_again == words


@pytest.mark.parametrize("shift", SHIFTS)
def test_cases_that_are_all_alike_cannot_be_shifted(shift):
    with pytest.raises(StepError, check=lambda error: error.message.kind.startswith("steps.")):
        shifted(shift, population(x=[1] * 5, job=["a"] * 5, day=["2020-01-01"] * 5), shift.default)


@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
def test_tilting_a_bell_curve_gives_the_known_density_ratio(direction, sign):
    ages = np.random.default_rng(0).normal(39, 14, 50_000)
    weights, words = shifted(Tilt, population(pay=ages[::-1], age=ages), 0.5, direction=direction)
    assert np.average(ages, weights=weights) == pytest.approx(ages.mean() + sign * 0.5 * ages.std())
    assert weights == pytest.approx(np.exp(sign * 0.5 * (ages - 39) / 14 - 0.125), rel=0.03)
    assert words == f"Average age {'rises from 39 to 46' if sign > 0 else 'falls from 39 to 32'}"


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(("tail", "amount"), [(1, 0.5), (1, 2), (3, 0.5), (8, 2)])
def test_a_long_tail_never_takes_all_the_weight(direction, tail, amount):
    pay = 1000 * np.random.default_rng(0).lognormal(0, tail, 5000)
    weights, words = shifted(Tilt, population(pay=pay), amount, direction=direction)
    assert weights.max() <= 20 + 1e-6
    mean = np.average(pay, weights=weights)
    assert f" to {mean:,.0f}" in words
    assert ("as far as" in words) != (abs(mean - pay.mean()) == pytest.approx(amount * pay.std()))


def test_a_tilt_prefers_a_group_and_leaves_blanks_their_share():
    people = population(groups=("years",), pay=[1, 2, 3, 4], years=[1, 2, 3, np.nan])
    weights, words = shifted(Tilt, people, 0.3)
    assert "years" in words
    assert weights[3] == pytest.approx(1)


def test_a_group_gets_its_share_and_the_others_keep_their_proportions():
    people = population(
        groups=("sex",), job=list("abc" * 10), sex=(["Female"] * 2 + ["Male"] * 3 + [None]) * 5
    )
    weights, words = shifted(GroupMix, people, 0.6)
    assert weights == pytest.approx([1.8, 1.8, 0.6, 0.6, 0.6, 0.6] * 5)
    assert words == "“Female” goes from 33% to 60% of cases"
    with refused(messages.no_such_value, value="Other", column="sex"):
        shifted(GroupMix, people, 0.6, column="sex", value="Other")


@pytest.mark.parametrize("value", [None, "Rare", "Usual"])
def test_a_mix_neither_names_nor_singles_out_a_group_of_under_five(value):
    with refused(messages.group_too_small, column="sex"):
        shifted(GroupMix, population(sex=["Usual"] * 50 + ["Rare"] * 2), 0.6, column="sex", value=value)
    people = population(groups=("sex",), sex=["Usual"] * 50 + ["Rare"] * 2 + [None] * 9)
    assert shifted(GroupMix, people, 0.6)[1].startswith("“Usual”")


def test_a_base_rate_gives_the_precision_of_bayes_rule():
    ill = np.repeat([True, False], [600, 400])
    flagged = np.repeat([True, False, True, False], [540, 60, 80, 320])
    weights, _ = shifted(BaseRate, population(positive="ill", y=np.where(ill, "ill", "well")), 0.05)
    assert np.average(ill[flagged], weights=weights[flagged]) == pytest.approx(0.045 / (0.045 + 0.2 * 0.95))


def test_without_a_positive_outcome_the_rarest_is_shifted():
    assert shifted(BaseRate, population(y=[*"aabbc", None]), 0.5)[1] == "“c” goes from 20% to 50% of cases"


@pytest.mark.parametrize("last", ["2024-01-01", "2024-01-01T09:00:00+02:00"])
def test_a_later_period_keeps_whole_days(last):
    people = population(day=[last, "2020-01-01", "2022-03-04", "2022-03-04", "2021-01-01", None])
    weights, words = shifted(LaterPeriod, people, 0.5)
    assert weights.tolist() == [2, 0, 2, 2, 0, 0]
    assert words == "Only the latest 50% of cases, with day from 2022-03-04 on"


def test_a_year_is_a_time_but_a_duration_is_not():
    assert shifted(LaterPeriod, population(year=[2011, 2012]), 0.7)[0].tolist() == [0, 2]
    with refused(messages.no_time_column):
        shifted(LaterPeriod, population(years_employed=[1, 2], birth_date=[1970, 1980]), 0.7)


@pytest.mark.parametrize(("shift", "name"), [(RareClasses, "y"), (RareCategories, "job")])
def test_rare_values_become_as_common_as_the_rest(shift, name):
    people = population(**{name: list("aaaaaabbc")})
    assert shifted(shift, people, 1)[0] == pytest.approx([0.5] * 6 + [1.5] * 2 + [3])
    assert shifted(shift, people, 0.5)[0] == pytest.approx([0.75] * 6 + [1.25] * 2 + [2])


def test_a_category_with_one_case_does_not_decide_the_result():
    assert shifted(RareCategories, population(job=["a"] * 999 + ["b"]), 1)[0][-1] < 10


def test_unusual_cases_are_those_planted():
    x = np.concatenate([[-9, 9, 0, np.nan], np.linspace(-1, 1, 96)])
    weights, _ = shifted(UnusualCases, population(x=x, job=["a", "a", "z"] + ["a", "b"] * 48 + ["b"]), 0.95)
    assert (weights[:4] == weights.max()).all()
    assert weights.max() == pytest.approx(20)


def test_unusual_text_is_long_or_has_rare_words():
    notes = ["zygote quorum fjord", "close my account " * 30] + ["please close my account"] * 18
    assert shifted(UnusualCases, population(note=notes), 0.9)[0] == pytest.approx([10, 10] + [0] * 18)
