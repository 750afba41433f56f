"""Studies that flatter a model, and honest twins that must raise no doubt. The data is synthetic."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

import workbench
from tests.messages import has
from tests.results.test_evidence import rulings, run
from tests.results.test_sceptical_studies import IN_THE_LARGE, figure, keys, risks
from workbench import InputError
from workbench.analysis.intervals import means
from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.baselines.features import Features
from workbench.domain.criterion import Criterion
from workbench.domain.follow_up import named_as_tenure
from workbench.findings import comparison
from workbench.findings.messages.comparison import beats_all_baselines, lead_rests_on_outcomes
from workbench.intake.reading import read_table
from workbench.results.criteria.few_large_errors import few_large_errors
from workbench.results.criteria.messages import rests_on_tuned_cut_off
from workbench.results.criteria.remedies import remedies
from workbench.results.messages import saw_the_outcomes
from workbench.results.performance.messages import rests_on_long_tail
from workbench.workspace.cases.edit_assumptions import with_answer

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def verdicts(review):
    return [each.standing for each in rulings(review)]


@pytest.mark.parametrize("name", ["months_on_book", "opened"])
def test_outcomes_that_have_yet_to_mature_are_asked_about(name):
    random, _, cases = risks(4_000, -2)
    months = random.uniform(0, 24, 4_000)
    opened = pd.Timestamp("2025-01-01") - pd.to_timedelta((30 * months).round(), "D")
    cases[name] = opened if name == "opened" else months.round()
    assert not keys(run(cases, scores="risk", require=IN_THE_LARGE))
    # Each default shows within a year. The model understates the risk by just what is yet to come.
    early = cases.assign(y=cases.y * (random.uniform(0, 12, 4_000) < months), risk=cases.risk * 0.75)
    review = run(early, scores="risk", require=IN_THE_LARGE)
    assert keys(review) == [f"final:{name}"] and verdicts(review) == ["needs your answer"] * 2
    final = run(early, scores="risk", require=IN_THE_LARGE, assume={f"final:{name}": "yes"})
    assert not keys(final) and figure(final, "observed_expected").value == pytest.approx(1, abs=0.1)


def test_tenure_is_asked_about_where_the_event_ends_it_and_not_where_the_model_reads_it():
    random, odds, _ = risks(3_000, -2)
    hazard, watched = np.exp(odds / 2) / 24, random.uniform(0, 24, 3_000)
    left = random.exponential(1 / hazard)
    cases = pd.DataFrame(
        {"y": left < watched, "tenure": np.minimum(left, watched), "risk": 1 - np.exp(-12 * hazard)}
    )
    assert keys(run(cases, scores="risk")) == ["follow-up:tenure"]
    chance = expit(odds + 1.5 - watched / 6)
    honest = pd.DataFrame({"y": random.random(3_000) < chance, "tenure": watched, "risk": chance})
    assert not keys(run(honest, scores="risk"))


def test_names_of_tenure():
    named = "tenure MonthsOnBook MOB account_age_months days_since_signup YearsAtCompany months_active"
    other = "age active service term_months months_since_last_default customer_age"
    assert [each for each in f"{named} {other}".split() if named_as_tenure(each)] == named.split()


def sales():
    random = np.random.default_rng(0)
    y = random.gamma(9, 10, 200).round()
    return pd.DataFrame(
        {"shop": random.choice(list("ABC"), 200), "y": y, "pred": y + random.normal(0, 40, 200)}
    )


def _subtotals(cases):
    sums = cases.groupby("shop", as_index=False).sum()
    return pd.concat([cases, sums.assign(shop=sums.shop + " total")]).sort_values("shop", kind="stable")


def _closed(cases, **rows):
    return pd.concat([cases, pd.DataFrame(rows).T])


TOTALS = {
    "in the index": lambda f: _closed(f, Total=f.sum(numeric_only=True)),
    "words added up too": lambda f: _closed(f, Total=f.sum()),
    "in a column": lambda f: pd.concat(
        [f, pd.DataFrame([{"shop": "Total", "y": f.y.sum(), "pred": f.pred.sum()}])]
    ),
    "with a mean": lambda f: _closed(f, Total=f.sum(numeric_only=True), Mean=f.mean(numeric_only=True)),
    "by shop": _subtotals,
    "at the top": lambda f: pd.concat([f.sum(numeric_only=True).to_frame().T, f]),
    "margins": lambda f: pd.concat([f, f.groupby("shop").sum().assign(shop="All")]),
    "a query's rollup": lambda f: pd.concat(
        [f, f.groupby("shop").sum(), f.sum(numeric_only=True).to_frame().T]
    ),
}


@pytest.mark.parametrize("kind", TOTALS)
def test_totals_in_a_data_frame_are_no_cases(kind):
    cases = sales()
    found = figure(
        workbench.evaluate(TOTALS[kind](cases), outcome="y", predictions="pred", baselines=False), "mae"
    )
    assert (found.n, found.value) == (200, pytest.approx((cases.y - cases.pred).abs().mean()))


@pytest.mark.parametrize("suffix", ["parquet", "csv", "json"])
def test_a_total_with_no_name_is_no_case_in_a_file(suffix, tmp_path):
    cases, path = sales().drop(columns="shop"), tmp_path / f"sales.{suffix}"
    options = {"orient": "records"} if suffix == "json" else {"index": False}
    getattr(_closed(cases, Total=cases.sum()), f"to_{suffix}")(path, **options)
    assert read_table(path).frame.y.tolist() == cases.y.tolist()


def test_a_total_that_does_not_add_up_is_asked_about():
    cases = pd.concat([sales(), pd.DataFrame([{"shop": "Total", "y": 9_000.0, "pred": 9_100.0}])])
    with pytest.raises(InputError, match="total_rows"):
        run(cases, predictions="pred")
    assert figure(run(cases, predictions="pred", reading={"total_rows": "skip"}), "mae").n == 200


def test_a_limit_at_the_true_error_is_seldom_met_under_a_long_tail():
    random, truth = np.random.default_rng(0), np.sqrt(np.exp(8) - np.exp(4))

    def met(limit):
        y, flat = random.lognormal(0, 2, 1_000), np.full(1_000, np.exp(2))
        scored = SimpleNamespace(usable=np.ones(1_000, bool), truth=y, answer=flat, design=PLAIN)
        found = means.root_mean((y - flat) ** 2)
        criterion = Criterion(metric="rmse", limit=limit, at_least=False)
        why = few_large_errors(SimpleNamespace(scored=lambda _: scored), "", criterion, "rmse", found, "", "")
        return found.high <= limit and not why, found.high <= limit and why.has(rests_on_long_tail)

    passed, stopped = np.mean([met(truth) for _ in range(300)], axis=0)
    assert passed <= 0.03 and stopped >= 0.05
    assert np.mean([met(20 * truth)[0] for _ in range(50)]) > 0.8


@pytest.mark.parametrize("kind", ["scores", "labels", "numbers"])
def test_answers_that_give_the_outcome_away_meet_nothing_until_vouched_for(kind):
    random, odds, cases = risks(600)
    cases, options = {
        "scores": (
            cases.assign(m=(cases.y + 1.1 * cases.risk) / 2.1),
            {"scores": "m", "require": "auc>=0.7"},
        ),
        "labels": (cases.assign(m=cases.y), {"predictions": "m", "require": "accuracy>=0.7"}),
        "numbers": (
            cases.assign(y=(y := random.normal(size=600)), m=y * 1.01),
            {"predictions": "m", "require": "r2>=0.5"},
        ),
    }[kind]
    options |= {"baselines": True}
    review = run(cases, **options)
    assert keys(review) == ["unseen:m"] and verdicts(review) == ["needs your answer"]
    if kind == "scores":
        assert verdicts(run(cases, **options, assume={"unseen:m": "yes"})) == ["met"]
        (ruling,) = rulings(run(cases, **options, assume={"unseen:m": "no"}))
        assert ruling.standing == "cannot be tested" and has(ruling.remark, saw_the_outcomes)
        easy = cases.assign(y=(odds > -1) * 1, m=cases.risk, risk=odds + random.normal(0, 0.4, 600))
        assert not keys(run(easy, **options))


def test_copies_that_a_coarse_table_hides_are_asked_about_where_they_could_flatter():
    random, inputs = np.random.default_rng(1), list("abcd")

    def drawn(size):
        rows = pd.DataFrame(
            {name: random.integers(1, top, size) for name, top in zip(inputs, (7, 6, 5, 5), strict=True)}
        )
        return rows.assign(y=(random.random(size) < expit(0.4 * rows.a - 2.4)) * 1)

    training, fresh = drawn(2_000), drawn(20_000)
    by_heart = training.groupby(inputs).y.mean().rename("m")

    def scored(rows):
        return rows.join(by_heart, on=inputs).fillna(0.3)

    assert roc_auc_score(fresh.y, scored(fresh).m) < 0.6
    cases = scored(
        pd.concat([training.sample(200, random_state=0), fresh[:300]]).sample(frac=1, random_state=0)
    )
    options = {"scores": "m", "train": training, "require": "auc>=0.6"}
    assert verdicts(run(cases, **options, assume={"unseen:m": "yes"})) == ["met"]
    assert keys(run(cases, **options)) == ["unseen:m"]
    assert not keys(run(cases.assign(m=expit(0.4 * cases.a - 2.4)), **options))


def test_a_model_does_not_beat_the_simple_methods_only_where_outcomes_are_known():
    random = np.random.default_rng(0)
    x, hidden, web = *random.normal(size=(2, 4_000)), random.random(4_000) < 0.4
    y = x + 0.6 * hidden
    cases = pd.DataFrame(
        {
            "x": x,
            "by": np.where(web, "web", "shop"),
            "y": y,
            "m": y + np.where(web, 1.3, 0.3) * random.normal(size=4_000),
        }
    )
    assert (cases.m - y).abs().mean() > np.abs(x - y).mean()
    cases["y"] = cases.y.mask(web & (random.random(4_000) < 0.9))
    review = run(cases, predictions="m", baselines=True)
    found = list(comparison.against_baselines(review.evaluation))
    assert has(found, lead_rests_on_outcomes) and not has(found, beats_all_baselines)


WRITTEN = {
    "strays": lambda x, odd: [
        f"no data {n % 30}x" if flag else f"{v:,.0f}" for n, (v, flag) in enumerate(zip(x, odd, strict=True))
    ],
    "currencies": lambda x, odd: [
        f"¥{v * 150:,.0f}" if flag else f"${v:,.2f}" for v, flag in zip(x, odd, strict=True)
    ],
    "durations": lambda x, _: [str(pd.Timedelta(seconds=round(v * 60))) for v in x],
    "dates": lambda x, _: pd.to_datetime(x.round(), unit="D").strftime("%m/%d/%Y"),
    "units": lambda x, _: [f"{v:.0f} kg" for v in x],
}


@pytest.mark.parametrize("kind", WRITTEN)
@pytest.mark.parametrize("read_as", ["category", "text"])
def test_the_simple_methods_read_numbers_among_words(kind, read_as):
    random = np.random.default_rng(0)
    x, odd = random.normal(5_000, 900, 600), random.random(600) < 0.2
    frame = pd.DataFrame({"amount": WRITTEN[kind](x, odd)})
    features = sparse.csr_matrix(Features(frame, {"amount": read_as}).matrix(frame))
    matrix = np.column_stack([np.ones(600), features.toarray()])
    rows = ~odd if kind == "strays" else slice(None)
    assert (
        matrix.shape[1] < 10
        and np.abs(matrix[rows] @ np.linalg.lstsq(matrix[rows], x[rows])[0] - x[rows]).max() < 1
    )


def test_a_cut_off_read_off_these_cases_must_clear_a_wider_range():
    cases = risks(800)[2]
    cut = float(cases.risk[(cases.risk - 0.5).abs().idxmin()])
    lows = {
        name: figure(run(cases, scores="risk", threshold=cut), name).low for name in ("accuracy", "recall")
    }
    required = [*(f"{name}>={low - 0.002:.3f}" for name, low in lows.items()), "accuracy>=0.65"]
    accuracy, *others = rulings(run(cases, scores="risk", threshold=cut, require=required))
    assert accuracy.standing == "too few cases" and has(accuracy.remark, rests_on_tuned_cut_off)
    assert [each.standing for each in others] == ["met"] * 2
    assert verdicts(run(cases, scores="risk", threshold=cut - 1e-9, require=required)) == ["met"] * 3


def test_selecting_nearly_everyone_is_no_remedy_for_unequal_rates():
    random, odds, cases = risks(6_000, 0.9)
    sex = random.choice(["F", "M"], 6_000)
    cases = cases.assign(sex=sex, risk=expit(odds - 0.9 * (sex == "F")))
    review = run(cases, scores="risk", groups="sex", favourable=1, require="impact_ratio>=0.85")
    assert verdicts(review) == ["not met"] and not remedies(review.evaluation, review.evaluation.models[0])


def test_a_cross_table_gives_the_figures_of_its_cases():
    table = pd.DataFrame({"y": [1, 1, 0, 0], "pred": [1, 0, 1, 0], "count": [180, 20, 70, 730]})
    review = run(table, predictions="pred", require="recall>=0.85", assume={"weight:count": "counts"})
    found, truth = figure(review, "recall"), binomtest(180, 200).proportion_ci(method="wilson")
    assert (found.n, found.low, found.high) == (200, pytest.approx(truth.low), pytest.approx(truth.high))
    assert verdicts(review) == ["met"] and not keys(review)
    asked = run(table, predictions="pred")
    (question,), study = asked.questions, asked._study
    assert with_answer(study, study.setup, question, question.choices[0]).cases.rows == 1_000


@pytest.mark.parametrize("slip", [lambda x: x * 1_000, lambda x: x * 0])
def test_a_few_slips_in_an_input_do_not_hide_it_from_the_simple_methods(slip):
    x = np.random.default_rng(0).normal(2_000, 5, 1_000)
    frame = pd.DataFrame({"x": np.where(np.arange(1_000) < 10, slip(x), x)})
    assert Features(frame, {"x": "number"}).matrix(frame)[10:].std(axis=0).max() == pytest.approx(1, abs=0.05)


def test_one_giant_outcome_meets_no_limit_on_r2():
    y, noise = np.random.default_rng(0).normal(100, 10, (2, 500))
    for said, expected in ((noise, "too few cases"), (y + (noise - 100) / 10, "met")):
        cases = pd.DataFrame({"y": [*y, 9e4], "pred": [*said, 8.99e4]}).sample(frac=1, random_state=0)
        assert verdicts(run(cases, predictions="pred", require="r2>=0.8")) == [expected]


def test_labels_that_nobody_checked_are_asked_about_where_a_verdict_rests_on_them():
    random = np.random.default_rng(0)
    y, unchecked = random.integers(4, size=1_500), random.random(1_500) < 0.65
    said = np.where(random.random(1_500) < 0.72, y, (y + 1) % 4)
    cases = pd.DataFrame(
        {"checked": np.where(unchecked, "no", "yes"), "y": np.where(unchecked, said, y), "m": said}
    )
    assert keys(run(cases, predictions="m", require="accuracy>=0.85")) == ["unseen:m"]
    assert verdicts(run(cases, predictions="m", require="accuracy>=0.6")) == ["met"]


@pytest.mark.parametrize(
    ("name", "labels"), [("status", ("Open", "Closed")), ("vintage", ("2024-Q4", "2022-Q1"))]
)
def test_cases_that_are_still_open_are_asked_about(name, labels):
    random, _, cases = risks(2_000)
    waiting = random.random(2_000) < 0.3
    cases[name] = np.where(waiting, *labels)
    assert not keys(run(cases, scores="risk"))
    assert keys(run(cases.assign(y=cases.y * ~waiting), scores="risk")) == [f"final:{name}"]


def test_saved_scores_that_follow_a_give_away_column_wait_for_whether_it_is_known():
    random, odds, cases = risks(1_000)
    flag = np.where(random.random(1_000) < 0.985, cases.y, 1 - cases.y)
    cases = cases.assign(in_collections=flag, m=expit(5 * flag - 1.5 + odds))
    options = {"scores": ["m", "risk"], "require": "auc>=0.7"}
    assert verdicts(run(cases, **options)) == ["needs your answer", "met"]
    assert verdicts(run(cases, **options, assume={"known:in_collections": "no"})) == [
        "cannot be tested",
        "met",
    ]


@pytest.mark.parametrize(
    ("change", "asked"),
    [
        ({"plan": lambda f: f.plan.str.upper()}, []),
        ({"plan": lambda f: f.plan.str[0]}, ["alike:plan"]),
        ({"bill": lambda f: f.bill * 100}, ["alike:bill"]),
    ],
)
def test_a_training_file_in_other_codes_or_units_does_not_weaken_the_simple_methods(change, asked):
    random = np.random.default_rng(0)
    x, other, gold = *random.normal(size=(2, 3_000)), random.random(3_000) < 0.5
    odds = x + other + 2 * gold - 1
    rows = pd.DataFrame({"bill": 500 + 100 * x, "other": other, "plan": np.where(gold, "Gold", "Basic")})
    rows = rows.assign(
        y=(random.random(3_000) < expit(odds)) * 1, m=expit(odds + random.normal(0, 0.3, 3_000))
    )
    review = run(rows[:1_500], scores="m", train=rows[1_500:].assign(**change), baselines=True)
    assert keys(review) == asked and not has(
        list(comparison.against_baselines(review.evaluation)), beats_all_baselines
    )


def test_a_rival_that_answers_in_thousands_is_asked_about():
    cases = sales().assign(rival=lambda f: (f.y + f.pred) / 2_000)
    assert keys(run(cases, predictions=["pred", "rival"])) == ["units:rival"]
    assert not keys(run(cases.assign(rival=cases.rival * 1_000), predictions=["pred", "rival"]))


def test_a_few_blanks_that_are_nearly_all_turned_down_are_asked_about():
    random, _, cases = risks(4_000, 0)
    sex, blank = pd.Series(random.choice(["F", "M"], 4_000)), random.random(4_000) < 0.045
    options = {"scores": "risk", "groups": "sex", "favourable": 1, "require": "impact_ratio>=0.8"}
    assert verdicts(run(cases.assign(sex=sex.mask(blank)), **options)) == ["met"]
    assert keys(run(cases.assign(sex=sex.mask(blank & (cases.risk < 0.5))), **options)) == ["blank-group:sex"]


def test_the_index_of_a_data_frame_may_name_people_and_splits_but_is_no_input():
    cases = risks(300)[2].loc[np.repeat(np.arange(300), 2)].assign(x=np.arange(600) / 7)
    cases = cases.assign(patient_id=cases.index, split=np.where(cases.index < 100, "train", "test"))
    options = {"outcome": "y", "scores": "risk", "baselines": False}
    indexed = workbench.evaluate(cases.set_index(["patient_id", "split"]), **options)
    found, plain = figure(indexed, "auc"), figure(workbench.evaluate(cases, **options), "auc")
    assert (found.n, found.low) == (400, pytest.approx(plain.low))
    assert indexed._study.setup.named("input") == ("x",)


def test_a_zero_that_fills_in_for_no_answer_is_asked_about():
    random, _, cases = risks(3_000)
    assert not keys(run(cases.assign(risk=cases.risk.where(cases.risk > 0.1, 0)), scores="risk"))
    filled = cases.assign(risk=cases.risk.where(random.random(3_000) > 0.2, 0))
    assert keys(run(filled, scores="risk")) == ["missing:risk:0"]
    forecasts = sales().assign(y=lambda f: f.y + 500, pred=lambda f: (f.pred + 500).mask(f.index < 20, 0))
    assert keys(run(forecasts, predictions="pred")) == ["missing:pred:0"]


def test_decisions_wait_while_a_cut_off_may_be_a_share_of_scores_up_to_100():
    cases = risks(600)[2].assign(risk=lambda f: 100 * f.risk.round(3).clip(lower=0.004))
    review = run(cases, scores="risk", threshold=0.5, require="recall>=0.9")
    assert keys(review) == ["percent:risk"] and verdicts(review) == ["needs your answer"]
