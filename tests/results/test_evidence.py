"""What counts as evidence: fresh cases, each once, of every class. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, roc_auc_score

import workbench
from tests.messages import has, refused, the
from workbench.charts.comparison import comparison_chart
from workbench.domain.selection import Selection
from workbench.findings import summarise, verdict
from workbench.findings.messages import comparison, limitations
from workbench.intake.messages import screening
from workbench.results.criteria import messages as reasons
from workbench.results.results_table import results_table
from workbench.results.selected_rows import Selected
from workbench.workspace.report import reduced_copy
from workbench.workspace.study import Study

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FIGURES = ["model", "scenario", "group", "metric", "value", "low", "high", "n"]


def people(count, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(count, 3)), columns=list("abc"))
    return frame.assign(sex=random.choice(["f", "m"], count), y=(frame.a + random.normal(size=count) > 0) * 1)


def run(cases, **options):
    review = workbench.evaluate(cases.reset_index(drop=True), outcome="y", **{"baselines": False} | options)
    review.evaluation = review._study.evaluation()
    return review


def rulings(review):
    return [cell for line in verdict.lines(review.evaluation) for cell in line.rulings.values()]


def findings(review):
    return summarise(review.evaluation).findings


def by_class(cases):
    return cases.assign(y=np.digitize(cases.a + cases.b, [-1, 1]), pred=np.digitize(cases.a, [-1, 1]))


TASKS = {
    "yes/no": (lambda f: f.assign(pred=1 / (1 + np.exp(-f.a))), {"scores": "pred", "favourable": 1}),
    "classes": (by_class, {"predictions": "pred"}),
    "numbers": (lambda f: f.assign(y=f.a + f.b, pred=f.a), {"predictions": "pred"}),
}


@pytest.mark.parametrize("task", TASKS)
def test_figures_are_those_of_the_fresh_cases_each_taken_once(task, tmp_path):
    made, options = TASKS[task]
    fresh, training = made(people(150)), made(people(200, 1))
    cases = pd.concat([fresh, training[:90], fresh[:40], fresh[:10]])
    review = run(cases, train=training.drop(columns="pred"), groups="sex", **options)
    expected = run(fresh, groups="sex", **options).results
    found = review.results.query("metric != 'psi'").reset_index(drop=True)  # It needs the training file.
    pd.testing.assert_frame_equal(found[FIGURES], expected[FIGURES])
    assert has(findings(review), screening.trained_on_left_out, count=90)
    assert has(findings(review), screening.copies_left_out, count=50)
    assert not has(findings(review), limitations.no_outcome) and not review.questions
    assert review.evaluation.supplied.groups("sex").counts.sum() == 150

    reduced_copy.save_reduced(review._study, reduced_copy.contents(review._study), tmp_path / "r.study")
    with Study.open(tmp_path / "r.study") as copy:
        pd.testing.assert_frame_equal(results_table(copy.evaluation())[FIGURES], review.results[FIGURES])


def test_trained_on_cases_are_left_out_under_scenarios():
    fresh, training = (TASKS["numbers"][0](people(100, seed)).drop(columns="pred") for seed in range(2))
    model = LinearRegression().fit(training[["a", "c"]], training.y)
    review = run(
        pd.concat([fresh, training[:60]]), models={"m": model}, train=training, scenarios="entry-errors"
    )
    counts = review.results.query("metric in ('mae', 'flip_rate', 'changed_share') and value == value")
    assert len(counts) > 10 and set(counts.n) == {100}


def test_they_are_left_out_of_a_scenario_of_other_cases(saved, tmp_path):
    fresh, training, later = (TASKS["numbers"][0](people(100, seed)) for seed in range(3))
    training.to_csv(tmp_path / "train.csv", index=False)
    pd.concat([later[:70], later[:20], training[60:]]).to_csv(tmp_path / "later.csv", index=False)
    ran = saved(fresh, "--predictions pred --train train.csv --other-cases later.csv")
    found = ran.figure("mae", scenario="later")
    assert (found.n, found.value) == pytest.approx((70, later.b[:70].abs().mean()))


def test_a_report_pools_a_group_that_has_few_fresh_cases(tmp_path, pdf_text):
    cases = TASKS["classes"][0](people(200))
    cases.loc[:9, "sex"] = "Zanzibari"
    run(cases, predictions="pred", groups="sex", train=cases[:8]).save_report(tmp_path / "r.pdf")
    assert "Zanzibari" not in pdf_text(tmp_path / "r.pdf")


def test_a_test_on_the_training_file_is_refused():
    with refused(screening.no_fresh_cases):
        run(people(80).assign(pred=1), train=people(80), predictions="pred")


def test_copies_of_a_written_question_are_one_case(figures):
    asked = pd.DataFrame({"question": [f"What is {n} plus {n}?" for n in range(30)], "y": np.arange(30) * 2})
    asked["reply"] = [f"It is {y + (y < 12)}." for y in asked.y]
    cases = pd.concat([asked, *[asked[6:].assign(question=asked.question.str.lower())] * 8])
    found = figures(run(cases, predictions="reply", task="number-answer").results.fillna({"versus": ""}))(
        "accuracy"
    )
    wilson = binomtest(24, 30).proportion_ci(method="wilson")
    assert (found.value, found.n, found.low, found.high) == pytest.approx((0.8, 30, *wilson))


def test_doubtful_copies_withhold_the_figures_until_answered(figures):
    scores = people(80).assign(pred=lambda f: 1 / (1 + np.exp(-f.a)))[["y", "pred"]]
    cases = scores.sample(600, replace=True, random_state=0)
    review = run(cases, scores="pred")
    assert [each.key for each in review.questions] == ["copies"] and review.results.value.isna().all()
    for answer, counted in (("yes", cases.drop_duplicates()), ("no", cases)):
        auc = figures(run(cases, scores="pred", assume={"copies": answer}).results)("auc")
        assert (auc.value, auc.n) == pytest.approx((roc_auc_score(counted.y, counted.pred), len(counted)))


def test_a_model_that_answers_only_the_easy_cases_is_not_best():
    cases = people(900)
    easy, noise = cases.a.abs() > 1, np.random.default_rng(5).normal(size=900)
    cases = cases.assign(Full=cases.a, Picky=(cases.a + noise).where(easy), Poor=cases.a + 2 * noise)
    review = run(cases, scores=["Picky", "Poor", "Full"], require="auc>=0.7")
    said = summarise(review.evaluation).detail
    assert has(said, comparison.best_model, model="Full", among=2)
    shared = [roc_auc_score(cases.y[easy], cases[name][easy]) for name in ("Picky", "Full")]
    fields = the(said, comparison.answers_only_some)
    assert [fields["own"], fields["other"], fields["shared"]] == pytest.approx([*shared, easy.sum()])
    assert rulings(review)[0].verdict == "not enough evidence"
    chart = comparison_chart(Selected(review.evaluation.supplied, Selection()))
    assert {row.marks[0].estimate.n for row in chart.rows} == {easy.sum()}


@pytest.mark.parametrize(("skip", "expected"), [("largest", "not enough evidence"), ("any", "met")])
def test_no_criterion_is_met_by_skipping_the_few_largest_claims(skip, expected):
    cases = people(2_000).assign(pred=lambda f: 100 + 50 * f.a, y=lambda f: f.pred + f.b)
    cases.loc[:14, "y"] += 5_000 * (skip == "largest")
    cases.loc[:14, "pred"] = np.nan
    (ruling,) = rulings(run(cases, predictions="pred", require="rmse<=2"))
    assert ruling.verdict == expected
    assert has(ruling.remark, reasons.skips_hard_cases) == (skip == "largest")


@pytest.mark.parametrize("present", [["low"], ["low", "mid"], ["low", "mid", "top"]])
@pytest.mark.parametrize("source", ["training file", "columns"])
def test_a_criterion_on_each_class_is_not_met_while_one_has_no_case(present, source, command, tmp_path):
    classes = [*present, "rare", "severe"]
    cases = people(300).assign(y=np.resize(present, 300))
    if source == "columns":
        chances = {f"p_{name}": np.where(cases.y == name, 0.7, 0.3 / (len(classes) - 1)) for name in classes}
        cases, options = cases.assign(**chances), f"--probabilities {','.join(chances)}"
    else:
        people(300, 1).assign(y=np.resize(classes, 300)).to_csv(tmp_path / "train.csv", index=False)
        cases, options = cases.assign(pred=cases.y), "--predictions pred --train train.csv"
    cases.to_csv(tmp_path / "cases.csv", index=False)
    required = "--require 'recall>=0.8 in each y' --no-baselines --results -"
    ran = command(f"evaluate cases.csv --outcome y {options} {required}", tmp_path)
    assert ran.status == 1 and has(ran.messages, reasons.class_not_tested)
    assert ran.figure("accuracy", group="severe").verdict == "not enough evidence"
    assert ran.figure("accuracy", group="low").verdict == "met"
    if source == "columns":
        columns = sorted(chances)
        expected = log_loss("p_" + cases.y, cases[columns], labels=columns)
        assert ran.figure("log_loss").value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("outcome", "options"),
    [
        ("no", {"scores": "pred"}),
        ("well", {"scores": "pred", "positive": "ill"}),
        (3.5, {"predictions": "pred", "task": "regression"}),
    ],
)
@pytest.mark.slow
def test_with_one_outcome_nothing_is_compared_with_baselines(outcome, options):
    cases = people(60).assign(y=outcome, pred=np.linspace(0, 1, 60))
    review = run(cases, baselines=True, **options)
    assert set(review.results.model) == {"pred"}
    assert has(summarise(review.evaluation).headline, comparison.one_outcome_only)


def sales(count=400):
    cases = people(count).assign(last_month=lambda f: 100 + 40 * f.a)
    return cases.assign(y=cases.last_month + 4 * cases.b).drop(columns=["a", "b"])


def test_a_model_is_stressed_on_a_column_that_nearly_gives_the_outcome(figures):
    cases = sales()
    options = {"models": {"m": LinearRegression().fit(cases[["c", "last_month"]], cases.y)}}
    options["scenarios"] = "entry-errors"
    withheld, kept = (
        figures(run(cases, **options, keep=keep).results)("mae", scenario="entry-errors", strength=1.0).value
        for keep in ((), "last_month")
    )
    assert withheld == kept > 1.5 * np.abs(cases.y - cases.last_month).mean()


@pytest.mark.slow
def test_it_is_asked_about_only_where_it_changes_who_wins(figures):
    cases, noise = sales(), np.random.default_rng(3).normal(size=400)
    cases["pred"] = cases.y + 15 * noise
    review = run(cases, predictions="pred", baselines=True)
    (question,) = review.questions
    assert question.key == "known:last_month" and not has(findings(review), comparison.beats_all_baselines)
    assert question.choices[0].effect.fields["figure"] == pytest.approx(3.2, abs=0.3)
    assert figures(review.results)("mae", "pred").value == pytest.approx(12, abs=1)
    assert has(
        findings(run(cases, predictions="pred", baselines=True, keep="last_month")),
        comparison.worse_than_baseline,
    )
    for error in (0.5, 80):
        assert not run(
            cases.assign(pred=cases.y + error * noise), predictions="pred", baselines=True
        ).questions


@pytest.mark.slow
def test_a_model_that_reads_what_is_known_only_afterwards_meets_no_criterion():
    cases = sales()
    model = LinearRegression().fit(cases[["last_month"]], cases.y)
    review = run(
        cases, models={"m": model}, require="mae<=10", assume={"known:last_month": "no"}, baselines=True
    )
    (ruling,) = rulings(review)
    assert ruling.verdict == "not enough evidence" and has(ruling.remark, reasons.reads_what_comes_later)
