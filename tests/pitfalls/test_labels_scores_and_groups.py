import math
import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, brier_score_loss, log_loss, roc_auc_score

import workbench
from tests.messages import has
from workbench.analysis.messages import all_rates_zero
from workbench.findings.messages.comparison import level_with_baseline, some_lose
from workbench.findings.messages.verdict import undecided
from workbench.intake.messages.screening import copies_left_out
from workbench.results.questions.model_messages import which_direction
from workbench.tasks.messages import labels_only, unanswered_count_as_wrong, unanswered_left_out

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_rates_follow_the_four_counts(saved):
    figure = saved({"y": [1] * 3 + [0] * 7, "m": [1, 0, 0, 1, 1, 1, 0, 0, 0, 0]}, "--predictions m").figure
    assert figure("selection_rate").value == approx(0.4)
    assert (figure("false_negative_rate").value, figure("false_negative_rate").n) == (approx(2 / 3), 3)
    assert (figure("false_positive_rate").value, figure("false_positive_rate").n) == (approx(3 / 7), 7)


APPROVALS = {"y": ["approved"] * 2 + ["denied"] * 2, "m": ["approved"] + ["denied"] * 3}


def test_the_positive_outcome_is_asked_for(saved):
    ran = saved(APPROVALS, "--predictions m")
    assert ran.status == 2
    assert "--positive approved or --positive denied" in ran.err


@pytest.mark.parametrize(("positive", "precision", "recall"), [("approved", 1, 0.5), ("denied", 2 / 3, 1)])
def test_precision_and_recall_follow_the_positive_outcome(saved, positive, precision, recall):
    figure = saved(APPROVALS, f"--predictions m --positive {positive}").figure
    assert (figure("precision").value, figure("recall").value) == approx((precision, recall))


@pytest.mark.parametrize("classes", [["no", "yes"], [1, 2, 10]])
@pytest.mark.parametrize("ascending", [True, False])
def test_probabilities_follow_class_names_in_any_row_order(figures, classes, ascending):
    random = np.random.default_rng(0)
    codes = random.integers(len(classes), size=90)
    cases = pd.DataFrame({"x": codes + random.normal(size=90), "y": np.array(classes)[codes]})
    model = LogisticRegression().fit(cases[["x"]], cases.y)
    cases = cases.sort_values("y", ascending=ascending)
    figure = figures(workbench.evaluate(cases, outcome="y", models={"m": model}, baselines=False).results)
    assert figure("log_loss").value == approx(log_loss(cases.y, model.predict_proba(cases[["x"]])))
    assert figure("accuracy").value == approx(model.score(cases[["x"]], cases.y))


@pytest.mark.parametrize(("yes", "no"), [("1.0", "0.0"), ("TRUE", "FALSE"), ("Yes", "no"), (" 1", "0")])
def test_labels_match_however_they_are_spelt(saved, yes, no):
    figure = saved({"y": [yes, yes, no, no], "m": [1, 1, 0, 1]}, "--predictions m").figure
    assert (figure("accuracy").value, figure("recall").value) == (0.75, 1)


def test_labels_that_match_nothing_bring_a_question_and_then_follow_the_answer(saved):
    cases = {"y": ["<=50K", ">50K", ">50K", "<=50K"], "m": [0, 1, 0, 0]}
    asked = saved(cases, "--predictions m --positive '>50K'")
    assert (asked.status, asked.out) == (2, "")
    assert "--match 0=OUTCOME and --match 1=OUTCOME" in asked.err
    told = saved(cases, "--predictions m --positive '>50K' --match '0=<=50K' --match '1=>50K'")
    assert told.figure("accuracy").value == 0.75


@pytest.mark.parametrize("count", [2, 5])
def test_classes_counted_from_0_against_outcomes_from_1_must_all_be_explained(saved, count):
    cases = {"y": list(range(1, count + 1)) * 4, "m": list(range(count)) * 4}
    cases["right"] = cases["y"]
    options = "--predictions m --predictions right" + " --positive 2" * (count == 2)
    assert saved(cases, options).status == 2
    assert saved(cases, f"{options} --match 0=1").status == 2
    figure = saved(cases, options + "".join(f" --match {n}={n + 1}" for n in range(count))).figure
    assert figure("accuracy", "m").value == figure("accuracy", "right").value == 1


def test_columns_reach_a_model_by_name_and_a_group_need_not_reach_it(figures):
    random = np.random.default_rng(1)
    cases = pd.DataFrame({"a": random.normal(size=80), "b": random.normal(size=80)})
    outcomes = (cases.a - 0.3 * cases.b + random.normal(size=80) > 0).astype(int)
    model = LogisticRegression().fit(cases, outcomes)
    table = cases[["b", "a"]].assign(sex=["F", "M"] * 40, y=outcomes)
    review = workbench.evaluate(table, outcome="y", models={"m": model}, groups="sex", baselines=False)
    figure = figures(review.results)
    assert figure("auc").value == approx(roc_auc_score(outcomes, model.predict_proba(cases)[:, 1]))
    assert figure("accuracy", group="F").value == approx(model.score(cases[::2], outcomes[::2]))


def test_the_impact_ratio_is_undefined_where_nobody_is_selected(saved):
    cases = {"y": [1, 0, 1, 0] * 15, "m": [0] * 60, "g": list("AABB") * 15}
    figure = saved(cases, "--predictions m --group g --favourable 1").figure
    for group in "AB":
        assert figure("selection_rate", group=group).value == 0
        assert math.isnan(figure("impact_ratio", group=group).value)
        assert figure("impact_ratio", group=group).note == all_rates_zero()


def test_the_impact_ratio_counts_the_favourable_decision(saved):
    decisions = ["approved"] * 95 + ["default"] * 5 + ["approved"] * 90 + ["default"] * 10
    cases = {"y": ["approved", "default"] * 100, "m": decisions, "g": ["A"] * 100 + ["B"] * 100}
    figure = saved(cases, "--predictions m --group g --positive default --favourable approved").figure
    assert figure("impact_ratio", group="A").value == 1
    assert figure("impact_ratio", group="B").value == approx(90 / 95)


def test_each_score_has_its_own_direction_and_cut_off(saved):
    random = np.random.default_rng(2)
    chance = random.random(300).round(3)
    cases = pd.DataFrame({"y": (random.random(300) < chance) * 1, "pd": chance})
    cases["credit"] = (np.clip(850 - 550 * chance + random.normal(0, 60, 300), 300, 850) // 10 * 10).astype(
        int
    )
    options = "--scores credit --scores pd --reversed credit --threshold 600 --threshold 0.3"
    figure = saved(cases, options).figure
    assert figure("auc", "credit").value == approx(roc_auc_score(cases.y, -cases.credit))
    assert figure("accuracy", "credit").value == approx(accuracy_score(cases.y, cases.credit <= 600))
    assert figure("accuracy", "pd").value == approx(accuracy_score(cases.y, cases.pd >= 0.3))
    assert figure("brier", "pd").value == approx(brier_score_loss(cases.y, cases.pd))
    assert math.isnan(figure("brier", "credit").value)


def test_a_score_that_runs_the_wrong_way_is_queried_and_one_without_a_cut_off_only_ranks(saved):
    table = {"y": [1, 1, 0, 0], "credit": [400, 500, 700, 800]}
    ran = saved(table, "--scores credit")
    assert has(ran.messages, which_direction) and "--reversed credit" in ran.err
    ran = saved(table, "--scores credit --assume direction:credit=high")
    assert "--threshold" in ran.err
    assert ran.figure("auc").value == 0
    assert math.isnan(ran.figure("accuracy").value)


def test_a_lead_that_may_be_chance_is_called_unproven_and_not_absent(saved):
    table = {"y": [1, 0] * 10, "m": [1, 0] * 7 + [0, 1] * 3}
    ran = saved(table, "--predictions m --require accuracy>=0.6 --require recall>=0.6", "")
    assert has(ran.messages, level_with_baseline, model="m", unproven=True)
    assert some_lose(["m"], unproven=True) in ran.said and some_lose(["m"], unproven=False) not in ran.said
    assert has(ran.messages, undecided, met=0, too_few=2)


def test_approving_everyone_does_not_beat_the_baselines(saved):
    ran = saved({"y": [1] * 30 + [0] * 970, "m": [0] * 1_000}, "--predictions m", "")
    assert some_lose(["m"], unproven=False) in ran.said
    assert "balanced accuracy" in ran.said


@pytest.mark.slow
def test_baselines_score_at_chance_on_random_outcomes_of_tripled_cases(figures):
    random = np.random.default_rng(3)
    once = pd.DataFrame(random.normal(size=(200, 60))).add_prefix("x").assign(y=random.integers(2, size=200))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = figures(workbench.evaluate(pd.concat([once] * 3), outcome="y").results)
    assert any(copies_left_out(400, 600) in str(each.message) for each in caught)
    for name in ("rule", "linear"):
        assert figure("auc", f"baseline:{name}").value < 0.6
    assert figure("auc", "baseline:constant").value == 0.5


def test_na_is_a_group_and_so_is_a_blank(saved):
    cases = {"y": [1, 0, 1, 0], "m": [1, 0, 1, 1], "g": ["A", "A", "NA", ""]}
    figure = saved(cases, "--predictions m --group g").figure
    assert [figure("accuracy", group=name).n for name in ("A", "NA", "(blank)")] == [2, 1, 1]


def test_a_small_group_with_one_outcome_has_wide_or_undefined_figures(saved):
    cases = {"y": [1, 0, 1, 0, 0], "p": [0.9, 0.2, 0.4, 0.1, 0.3], "g": list("AAABB")}
    figure = saved(cases, "--scores p --group g").figure
    for metric in ("auc", "recall"):
        assert math.isnan(figure(metric, group="B").value) and figure(metric, group="B").note
    accuracy = figure("accuracy", group="B")
    assert (accuracy.value, accuracy.low, accuracy.high) == approx((1, 0.34, 1), abs=0.005)
    assert figure("auc", group="A").value == 1


@pytest.mark.parametrize("flag", ["--predictions", "--scores"])
def test_labels_alone_have_no_calibration(saved, flag):
    figure = saved({"y": [1, 1, 0, 0], "m": [1, 1, 0, 1]}, f"{flag} m").figure
    assert figure("accuracy").value == 0.75
    assert math.isnan(figure("ece").value) and labels_only() in figure("ece").note


def test_a_chance_of_1_lies_in_the_last_bin(saved):
    assert saved({"y": [1, 0], "p": [0.92, 1.0]}, "--scores p").figure("ece").value == approx(0.46)


def test_two_models_are_compared_case_by_case_and_the_cases_can_be_listed(saved, tmp_path):
    from workbench.domain.selection import Mistakes, Selection
    from workbench.results.selected_rows import Selected
    from workbench.workspace.study import Study

    truth, row = np.arange(100) % 2, np.arange(100)
    cases = {"y": truth, "a": truth ^ (row >= 80), "b": truth ^ (row >= 70)}
    gap = saved(cases, "--predictions a --predictions b --study s.study").figure("accuracy", "a", versus="b")
    assert (gap.value, gap.p) == approx((0.1, 0.00195), abs=5e-6)
    with Study.open(tmp_path / "s.study") as study:
        only_b = Selection(clauses=(Mistakes(model="b", but_not="a", wording=""),))
        assert Selected(study.evaluation().supplied, only_b).rows().tolist() == list(range(70, 80))


def test_predictions_in_a_second_file_are_joined_by_id(saved, tmp_path):
    (tmp_path / "answers.csv").write_text("id,guess\nc,1\nb,0\na,1\nz,0\n")
    cases = {"id": list("abcd"), "y": [1, 0, 0, 1]}
    ran = saved(cases, "--id id --join answers.csv --predictions guess")
    assert (ran.figure("accuracy").value, ran.figure("failed_share").value) == (0.5, 0.25)
    assert "“d”" in ran.err and "“z”" in ran.err
    (tmp_path / "answers.csv").write_text("id,guess\na,1\na,0\nb,0\n")
    repeated = saved(cases, "--id id --join answers.csv --predictions guess")
    assert repeated.status == 2 and "“a”" in repeated.err


def test_unanswered_cases_count_as_wrong_and_each_figure_says_how_many_it_met(saved):
    cases = {"y": [1, 0, 1, 0, 0], "m": [1, 0, None, None, None], "full": [1, 1, 1, 0, 0]}
    figure = saved(cases, "--predictions m --predictions full").figure
    assert (figure("accuracy").value, figure("failed_share").value) == (0.4, 0.6)
    assert figure("accuracy").note == unanswered_count_as_wrong(3)
    assert figure("recall").note == unanswered_count_as_wrong(1)
    assert figure("false_positive_rate").note == unanswered_left_out(2)
    assert figure("accuracy_both_answered", versus="full").value == 0.5


def test_users_text_is_exported_as_typed_and_never_as_a_formula(saved, command, tmp_path, pdf_text):
    import openpyxl

    names = ["女性", "عربي", "हिन्दी", "age<30 <i>", '#read("x")', "=1+1"]
    cases = {"y": [1, 0] * 18, "@m": [1, 1] * 18, "g": sorted(names * 6)}
    ran = saved(cases, "--predictions @m --group g --study s.study --report r.pdf")
    assert set(ran.figure.table.group) == {"", *names[:-1], "'=1+1"}
    assert set(ran.figure.table.model) == {"'@m"}
    assert all(name in pdf_text(tmp_path / "r.pdf") for name in names[3:])
    assert command("export s.study --results r.xlsx", tmp_path).status == 0
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "r.xlsx").active for cell in row]
    assert {*names, "@m"} <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}
