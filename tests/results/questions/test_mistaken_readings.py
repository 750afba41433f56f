"""Ordinary files that gave a wrong "met" or "best" when read the plain way. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import workbench

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SIZE = 800
_random = np.random.default_rng(0)
SIGNAL, OTHER, NOISE = _random.normal(size=(3, SIZE))
CHANCE = expit(1.5 * SIGNAL + OTHER)
Y = (_random.random(SIZE) < CHANCE).astype(int)


def asked(columns, **options):
    review = workbench.evaluate(pd.DataFrame(columns), **{"outcome": "y", "baselines": False} | options)
    return [each.key for each in review.questions]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values", "options", "expected"),
    [
        ("customer_confidence", expit(SIGNAL), {}, ["input:customer_confidence"]),
        ("fev1_pred", 90 + 10 * SIGNAL, {}, ["input:fev1_pred"]),
        ("customer_confidence", expit(SIGNAL), {"keep": "customer_confidence"}, []),
        ("customer_confidence", expit(SIGNAL), {"assume": {"input:customer_confidence": "no"}}, []),
        ("vendor_pred", expit(SIGNAL), {}, []),
        ("predicted_probability", expit(SIGNAL), {}, []),
    ],
)
def test_an_input_that_is_named_like_answers(name, values, options, expected):
    columns = {name: values, "debt": OTHER, "y": Y, "m": CHANCE}
    assert asked(columns, scores="m", baselines=True, **options) == expected


def test_a_model_is_not_spared_stress_by_the_name_of_its_input():
    inputs = pd.DataFrame({"bureau_pred": expit(SIGNAL), "debt": OTHER})
    models = {"m": LogisticRegression().fit(inputs, Y)}
    given = {"models": models, "require": "auc>=0.7 under entry-errors"}
    assert asked(inputs.assign(y=Y), **given) == ["input:bureau_pred"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("usage", {}, []),
        ("usage", {"ignore": "usage"}, ["reliable:usage"]),
        ("usage", {"id": "usage"}, ["reliable:usage"]),
        ("usage", {"unit": "usage"}, ["reliable:usage"]),
        ("usage", {"ignore": "usage", "assume": {"reliable:usage": "yes"}}, []),
        ("usage", {"ignore": "usage", "require": "auc>=0.7"}, []),
        ("usage", {"ignore": "unread"}, []),
        ("bureau_pred", {"assume": {"input:bureau_pred": "no"}}, ["reliable:bureau_pred"]),
    ],
)
def test_nor_by_the_role_of_a_column_that_it_reads(name, options, expected):
    inputs = pd.DataFrame({name: expit(SIGNAL), "debt": OTHER})
    models = {"m": LogisticRegression().fit(inputs, Y)}
    given = {"models": models, "require": "auc>=0.7 under entry-errors"}
    assert asked(inputs.assign(y=Y, unread=NOISE), **given | options) == expected


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        (np.where((Y == 1) & (NOISE > 0), 1, expit(OTHER)), ["unseen:m"]),
        (np.where((Y == 0) & (NOISE > 0), 0, expit(OTHER)), ["unseen:m"]),
        (np.where((Y == 1) & (NOISE > 0), 1, (0.8 * expit(OTHER)).round(1)), ["unseen:m"]),
        (CHANCE.clip(0.05, 0.95), []),
        (CHANCE.round(1), []),
    ],
)
def test_scores_that_were_overwritten_once_the_outcome_was_known(score, expected):
    assert asked({"debt": OTHER, "y": Y, "m": score}, scores="m", require="auc>=0.75") == expected


@pytest.mark.parametrize(
    ("limit", "assume", "expected"),
    [(0.8, {}, ["every-row:loan"]), (0.8, {"every-row:loan": "yes"}, []), (0.6, {}, [])],
)
def test_a_join_that_repeats_the_cases_that_a_model_gets_right(limit, assume, expected):
    said = (CHANCE > 0.5).astype(int)
    rows = np.repeat(np.arange(SIZE), np.where((said == Y) & (NOISE > 0), 5, 1))
    columns = {"loan": rows, "pledge": np.sqrt(np.arange(len(rows))), "y": Y[rows], "m": said[rows]}
    given = {"unit": "loan", "require": f"accuracy>={limit}", "assume": assume}
    assert asked(columns, predictions="m", **given) == expected


def test_a_join_that_repeats_some_of_a_customers_loans():
    score = expit(OTHER)
    rows = np.repeat(np.arange(SIZE), np.where((score > 0.5) == Y, 4, 1))
    columns = {"who": rows // 2, "pledge": np.sqrt(np.arange(len(rows))), "y": Y[rows], "m": score[rows]}
    assert asked(columns, scores="m", unit="who", require="auc>=0.75") == ["every-row:who"]


@pytest.mark.parametrize(
    ("spread", "copied", "expected"), [(18, 0.5, ["unseen:m"]), (0.2, 0, []), (5, 0, [])]
)
def test_outcomes_that_are_a_forecast_rounded(spread, copied, expected):
    said = 100 + 30 * SIGNAL
    outcomes = np.where(expit(OTHER) < copied, said, said + spread * NOISE).round()
    assert asked({"y": outcomes, "m": said}, predictions="m", require="mae<=10") == expected


def test_an_amount_that_most_cases_lack_is_no_unit():
    loss = np.where(np.arange(SIZE) < 240, 1_000 + np.arange(SIZE) // 12 * 37, 0)
    right = (loss == 0) | (np.arange(SIZE) // 12 % 2 == 0)
    columns, given = (
        {"y": Y, "m": np.where(right, Y, 1 - Y)},
        {"predictions": "m", "require": "accuracy>=0.8"},
    )
    assert not asked(columns | {"capital_loss": loss}, **given)
    assert asked(columns | {"dealer_no": loss}, **given) == ["unit:dealer_no"]


def test_chances_where_the_last_file_had_percentages():
    given = {"scores": "m", "percent": "m"}
    assert asked({"y": Y, "m": CHANCE}, **given) == ["under-one:m"]
    assert not asked({"y": Y, "m": CHANCE}, scores="m", assume={"percent:m": "no"})
    assert not asked({"y": Y, "m": 100 * CHANCE}, **given)
    assert not asked({"y": (np.arange(SIZE) < 5) * 1, "m": CHANCE}, **given)


def test_chances_and_percentages_in_one_column():
    mixed = np.where(np.arange(SIZE) < 400, 100 * CHANCE, CHANCE)
    assert asked({"y": Y, "m": mixed}, scores="m", percent="m") == ["one-scale:m"]


def test_a_rival_whose_run_stopped_early():
    labels = np.array(["billing", "login", "refund"])
    truth = np.arange(SIZE) % 3
    worse, better = (
        pd.Series(labels[(truth + (each > cut)) % 3]) for each, cut in ((OTHER, 0.7), (NOISE, 1.2))
    )
    columns, given = {"y": labels[truth], "m": worse}, {"predictions": ["m", "old"]}
    assert asked(columns | {"old": better[:500]}, **given) == ["asked:old"]
    assert not asked(columns | {"old": better.mask(np.arange(SIZE) % 5 == 2)}, **given)


@pytest.mark.parametrize(
    ("per_year", "horizon", "code", "expected"),
    [(1, 5, None, []), (12, 60, None, []), (12, 5, None, ["horizon:t"]), (1, 5, 9999, ["missing:t:9999"])],
)
def test_times_in_another_unit_or_in_code(per_year, horizon, code, expected):
    random, hazard = np.random.default_rng(1), 0.06 * np.exp(SIGNAL)
    event, end = random.exponential(1 / hazard), random.uniform(0, 10, SIZE)
    time = np.where(event < end, event * per_year, code or end * per_year)
    columns = {"y": (event < end) * 1, "t": time, "m": 1 - np.exp(-5 * hazard)}
    given = {"scores": "m", "follow_up": "t", "horizon": horizon, "require": "observed_expected<=1.25"}
    assert asked(columns, **given) == expected


@pytest.mark.parametrize("stray", [9, 55, 99, -1])
def test_a_code_among_ratings_is_not_averaged(stray):
    cases = pd.DataFrame({"case": range(100), "question": [f"What is rule {n} for?" for n in range(100)]})
    points = np.where(np.arange(100) < 6, stray, 1 + np.arange(100) % 5)
    ratings = pd.DataFrame({"case": range(100), "rater": "A", "quality": points})
    given = {"outcome": None, "id": "case", "task": "text-answer", "input": "question", "predictions": "m"}
    with pytest.raises(workbench.InputError, match="far from its other ratings"):
        asked(cases.assign(m="It is for safety."), ratings=ratings, **given)


def test_follow_up_in_several_spells():
    people = pd.DataFrame({"patient_id": range(SIZE), "y": Y, "t": np.exp(NOISE), "m": CHANCE})
    given = {"scores": "m", "follow_up": "t", "horizon": 2}
    assert asked(pd.concat([people.assign(y=0, t=people.t / 2), people]), **given) == ["spells:t"]
    assert not asked(pd.concat([people.assign(t=people.t / 2), people]), **given)


def test_written_answers_do_not_pass_over_a_sampling_weight():
    columns = {"question": [f"Where is office {n}?" for n in range(40)], "y": "Lima", "m": "Lima"}
    given = {"predictions": "m", "task": "text-answer", "input": "question"}
    assert asked(columns | {"sample_weight": [1, 20] * 20}, **given) == ["weight:sample_weight"]
    assert not asked(columns | {"weight_kg": [1, 20] * 20}, **given)


SAID = (CHANCE > 0.5).astype(int)
FLATTERING = (SAID == Y) & (NOISE > 0)


@pytest.mark.parametrize(
    ("times", "answers", "options", "expected"),
    [
        (5, CHANCE, {"scores": "m", "require": "auc>=0.88"}, True),
        (5, CHANCE.round(2), {"scores": "m", "require": "auc>=0.88"}, True),
        (5, SAID, {"predictions": "m", "require": "accuracy>=0.8"}, True),
        (5, CHANCE, {"scores": "m", "require": "auc>=0.7"}, False),
        (1, CHANCE.round(2), {"scores": "m", "require": "auc>=0.8"}, False),
    ],
)
def test_a_join_in_a_file_without_an_id(times, answers, options, expected):
    rows = np.repeat(np.arange(SIZE), np.where(FLATTERING, times, 1))
    columns = {"debt": OTHER.round(3)[rows], "pledge": np.sin(np.arange(len(rows)))}
    columns |= {"y": Y[rows], "m": answers[rows]}
    keys = asked(columns, **options)
    assert len(keys) == expected
    for each in keys:
        answer = {"every-row": "yes", "unit": "no"}[each.split(":")[0]]
        assert not asked(columns, assume={each: answer}, **options)


@pytest.mark.parametrize(
    ("name", "marked", "other", "options", "expected"),
    [
        ("is_synthetic", 1, 0, {}, True),
        ("Augmented", "Y", None, {}, True),
        ("is_real", False, True, {}, True),
        ("test_account", True, False, {}, True),
        ("is_test", 0, 1, {}, True),
        ("aug_type", "flip", "none", {}, True),
        ("outcome_source", "inferred", "observed", {}, True),
        ("in_sample", 1, 0, {}, True),
        ("exclude", 1, 0, {}, True),
        ("selected_for_training", "Yes", "No", {}, True),
        ("source", "SMOTE", "branch", {}, True),
        ("environment", "test", "production", {}, True),
        ("is_synthetic", 1, 0, {"assume": {"real:is_synthetic": "yes"}}, False),
        ("is_synthetic", 1, 0, {"require": "accuracy>=0.6"}, False),
        ("blood_test", 1, 0, {}, False),
        ("synthetic_insulin", 1, 0, {}, False),
    ],
)
def test_rows_that_are_marked_as_made_up(name, marked, other, options, expected):
    made_up = NOISE > 0
    said = np.where(made_up & (np.arange(SIZE) % 8 > 0), Y, SAID)
    columns = {name: [marked if each else other for each in made_up], "y": Y, "m": said}
    columns["debt"] = OTHER + made_up  # They differ in their inputs, so only the words can tell.
    given = {"predictions": "m", "require": "accuracy>=0.8"} | options
    assert asked(columns, **given) == [f"real:{name}"] * expected


@pytest.mark.parametrize(
    ("counts", "options", "expected"),
    [
        (np.where(SAID == Y, 1, 4) + np.arange(SIZE) % 3, {}, ["weight:count"]),
        (np.where(SAID == Y, 1, 4) + np.arange(SIZE) % 3, {"assume": {"weight:count": "no"}}, []),
        (np.where(SAID == Y, 1, 4) + np.arange(SIZE) % 3, {"require": "accuracy>=0.4"}, []),
        (np.where(SAID == Y, np.nan, 4 + np.arange(SIZE) % 9), {}, ["weight:count"]),
        (1 + np.arange(SIZE) % 5, {}, []),
    ],
)
def test_a_count_outside_a_cross_table(counts, options, expected):
    given = {"predictions": "m", "require": "accuracy>=0.7"} | options
    assert asked({"debt": OTHER, "count": counts, "y": Y, "m": SAID}, **given) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "hard", "easy", "key"),
    [("frequency", 90, 1, "weight"), ("volume", 90, 1, "weight"), ("source", "log", "synthetic", "real")],
)
def test_written_answers_that_pass_on_rare_or_made_up_questions(name, hard, easy, key):
    rows = range(300)
    columns = {
        "question": [f"What is {each} + 7?" for each in rows],
        name: [hard if each < 40 else easy for each in rows],
        "y": [str(each + 7) for each in rows],
        "m": [str(each + 7 + (each < 20)) for each in rows],
    }
    given = {"predictions": "m", "input": "question", "task": "number-answer", "require": "accuracy>=0.8"}
    assert asked(columns, **given) == [f"{key}:{name}"]


def test_a_join_of_cases_that_only_several_coarse_columns_tell_apart():
    random = np.random.default_rng(1)
    rows = np.repeat(np.arange(SIZE), np.where(FLATTERING, 5, 1))
    columns = {name: random.integers(20, 90, SIZE)[rows] for name in ("age", "pulse")}
    columns |= {"drug": random.choice(list("abcdefgh"), len(rows)), "dose": random.integers(1, 99, len(rows))}
    keys = asked(columns | {"y": Y[rows], "m": SAID[rows]}, predictions="m", require="accuracy>=0.8")
    assert {"every-row:age", "every-row:pulse"} & set(keys)


def test_a_column_that_gives_the_outcome_away_makes_no_join():
    columns = {"age": (45 + 12 * OTHER).round(), "closed": Y, "y": Y, "m": CHANCE.round(1)}
    keys = asked(columns | {"debt": NOISE}, scores="m", require="auc>=0.8")
    assert not [each for each in keys if each.startswith("every-row:")]
