"""The credit review on a synthetic loan book, against pandas, SciPy, statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

import workbench
from benchmarks.coverage_credit import sampled
from sample_models.credit_portfolio import book
from tests.messages import has, refused, the
from workbench.charts.decision_views import deciding
from workbench.domain import exposure
from workbench.domain.number_format import shown
from workbench.findings import summarise
from workbench.findings.messages import credit as said
from workbench.intake.reading import from_frame
from workbench.report.overview import overview
from workbench.report.overview.messages import has_moved
from workbench.results.credit import challengers, grades, messages, portfolio, stability
from workbench.results.credit.cut_off_table import CutOffTable
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.performance import calibration
from workbench.results.performance.decisions import deciders
from workbench.results.results_table import results_table
from workbench.tasks.scored import ALL
from workbench.workspace import running
from workbench.workspace.cases.edit_cases import with_new_cases, with_positive
from workbench.workspace.models.edit_models import with_name
from workbench.workspace.report import reduced_copy
from workbench.workspace.report.pooling import pooled
from workbench.workspace.study import Study

BOOK, DEVELOPMENT = book(8_000, 2, 0.5), book(6_000, 1, 0.35)
WEIGHT, BAD = BOOK.sample_weight, BOOK.outcome == "defaulted"
OPTIONS = {
    "outcome": "outcome",
    "positive": "defaulted",
    "favourable": "repaid",
    "id": "account_id",
    "weight": "sample_weight",
    "exposure": "exposure",
    "loss_share": 0.45,
    "scores": ["Champion", "Challenger"],
    "chances": {"Champion": "champion_pd", "Challenger": "challenger_pd"},
    "grades": {"Champion": "grade"},
    "current": "Champion",
    "baselines": False,
}


@pytest.fixture(scope="module")
def review():
    return workbench.evaluate(BOOK, threshold=640, same_rate="Challenger", train=DEVELOPMENT, **OPTIONS)


@pytest.fixture
def supplied(review):
    return review._study.evaluation().supplied


def lines(grid):
    return {row[0].text: dict(zip(grid.header, row, strict=True)) for row in grid.rows}


def cut_offs(scored_set, tried=None):
    return lines(CutOffTable.of(scored_set, deciders(scored_set, ALL)[0]).grid(tried)[1])


def psi(then, now, edges, weights=(None, None)):
    first, second = (
        np.histogram(values, [-np.inf, *(np.asarray(edges) + 1e-9), np.inf], weights=w)[0]
        for values, w in zip((then, now), weights, strict=True)
    )
    return stats.entropy(first, second) + stats.entropy(second, first)


def test_grades_are_weighted_and_in_the_models_order(supplied):
    found = grades.back_tests(supplied)[0]
    assert [each.name for each in found.grades] == list("ABCDEFG")
    for grade, (_, rows) in zip(found.grades, BOOK.assign(bad=BAD).groupby("grade"), strict=True):
        assert grade.cases == rows.sample_weight.sum() and grade.observed.n == len(rows)
        assert grade.stated == approx(np.average(rows.champion_pd, weights=rows.sample_weight))
        assert grade.observed.value == approx(np.average(rows.bad, weights=rows.sample_weight))
        assert grade.bad_exposure == (rows.exposure * rows.sample_weight * rows.bad).sum()
    assert the(summarise(supplied.evaluation).findings, said.grades_understated)["model"] == "Champion"


def test_a_model_without_grades_has_bands_of_its_score(supplied):
    found = grades.back_tests(supplied)[1]
    assert found.column is None and len(found.grades) == 10
    for band in found.grades:
        assert band.cases == WEIGHT[BOOK.Challenger.between(*map(int, band.name.split(" to ")))].sum()


def scale(stated, defaults, size=1_000):
    rows = [
        (f"G{9 - n}", p, int(k < d))
        for n, (p, d) in enumerate(zip(stated, defaults, strict=True))
        for k in range(size)
    ]
    return pd.DataFrame(rows, columns=["grade", "pd", "y"]).rename_axis("id").reset_index()


@pytest.mark.slow
def test_jeffreys_and_holm_are_those_of_other_libraries(build):
    stated, defaults = [0.002, 0.01, 0.03, 0.08, 0.1], [2, 16, 48, 125, 70]
    evaluation = build(scale(stated, defaults), scores=["pd"], grades={"pd": "grade"}).evaluation()
    found = grades.back_tests(evaluation.supplied)[0].grades
    for grade, chance, count in zip(found, stated, defaults, strict=True):
        assert grade.p == approx(stats.beta.cdf(chance, count + 0.5, 1_000 - count + 0.5))
    # The test inverts Jeffreys' interval.
    assert proportion_confint(16, 1_000, 2 * found[1].p, "jeffreys")[0] == approx(0.01)
    rejected = multipletests([each.p for each in found], method="holm")[0]
    assert [each.understated for each in found] == list(rejected) and found[1].p < 0.05 and not rejected[1]
    assert has(summarise(evaluation).findings, said.grades_understated, grades=["G7", "G6"])
    assert has(summarise(evaluation).findings, said.grades_out_of_order, grades=["G5"])


def test_no_default_fails_no_grade_and_a_tiny_grade_stays_out_of_reports(build):
    frame = pd.concat(
        [scale([1e-7, 0.05], [0, 50]), scale([0, 0, 0.9], [0, 0, 2], 3).tail(3).assign(id=[-1, -2, -3])]
    )
    study = build(frame.reset_index(drop=True), scores=["pd"], grades={"pd": "grade"})
    assert grades.back_tests(study.evaluation().supplied)[0].grades[0].p < 0.05 / 3
    assert has(summarise(study.evaluation()).findings, said.grades_hold)
    shown_in_report = pooled(study, study.evaluation()).evaluation.supplied
    rows = grades.grades_grid(shown_in_report, grades.back_tests(shown_in_report)[0]).rows
    assert [row[1].text for row in rows] == ["1,000", "1,003", "2,003"]
    assert grades.back_tests(shown_in_report)[0].note.has(messages.holds_tiny_grades)


@pytest.mark.slow
def test_sampling_the_goods_costs_the_back_test_little_power():
    assert sampled("low-default", 6, 20, 200) > 0.6 and sampled("low-default", 1, 20, 200) < 0.09


def test_the_table_of_cut_offs_is_in_points_and_money(supplied):
    table = cut_offs(supplied, 655)
    assert table["above 640"]["Scores approved"].detail and len(table) > 6
    for rule, line in table.items():
        approved = BOOK.Champion.gt(int(rule.split()[1]))
        assert line["Approval rate"].text == shown(np.average(approved, weights=WEIGHT), "share")
        assert line["Bad rate"].text == shown(np.average(BAD[approved], weights=WEIGHT[approved]), "share")
        assert line["Loss"].text == portfolio.money(0.45 * (BOOK.exposure * WEIGHT)[approved & BAD].sum())


def test_nothing_changes_where_the_study_looks_for_those_who_repay(build, supplied):
    study = build(BOOK, thresholds=[640], **OPTIONS)
    study.change(with_positive(study.setup, "repaid"))
    turned = study.evaluation().supplied
    assert cut_offs(turned) == cut_offs(supplied)
    tables = [grades.grades_grid(each, grades.back_tests(each)[0]) for each in (turned, supplied)]
    assert tables[0] == tables[1]


def test_a_clinical_table_has_the_figures_of_the_confusion_matrix(build, people):
    study = build(people, scores=["p"], thresholds=[0.2])
    scored_set = study.evaluation().supplied
    line = cut_offs(scored_set)["0.2 or more"]
    (tn, fp), (fn, tp) = confusion_matrix(people.y, people.p >= 0.2)
    wanted = {"Sensitivity": (tp, fn), "Specificity": (tn, fp), "PPV": (tp, fp), "NPV": (tn, fn)}
    assert all(line[name].text == shown(a / (a + b), "share") for name, (a, b) in wanted.items())
    assert float(line["Alerts per 100"].text) == approx(100 * (tp + fp) / len(people), abs=0.051)
    assert float(line["Number to evaluate"].text) == approx((tp + fp) / tp, abs=0.051)
    assert (
        line["Net benefit"].text == shown((tp - fp / 4) / len(people), "index") and line["Net benefit"].detail
    )
    study.change(study.setup.with_review(cut_off_table="credit"))
    assert "below 0.2" in cut_offs(study.evaluation().supplied)


def test_a_challenger_is_cut_at_the_champions_rate_and_its_swaps_counted(supplied):
    spec, old = supplied.evaluation.setup.model("Challenger"), BOOK.Champion > 640
    gaps = {cut: abs(WEIGHT[BOOK.Challenger.gt(cut)].sum() - WEIGHT[old].sum()) for cut in range(550, 750)}
    assert gaps[spec.threshold] == min(gaps.values()) and not spec.tuned
    new = BOOK.Challenger.gt(spec.threshold)
    grid = challengers.swap_grid(supplied, deciders(supplied, ALL)[1], None)[1]
    for row, inside in zip(grid.rows, (new & old, new & ~old, ~new & old, ~new & ~old), strict=True):
        assert row[1].text == f"{WEIGHT[inside].sum():,}"
        assert row[2].text == shown(np.average(BAD[inside], weights=WEIGHT[inside]), "share")
    with refused(messages.no_rate_to_match):
        workbench.evaluate(BOOK.head(300), threshold=640, same_rate="Champion", **OPTIONS)


def test_gini_and_ks_are_paired(supplied):
    def of(name):
        false, true, _ = roc_curve(BAD, -BOOK[name], sample_weight=WEIGHT)
        return np.array([2 * roc_auc_score(BAD, -BOOK[name], sample_weight=WEIGHT) - 1, max(true - false)])

    metrics = supplied.evaluation.task.metrics
    gini, ks, auc = (
        supplied.compare("Challenger", "Champion", metrics[each]) for each in ("gini", "ks", "auc")
    )
    assert [gini.value, ks.value] == approx(of("Challenger") - of("Champion"))
    assert (gini.low, gini.p) == (2 * auc.low, auc.p) and ks.above(0)


def test_psi_is_against_the_development_sample(supplied, figures):
    weights, found = (DEVELOPMENT.sample_weight, WEIGHT), {m.name: m for m in stability.moves(supplied)}
    row = figures(results_table(supplied.evaluation))("psi", "Challenger")
    for name, value in (("Challenger", row.value), ("limit_used", found["limit_used"].psi.value)):
        edges = np.quantile(
            DEVELOPMENT[name], np.arange(1, 10) / 10, weights=weights[0], method="inverted_cdf"
        )
        assert value == approx(psi(DEVELOPMENT[name], BOOK[name], edges, weights))
    assert has(summarise(supplied.evaluation).findings, said.inputs_moved, columns=["limit_used"])


def test_a_fitted_model_is_asked_about_the_development_sample(build, people):
    training, cases = people[:2_000], people[2_000:].assign(x=people.x + 1).reset_index(drop=True)
    model = LogisticRegression().fit(training[["x"]], training.y)
    study = build(cases, models={"m": model}, training=from_frame(training, "training"), require=["psi<=0.1"])
    edges = np.quantile(training.x, np.arange(1, 10) / 10, method="lower")
    assert stability.score_psi(study.evaluation().supplied, "m").value == approx(
        psi(training.x, cases.x, edges)
    )
    assert the(summarise(study.evaluation()).findings, said.score_moved)["model"] == "m"


@pytest.mark.slow
def test_a_forest_is_not_compared_with_the_rows_that_it_remembers(build, people):
    training, cases = people[:2_000], people[2_000:].reset_index(drop=True)
    forest = RandomForestClassifier(20, random_state=0).fit(training[["x"]], training.y)
    study = build(cases, models={"m": forest}, training=from_frame(training, "training"))
    assert stability.score_psi(study.evaluation().supplied, "m").note.has(messages.no_reference)


def test_a_looser_cut_off_has_no_bad_rate_where_only_the_approved_have_outcomes(build):
    seen = BOOK.assign(outcome=BOOK.outcome.where(BOOK.Champion.gt(660)))
    study = build(seen, thresholds=[660], assumptions={"blank:outcome": "unknown"}, **OPTIONS)
    for rule, line in cut_offs(study.evaluation().supplied, 640).items():
        looser = int(rule.split()[1]) < 660
        assert line["Bad rate"].note.has(messages.outcomes_unseen) == looser == (not line["Loss"].text)


@pytest.mark.slow
def test_later_reviews_are_held_against_the_first_or_the_previous(build):
    def quarter(number):
        return book(3_000, number, 0.25 + 0.1 * number)

    study = build(quarter(1), **OPTIONS)
    running.run_now(study)
    assert stability.score_psi(study.evaluation().supplied, "Champion").note.has(messages.no_reference)
    for number in (2, 3):
        study.change(with_new_cases(study, study.setup, from_frame(quarter(number), f"q{number}")))
        running.run_now(study)
    study.change(with_name(study.setup, "Challenger", "New"))
    assert {key: each.name for key, each in study.run.references.items()} == {
        "first": "cases",
        "previous": "q2",
    }
    first = stability.score_psi(study.evaluation().supplied, "New")
    study.change(study.setup.with_review(stability_against="previous"))
    assert stability.score_psi(study.evaluation().supplied, "New").value < first.value / 2


def test_exposure_weights_nothing_and_bad_amounts_name_their_row(build, review):
    plain = build(BOOK, thresholds=[640], **OPTIONS | {"exposure": None}).evaluation()
    values = [
        results_table(each)
        .query("model == 'Champion' and versus == '' and metric not in ['psi', 'bad_rate', 'loss_rate']")
        .value.to_numpy()
        for each in (plain, review._study.evaluation())
    ]
    np.testing.assert_array_equal(*values)
    for wrong in (-1, np.nan):
        with refused(exposure.not_an_exposure, row=3, count=1):
            build(BOOK.assign(exposure=BOOK.exposure.mask(BOOK.index == 2, wrong)), **OPTIONS)
    with refused(exposure.bad_loss_share):
        build(BOOK, **OPTIONS | {"loss_share": 45})


@pytest.mark.slow
def test_a_reduced_copy_keeps_the_tables(review, supplied, tmp_path):
    reduced_copy.save_reduced(review._study, reduced_copy.contents(review._study), tmp_path / "copy.study")
    with Study.open(tmp_path / "copy.study") as copy:
        kept = copy.evaluation().supplied
        assert cut_offs(kept) == cut_offs(supplied) and grades.back_tests(kept) == grades.back_tests(supplied)
        assert has(summarise(copy.evaluation()).findings, said.inputs_moved)


@pytest.mark.slow
def test_the_commands_write_a_report_that_verifies(command, pdf_text, tmp_path):
    BOOK.to_csv(tmp_path / "book.csv", index=False)
    DEVELOPMENT.to_csv(tmp_path / "dev.csv", index=False)
    ran = command(
        "evaluate book.csv --outcome outcome --positive defaulted --favourable repaid --weight sample_weight "
        "--exposure exposure --scores Champion --scores Challenger --chances Champion=champion_pd "
        "--chances Challenger=challenger_pd --grades Champion=grade --threshold 640 --current Champion "
        "--same-rate Challenger --train dev.csv --no-baselines --require psi<=0.05 "
        "--results - --report r.pdf --study s.study",
        tmp_path,
    )
    assert [ran.figure("psi", name).verdict for name in OPTIONS["scores"]] == ["met", "not met"]
    text = pdf_text(tmp_path / "r.pdf")
    assert all(
        title in text for title in ("Jeffreys p", "Lead in Gini", "Swap in", "Loss rate", "Part of the PSI")
    )
    assert command("verify r.pdf s.study", tmp_path).status == 0
    BOOK.head(1_500).to_csv(tmp_path / "next.csv", index=False)
    ran = command("run s.study --cases next.csv --stability-against first --results -", tmp_path)
    assert ran.figure("psi", "Challenger").verdict == "met"


def test_the_tables_use_the_users_words_for_the_decisions(build):
    names = {"defaulted": "referred", "repaid": "accepted"}
    supplied = build(BOOK, thresholds=[640], decision_names=names, **OPTIONS).evaluation().supplied
    first, second = deciders(supplied, ALL)
    table = CutOffTable.of(supplied, first)
    about, swaps = challengers.swap_grid(supplied, second, None)
    text = " ".join((table.about, about, *table.grid()[1].header, *swaps.header, *lines(swaps))).lower()
    assert "approv" not in text and "declin" not in text
    line = cut_offs(supplied)["above 640"]
    assert line["Share “accepted”"].text == shown(np.average(BOOK.Champion > 640, weights=WEIGHT), "share")
    assert line["Bads “referred”"].text == shown((BOOK.Champion[BAD] <= 640).mean(), "share")


@pytest.mark.slow
def test_the_input_that_moved_most_can_be_a_criterion(build, figures, tmp_path):
    options = OPTIONS | {"require": ["input_psi<=0.1", "input_psi<=0.6"]}
    study = build(BOOK, training=from_frame(DEVELOPMENT, "development"), **options)
    evaluation = study.evaluation()
    assert [each.verdict for each in check_criteria(evaluation)[evaluation.models[0]]] == ["not met", "met"]
    weights = DEVELOPMENT.sample_weight, WEIGHT
    edges = np.quantile(
        DEVELOPMENT.limit_used, np.arange(1, 10) / 10, weights=weights[0], method="inverted_cdf"
    )
    wanted = psi(DEVELOPMENT.limit_used, BOOK.limit_used, edges, weights)
    assert figures(results_table(evaluation))("input_psi", "Champion").value == approx(wanted)
    [moved] = (
        each for each in overview(evaluation, summarise(evaluation)).concerns if each.title.has(has_moved)
    )
    assert moved.finding.message.has(said.inputs_moved) and moved.title.fields["model"] is None
    reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
    with Study.open(tmp_path / "copy.study") as copy:
        assert "limit_used" not in copy.evaluation().cases.frame
        assert figures(results_table(copy.evaluation()))("input_psi", "Champion").value == approx(wanted)
    alone = build(BOOK, **options).evaluation()
    assert {each.standing for each in check_criteria(alone)[alone.models[0]]} == {"cannot be tested"}


def test_a_grade_whose_few_goods_were_all_sampled_away_keeps_a_wide_range(build):
    frame = pd.DataFrame({"grade": ["A"] * 60 + ["B"] * 6, "y": [0] * 52 + [1] * 14})
    frame = frame.assign(p=np.where(frame.grade == "A", 0.03, 0.3), w=np.where(frame.y, 1, 5))
    supplied = build(frame, scores=["p"], grades={"p": "grade"}, weight="w").evaluation().supplied
    thin = grades.back_tests(supplied)[0].grades[1]
    # Six defaults and fourteen goods, none of them kept: it happens one time in 23.
    assert thin.observed.value == 1 and thin.observed.low < 0.3 and not thin.understated


@pytest.mark.slow
def test_recalibration_helps_rare_risks_that_are_all_too_low(build):
    study = build(book(25_000, 2, 0.5), **OPTIONS)
    scored = study.evaluation().supplied.scored("Champion")
    assert len(scored.chance) > 5_000 and calibration.recalibrated(scored).gain.above(0)


@pytest.mark.parametrize("kind", ["credit", "clinical"])
def test_decisions_with_overrides_have_their_own_line(build, kind):
    declined = (BOOK.Champion <= 640) != (np.arange(len(BOOK)) % 50 == 0)
    frame = BOOK.assign(decision=np.where(declined, "defaulted", "repaid"))
    study = build(frame, decisions={"Champion": "decision"}, cut_off_table=kind, **OPTIONS)
    supplied = study.evaluation().supplied
    title, among = ("Bad rate", ~declined) if kind == "credit" else ("PPV", declined)
    line = cut_offs(supplied)["its own decisions"]
    assert line[title].text == shown(np.average(BAD[among], weights=WEIGHT[among]), "share")
    first = deciding(supplied, deciders(supplied, ALL), "Champion", None).cut
    assert WEIGHT[BOOK.Champion.le(first)].sum() == approx(WEIGHT[declined].sum(), rel=0.05)


def test_gini_stands_beside_that_of_the_development_sample_whichever_outcome_is_looked_for(build):
    study = build(BOOK, thresholds=[640], training=from_frame(DEVELOPMENT, "development"), **OPTIONS)
    bad, weights = DEVELOPMENT.outcome == "defaulted", DEVELOPMENT.sample_weight
    wanted = shown(2 * roc_auc_score(bad, -DEVELOPMENT.Champion, sample_weight=weights) - 1, "index")
    for positive in ("defaulted", "repaid"):
        study.change(with_positive(study.setup, positive))
        supplied = study.evaluation().supplied
        assert lines(challengers.ranking_grid(supplied)[1])["Champion"]["Gini earlier"].text == wanted
    assert "Gini earlier" not in challengers.ranking_grid(supplied, np.arange(500))[1].header
