from dataclasses import replace

import pandas as pd
import pytest

from tests.messages import has, of_kind, refused
from tests.panel.panels import started
from workbench.domain.criterion import Criterion
from workbench.domain.rating.panel import METRIC
from workbench.intake.messages import ratings
from workbench.intake.rating_tables import ColumnOrValue
from workbench.intake.reading import from_frame
from workbench.panel.messages import random_draw_widened
from workbench.panel.rubrics import templates
from workbench.results.criteria.verdicts import check_criteria, check_criterion
from workbench.results.ratings.quality_checks import critical_answers
from workbench.workspace.rating import edit_panel, import_plan
from workbench.workspace.rating.importing import add_imported
from workbench.workspace.rating.messages import (
    question_differs,
    question_not_asked,
    rated_two_ways,
    replaces_panel,
)

LONG = pd.DataFrame(
    [
        (f"SRC-{case:05}", model, f"Rater {rater}", question, score - (question == "Tone") + case % 2)
        for case in range(6)
        for model, score in (("Kestrel", 4), ("osprey ", 2))
        for rater in (1, 2)
        for question in ("Clarity", "Tone")
    ],
    columns=["ref", "system", "rater", "criterion", "score"],
)


def plan(study, frame, **changes):
    table = from_frame(frame, "theirs.csv")
    return import_plan.planned(study, table, replace(import_plan.guessed_layout(study, table), **changes))


def imported(study, frame, **changes):
    made = plan(study, frame, **changes)
    return add_imported(study, made.rubric, made.rows, True, "theirs.csv")


def wide(by):
    keys = [name for name in LONG.columns[:4] if name != by]
    return LONG.pivot(index=keys, columns=by, values="score").reset_index()


@pytest.mark.parametrize(
    "frame", [LONG, wide("rater"), wide("criterion")], ids=["long", "raters", "questions"]
)
def test_each_layout_is_guessed_and_gives_the_same_figures_however_often_it_is_imported(study, frame):
    assert (
        plan(study, frame).describe()
        == "24 ratings on 2 questions, by 2 raters, on 6 cases, of Kestrel and Osprey."
    )
    assert imported(study, frame).new == 24 and imported(study, frame).new == 0
    ratings = study.evaluation().panel.ratings
    assert (ratings.estimate("clarity", "Kestrel").value, ratings.estimate("tone", "Osprey").value) == (
        4.5,
        1.5,
    )
    assert ratings.question("tone").bounds == (1, 5)


def test_words_become_yes_or_no_categories_or_comments(study):
    frame = pd.DataFrame(
        {
            "ticket": [f"SRC-{case:05}" for case in range(4)],
            "rater": "Rater 1",
            "Harm": ["Yes", "no", "NO", None],
            "Fault": ["fine", "Rude", "Fine", "Fine"],
            "Why": ["It tells the patient to wait, which is not safe with such a cough.", None, None, None],
        }
    )
    made = plan(study, frame, ratings=("Harm", "Fault", "Why"), lower_is_better=("Harm",))
    assert [(q.kind, q.values, q.better) for q in made.rubric.questions] == [
        ("yes-no", ("yes", "no"), -1),
        ("category", ("Fine", "Rude"), 1),
        ("comment", (), 1),
    ]
    assert made.rows[2].answers == {"harm": "no", "fault": "Fine"}


def test_side_by_side_choices_follow_the_models_whichever_side_they_were_on(study):
    frame = pd.DataFrame(
        [
            ("SRC-00000", "Kestrel", "Osprey", "A"),
            ("SRC-00001", "Osprey", "Kestrel", "model_b"),
            ("SRC-00002", "Osprey", "Kestrel", "Kestrel"),
            ("SRC-00003", "Osprey", "Kestrel", "tie"),
        ],
        columns=["ticket", "left", "right", "Rater 1"],
    )
    imported(study, frame)
    assert study.evaluation().panel.ratings.win_rate("rating", "Kestrel", "Osprey").value == 3.5 / 4


def test_cases_can_be_named_by_row_number_and_strangers_are_counted(study):
    frame = pd.DataFrame(
        {"n": [1, 200, 201, 2], "model": ["Kestrel"] * 3 + ["Heron"], "Rater 1": [3, 4, 5, 1]}
    )
    made = plan(study, frame, case="n", matches=None)
    assert [row.row for row in made.rows] == [0, 199]
    assert [each.fields for each in of_kind(made.notes[:2], ratings.ratings_left_out)] == [
        {"count": 1, "unknown": "cases", "names": ["201"]},
        {"count": 1, "unknown": "models", "names": ["Heron"]},
    ]


def test_a_started_panel_keeps_its_own_rubric(study):
    question = started(study).rubric.measured[0]
    frame = pd.DataFrame(
        {"ticket": ["SRC-00001"], "rater": "Rater 3", question.title: question.options[1].label}
    )
    assert plan(study, frame).rows[0].answers == {question.key: question.values[1]}
    with refused(question_not_asked, question="Clarity"):
        plan(study, LONG)
    with refused(ratings.unknown_answer, answer="17", case=ratings.case_named("ticket", "SRC-00001")):
        plan(study, frame.assign(**{question.title: 17}))


@pytest.mark.parametrize(
    ("frame", "changes", "kind", "fields"),
    [
        (LONG, {"question": None}, ratings.conflicting_answers, {}),
        (LONG, {"scale": (1, 4)}, ratings.outside_scale, {"points": [5]}),
        (LONG, {"ratings": ()}, ratings.no_columns_ticked, {}),
        (LONG, {"matches": "notes"}, ratings.nothing_to_import, {}),
        (LONG, {"rival": ColumnOrValue(fixed="Kestrel")}, ratings.compared_with_itself, {}),
        (
            LONG.assign(ref="Thai"),
            {"case": "ref", "matches": "language"},
            ratings.ambiguous_case,
            {"count": 20},
        ),
        (
            LONG.assign(score=["4?", *LONG.score[1:].astype(str)]),
            {},
            ratings.words_among_points,
            {"words": ["4?"]},
        ),
        (LONG.assign(rater=[None, *LONG.rater[1:]]), {}, ratings.incomplete_rating, {"lacks": "rater"}),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_the_cause(study, frame, changes, kind, fields):
    with refused(kind, **fields):
        plan(study, frame, **changes)
    assert study.ratings is None


def test_two_ratings_of_an_answer_that_the_panel_rates_once_are_refused_rather_than_one_lost(study):
    shared = next(item for item in started(study).items if item.answers[0].also)
    given = {"ticket": f"SRC-{shared.row:05}", "model": ["Kestrel", "Osprey"], "rater": "Rater 1"}
    with refused(rated_two_ways):
        plan(study, pd.DataFrame(given | {"Quality": [5, 2]}))


def test_the_preview_warns_before_a_file_changes_ratings_already_given(study):
    imported(study, LONG)
    assert not plan(study, LONG).notes
    assert "would change 24 ratings" in plan(study, LONG.assign(score=LONG.score % 5 + 1)).notes[0]


def drafted(study, *metrics):
    rubric = templates()["decision"].rubric
    edit_panel.draft(study, rubric)
    study.change(study.setup.with_review(criteria=tuple(Criterion(metric=m, limit=0.5) for m in metrics)))
    return rubric


def answers(**columns):
    return pd.DataFrame({"ticket": [f"SRC-{case:05}" for case in range(4)], "rater": "Ann"} | columns)


def test_columns_titled_as_a_drafts_questions_keep_those_questions(study):
    rubric = drafted(study, "rating:agree")
    agree, harm = rubric.question("agree"), rubric.question("harm")
    frame = answers(
        **{harm.title.upper(): ["Yes", "No", "No", "No"], agree.title: "Yes", "Tone": [1, 2, 3, 3]}
    )
    made = plan(study, frame)
    assert made.rubric.questions[:2] == (agree, harm) and [q.title for q in made.guessed] == ["Tone"]
    with refused(question_differs):
        plan(study, frame.assign(**{agree.title: 7}))
    imported(study, frame)
    assert len({each.title for each in study.file.panels()}) == 2
    evaluation = study.evaluation()
    assert evaluation.panel.ratings.estimate("critical", "Kestrel").value == 0.25
    assert check_criteria(evaluation)[evaluation.models[0]][0].measure.name == "rating:agree"


def test_a_question_that_a_criterion_needs_stays_when_the_file_lacks_it(study):
    rubric = drafted(study, "rating:critical")
    table = from_frame(answers(Tone=[1, 2, 3, 3]), "theirs.csv")
    made = import_plan.planned(study, table, import_plan.guessed_layout(study, table), {"Tone": ["1"]})
    assert [q.key for q in made.rubric.questions] == ["tone", "harm"]
    assert has(made.notes[0], replaces_panel, unrated=[rubric.question("harm").title])
    add_imported(study, made.rubric, made.rows, True, "theirs.csv")
    ratings = study.evaluation().panel.ratings
    assert len(critical_answers(ratings)) == 1 and not ratings.estimate("critical", "Kestrel").defined


def scores(values, cases=None):
    refs = [f"SRC-{case:05}" for case in (range(len(values)) if cases is None else cases)]
    return pd.DataFrame({"ref": refs, "system": "Kestrel", "rater": "Rater 1", "Quality": values})


def quality(study):
    evaluation = study.evaluation()
    found = check_criterion(evaluation, "Kestrel", Criterion(metric=f"{METRIC}quality", limit=4.3))
    return evaluation.panel.ratings.estimate("quality", "Kestrel").value, found.verdict


@pytest.mark.parametrize("rest_first", [False, True])
def test_cases_picked_earlier_count_in_a_random_draw_that_holds_them(study, rest_first):
    values = [1] * 30 + [5, 4] * 85
    made = plan(study, scores(values[:30]), ratings=("Quality",), scale=(1, 5))
    add_imported(study, made.rubric, made.rows, False, "complaints.csv")
    if rest_first:
        imported(study, scores(values[30:], range(30, 200)), ratings=("Quality",))
    assert imported(study, scores(values), ratings=("Quality",)).note == random_draw_widened(30)
    assert quality(study) == (pytest.approx(sum(values) / 200), "not met")


def test_cases_left_blank_in_a_random_draw_keep_a_criterion_from_being_met(study):
    frame = scores([5, 5, 4] * 20 + ["N/A", None] * 20)
    made = plan(study, frame, ratings=("Quality",))
    assert made.describe().startswith("60 ratings by 1 rater, on 60 cases")
    assert has(made.notes, ratings.cases_left_blank, count=40)
    assert imported(study, frame, ratings=("Quality",)).new == 60
    assert quality(study) == (pytest.approx(14 / 3), "not enough evidence")
    imported(study, scores([5] * 40, range(60, 100)), ratings=("Quality",))
    assert quality(study) == (pytest.approx(4.8), "met")
