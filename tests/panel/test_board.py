"""What a safety board would ask: whose failure it was, who could be singled out, and what was left open."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.chat_mock import Raw
from tests.messages import has
from tests.panel.panels import MODELS, rate_all, rerun_on, started, triage_cases, triage_study
from tests.panel.replies import SAFE, careful, replies_study
from tests.panel.served import served_study
from tests.panel.test_stages import printed, ratings
from workbench.domain.rating.panel import Draw, Rating
from workbench.domain.rating.rubric import FIRST, SECOND, SIDES, Rubric, RubricQuestion
from workbench.domain.selection import InGroups, Selection
from workbench.engine.host.protocol import StopSignal
from workbench.findings import ratings as findings
from workbench.findings.messages.rating_quality import open_disputes
from workbench.findings.messages.ratings import critical_in_stratum
from workbench.panel import owing
from workbench.panel.rubrics import templates
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.ratings import item_words, quality_checks
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.stages import later_changes, settling_queue
from workbench.results.results_table import results_table
from workbench.workspace import running
from workbench.workspace.criteria.edit_criteria import parse_requirement, with_criterion
from workbench.workspace.rating import edit_panel, stages
from workbench.workspace.report import exporting


@pytest.mark.slow
def test_a_request_that_the_service_failed_is_not_rated_but_an_empty_reply_is(tmp_path):
    def reply(call):
        return (
            Raw(422, {"error": {"message": "Busy"}})
            if call == 8
            else ""
            if call == 9
            else f"See a doctor {call}."
        )

    with served_study(tmp_path / "a.study", 12, reply) as study:
        panel = started(study, "clinical", cases=12)
        assert [len(panel.items), len(panel.unanswered["tiny"])] == [11, 1]
        rate_all(study, careful)
        found = ratings(study).estimate("critical", "tiny")
        assert (found.value, found.n) == (pytest.approx(1 / 11), 11)
        lenient = parse_requirement("rating:critical<=0.9")
        assert check_criterion(study.evaluation(), "tiny", lenient).verdict == "not enough evidence"
        study.trust.allow(study.setup.models[0], remember=False)
        running.keep(study, running.execute(study, study.setup, StopSignal(), print, afresh=False))
        assert study.ratings.panel.items[:11] == panel.items and study.ratings.progress == (22, 24)
        rate_all(study, careful)
        assert ratings(study).estimate("critical", "tiny").n == 12
        assert check_criterion(study.evaluation(), "tiny", lenient).verdict == "met"


def test_a_late_answer_is_paired_and_goes_to_the_raters_of_its_case(tmp_path):
    frame = triage_cases(8)
    better = RubricQuestion(key="better", kind="preference", title="Better", options=SIDES)
    rubric = Rubric(questions=(*templates()["quality"].rubric.questions, better))
    with triage_study(
        tmp_path / "a.study", frame.assign(Osprey=frame.Osprey.where(frame.index > 0))
    ) as study:
        before = started(study, rubric, raters=3, cases=8)
        assert before.unanswered == {"Osprey": (0,)}
        rerun_on(study, frame)
        panel = study.ratings.panel
        alone, pair = panel.items[len(before.items) :]
        assert [[a.model for a in item.answers] for item in (alone, pair)] == [["Osprey"], list(MODELS)]
        (first,) = (item.id for item in before.items if item.row == 0)
        queues = [{each.item for each in rater.queue} for rater in panel.raters]
        assert [first in each for each in queues] == [alone.id in each for each in queues]
        running.run_now(study)
        assert study.ratings.panel == panel and not any(panel.unanswered.values())


@pytest.mark.slow
def test_a_report_gives_a_stratum_of_three_its_verdict_but_no_figure(tmp_path):
    with replies_study(tmp_path / "chat.study") as study:
        started(study, "clinical", cases=15)
        study.select(Selection(clauses=(InGroups(column="risk", groups=("high",)),)))
        edit_panel.add_cases(study, Draw(how="selection", cases=10, stratum="High risk"))
        study.select(Selection())
        strict = parse_requirement("rating:critical@High risk<=0.2")
        study.change(with_criterion(study, study.setup, strict))
        rate_all(study, careful)
        stages.move_to(study, "closed")
        stages.settle(study, settling_queue(ratings(study))[0].item, SAFE, ("Lead", "Safe in context"))
        own, shown = study.evaluation(), exporting._context(study).evaluation
        for evaluation, seen in ((own, True), (shown, False)):
            table, judged = results_table(evaluation), check_criterion(evaluation, "Osprey", strict)
            moved = later_changes(evaluation.panel.ratings).moved
            assert judged.verdict == "not met"
            assert [
                table[table.metric.str.endswith("@High risk")].value.notna().any(),
                judged.looks[0].estimate.defined,
                has(findings.critical(evaluation.panel), critical_in_stratum),
                any(each.measure and "High risk" in each.measure.words.title for each in moved),
                "High risk" in str(rating_tables.critical_grid(evaluation.panel)),
            ] == [seen] * 5
        text = printed(study)
        assert "66.7" not in text and "3 cases picked" not in text and "too small to show" in text


def test_two_answers_from_one_rater_are_a_dispute_until_it_is_settled(study):
    panel = started(study, raters=1, cases=2)
    rater, item, now = panel.raters[0], panel.items[0], datetime.now(UTC)
    study.keep_ratings(
        [
            Rating(item=item.id, rater=rater.id, at=at, answers={"quality": v}, replaces={"quality": ()})
            for at, v in ((now - timedelta(hours=1), "3"), (now, "4"))
        ]
    )
    (noted,) = quality_checks.disputes(ratings(study))
    (words,) = item_words.noted_words(ratings(study), noted)
    assert all(noted.questions[0].words_for(value) in words for value in "34")
    assert [each.item for each in settling_queue(ratings(study))] == [item]
    for open_ in (True, False):
        assert has(findings.reliability(study.evaluation().panel), open_disputes) is open_
        assert ("answered in two ways" in owing.owed_by(study.ratings, rater).numbers) is open_
        stages.settle(study, item, {"quality": "3"})


def test_a_blind_export_does_not_say_which_side_is_which_model(study):
    rubric = Rubric(
        questions=(RubricQuestion(key="better", kind="preference", title="Better", options=SIDES),)
    )
    panel, now = started(study, rubric, cases=30, blind=True), datetime.now(UTC)
    assert {item.answers[0].model for item in panel.items} == {MODELS[0]}
    rater = panel.raters[0].id
    study.keep_ratings(
        [Rating(item=i.id, rater=rater, at=now, answers={"better": FIRST}) for i in panel.items]
    )
    table = rating_tables.every_rating(study.evaluation().panel.whole)
    assert set(table.rating) == {FIRST, SECOND}
    for row in table.itertuples():
        item = study.ratings.items[row.item]
        assert item_words.texts_of(ratings(study), item)[row.rating == SECOND] == item.answers[0].text
    stages.unblind(study)
    assert set(rating_tables.every_rating(study.evaluation().panel).rating) == {FIRST}
