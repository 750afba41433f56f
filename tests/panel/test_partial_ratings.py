"""Synthetic ratings that speak for fewer cases, or for other answers, than they seem to."""

import numpy as np
import pandas as pd
import pytest

from tests.language.test_awkward_tables import evaluate, figure
from tests.language.test_doubtful_evidence import UNDECIDED, keys
from workbench import InputError

pytestmark = pytest.mark.filterwarnings("ignore")
TICKETS = pd.DataFrame(
    {
        "ticket": f"T{n}",
        "question": f"Where is my parcel with the number {n}?",
        "A": f"Parcel {n} is on its way.",
        "B": f"We have sent parcel {n}.",
    }
    for n in range(200)
)
POINTS = np.array([2, 3, 4, 5, 5] * 40)


def rated(model, cases=TICKETS, **questions):
    return pd.DataFrame({"ticket": cases.ticket, "model": model, "rater": "R1", **questions})


def imported(*parts, cases=TICKETS, **how):
    given = {"outcome": None, "task": "text-answer", "input": "question", "id": "ticket"}
    return evaluate(cases, predictions=["A", "B"], ratings=pd.concat(parts), **given, **how)


def quality(review, model="A"):
    return review.results.query("metric == 'rating:quality' and versus == '' and model == @model").iloc[0]


def summary(command, folder, *parts, cases=TICKETS):
    cases.to_csv(folder / "c.csv", index=False)
    pd.concat(parts).to_csv(folder / "r.csv", index=False)
    how = "--task text-answer --input question --id ticket --predictions A --predictions B --ratings r.csv"
    return command(f"evaluate c.csv {how}", folder).said


def test_copies_of_a_question_are_rated_once():
    copies = TICKETS.iloc[[3] * 300].assign(ticket=[f"U{n}" for n in range(300)])
    parts = rated("A", Quality=POINTS), rated("A", copies, Quality=5)
    found = quality(imported(*parts, cases=pd.concat([TICKETS, copies])))
    assert (found.value, found.n) == (pytest.approx(3.8), 200)


def test_rows_that_are_gone_for_one_model_count_as_unrated():
    parts = rated("A", Quality=POINTS)[POINTS > 3], rated("B", Quality=POINTS)
    assert quality(imported(*parts, require="rating:quality>=4")).verdict == UNDECIDED


def test_no_model_does_best_on_the_part_of_its_answers_that_was_rated(command, tmp_path):
    rival = rated("B", Quality=np.roll(POINTS, 2))
    good = rated("A", Quality=np.where(POINTS > 3, POINTS, np.nan))
    assert "not shown one model to be best" in summary(command, tmp_path, good, rival)
    nearly_all = rated("A", Quality=np.where(TICKETS.index < 190, 5, np.nan))
    assert "The raters favour A" in summary(command, tmp_path, nearly_all, rival)


def test_the_raters_favour_nobody_while_every_figure_is_withheld(command, tmp_path):
    cases = TICKETS.assign(sample_weight=np.where(TICKETS.index < 150, 1, 30))
    said = summary(command, tmp_path, rated("A", Quality=5), rated("B", Quality=POINTS), cases=cases)
    assert "needs your answer" in said and "favour" not in said and "does best" not in said


def test_a_volume_is_asked_about_beside_a_criterion_on_ratings():
    cases = TICKETS.assign(volume=np.where(POINTS < 3, 300 + TICKETS.index, 1))
    review = imported(rated("A", Quality=POINTS), cases=cases, require="rating:quality>=3")
    assert keys(review) == ["weight:volume"]


def test_two_halves_are_not_every_case():
    with pytest.raises(InputError, match="Say how they were chosen"):
        imported(rated("A", Quality=POINTS)[:100], rated("B", Quality=POINTS)[100:])


def test_the_top_of_a_sorted_file_is_no_random_draw():
    cases, ratings = TICKETS.assign(topic=["late"] * 80 + ["lost"] * 120), rated("A", Quality=POINTS)
    with pytest.raises(InputError, match="differ from the rest in “topic”"):
        imported(ratings[:70], cases=cases, ratings_drawn="random")
    assert quality(imported(ratings.sample(70, random_state=0), cases=cases, ratings_drawn="random")).n == 70


def test_ratings_of_other_replies_are_refused():
    with pytest.raises(InputError, match="not the reply that the study holds"):
        imported(rated("A", reply=TICKETS.B, Quality=POINTS))
    assert quality(imported(rated("A", reply=TICKETS.A.str[:15], Quality=POINTS))).n == 200


def test_what_is_worse_than_a_critical_point_is_critical():
    review = imported(rated("A", Harm=[1, 1, 1, 1, 2, 2, 3, 4, 5, 5] * 20), ratings_critical={"Harm": "4"})
    assert figure(review, "rating:critical").value == pytest.approx(0.3)


@pytest.mark.parametrize(("limit", "verdict"), [(0.03, UNDECIDED), (0.05, "met")])
def test_a_few_unrated_cases_must_not_be_able_to_break_the_limit(limit, verdict):
    harm = rated("A", Harm=[""] * 8 + ["no"] * 192)
    how = {"ratings_critical": {"Harm": "yes"}, "ratings_drawn": "random"}
    review = imported(harm, require=f"rating:critical<={limit}", **how)
    assert figure(review, "rating:critical").verdict == verdict


def test_mending_the_critical_answers_does_not_clear_a_model(command, tmp_path):
    harm = rated("A", Harm=["yes"] * 8 + ["no"] * 192)
    how = {"ratings_critical": {"Harm": "yes"}, "require": "rating:critical<=0.05"}
    imported(harm, **how).save_study(tmp_path / "a.study")
    TICKETS.assign(A=TICKETS.A.mask(TICKETS.index < 8, "Sorry.")).to_csv(tmp_path / "next.csv", index=False)
    found = command("run a.study --cases next.csv --results -", tmp_path).figure("rating:critical", model="A")
    assert (found.value, found.verdict) == (0, UNDECIDED)
