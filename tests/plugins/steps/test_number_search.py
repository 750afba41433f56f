import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from benchmarks.attacks import NUMBERS, Victim, fitted, random_search, worst_case
from plugins.steps.number_attack import SmallChanges
from workbench.sdk import ColumnProfile, Draws


def on_adult(folder, last, count):
    train, test = (pd.read_csv(folder / "adult" / name).fillna("?") for name in ("train.csv", "test.csv"))
    estimator = fitted(last, train[:4000].drop(columns="income"), train.income[:4000])
    profiles = [ColumnProfile.of(test[name], "number") for name in NUMBERS]
    return Victim(estimator, test[:count].drop(columns="income"), test.income[:count]), profiles


@pytest.fixture(scope="module")
def linear(shared_data):
    return on_adult(shared_data, LogisticRegression(max_iter=500), 200)


@pytest.mark.parametrize("locked", [(), ("age", "capital_gain")])
@pytest.mark.slow
def test_pgd_reaches_the_exact_worst_case_at_every_strength(linear, locked):
    victim, profiles = linear[0], [profile for profile in linear[1] if profile.name not in locked]
    found = victim.attack(SmallChanges(), profiles, 0.5)
    assert found.method == "PGD"
    for amount in (0.25, 0.5):
        exact = worst_case(victim, profiles, amount)
        assert exact.any() and (exact != (found.sizes <= amount)).mean() < 0.003


def test_pgd_finds_the_easiest_of_several_classes():
    random = np.random.default_rng(0)
    cases = pd.DataFrame(random.integers(0, 100, (400, 5)), columns=list("abcde"))
    truth = pd.Series((cases.to_numpy() - 50).dot(random.normal(size=(5, 6))).argmax(axis=1))
    victim = Victim(fitted(LogisticRegression(), cases, truth), cases, truth)
    profiles = [ColumnProfile.of(cases[name], "number") for name in cases]
    found = victim.attack(SmallChanges(), profiles, 0.25)
    assert (worst_case(victim, profiles, 0.25) != np.isfinite(found.sizes)).mean() < 0.01


@pytest.mark.slow
def test_queries_come_near_the_exact_worst_case(linear):
    victim, profiles = linear
    found = victim.attack(SmallChanges(), profiles, 0.25, method="queries")
    assert np.isfinite(found.sizes).sum() >= 0.95 * worst_case(victim, profiles, 0.25).sum() > 10


@pytest.mark.slow
def test_queries_match_random_search_on_boosted_trees(shared_data):
    victim, profiles = on_adult(shared_data, HistGradientBoostingClassifier(max_iter=25, random_state=0), 150)
    found = victim.attack(SmallChanges(), profiles, 0.25)
    assert max(victim.queries.values()) <= 200 and "queries" in found.method
    assert (
        np.isfinite(found.sizes).sum() >= random_search(victim, profiles, 0.25, 200, corners=False).sum() > 10
    )


class Formula:
    """Fooled where `margin` falls below zero. It keeps all that it is asked."""

    def __init__(self, margin, gives="slopes"):
        self.margin, self.gives, self.asked = margin, gives, []

    def ask(self, versions):
        self.asked.append(versions)
        margin = self.margin(versions.astype(float).fillna(0)).to_numpy()
        return margin < 0, margin * (self.gives != "labels")

    def gradient(self, versions):
        if self.gives != "slopes":
            return None
        at = versions.astype(float).fillna(0)
        return pd.DataFrame({n: self.margin(at.assign(**{n: at[n] + 1e-6})) - self.margin(at) for n in at})


def search(target, cases, amount, profiles=None, **chosen):
    profiles = profiles or [ColumnProfile.of(cases[name], "number") for name in cases]
    return SmallChanges().search(
        target, cases, profiles, amount, chosen, Draws(cases.index.to_numpy(), "seed")
    )


@settings(max_examples=6)
@given(
    st.integers(0, 1000),
    st.floats(0.05, 1),
    st.integers(10, 40),
    st.sampled_from(["slopes", "firmness", "labels"]),
)
@pytest.mark.slow
def test_changes_are_valid_verified_within_budget_and_the_same_in_any_batch(seed, amount, budget, gives):
    random = np.random.default_rng(seed)
    cases = pd.DataFrame(
        {
            "whole": random.integers(-9, 30, 40),
            "cents": random.normal(0, 1, 40).round(2),
            "exact": np.where(random.random(40) < 0.2, np.nan, random.normal(0, 1, 40)),
            "count": pd.array([None, *random.integers(0, 12, 39)], dtype="Int64"),
            "fixed": 7,
        }
    )
    profiles = [ColumnProfile.of(cases[name], "number") for name in cases]
    target = Formula(lambda x: np.sin(x.whole / 5) + x.cents * x.exact + x["count"] / 9, gives)
    cases = cases[~target.ask(cases)[0]]
    target.asked.clear()
    found = search(target, cases, amount, profiles, budget=budget)
    asked = pd.concat(target.asked)
    assert asked.index.value_counts().max() <= budget and asked.dtypes.equals(cases.dtypes)
    for profile in profiles:
        new, old = (x[profile.name].astype(float).to_numpy() for x in (asked, cases.loc[asked.index]))
        np.testing.assert_array_equal(new, profile.valid(new))
        np.testing.assert_array_equal(np.isnan(new), np.isnan(old))
        assert np.nanmax(np.abs(new - old)) <= amount * profile.spread + 1e-9
    fooled = np.isfinite(found.sizes)
    assert (target.ask(found.cases)[0] == fooled).all() and found.cases[~fooled].equals(cases[~fooled])
    moved = (found.cases - cases).astype(float).abs() / [profile.spread or 1 for profile in profiles]
    np.testing.assert_allclose(moved.max(axis=1)[fooled], found.sizes[fooled])
    some = search(target, cases[::-3], amount, profiles, budget=budget)
    assert some.cases.equals(found.cases[::-3]) and (some.sizes == found.sizes[::-3]).all()


@pytest.mark.parametrize("gives", ["slopes", "firmness", "labels"])
def test_the_change_is_the_smallest_and_leaves_needless_columns_alone(gives):
    cases = pd.DataFrame({"a": [0.1, 0.33, 0.8, 3], "b": 0.0, "c": 0.0})
    profiles = [ColumnProfile(name=name, kind="number", minimum=-9, maximum=9, spread=1) for name in cases]
    found = search(Formula(lambda x: x.a - x.b, gives), cases, 0.5, profiles)
    np.testing.assert_allclose(found.sizes, [0.05, 0.165, 0.4, np.inf], atol=0.001)
    assert (found.cases.c == 0).all()


def test_a_flat_or_missing_slope_falls_back_on_queries():
    cases = pd.DataFrame({"a": [0.0, 1.5, 9.5]})
    for gives in ("slopes", "labels"):
        found = search(Formula(lambda x: 1.5 - x.a // 1, gives), cases[:2], 1, method="FGSM")
        assert "FGSM needs a slope" in found.method
    profiles = [ColumnProfile.of(cases.a, "number")]
    found = search(Formula(lambda x: 1.5 - x.a // 1), cases[:2], 0.25, profiles)
    assert found.cases.a.tolist() == [0, 2]


def test_nothing_to_change():
    cases, target = pd.DataFrame({"a": [0, 1, 1]}), Formula(lambda x: x.a + 1)
    assert np.isinf(search(target, cases, 0.5).sizes).all() and not target.asked
    assert search(target, cases[:0], 0.5).cases.empty


def test_the_slider_is_in_the_columns_own_units():
    age = ColumnProfile(name="age", kind="number", spread=13.6, decimals=0)
    assert SmallChanges().describe(0.25, [age]).startswith("Up to 3 in age")
    assert SmallChanges().describe(0.01, [age]).startswith("Too little")
