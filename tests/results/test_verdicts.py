import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.messages import has, the
from workbench.domain.cost import Cost
from workbench.domain.criterion import MAIN, Criterion
from workbench.domain.messages import unknown_column
from workbench.findings import summarise, verdict
from workbench.findings.messages.verdict import (
    criterion_withdrawn,
    fails,
    full_run_would_settle,
    late_criteria,
    meets_all,
    more_cases_would_settle,
    nothing_to_check,
)
from workbench.results.criteria import messages
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.measures.messages import not_timed
from workbench.scenarios.messages import unknown_scenario
from workbench.tasks.messages import labels_only
from workbench.workspace import running
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.criteria.messages import (
    limit_above_1,
    needs_scenario,
    unknown_measure,
    unreadable_requirement,
)
from workbench.workspace.messages import not_a_number
from workbench.workspace.study import Study


def marked(right, size, **more):
    return {"y": np.arange(size) % 2, "m": (np.arange(size) % 2) ^ (np.arange(size) >= right), **more}


@pytest.mark.parametrize(
    ("required", "word", "status"),
    [
        ("accuracy>=0.7", "met", 0),
        ("accuracy >= 80%", "not enough evidence", 1),
        ("accuracy>=0.95", "not met", 1),
        ("accuracy<=0.95", "met", 0),
    ],
)
def test_a_criterion_is_decided_by_the_whole_interval(saved, required, word, status):
    ran = saved(marked(85, 100), f"--predictions m --require '{required}'")
    assert (ran.figure("accuracy").verdict, ran.status) == (word, status)
    assert (ran.figure.table.verdict != "").sum() == 1


def test_it_says_how_many_more_cases_would_settle_it(saved):
    # To tell 85% from 80% with 80% power takes 471 cases (Fleiss, Levin and Paik's formula).
    said = saved(marked(85, 100), "--predictions m --require accuracy\\>=0.8").messages
    assert the(said, more_cases_would_settle)["more"] == 371
    assert saved(marked(400, 471), "--predictions m --require accuracy\\>=0.8").status == 0


def test_an_undefined_figure_never_passes(saved):
    ran = saved(marked(100, 100), "--predictions m --require 'ece<=0.5'")
    assert (ran.figure("ece").verdict, ran.status) == ("not enough evidence", 1)
    assert has(ran.messages, labels_only)
    nobody = {"y": [0, 1] * 30, "m": [0] * 60, "g": ["a"] * 30 + ["b"] * 30}
    ran = saved(nobody, "--predictions m --favourable 1 --require 'impact_ratio>=0.8 in each g'")
    assert ran.figure("impact_ratio", group="a").verdict == "not enough evidence" and ran.status == 1


def test_not_met_in_a_group_allows_for_the_number_of_groups(saved):
    def weakest(others):
        size = 100 * (others + 1)
        ran = saved(
            marked(size - 29, size, g=np.arange(size)[::-1] // 100),
            "--predictions m --require 'accuracy>=0.8 in each g'",
        )
        row = ran.figure("accuracy", group="0")
        assert row.high < 0.8 and ran.status == 1 and ran.figure("accuracy").verdict == ""
        return row.verdict

    assert (weakest(0), weakest(9)) == ("not met", "not enough evidence")


def test_baselines_are_not_held_to_criteria(saved):
    ran = saved(marked(196, 200), "--predictions m --require 'accuracy>=0.9'", "--results -")
    assert ran.status == 0 and ran.figure("accuracy", "baseline:random").verdict == ""


def test_criteria_with_no_model_do_not_pass_in_silence(saved):
    ran = saved({"y": [0, 1] * 20}, "--require 'accuracy>=0.9'", "--results -")
    assert has(ran.messages, nothing_to_check)


def test_saved_answers_cannot_meet_a_criterion_under_changed_inputs(saved):
    ran = saved(
        marked(200, 200, x=np.linspace(0, 9, 200)),
        "--predictions m --require 'accuracy>=0.5 under entry-errors'",
    )
    rows = [ran.figure("accuracy", scenario="entry-errors", strength=each).verdict for each in (0, 1)]
    assert rows == ["met", "not enough evidence"] and ran.status == 1


@pytest.mark.parametrize(
    ("required", "kind", "fields"),
    [
        ("accuracy>0.8", unreadable_requirement, {}),
        ("acuracy>=0.8", unknown_measure, {"measure": "acuracy"}),
        ("accuracy>=80", limit_above_1, {}),
        ("main>=80", unknown_measure, {"measure": "main"}),
        ("accuracy>=high", not_a_number, {}),
        ("accuracy>=0.8 in each town", unknown_column, {"name": "town"}),
        ("accuracy>=0.8 under rain", unknown_scenario, {"name": "rain"}),
        ("accuracy>=0.8 for women", unreadable_requirement, {}),
        ("flip_rate<=0.1", needs_scenario, {}),
    ],
)
def test_a_requirement_that_cannot_be_meant_is_refused(saved, required, kind, fields):
    ran = saved(marked(85, 100), f"--predictions m --require '{required}'")
    assert ran.status == 2 and has(ran.messages, kind, **fields)


def test_a_column_may_have_the_word_under_in_its_name():
    found = edit_criteria.parse_requirement("recall>=0.8 in each aged under 25", ("aged under 25",))
    assert (found.column, found.under) == ("aged under 25", None)
    for text in ("recall>=0.8 in each a b under c", "recall>=0.8 under c in each a b"):
        assert (
            edit_criteria.parse_requirement(text).column,
            edit_criteria.parse_requirement(text).under,
        ) == (
            "a b",
            "c",
        )


def test_it_must_hold_at_each_strength(build, people, formula):
    model = formula(lambda cases: expit(2.5 * cases.x), ("x",))
    study = build(people, models={"m": model}, require=["accuracy>=0.79 under entry-errors"])
    found = check_criterion(study.evaluation(), "m", study.setup.review.standing[0])
    assert [look.verdict for look in found.looks][::4] == ["met", "not met"]
    assert (found.verdict, found.decisive.case_set.strength) == ("not met", 1)


def test_a_model_is_held_against_the_current_one_and_the_simple_methods(build, people):
    noise = np.random.default_rng(1).normal(size=4_000)
    frame = people[["y", "p"]].assign(
        close=expit(2.5 * people.x + 0.2 * noise), far=expit(people.x + 2 * noise)
    )
    study = build(frame, scores=["p", "close", "far"], baselines=True)
    study.change(edit_criteria.with_current(study.setup, "p"))
    near = Criterion(metric="auc", form="current", limit=-0.01)
    found = [check_criterion(study.evaluation(), name, near) for name in ("p", "close", "far")]
    assert [(each.applies, each.verdict) for each in found] == [
        (False, "met"),
        (True, "met"),
        (True, "not met"),
    ]
    assert check_criterion(study.evaluation(), "close", near.but(limit=0)).verdict != "met"
    assert (
        check_criterion(study.evaluation(), "far", Criterion(metric=MAIN, form="baselines", limit=0)).verdict
        == "met"
    )
    assert not study.out_of_date


def test_a_figure_that_leaves_many_cases_out_cannot_pass(build, people):
    study = build(people.assign(p=people.p.mask(people.x.abs() < 0.5)), scores=["p"])
    found = check_criterion(study.evaluation(), "p", Criterion(metric="auc", limit=0.7))
    assert found.verdict == "not enough evidence" and found.decisive.why.has(messages.leaves_out_unanswered)


def test_a_limit_on_time_needs_timings(build, people):
    study, quick = build(people, scores=["p"]), Criterion(metric="latency_ms", limit=50, at_least=False)
    assert check_criterion(study.evaluation(), "p", quick).decisive.why.has(not_timed)
    for times, word in ((range(10, 40), "met"), (range(60, 90), "not met")):
        study.record(study.run.but(costs={"p": Cost(single_ms=tuple(times))}))
        assert check_criterion(study.evaluation(), "p", quick).verdict == word


def test_moving_the_bar_after_the_results_is_on_record(build, people):
    study = build(people, scores=["p"], require=["accuracy>=0.9"], run=False)
    running.run_now(study)
    assert verdict.headline(study.evaluation()) == fails(["p"], failed=1, criteria=1)
    (old,) = study.setup.review.standing
    study.change(edit_criteria.with_criterion(study, study.setup, old.but(limit=0.7), old))
    with Study.open(study.file.path, writable=False) as again:
        summary, (new,) = summarise(again.evaluation()), again.setup.review.standing
    said = summary.about("criteria")
    assert (old.late, new.late, summary.headline) == (False, True, meets_all(["p"], criteria=1))
    assert has(said, late_criteria, late=1)
    withdrawn = the(said, criterion_withdrawn)
    assert "90%" in withdrawn["criterion"] and withdrawn["verdicts"] == {"p": "not met"}


def test_a_copy_of_the_current_model_does_not_beat_it(build, people):
    study = build(people.assign(copy=people.p), scores=["p", "copy"])
    study.change(edit_criteria.with_current(study.setup, "p"))
    # The same chances cannot lead, while the same decisions on these cases might differ on others.
    for metric, expected in (("auc", "not met"), ("accuracy", "not enough evidence"), ("brier", "not met")):
        beats = Criterion(metric=metric, form="current", limit=0)
        assert check_criterion(study.evaluation(), "copy", beats).verdict == expected


@pytest.mark.slow
def test_beating_the_simple_methods_does_not_hang_on_another_main_measure(build, people):
    frame = people[["x"]].assign(p=expit(2 * people.x - 3.5))
    frame["y"] = (np.random.default_rng(3).random(4_000) < frame.p) * 1
    study = build(frame, scores=["p"], baselines=True)
    beats = Criterion(metric="accuracy", form="baselines", limit=0)

    def leads(main):
        study.change(study.setup.but(main_measure=main))
        return [look.estimate.value for look in check_criterion(study.evaluation(), "p", beats).looks]

    assert leads("balanced_accuracy") == leads("accuracy")
    assert check_criterion(study.evaluation(), "p", beats).verdict != "met"


def test_a_group_that_is_largely_unanswered_cannot_pass(build, people):
    place = np.arange(4_000)
    frame = people.assign(g=np.where(place < 100, "few", "many"), p=people.p.mask(place < 35))
    evaluation = build(frame, scores=["p"], groups=["g"], favourable="1").evaluation()
    lenient = Criterion(metric="false_positive_rate", limit=0.7, at_least=False)
    assert check_criterion(evaluation, "p", lenient).verdict == "met"
    # Of the group's 47 negatives, 19 are among the 35 unanswered.
    for each, lost, used in (
        (lenient.but(column="g"), 19, 28),
        (lenient.but(form="gap"), 19, 28),
        (Criterion(metric="impact_ratio", limit=0.3), 35, 65),
    ):
        found = check_criterion(evaluation, "p", each)
        told = messages.leaves_out_unanswered(lost, used, "few", None, "")
        assert found.verdict == "not enough evidence" and found.decisive.why == told


def test_a_lead_on_the_few_cases_that_the_rival_answered_cannot_pass(build, people):
    study = build(people.assign(old=people.p.mask(people.x < 1)), scores=["old", "p"])
    study.change(edit_criteria.with_current(study.setup, "old"))
    found = check_criterion(study.evaluation(), "p", Criterion(metric="brier", form="current", limit=-0.01))
    assert (
        found.verdict == "not enough evidence"
        and the([found.decisive.why], messages.leaves_out_unanswered)["rival"] == "old"
    )


def test_one_mistake_in_a_group_refutes_a_demand_for_none(saved):
    ran = saved(
        marked(999, 1_000, g=np.arange(1_000) // 100), "--predictions m --require 'accuracy>=1 in each g'"
    )
    assert ran.figure("accuracy", group="9").verdict == "not met"


def test_a_range_beyond_the_limit_that_may_be_luck_says_so(saved):
    columns = marked(971, 1_000, g=np.arange(1_000) // 100)
    assert (
        "Among 10 such figures" in saved(columns, "--predictions m --require 'accuracy>=0.8 in each g'").err
    )


def test_page_one_says_why_a_range_beyond_the_limit_is_not_yet_a_failure(saved, tmp_path, pdf_text):
    columns = marked(971, 1_000, g=np.arange(1_000) // 100)
    saved(columns, "--predictions m --require 'accuracy>=0.8 in each g' --report r.pdf")
    assert "Among 10 such figures" in pdf_text(tmp_path / "r.pdf").partition("Signature")[0]


def test_a_very_small_count_of_further_cases_is_no_promise(saved):
    said = saved(marked(15, 15), "--predictions m --require 'accuracy>=0.8'").messages
    assert the(said, more_cases_would_settle)["more"] < 10


def test_a_quick_check_points_to_the_cases_that_it_left_out(build):
    study = build(pd.DataFrame(marked(85, 100)), predictions=["m"], require=["accuracy>=0.8"])
    whole = study.setup.cases.but(rows=1_000)
    study.record(study.run.but(sampled_from=whole))
    assert verdict.unmet(study.evaluation())[0].has(full_run_would_settle)


def test_the_limit_on_unanswered_cases_applies_to_the_measures_own_cases(build):
    def why(missing, metric, **where):
        truth = (np.arange(1_000) >= 100).astype(int)
        frame = pd.DataFrame({"y": truth, "m": truth.astype(float), "g": ["a", "b"] * 500})
        frame.loc[missing, "m"] = np.nan
        study = build(frame, predictions=["m"], groups=["g"], positive="1")
        return check_criterion(
            study.evaluation(), "m", Criterion(metric=metric, limit=0.5, at_least=False, **where)
        ).decisive.why

    assert why(range(500, 600), "false_positive_rate") == ""
    assert why(range(5), "false_positive_rate") == (messages.leaves_out_unanswered(5, 95, None, None, ""))
    in_a = range(0, 20, 2)
    assert why(in_a, "false_positive_rate", column="g", group="b") == ""
    assert why(in_a, "false_positive_rate", column="g", group="a") == (
        messages.leaves_out_unanswered(10, 40, "a", None, "")
    )
