import random
from collections import Counter

import numpy as np
import pytest

from tests.messages import refused
from tests.panel.panels import MODELS, started, triage_cases, triage_study
from workbench.domain.rating.panel import Check, Draw
from workbench.domain.rating.rubric import Option, Rubric
from workbench.domain.selection import InGroups, Selection
from workbench.panel import case_sampling, messages, planning, rubrics
from workbench.workspace.rating import edit_panel
from workbench.workspace.rating.messages import (
    no_measured_question,
    no_rated_model,
    no_raters,
    nothing_selected,
    panel_frozen,
    preference_needs_two,
    rater_name_taken,
)


def rows(frozen, drawn):
    return {item.row for item in frozen.items if item.drawn == drawn}


@pytest.mark.parametrize("name", rubrics.templates())
def test_every_template_starts_a_panel_and_forecasts_its_work(study, name):
    frozen = started(study, name)
    assert f"{sum(len(rater.queue) for rater in frozen.raters)} ratings in all" in planning.forecast(frozen)
    cases = [count for count, _ in planning.targets(frozen.rubric, 2)][:3]
    assert cases == sorted(set(cases))


def test_the_builder_refuses_a_nameless_question_and_twin_categories():
    twins = [Option(value="", label="Late"), Option(value="", label="late")]
    with refused(messages.unnamed_question):
        rubrics.built("comment", " ", "", "", (), 1, ())
    with refused(messages.categories_alike):
        rubrics.built("category", "Fault", "", "", twins, 1, ())
    assert rubrics.built("scale", "Critical", "", "", twins, 1, ()).key == "critical-2"


def test_each_case_goes_whole_to_as_many_raters_as_asked_with_even_loads(study):
    frozen = started(study, raters=4, cases=60, per_item=2)
    seen = {
        item.id: {r.id for r in frozen.raters if item.id in {a.item for a in r.queue}}
        for item in frozen.items
    }
    teams = {item.row: frozenset(seen[item.id]) for item in frozen.items}
    assert all(len(seen[item.id]) == 2 and seen[item.id] == teams[item.row] for item in frozen.items)
    assert len(set(teams.values())) == 6
    loads = [len(rater.queue) for rater in frozen.raters]
    assert max(loads) - min(loads) <= 2


def test_raters_get_their_own_order_and_balanced_sides(study):
    first, second = started(study, "side-by-side", cases=100).raters
    assert [each.item for each in first.queue] != [each.item for each in second.queue]
    assert not {each.id for each in first.queue} & {each.id for each in second.queue}
    assert abs(2 * sum(each.swapped for each in first.queue) - len(first.queue)) <= 1


def test_identical_answers_are_rated_once(study):
    frozen, frame = started(study, cases=50), study.cases().frame
    differing = sum(frame.Kestrel[row] != frame.Osprey[row] for row in rows(frozen, "random"))
    assert 0 < differing < 50 and len(frozen.items) == 50 + differing


def test_cases_go_only_to_raters_who_read_their_language(study):
    english, both = (
        edit_panel.new_rater("Rater 1", "", ["english"]),
        edit_panel.new_rater("Rater 2", "", ["English", "Thai"]),
    )
    edit_panel.draft(study, rubrics.templates()["quality"].rubric)
    edit_panel.change_draft(study, lambda draft: draft.but(raters=(english,), language_column="language"))
    with refused(messages.no_rater_reads, language="Thai"):
        edit_panel.start(study)
    edit_panel.save_rater(study, both)
    edit_panel.start(study)
    record = study.ratings
    thai = [sum(record.items[a.item].row % 10 == 0 for a in rater.queue) for rater in record.panel.raters]
    assert thai[0] == 0 < thai[1]


def test_cases_are_picked_by_group_by_selection_or_by_disagreement(study):
    frame = study.cases().frame
    by_group = started(study, draw=Draw(how="groups", column="language", cases=30))
    assert Counter(frame.language[list(rows(by_group, "random"))]) == {"English": 15, "Thai": 15}
    disputed = started(study, draw=Draw(how="disagreement", cases=30))
    assert not rows(disputed, "random")
    assert [frame.Kestrel[row] != frame.Osprey[row] for row in rows(disputed, "picked")] == [True] * 30
    study.select(Selection(clauses=(InGroups(column="language", groups=("Thai",)),)))
    selected = started(study, draw=Draw(how="selection", cases=500))
    assert rows(selected, "picked") == set(range(0, 200, 10))


def test_copies_are_not_drawn(tmp_path):
    cases = triage_cases(40)
    with triage_study(tmp_path / "s.study", cases.iloc[[*range(40)] * 3].reset_index(drop=True)) as study:
        assert rows(started(study, cases=100), "random") == set(range(40))


def test_hard_cases_picked_first_keep_their_chance_of_being_drawn_at_random(study):
    plain = rows(started(study, cases=80), "random")
    hard = rows(started(study, draw=Draw(how="disagreement", cases=60)), "picked")
    edit_panel.add_cases(study, Draw(cases=80))
    after = study.ratings.panel
    assert rows(after, "random") == plain and hard & plain
    assert len({(item.row, item.answers[0].model) for item in after.items}) == len(after.items)


def test_every_case_is_equally_likely_to_be_drawn():
    draws = Counter(
        row for seed in range(2000) for row in case_sampling.drawn_rows(np.arange(10), 10, 3, seed, ())
    )
    assert all(abs(count - 600) < 70 for count in draws.values()) and len(draws) == 10


def test_many_models_are_compared_in_a_few_pairs_for_each_case():
    answers = {f"model {number}": f"answer {number}" for number in range(8)}
    rubric = rubrics.templates()["side-by-side"].rubric
    assert (
        len(list(case_sampling.items_of(0, answers, rubric, "random", random.Random(0))))
        == case_sampling.MOST_PAIRS
    )


def test_every_rater_gets_the_check_items(study):
    frozen = started(
        study, raters=3, per_item=1, checks=(Check(row=3, text="nonsense", expected={"quality": "1"}),)
    )
    (check,) = (item.id for item in frozen.items if item.drawn == "check")
    assert all(check in {each.item for each in rater.queue} for rater in frozen.raters)


def test_a_started_panel_is_frozen_but_takes_a_new_rater(study):
    frozen = started(study)
    with refused(panel_frozen):
        edit_panel.change_draft(study, lambda draft: draft.but(rubric=Rubric()))
    with refused(rater_name_taken):
        edit_panel.save_rater(study, edit_panel.new_rater("rater 1"))
    edit_panel.save_rater(study, edit_panel.new_rater("Rater 3"))
    assert len(study.ratings.panel.raters[2].queue) == len(frozen.items)


@pytest.mark.parametrize(
    ("template", "changes", "cause"),
    [
        (Rubric(), {}, no_measured_question),
        ("quality", {"models": ()}, no_rated_model),
        ("side-by-side", {"models": MODELS[:1]}, preference_needs_two),
        ("quality", {"raters": 0}, no_raters),
        ("quality", {"draw": Draw(how="selection")}, nothing_selected),
    ],
)
def test_a_panel_that_cannot_start_says_why_and_stays_a_draft(study, template, changes, cause):
    with refused(cause):
        started(study, template, **changes)
    assert edit_panel.state(study) == "Being set up"
