"""Copies and trained-on cases, told from rows that match by chance. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

from workbench.domain.cases import Cases
from workbench.domain.setup import Setup
from workbench.intake.column_guesses import guess_columns
from workbench.intake.reading import from_frame, read_table
from workbench.intake.row_matches import find_matches


def matches(frame, training=None, outcome="y"):
    table = from_frame(frame.reset_index(drop=True), "cases")
    setup = Setup(columns=guess_columns(table)).with_column(outcome, role="outcome")
    training = None if training is None else from_frame(training.reset_index(drop=True), "training").frame
    return find_matches(Cases(table.frame, setup), training)


def coarse(count, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": random.integers(18, 70, count), "priors": random.poisson(2, count)})
    return frame.assign(area=random.choice(list("ABCDEF"), count), y=random.integers(2, size=count))


def fine(count, seed=0):
    random = np.random.default_rng(seed)
    return coarse(count, seed).assign(income=random.random(count), weight=random.random(count))


def texts(count):
    said = [f"Where is my parcel number {number} today?" for number in range(count)]
    return pd.DataFrame({"message": said, "y": np.arange(count) % 3})


@pytest.mark.parametrize("count", [300, 3_000, 30_000])
def test_people_with_equal_profiles_are_neither_copies_nor_leaks(count):
    cases, training = (
        coarse(count, seed).assign(band=lambda f: f.age // 10, pred=lambda f: np.sin(f.age * f.priors))
        for seed in (0, 1)
    )
    found = matches(cases, training)
    assert cases.duplicated().any() and found.copies.count == found.trained_on.count == 0


SOME = pd.concat([fine(500), fine(500)[:20]])


@pytest.mark.parametrize(
    ("cases", "copies"),
    [
        (SOME, 20),
        (SOME.assign(id=range(520)), 20),
        (SOME.assign(ticket=range(7_000, 7_520)), 20),
        (SOME.assign(id=[*range(500), *range(20)]), 20),
        (SOME.assign(patient_id=[*(np.arange(500) // 50), *[0] * 20]), 20),
        (pd.concat([fine(100), fine(100).assign(area=lambda f: " " + f.area.str.lower())[:30]]), 30),
        (pd.concat([fine(100), fine(100).astype({"income": "float32"})[:30]]), 30),
        (pd.concat([texts(50), texts(9).assign(message=lambda f: f.message.str.upper() + " ")]), 9),
        (pd.concat([coarse(1_000)] * 3), 2_000),
    ],
    ids=[
        *("plain", "new ids", "unnamed ids", "same ids", "within a unit"),
        *("letter case", "single precision", "texts", "a coarse table thrice"),
    ],
)
def test_copies_are_found_however_they_are_written(cases, copies):
    found = matches(cases).copies
    assert found.by_chance is None
    assert found.left_out.rows.tolist() == list(range(len(cases) - copies, len(cases)))


def test_visits_of_one_person_and_empty_rows_are_no_copies():
    random = np.random.default_rng(0)
    visits = fine(100).assign(patient_id=range(100)).loc[np.repeat(range(100), 5)]
    assert not matches(visits.assign(y=random.integers(2, size=500))).copies.count
    unknown = fine(300).drop(columns=["age", "area"])
    unknown.loc[:60, ["priors", "income", "weight", "y"]] = 0
    assert not matches(unknown).copies.count


def test_the_many_sales_of_one_product_are_no_copies_though_nearly_all_end_alike():
    random = np.random.default_rng(0)
    sales, earlier = (
        fine(300).sample(2_000, replace=True, random_state=seed).assign(y=(random.random(2_000) < 0.005) * 1)
        for seed in (0, 1)
    )
    found = matches(sales, earlier)
    assert found.copies.count == found.trained_on.count == 0


def test_rows_that_differ_only_in_a_date_are_left_in_doubt():
    found = matches(pd.concat([fine(100)] * 2).assign(loaded=pd.date_range("2024", periods=200))).copies
    assert found.count == 100 and found.by_chance is not None


def test_a_question_answered_again_stays_but_is_tied_to_the_first():
    found = matches(pd.concat([texts(40).assign(pred=0), texts(40).assign(pred=1)])).copies
    assert not len(found.left_out.rows)
    assert (found.repeats.rows - found.repeated.rows).tolist() == [40] * 40


@pytest.mark.parametrize(
    "cases",
    [
        pd.concat([coarse(600), coarse(600)]).head(1_150),
        fine(80)[["y", "income"]]
        .rename(columns={"income": "pred"})
        .sample(600, replace=True, random_state=0),
    ],
    ids=["coarse rows", "scores alone"],
)
def test_what_chance_may_explain_is_left_in_doubt(cases):
    found = matches(cases).copies
    assert found.by_chance is not None and found.count == cases.duplicated().sum()
    assert not found.given(None).count and not found.given("no").count and found.given("yes") == found


@pytest.mark.parametrize(
    "saved",
    [
        lambda f: f,
        lambda f: f.round(3),
        lambda f: f.astype({"weight": "float32", "age": float}),
        lambda f: f.assign(area=f.area.str.lower(), y=f.y.map({0: "No", 1: "Yes"}), id=range(len(f))),
    ],
    ids=["as they are", "rounded", "other types", "other spellings"],
)
def test_trained_on_cases_are_found_however_the_training_file_was_saved(saved):
    found = matches(fine(200), saved(pd.concat([fine(500, 1), fine(200)[:30]]))).trained_on
    assert found.by_chance is None and found.left_out.rows.tolist() == list(range(30))


def test_a_leak_among_coarse_rows_is_left_in_doubt():
    found = matches(coarse(2_000)[:500], coarse(2_000)).trained_on
    assert found.count == 500 and 100 < found.by_chance < 300


@pytest.mark.parametrize(
    ("cases", "training", "outcome", "counts"),
    [
        ("adult/test.csv", "adult/train.csv", "income", (0, 0)),
        ("compas/two_years.csv", None, "two_year_recid", (0, 0)),
        # One copy differs by a line break, and one by "please".
        ("banking77/test.csv", "banking77/train.csv", "category", (2, 7)),
    ],
)
def test_real_data_raises_no_doubt(shared_data, cases, training, outcome, counts):
    frames = (name and read_table(shared_data / name).frame for name in (cases, training))
    found = matches(*frames, outcome)
    assert (found.copies.count, found.trained_on.count) == counts
    assert found.copies.by_chance is found.trained_on.by_chance is None
