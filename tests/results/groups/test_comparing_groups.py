"""Who is compared with whom, and on which cases. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.messages import has, refused
from workbench.analysis.intervals.group_comparisons import compare_shares
from workbench.domain.criterion import Criterion
from workbench.domain.open_question import question_in
from workbench.findings import summarise, verdict
from workbench.findings.messages import fairness, limitations
from workbench.findings.messages.verdict import decisive_figure, with_figure
from workbench.results.criteria.verdicts import check_criteria, check_criterion
from workbench.results.groups import messages
from workbench.results.messages import only_those_selected, outcomes_follow_selection
from workbench.results.performance.decisions import consequences, deciders
from workbench.results.performance.impact_ratio import impact
from workbench.results.results_table import results_table
from workbench.tasks.messages import favourable_unknown
from workbench.tasks.scored import ALL
from workbench.workspace import running
from workbench.workspace.cases import edit_groups, group_messages
from workbench.workspace.study import Study

RULE = "impact_ratio>=0.8"


def selecting(**groups):
    """Each group as its size and the number selected. `blank` has no group."""
    parts = [
        pd.DataFrame(
            {"sex": None if name == "blank" else name, "p": np.where(np.arange(size) < chosen, 0.8, 0.2)}
        )
        for name, (size, chosen) in groups.items()
    ]
    frame = pd.concat(parts, ignore_index=True)
    return frame.assign(y=(np.random.default_rng(0).random(len(frame)) < frame.p) * 1)


@pytest.fixture
def review(build):
    def review(frame, **options):
        return build(
            frame, **{"scores": ["p"], "groups": ["sex"], "favourable": "1", "require": [RULE]} | options
        )

    return review


def ruling(study):
    ((found, *_),) = check_criteria(study.evaluation()).values()
    return found


@pytest.fixture
def hiring():
    frame = selecting(F=(1_000, 200), M=(1_000, 500))
    return frame.assign(y=frame.y.where(frame.p > 0.5))


def test_rates_of_decisions_count_those_with_no_outcome(review, hiring):
    study = review(hiring)
    evaluation = study.evaluation()
    assert ruling(study).verdict == "not met" and ruling(study).decisive.estimate.value == pytest.approx(0.4)
    table = results_table(evaluation).set_index(["metric", "group"])
    for metric in ("selection_rate", "favourable_rate"):
        assert table.loc[metric].value.to_dict() == pytest.approx({"": 0.35, "F": 0.2, "M": 0.5})
        assert table.loc[metric].n.tolist() == [2_000, 1_000, 1_000]
    (model,) = deciders(evaluation.supplied, ALL)
    assert [consequences(model, np.arange(1_000), cut)[0].value for cut in (None, 0.1)] == [0.2, 1]


def test_figures_of_those_selected_say_so_and_settle_nothing_about_the_rest(review, hiring):
    evaluation = review(hiring).evaluation()
    recall = check_criterion(evaluation, "p", Criterion(metric="recall", limit=0.9))
    assert recall.decisive.estimate.value == 1 and has(recall.decisive.estimate.note, only_those_selected)
    alarms = check_criterion(
        evaluation, "p", Criterion(metric="false_positive_rate", limit=0.2, at_least=False)
    )
    assert recall.verdict == alarms.verdict == "not enough evidence"
    assert check_criterion(evaluation, "p", Criterion(metric="precision", limit=0.7)).verdict == "met"
    assert has(summarise(evaluation).findings, outcomes_follow_selection, known=700, cases=2_000)
    assert has(summarise(evaluation).detail, fairness.verdict_on_those_selected)


def test_outcomes_missing_at_random_are_not_taken_for_selection(review):
    frame = selecting(F=(1_000, 200), M=(1_000, 500))
    assert review(frame.assign(y=frame.y.where(frame.index % 3 == 0))).evaluation().selective_labels is None


def test_the_favourable_decision_is_asked_for_and_withholds_only_its_own_figures(review):
    study = review(selecting(F=(1_000, 900), M=(1_000, 780)), favourable=None)
    (question,) = study.evaluation().questions
    assert ruling(study).waits_for == question.asked
    table = results_table(study.evaluation())
    assert set(table[table.value.isna()].metric) == {"impact_ratio", "favourable_rate"}
    study.change(question.answered(study.setup, question.choices[0]))
    assert ruling(study).decisive.estimate.value == pytest.approx(100 / 220)
    assert not study.evaluation().questions and not study.setup.review.standing[0].marked


@pytest.mark.parametrize(
    ("men", "options", "asked"),
    [(520, {}, False), (800, {}, True), (800, {"groups": [], "breakdowns": ["sex"]}, False)],
)
def test_it_is_asked_only_where_it_matters_and_is_never_assumed(review, men, options, asked):
    evaluation = review(
        selecting(F=(1_000, 500), M=(1_000, men)), favourable=None, require=[], **options
    ).evaluation()
    assert bool(evaluation.questions) == asked
    found = impact(evaluation.supplied, "p", "sex").lowest
    assert not found.defined and (
        question_in(found.note) or found.note.has(favourable_unknown, messages.not_protected)
    )


@pytest.mark.parametrize("blank", ["blank", "Unknown", "Prefer not to say", " ", "N/A"])
def test_blanks_are_shown_but_are_neither_group_nor_reference(review, blank):
    study = review(
        selecting(F=(1_000, 390), M=(1_000, 400), **{blank: (40, 40)}),
        require=[RULE, "selection_rate<=0.5 in each sex"],
    )
    evaluation = study.evaluation()
    assert [each.verdict for each in next(iter(check_criteria(evaluation).values()))] == ["met", "met"]
    assert ruling(study).decisive.estimate.value == pytest.approx(0.975) and not evaluation.questions
    gap = Criterion(metric="selection_rate", form="gap", limit=0.1, at_least=False)
    assert check_criterion(evaluation, "p", gap).verdict == "met"
    assert sorted(each.value for each in impact(evaluation.supplied, "p", "sex").rates) == [0.39, 0.4, 1]
    assert has(summarise(evaluation).findings, limitations.group_not_recorded, cases=40)


@pytest.mark.parametrize(("answer", "right"), [("leave-out", "met"), ("compare", "not met")])
def test_many_blanks_are_asked_about(review, answer, right):
    frame = selecting(F=(1_000, 390), M=(1_000, 400), blank=(300, 30))
    study = review(frame, require=[RULE, "selection_rate>=0.3 in each sex"])
    (found,) = check_criteria(study.evaluation()).values()
    assert all(has(each.waits_for, messages.compare_the_blanks) for each in found)
    study.change(study.setup.assuming("blank-group:sex", answer))
    assert [each.verdict for each in next(iter(check_criteria(study.evaluation()).values()))] == [right] * 2


@pytest.mark.parametrize(("size", "lowest"), [(29, 0.975), (30, 0.39)])
def test_a_group_of_under_30_is_never_the_reference(review, size, lowest):
    evaluation = review(selecting(F=(1_000, 390), M=(1_000, 400), X=(size, size))).evaluation()
    assert impact(evaluation.supplied, "p", "sex").lowest.value == pytest.approx(lowest)


def test_a_named_reference_is_used_and_cannot_hide_its_own_treatment(review):
    frame = selecting(F=(1_000, 200), M=(1_000, 500), X=(20, 5))
    evaluation = review(frame, reference_groups={"sex": "f"}).evaluation()
    assert [each.value for each in impact(evaluation.supplied, "p", "sex").ratios] == pytest.approx(
        [1, 2.5, 1.25]
    )
    assert has(summarise(evaluation).concerns, fairness.reference_treated_worse)
    with refused(group_messages.cannot_be_reference):
        review(frame, reference_groups={"sex": "X"})
    with refused(group_messages.unknown_group):
        review(frame, reference_groups={"sex": "Z"})


def test_a_tiny_group_is_set_aside_with_a_reason_that_is_kept_and_marked(review):
    study = review(selecting(F=(1_000, 390), M=(1_000, 400), X=(6, 2)), run=False)
    with refused(group_messages.too_large_to_set_aside):
        edit_groups.with_set_aside(study, study.setup, "sex", "F", "Awkward")
    with refused(group_messages.reason_needed):
        edit_groups.with_set_aside(study, study.setup, "sex", "X", " ")
    running.run_now(study)
    assert ruling(study).verdict == "not enough evidence"
    study.change(edit_groups.with_set_aside(study, study.setup, "sex", "X", "Reviewed by hand"))
    with Study.open(study.file.path, writable=False) as again:
        assert ruling(again).verdict == "met" and again.setup.review.standing[0].marked
        assert has(
            summarise(again.evaluation()).detail, limitations.group_set_aside, reason="Reviewed by hand"
        )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_breakdown_splits_figures_and_is_not_checked_for_equal_treatment():
    frame = selecting(F=(1_000, 390), M=(1_000, 400)).assign(grade=lambda f: np.where(f.p > 0.5, "A", "B"))
    found = workbench.evaluate(
        frame,
        outcome="y",
        scores="p",
        favourable=1,
        groups="sex",
        breakdowns="grade",
        require=RULE,
        baselines=False,
    ).results
    by_grade = found[found.group_by == "grade"].set_index("metric")
    assert by_grade.value["selection_rate"].tolist() == [1, 0] and by_grade.value["impact_ratio"].isna().all()
    assert set(found.verdict) == {"", "met"}


def test_met_needs_no_correction_for_more_groups_but_not_met_does():
    def lowest(counts):
        hits = np.concatenate([np.arange(500) < count for count in counts])
        return compare_shares(hits, np.repeat(np.arange(len(counts)), 500), len(counts))

    two, six = lowest([250, 200]), lowest([250] * 5 + [200])
    assert (
        six.lowest_ratio.low == pytest.approx(two.lowest_ratio.low)
        and six.lowest_ratio.high > two.lowest_ratio.high
    )
    assert (
        six.largest_gap.high == pytest.approx(two.largest_gap.high)
        and six.largest_gap.low < two.largest_gap.low
    )


@pytest.mark.parametrize(("limit", "standing"), [(0.2, "weakest"), (0.4, "unsettled")])
def test_the_weakest_group_is_the_one_with_the_worst_figure(review, limit, standing):
    study = review(selecting(A=(4_000, 1_800), B=(40, 20)), require=[f"selection_rate>={limit} in each sex"])
    (cell,) = verdict.lines(study.evaluation())[0].rulings.values()
    assert has(cell.remark, decisive_figure, standing="weakest", group="A")
    assert has(cell.remark, decisive_figure, standing=standing)
    # Page one says whose figure it shows, where that is not the worst.
    assert has(cell.brief, decisive_figure, standing="unsettled") == (standing == "unsettled")
    assert has(cell.remark, with_figure) == (standing == "unsettled")
