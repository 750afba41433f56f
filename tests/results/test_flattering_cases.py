"""More ways in which cases flatter a model, each with its right verdict. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.svm import LinearSVC

from benchmarks.awkward_studies.worlds import coarse_rows_in_sites
from benchmarks.coverage_studies import Plan, evaluated
from benchmarks.row_matches import matches
from tests.messages import has
from tests.results.test_evidence import people, rulings, run
from workbench.baselines.messages import within_fitting_noise
from workbench.findings import summarise
from workbench.findings.messages import comparison, verdict
from workbench.results import messages
from workbench.results.criteria.messages import class_not_tested, limit_is_everything
from workbench.results.performance.messages import rests_on_few_errors
from workbench.results.questions.horizon_messages import repeating_misses_by

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def visits(column, seen_right, rows_each=2):
    """Of 600 people, the first 400 are in the training file."""
    random = np.random.default_rng(0)
    who = random.permutation(np.repeat(np.arange(600), rows_each))
    cases = people(len(who)).assign(**{column: [f"P{n}" for n in who]})
    right = random.random(len(who)) < np.where(who < 400, seen_right, 0.7)
    training = people(400, 1).assign(**{column: [f"P{n}" for n in range(400)]})
    return cases.assign(pred=np.where(right, cases.y, 1 - cases.y)), training, right[who >= 400].mean()


@pytest.mark.slow
@pytest.mark.parametrize(("column", "rows_each"), [("patient_id", 2), ("patient_id", 1), ("MRN", 1)])
def test_people_who_were_trained_on_under_another_visit(column, rows_each, figures):
    cases, training, fresh = visits(column, 0.99, rows_each)
    options = {"predictions": "pred", "train": training, "require": "accuracy>=0.8"}
    assert [each.key for each in run(cases, **options).questions] == ["new-units"]
    new = run(cases, **options, assume={"new-units": "yes"})
    found = figures(new.results)("accuracy")
    assert (found.value, found.n, found.verdict) == (pytest.approx(fresh), 200 * rows_each, "not met")
    assert rulings(run(cases, **options, assume={"new-units": "no"}))[0].verdict == "met"
    assert not run(visits(column, 0.7, rows_each)[0], **options).questions
    assert [each.key for each in run(cases[cases[column].isin(training[column])], **options).questions] == [
        "new-units"
    ]


def coarse(size, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"age": random.integers(20, 70, size), "kids": random.poisson(1, size)})
    return frame.assign(y=random.integers(2, size=size))


def test_a_block_pasted_into_a_coarse_table_is_asked_about():
    cases, training = coarse(3_000, 0), coarse(3_000, 1)
    clean = matches(cases, training)
    assert not (clean.copies.count or clean.trained_on.count)
    assert not matches(cases.sort_values(["age", "kids"]), training.sort_values(["age", "kids"])).copies.count
    copies = matches(pd.concat([cases, cases[500:1_200]])).copies
    assert copies.by_chance is not None and copies.left_out.rows.tolist() == list(range(3_000, 3_700))
    leak = matches(cases, pd.concat([training, cases[500:1_200]])).trained_on
    assert leak.by_chance is not None and leak.left_out.rows.tolist() == list(range(500, 1_200))


def test_ids_show_a_leak_in_a_coarse_table():
    rows = coarse(4_000, 0).assign(id=np.arange(4_000))
    found = matches(rows[:2_000], rows[1_500:].sample(frac=1, random_state=0)).trained_on
    assert found.by_chance is None and found.left_out.rows.tolist() == list(range(1_500, 2_000))
    assert not matches(rows[:2_000], rows[2_000:].assign(id=np.arange(2_000))).trained_on.count


@pytest.mark.parametrize("own_ages", [False, True])
def test_chance_matches_within_a_site_stay_though_columns_go_together(own_ages):
    cases = coarse(2_400, 0).assign(site=np.arange(2_400) % 12).drop(columns="kids")
    cases["age"] += 50 * cases.site * own_ages
    cases = cases.assign(born=2024 - cases.age, months=12 * cases.age, pred=cases.age % 2)
    assert run(cases, predictions="pred", unit="site").evaluation.cases.count == 2_400


@pytest.mark.slow
def test_the_linear_model_does_not_beat_itself():
    said = []
    for seed in range(12):
        with evaluated(coarse_rows_in_sites(np.random.default_rng(seed), sound=False)) as evaluation:
            said += summarise(evaluation).about("baselines")
    assert has(said, within_fitting_noise) and not has(said, comparison.beats_all_baselines)
    with evaluated(coarse_rows_in_sites(np.random.default_rng(0), sound=True)) as evaluation:
        assert has(summarise(evaluation).findings, comparison.beats_all_baselines)


@pytest.mark.parametrize("selected", [True, False])
def test_numbers_known_only_for_those_selected_settle_no_criterion(selected):
    cases = people(800).assign(pred=lambda f: f.a, y=lambda f: f.a + f.b)
    cases["y"] = cases.y.where((cases.a if selected else cases.c) > -0.7)
    (ruling,) = rulings(run(cases, predictions="pred", require="mae<=1"))
    assert ruling.verdict == ("not enough evidence" if selected else "met")
    assert has(ruling.remark, messages.only_those_selected) == selected


@pytest.mark.parametrize(
    ("limit", "standing"), [("1", "cannot be tested"), ("1%", "not met"), ("0.9", "met")]
)
def test_a_limit_of_1_on_a_share_may_mean_one_per_cent(limit, standing):
    cases = people(800).assign(pred=lambda f: (f.a > 0) * 1)
    (ruling,) = rulings(run(cases, predictions="pred", require=f"false_negative_rate<={limit}"))
    assert ruling.standing == standing and has(ruling.remark, limit_is_everything) == (limit == "1")


def test_outcomes_that_are_yet_to_come_were_not_selected():
    cases = people(300).assign(date=pd.date_range("2024-01-01", periods=300), pred=np.arange(300.0))
    cases["y"] = (cases.pred + cases.a).where(cases.pred < 240)
    assert run(cases, predictions="pred").evaluation.selective_labels is None


def test_a_shift_reaches_its_share_among_the_fresh_cases():
    fresh, training = people(300), people(600, 1).query("y == 1")
    cases = pd.concat([fresh, training]).assign(pred=lambda f: expit(f.a))
    review = run(cases, scores="pred", train=training, scenarios="base-rate")
    alone = run(cases[:300], scores="pred", scenarios="base-rate")
    weights = [
        each.scored_set(each.run.sets[-1]).weights[:300] for each in (review.evaluation, alone.evaluation)
    ]
    assert weights[0] == pytest.approx(weights[1])


def test_a_class_that_only_a_live_model_knows_is_not_tested():
    rows = people(600).assign(
        y=lambda f: np.array(["low", "mid", "top", "rare"])[np.digitize(f.a, [-1, 0, 2])]
    )
    model = LinearSVC().fit(rows[["a", "b"]], rows.y)
    review = run(rows[rows.y != "rare"], models={"m": model}, require="recall>=0.1 in each y")
    assert rulings(review)[0].verdict != "met" and has(rulings(review)[0].remark, class_not_tested)


@pytest.mark.parametrize(("limit", "expected"), [(300, "not enough evidence"), (5_000, "met")])
def test_an_rmse_of_five_claims_meets_only_a_far_limit(limit, expected):
    cases = people(500).assign(pred=10.0, y=[900.0, 1_000, 1_100, 1_200, 1_300, *[0] * 495])
    (ruling,) = rulings(run(cases, predictions="pred", task="regression", require=f"rmse<={limit}"))
    assert ruling.verdict == expected and has(ruling.remark, rests_on_few_errors) == (limit == 300)


def test_errors_that_drift_need_a_longer_period_and_scores_that_drift_do_not():
    random, wave = np.random.default_rng(0), np.sin(np.arange(3_000) / 400)
    cases = people(3_000).assign(
        date=pd.date_range("2015-01-01", periods=3_000), y=random.random(3_000) < 0.2
    )
    drifting = cases.assign(pred=cases.b + cases.y * (1.4 + wave))
    (ruling,) = rulings(run(drifting, scores="pred", require="auc>=0.8"))
    assert has(ruling.remark, verdict.longer_period_would_settle)
    level = cases.assign(pred=cases.b + cases.y * 1.4 + wave / 2)
    dated, plain = (
        run(each, scores="pred").results.query("metric == 'auc'").iloc[0]
        for each in (level, level.drop(columns="date").sample(frac=1, random_state=0))
    )
    assert dated.high - dated.low < 2 * (plain.high - plain.low)


@pytest.mark.parametrize(("yes", "no"), [("Y", "N"), ("t", "f")])
def test_one_letter_outcomes_need_no_positive(yes, no):
    cases = people(100).assign(y=lambda f: np.where(f.y, yes, no))
    assert run(cases.assign(pred=cases.a), scores="pred").evaluation.setup.positive == yes


@pytest.mark.slow
def test_the_miss_of_repeating_a_column_is_quoted_whatever_the_main_measure():
    cases = people(600).assign(last_month=lambda f: np.exp(4 + f.a))
    cases = cases.assign(y=cases.last_month + 4 * cases.b, pred=cases.last_month + 20 * cases.c)
    review = run(cases.drop(columns=list("abc")), predictions="pred", baselines=True)
    quoted = review.questions[0].choices[0].effect.part(repeating_misses_by)
    assert review.evaluation.main.name == "rmse"
    assert quoted.fields["mae"] == pytest.approx(4 * cases.b.abs().mean())


@pytest.mark.slow
def test_the_true_mean_of_claims_is_shown_to_be_no_worse_than_the_simple_methods(shared_data):
    cases = pd.read_csv(shared_data.parent / "cases" / "verdicts" / "true_mean.csv")
    options = {"outcome": "claim", "task": "regression", "predictions": ["true_mean"], "baselines": True}
    with evaluated(Plan(cases, options)) as evaluation:
        assert has(summarise(evaluation).about("baselines"), comparison.no_worse)
    noisy = cases.true_mean + np.random.default_rng(0).normal(0, 70, len(cases))
    with evaluated(Plan(cases.assign(true_mean=noisy), options)) as evaluation:
        assert not has(summarise(evaluation).about("baselines"), comparison.no_worse)
