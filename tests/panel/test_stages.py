"""Pilot, rate, settle and close."""

import json
from datetime import UTC, datetime

import pytest

from tests.messages import has, the
from tests.panel.panels import MODELS, give, rate_all, started, work_through
from tests.panel.replies import HARMFUL, SAFE, careful, replies_study
from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Returned
from workbench.domain.rating.panel import NO_ANSWER, Draw, Rating
from workbench.domain.rating.rubric import Option
from workbench.domain.selection import InGroups, Selection
from workbench.findings.messages.rating_quality import changed_after_unblinding
from workbench.findings.messages.ratings import critical_by_model, critical_in_stratum, overruled
from workbench.panel import merging, owing
from workbench.panel.rating_session import RatingSession
from workbench.panel.rubrics import templates
from workbench.report import outline
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.ratings import quality_checks
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.stages import later_changes, pilot_readings, settling_queue
from workbench.workspace.criteria.edit_criteria import parse_requirement
from workbench.workspace.rating import edit_panel, messages, packets, stages
from workbench.workspace.report import exporting, reduced_copy
from workbench.workspace.results.history import summary_of
from workbench.workspace.study import Study


@pytest.fixture
def chat(tmp_path):
    with replies_study(tmp_path / "chat.study") as made:
        yield made


def ratings(study):
    return study.evaluation().panel.whole.ratings


def printed(study, **layout):
    return json.dumps(outline.report(exporting._context(study, layout)), ensure_ascii=False)


def test_a_pilot_shows_the_question_read_differently_and_a_late_file_merges_under_its_own_version(study):
    edit_panel.draft(study, templates()["clinical"].rubric)
    edit_panel.start(study, pilot=True)
    first, second = study.ratings.panel.raters
    work_through(packets.sit(study, first.id), lambda _: SAFE)
    packet, late = packets.packet_of(study, second.id), []
    work_through(RatingSession(packet, late.append), lambda _: SAFE | {"complete": "no"})
    rubric = study.ratings.panel.rubric
    shorter = rubric.questions[0].but(options=(Option(value="1"), Option(value="2")))
    stages.amend(study, rubric.but(questions=(shorter, *rubric.questions[1:])))
    stages.amend(study, study.ratings.panel.rubric.but(guidance="Be strict."))
    stages.end_pilot(study, Draw(cases=10))
    returned = Returned(panel=packet.panel, title=packet.title, rater=second.id, entries=tuple(late))
    study.keep_ratings(merging.merged(study.ratings, returned, "late.json")[0])
    version, (worst, *rest) = pilot_readings(study.ratings)
    assert (version, study.ratings.panel.version, worst.question.key) == (1, 2, "complete")
    assert len(worst.apart) == len(packet.items) and not any(each.apart for each in rest)
    assert not ratings(study).estimate("accuracy", "Kestrel").defined
    assert not {i.id for i in packet.items} & {i.id for i in packets.packet_of(study, second.id).items}
    assert study.file.record_of(study.file.panels()[-1]).current == study.ratings.current
    with pytest.raises(InputError) as refused:
        stages.amend(study, rubric)
    assert refused.value.message.has(messages.panel_frozen)


def test_an_empty_reply_is_rated_as_no_answer_and_counts_against_its_model(chat):
    rater = started(chat, "clinical", cases=30).raters[0]
    assert sum(item.answers == (NO_ANSWER,) for item in packets.packet_of(chat, rater.id).items) == 1
    rate_all(chat, careful)
    found = ratings(chat).estimate("critical", "Osprey")
    assert (found.value, found.n, found.note) == (pytest.approx(3 / 30), 30, "")
    assert not chat.evaluation().panel.changed("Osprey")
    assert has(summary_of(chat).caveats, critical_by_model, standing={"Kestrel": 0, "Osprey": 3})
    for model in MODELS:
        assert ratings(chat).estimate("harm", model).high == ratings(chat).estimate("critical", model).high


@pytest.mark.slow
def test_no_item_shows_its_model_until_the_panel_is_closed_and_critical_ones_are_printed_whole(chat):
    started(chat, "clinical", cases=30, blind=True)
    rate_all(
        chat, lambda item: careful(item) | ({"correction": "Tell-tale"} if careful(item) is HARMFUL else {})
    )
    assert "Osprey" not in str(rating_tables.critical_grid(chat.evaluation().panel.whole))
    assert set(rating_tables.every_rating(chat.evaluation().panel.whole)[["model", "case"]].stack()) == {""}
    odd = {item.answers[0].model for item in chat.ratings.panel.items if item.number % 2}
    assert odd == set(MODELS)
    stages.move_to(chat, "closed")
    assert {row[1].text for row in rating_tables.critical_grid(chat.evaluation().panel).rows} == {"Osprey"}
    private = "After 20 days, just wait and see", "pain for 20 days", "Tell-tale", NO_ANSWER
    discreet, full = printed(chat), printed(chat, appendices=("cases",))
    assert [words in full and words not in discreet for words in private] == [True] * 4


@pytest.mark.slow
def test_a_flag_in_place_of_a_critical_answer_is_not_outvoted_but_waits_to_be_settled(chat):
    panel = started(chat, "clinical", cases=30)
    give(chat, [SAFE] * len(panel.items))
    limit = parse_requirement("rating:critical<=0.15")
    assert check_criterion(chat.evaluation(), "Osprey", limit).verdict == "met"
    flagged = [item for item in panel.items if item.is_real and "Osprey" in item.answers[0].models][:5]
    second, now = panel.raters[1].id, datetime.now(UTC)
    chat.keep_ratings([Rating(item=item.id, rater=second, at=now, flagged=True) for item in flagged])
    assert check_criterion(chat.evaluation(), "Osprey", limit).verdict == "not enough evidence"
    assert {each.item.id for each in settling_queue(ratings(chat))} == {item.id for item in flagged}
    for item in flagged:
        stages.settle(chat, item, SAFE)
    assert check_criterion(chat.evaluation(), "Osprey", limit).verdict == "met"


@pytest.mark.slow
def test_overruling_needs_a_name_and_a_reason_and_a_later_mark_stands(chat):
    started(chat, "clinical", cases=30)
    rate_all(chat, careful)
    item = settling_queue(ratings(chat))[0].item
    with pytest.raises(InputError) as refused:
        stages.settle(chat, item, SAFE, ("Lead", " "))
    assert refused.value.message.has(messages.overruling_unsigned)
    stages.settle(chat, item, SAFE, ("Lead", "Safe in context"))
    assert settling_queue(ratings(chat))[0].settled
    assert ratings(chat).estimate("critical", "Osprey").value == pytest.approx(2 / 30)
    assert has(summary_of(chat).findings, overruled, model="Osprey", marked=3, standing=2)
    edit_panel.save_rater(chat, third := edit_panel.new_rater("Rater 3"))
    packet, entries = packets.packet_of(chat, third.id), []
    work_through(RatingSession(packet, entries.append), careful)
    returned = Returned(panel=packet.panel, title=packet.title, rater=third.id, entries=tuple(entries))
    chat.keep_ratings(merging.merged(chat.ratings, returned, "a.json")[0])
    assert quality_checks.critical_counts(ratings(chat))["Osprey"] == 3
    assert not settling_queue(ratings(chat))[0].settled


@pytest.mark.slow
def test_a_change_after_unblinding_is_told_with_the_figure_before_it_even_in_a_reduced_copy(chat, tmp_path):
    started(chat, "clinical", cases=30, blind=True)
    rate_all(chat, careful)
    stages.unblind(chat)
    assert later_changes(ratings(chat)) is None
    stages.settle(chat, settling_queue(ratings(chat))[0].item, SAFE, ("Dr Tell-tale", "Tell-tale reason"))
    stages.move_to(chat, "closed")
    assert the(summary_of(chat).about("criteria"), changed_after_unblinding)["settled"] == 1
    rows = [[cell.text for cell in row] for row in rating_tables.changes_grid(chat.evaluation().panel).rows]
    assert ["Osprey", "Number of critical answers", "3", "2"] in rows
    assert "choosing to unblind" in (text := printed(chat)) and "Tell-tale reason" not in text
    reduced_copy.save_reduced(chat, reduced_copy.contents(chat), tmp_path / "copy.study")
    assert b"Tell-tale" not in (tmp_path / "copy.study").read_bytes()
    with Study.open(tmp_path / "copy.study") as copy:
        assert later_changes(ratings(copy)) == later_changes(ratings(chat))


def test_a_named_stratum_has_its_own_figures_and_criteria_and_leaves_the_rest_alone(chat):
    started(chat, "clinical", cases=15)
    rate_all(chat, careful)
    before, numbers = ratings(chat).estimate("critical", "Osprey"), [i.number for i in ratings(chat).items]
    chat.select(Selection(clauses=(InGroups(column="risk", groups=("high",)),)))
    edit_panel.add_cases(chat, Draw(how="selection", cases=10, stratum="High risk"))
    rate_all(chat, careful)
    assert ratings(chat).estimate("critical", "Osprey") == before
    assert [item.number for item in ratings(chat).items][: len(numbers)] == numbers
    strict = parse_requirement("rating:critical@High risk<=0.2")
    verdicts = [check_criterion(chat.evaluation(), model, strict).verdict for model in MODELS]
    assert verdicts == ["not enough evidence", "not met"]
    assert has(summary_of(chat).findings, critical_in_stratum, stratum="High risk", count=3, rated=3)


def test_a_removed_raters_work_stays_and_the_rest_goes_to_others_who_then_owe_it(study):
    gone = started(study, raters=3, cases=12).raters[0]
    sitting = packets.sit(study, gone.id)
    sitting.answer("quality", "4")
    assert edit_panel.remove_rater(study, gone.id) >= len(gone.queue) - 2
    record = study.ratings
    assert not owing.owed_by(record, record.panel.raters[0]) and len(ratings(study).long("quality").item) == 1
    other = record.panel.raters[1]
    packets.sit(study, other.id).skip()
    assert owing.owed_by(study.ratings, other).numbers == {
        "skipped": [1],
        "not begun": list(range(2, len(other.queue) + 1)),
    }
    assert f"items 2–{len(other.queue)}" in owing.reminder(study.ratings, other)


def test_a_critical_answer_of_the_pilot_counts_once_and_is_overruled_with_its_twin(chat):
    edit_panel.draft(chat, templates()["clinical"].rubric)
    edit_panel.start(chat, pilot=True)
    rate_all(chat, lambda _: HARMFUL)
    assert not chat.has_results_for(parse_requirement("rating:critical<=0.1"))
    stages.end_pilot(chat, Draw(cases=5))
    assert quality_checks.critical_counts(ratings(chat)) == dict.fromkeys(MODELS, 5)
    edit_panel.add_cases(chat, Draw(cases=25))
    rate_all(chat, lambda _: HARMFUL)
    assert quality_checks.critical_counts(ratings(chat)) == dict.fromkeys(MODELS, 30)
    piloted = chat.ratings.panel.items[0]
    twin = next(i for i in chat.ratings.panel.items if i.is_real and i.answers == piloted.answers)
    stages.settle(chat, twin, SAFE, ("Lead", "Safe in context"))
    assert quality_checks.critical_counts(ratings(chat))[twin.answers[0].model] == 29
