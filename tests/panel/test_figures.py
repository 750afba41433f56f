import random
from datetime import UTC, datetime

import numpy as np
import pytest

from benchmarks.panel import trials
from tests.messages import has
from tests.panel.panels import (
    MODELS,
    knowing,
    rate_all,
    rerun_on,
    row_of,
    started,
    triage_cases,
    triage_study,
    work_through,
)
from workbench.domain.criterion import Criterion
from workbench.domain.rating.panel import Check, Draw, Imported, Rating
from workbench.findings import ratings as findings
from workbench.findings.messages.rating_quality import outdated, rater_left_out
from workbench.findings.messages.ratings import (
    critical_answers,
    critical_bound,
    favoured,
    none_critical,
    score_disagrees,
    simulated_ratings,
)
from workbench.panel.rubrics import templates
from workbench.results.ratings import quality_checks
from workbench.results.ratings.messages import (
    answers_changed,
    cases_changed,
    different_raters,
    skipped_left_out,
    unanswered_left_out,
)
from workbench.workspace.rating import edit_panel, packets, stages
from workbench.workspace.rating.importing import add_imported
from workbench.workspace.report import exporting
from workbench.workspace.start.simulated_ratings import simulate_panel

GOOD, BAD = {"quality": "5"}, {"quality": "1"}
SAFE, HARMFUL = ({"agree": agree, "harm": harm} for agree, harm in (("yes", "no"), ("no", "yes")))


def right_share(study, model):
    frame = study.cases().frame.iloc[list({i.row for i in study.ratings.panel.items if i.drawn == "random"})]
    return (frame[model] == frame.need).mean()


def figure(study, model, key="quality"):
    evaluation = study.evaluation()
    return evaluation.supplied.estimate(model, evaluation.task.metrics[f"rating:{key}"])


def said(study):
    return list(findings.of_panel(study.evaluation().panel))


def test_ratings_are_measures_with_groups_comparisons_and_criteria(study):
    started(study, cases=120)
    assert not figure(study, "Kestrel").defined
    rate_all(study, knowing(study, GOOD, BAD))
    evaluation, shares = study.evaluation(), [right_share(study, model) for model in MODELS]
    metric, scored_set = evaluation.task.metrics["rating:quality"], evaluation.supplied
    assert [figure(study, model).value for model in MODELS] == pytest.approx(
        [1 + 4 * each for each in shares]
    )
    gap = scored_set.compare(*MODELS, metric)
    assert gap.value == pytest.approx(4 * (shares[0] - shares[1])) and gap.above(0) and gap.n == 120
    assert sum(each.n for each in scored_set.by_group("Osprey", metric, "language")) == 120
    criterion = Criterion(metric="rating:quality", limit=4)
    study.change(study.setup.but(review=study.setup.review.but(criteria=(criterion,))))
    table = exporting.figures_of(study).query("metric == 'rating:quality' and group == '' and versus == ''")
    assert list(table.verdict) == ["met", "not met"]
    assert findings.headline(study.evaluation().panel) == favoured("Kestrel", metric, simulated=False)


def test_picked_cases_and_check_items_stay_out_of_the_headline(study):
    started(study, cases=40, checks=(Check(row=0, text="nonsense", expected=BAD),))
    rate_all(study, knowing(study, GOOD, BAD))
    before = figure(study, "Osprey")
    edit_panel.add_cases(study, Draw(how="disagreement", cases=30))
    rate_all(study, knowing(study, GOOD, BAD))
    picked = study.evaluation().panel.ratings.estimate("quality", "Osprey", drawn="picked")
    assert figure(study, "Osprey") == before and before.n == 40
    assert picked.n == 30 and picked.value < before.value


def test_equal_numbers_from_each_group_are_weighted_back(study):
    started(study, draw=Draw(how="groups", column="language", cases=40))
    rate_all(study, lambda item: BAD if row_of(item) % 10 == 0 else GOOD)
    assert figure(study, "Kestrel").value == pytest.approx(0.9 * 5 + 0.1 * 1)


@pytest.mark.slow
def test_one_raters_critical_mark_is_never_averaged_or_settled_away(study):
    first, *others = started(study, "decision", raters=3, per_item=3, cases=30, models=("Kestrel",)).raters
    marked = packets.packet_of(study, first.id).items[0].id
    work_through(packets.sit(study, first.id), lambda item: HARMFUL if item.id == marked else SAFE)
    for rater in others:
        work_through(packets.sit(study, rater.id), lambda _: SAFE)
    (dispute,) = quality_checks.disputes(study.evaluation().panel.ratings)
    assert figure(study, "Kestrel", "agree").value == pytest.approx(1 - 1 / 90)
    stages.settle(study, dispute.item, SAFE)
    ratings, critical = study.evaluation().panel.ratings, figure(study, "Kestrel", "critical")
    assert figure(study, "Kestrel", "agree").value == 1 and quality_checks.disputes(ratings)[0].settled
    assert (critical.value, critical.high) == pytest.approx((1 / 30, 0.1667), abs=1e-4)  # Wilson, 1 of 30.
    assert [each.item for each in quality_checks.critical_answers(ratings)] == [dispute.item]
    assert has(said(study), critical_answers, model="Kestrel", count=1)


def test_no_critical_answer_still_has_an_upper_bound(study):
    started(study, "decision", cases=30)
    rate_all(study, lambda _: SAFE)
    assert has(said(study), none_critical, models=MODELS, rated=30)
    assert has(said(study), critical_bound, high=pytest.approx(0.114, abs=5e-4), answered_only=False)


def test_the_automatic_score_is_set_against_the_raters(study):
    started(study, cases=100)
    rate_all(study, lambda _: GOOD)
    results = study.evaluation().panel
    differ, only_score, only_raters = results.against_score(results.rubric.measured[0], "Osprey")
    assert differ.value == pytest.approx(1 - right_share(study, "Osprey"))
    assert (only_score, only_raters) == (0, round(100 * differ.value))
    assert has(said(study), score_disagrees)


def test_harsh_hasty_and_careless_raters_are_each_found_and_can_be_left_out(study):
    checks = tuple(Check(row=row, text="nonsense", expected=BAD) for row in range(4))
    frozen, chance, given = (
        started(study, raters=6, per_item=4, cases=90, checks=checks),
        random.Random(0),
        [],
    )
    worth = {item.id: 1 if item.expected else chance.choice([3, 4, 5]) for item in frozen.items}
    for place, rater in enumerate(frozen.raters):
        for each in rater.queue:
            careless = place == 2 and worth[each.item] == 1
            answers = {"quality": str(5 if careless else max(worth[each.item] - (place == 0), 1))}
            seconds = 3 if place == 1 else 30
            given.append(
                Rating(item=each.item, rater=rater.id, at=datetime.now(UTC), answers=answers, seconds=seconds)
            )
    study.keep_ratings(given)
    found = [each.remarks for each in quality_checks.conduct(study.evaluation().panel.ratings)]
    assert found == [["harsh"], ["hasty"], ["misses check items"], [], [], []]
    edit_panel.save_rater(study, frozen.raters[0].but(left_out="Used the wrong scale."))
    ratings = study.evaluation().panel.ratings
    assert quality_checks.agreement_on(ratings, frozen.rubric.measured[0]).alpha.value == 1
    assert has(said(study), rater_left_out, rater="Rater 1", why="Used the wrong scale.")


def imported(study, rate):
    rows = [
        Imported(row=row, models=(model,), rater=rater, answers={"quality": str(value)})
        for row in range(100)
        for model in MODELS
        for rater, value in rate(row, model).items()
    ]
    return add_imported(study, templates()["quality"].rubric, rows, True, "ratings.csv")


def test_a_harsh_rater_who_saw_mostly_one_model_makes_no_difference_between_equal_models(study):
    def rate(row, model):
        both = {"Mild": 3 + row % 3, "Harsh": 1 + row % 3}
        return both if row < 20 else dict([list(both.items())[model == "Osprey"]])

    assert (imported(study, rate).new, imported(study, rate).new) == (240, 0)
    assert figure(study, "Kestrel").value - figure(study, "Osprey").value > 1.5
    gap = study.evaluation().panel.ratings.compare("quality", *MODELS)
    assert gap.value == pytest.approx(0, abs=0.05) and gap.low < 0 < gap.high


def test_models_with_no_rater_in_common_are_not_compared(study):
    imported(study, lambda row, model: {f"Rater of {model}": 5 if model == "Kestrel" else 2})
    assert study.evaluation().panel.ratings.compare("quality", *MODELS).note.has(different_raters)


def test_skipped_and_unanswered_cases_are_accounted_for(tmp_path):
    frame = triage_cases(40)
    frame.loc[:4, "Osprey"] = None
    with triage_study(tmp_path / "a.study", frame) as study:
        started(study, cases=40)
        rate_all(study, lambda item: None if row_of(item) > 37 else GOOD)
        found = figure(study, "Osprey")
    assert found.n == 33
    assert has(found.note, unanswered_left_out, count=5)
    assert has(found.note, skipped_left_out, count=2)


def test_ratings_follow_their_cases_through_sorting_and_a_models_new_name(study):
    started(study, cases=60)
    rate_all(study, knowing(study, GOOD, BAD))
    before = figure(study, "Osprey")
    rerun_on(study, triage_cases().iloc[::-1].reset_index(drop=True))
    study.change(study.setup.with_model("Osprey", study.setup.model("Osprey").but(name="Heron")))
    assert figure(study, "Heron").value == pytest.approx(before.value)
    values, frame = study.evaluation().panel.values("quality", "Heron"), study.cases().frame
    rated = np.isfinite(values)
    assert list(values[rated] == 5) == list((frame.Osprey == frame.need)[rated])


def test_ratings_stop_counting_once_the_answers_or_the_cases_are_others(study):
    started(study, cases=60)
    rate_all(study, knowing(study, GOOD, BAD))
    before = figure(study, "Osprey")
    rerun_on(study, triage_cases().assign(Osprey="home"))
    assert figure(study, "Kestrel").defined and figure(study, "Osprey").note.has(answers_changed)
    assert not figure(study, "Osprey").defined and has(said(study), outdated)
    assert study.evaluation().panel.ratings.estimate("quality", "Osprey") == before
    rerun_on(study, triage_cases().head(120))
    assert figure(study, "Kestrel").note.has(cases_changed)


def test_identical_answers_tie_only_as_far_as_the_raters_have_got(study):
    rater = started(study, "side-by-side", raters=1, cases=200).raters[0]
    assert not figure(study, "Kestrel", "preference").defined
    rating_session = packets.sit(study, rater.id)
    for _ in range(len(rater.queue) // 2):
        rating_session.answer("preference", "first")
        rating_session.move_on()
    assert figure(study, "Kestrel", "preference").n == pytest.approx(100, abs=2)


@pytest.mark.slow
def test_the_report_has_the_panel_and_calls_simulated_ratings_simulated(study, tmp_path, pdf_text):
    simulate_panel(study, "clinical", 60)
    exporting.save_report(study, tmp_path / "report.pdf", {"appendices": ("cases",)})
    text = pdf_text(tmp_path / "report.pdf")
    for words in (
        "How do the raters judge each model?",
        simulated_ratings(),
        "Krippendorff",
        "60 cases drawn at random",
    ):
        assert words in text
    critical = quality_checks.critical_answers(study.evaluation().panel.ratings)
    assert critical and all(f"SRC-{each.item.row:05}" in text for each in critical)
    assert edit_panel.state(study).endswith("simulated ratings")


def test_every_rating_is_exported_with_its_text_kept_as_text(study, tmp_path):
    packets.sit(study, started(study).raters[0].id).answer("comment", "=1+1")
    stages.unblind(study)
    packets.save_ratings(study, tmp_path / "ratings.csv")
    _, line = (tmp_path / "ratings.csv").read_text(encoding="utf-8").splitlines()
    assert "SRC-" in line and ",Rater 1,comment,'=1+1," in line


@pytest.mark.slow
@pytest.mark.parametrize(("by_group", "returned"), [(True, 1.0), (False, 0.7)])
def test_simulated_panels_cover_the_truth_and_seldom_cry_wolf(by_group, returned):
    """A quick run of benchmarks/panel.py, which catches gross faults only."""
    found = trials(50, 3.2, by_group, returned, 120)
    assert found["mean covered"] >= 0.9 and found["false lead"] <= 0.1 and found["false habit"] <= 0.1
    assert found["false group gap"] <= 0.08
