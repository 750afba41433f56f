"""Rows that are not separate evidence, where no column is named as the unit. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench
from benchmarks.cluster_questions import WORLDS
from benchmarks.cluster_questions import asked as count_asked
from workbench.domain.criterion import Criterion

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SITE = np.repeat(np.arange(40), 25)


def table(right, **columns):
    random = np.random.default_rng(0)
    y = random.integers(0, 2, len(right))
    frame = pd.DataFrame({"x": random.normal(size=len(y)), "y": y, "p": np.where(right, y, 1 - y), **columns})
    return frame.sample(frac=1, random_state=0)


def asked(frame, limit=0.78, **options):
    given = {"outcome": "y", "predictions": ["p"], "require": [f"accuracy>={limit}"], "baselines": False}
    return [each.key for each in workbench.evaluate(frame, **given | options).questions]


@pytest.mark.parametrize(("name", "values"), [("Site No", SITE), ("trust", [f"T{n}" for n in SITE])])
def test_sites_are_asked_about(name, values):
    assert asked(table(SITE < 33, **{name: values})) == [f"unit:{name}"]


def test_a_dozen_numbered_labels_under_any_name_unless_they_rank_the_outcomes():
    dozen = np.arange(1_200) // 100
    right = np.random.default_rng(3).random(1_200) < np.where(dozen % 3, 0.92, 0.66)
    frame = table(right, osasto=[f"K{n:02}" for n in dozen])
    assert asked(frame, 0.8) == ["unit:osasto"]
    y = (np.random.default_rng(4).random(1_200) < (dozen + 1) / 13) * 1
    assert not asked(
        frame.sort_index().assign(y=y, p=np.where(right, y, 1 - y)).sample(frac=1, random_state=0), 0.8
    )


def test_a_lenders_grades_and_their_rates_are_no_units():
    random = np.random.default_rng(5)
    grade = random.integers(35, size=4_000)
    risk = 0.01 + grade / 70
    bad = (random.random(4_000) < risk) * 1
    names = [f"{'ABCDEFG'[each // 5]}{each % 5 + 1}" for each in grade]
    cases = pd.DataFrame({"x": random.random(4_000), "sub": names, "rate": 5.31 + 0.67 * grade, "bad": bad})
    cases["risk"] = risk + random.uniform(-0.005, 0.005, 4_000)
    limit = f"brier<={((risk - bad) ** 2).mean() + 0.01:.3f}"
    review = workbench.evaluate(cases, outcome="bad", scores="risk", require=limit, baselines=False)
    assert not review.questions and "met" in set(review.results.verdict)


@pytest.mark.parametrize("options", [{"unit": "site"}, {"assume": {"unit:site": "no"}}, {"limit": 0.5}])
def test_not_once_answered_nor_where_the_verdict_stands(options):
    assert not asked(table(SITE < 33, site=SITE), **options)


def test_cases_multiplied_by_a_join():
    random = np.random.default_rng(1)
    rows = table(np.arange(60) < 51, age=random.integers(20, 80, 60)).sample(
        900, replace=True, random_state=1
    )
    assert asked(rows.assign(fee=random.normal(size=900)), 0.8) == ["unit:x"]


def test_few_levels_a_measurement_and_sites_that_are_alike_raise_nothing():
    sites = np.random.default_rng(1).permutation(SITE)
    assert not asked(table(SITE < 33, region=[f"R{n // 8}" for n in SITE], age=SITE + 30, site=sites))


def test_numbers_under_any_name_that_leap_as_codes_do():
    codes = np.random.default_rng(2).permutation(40)[SITE] + 100
    assert asked(table(SITE < 22, sairaala=codes), 0.5) == ["unit:sairaala"]


def test_sites_above_the_patients_that_are_the_unit():
    frame = table(SITE < 33, site=SITE, patient=np.arange(1_000) // 2)
    assert asked(frame, 0.76, unit="patient") == ["unit:site"]
    assert not asked(frame, 0.76, unit="site")


def test_a_gap_between_groups_that_rests_on_sites():
    frame = table(SITE % 20 < 16, site=SITE, sex=np.where(SITE < 20, "f", "m"))
    review = workbench.evaluate(frame, outcome="y", predictions="p", groups="sex", baselines=False)
    study = review._study
    assert not study.evaluation().questions
    gap = Criterion(metric="accuracy", form="gap", at_least=False, limit=0.1, column="sex")
    study.change(study.setup.with_review(criteria=(gap,)))
    assert [each.key for each in study.evaluation().questions] == ["unit:site"]


@pytest.mark.slow
@pytest.mark.parametrize("world", WORLDS)
def test_simulated_studies_are_asked_only_where_there_are_clusters(world):
    count = count_asked(WORLDS[world], 6)
    assert count == 0 if world.startswith("No clusters") else count >= 4
