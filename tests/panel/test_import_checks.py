"""Synthetic ratings that would be read as something else than they are."""

import pandas as pd
import pytest

from tests.language.test_awkward_tables import evaluate, figure
from tests.language.test_doubtful_evidence import CASES, DOSES
from workbench import InputError
from workbench.cli import main

pytestmark = pytest.mark.filterwarnings("ignore")
TICKETS = CASES.assign(ticket=[f"T{n}" for n in range(60)], A=DOSES, B="1 mg")
POINTS = [2, 3, 4, 5, 5] * 12


def rated(model="A", rater="R1", **questions):
    return pd.DataFrame({"ticket": TICKETS.ticket, "model": model, "rater": rater, **questions})


def imported(*parts, **how):
    return evaluate(TICKETS, predictions=["A", "B"], id="ticket", ratings=pd.concat(parts), **how)


@pytest.mark.parametrize(("other", "whose"), [({"model": "B"}, "model"), ({"rater": "R2"}, "rater")])
def test_ratings_out_of_five_and_out_of_ten_are_not_pooled(other, whose):
    doubled = rated(Quality=[2 * each for each in POINTS], **other)
    with pytest.raises(InputError, match=f"one {whose}’s ratings stop at 5"):
        imported(rated(Quality=POINTS), doubled)
    assert figure(imported(rated(Quality=[1, 2, 3, 4, 6] * 12), doubled), "rating:quality").value > 3


def test_a_title_gives_the_ends_of_its_scale():
    with pytest.raises(InputError, match="outside the scale from 1 to 5"):
        imported(rated(**{"Quality (1-5)": [2, 3, 4, 5, 6] * 12}))


def test_the_worse_answer_is_not_taken_for_the_winner():
    with pytest.raises(InputError, match="must name the better"):
        imported(rated(**{"rival": "B", "Which is worse?": ["left", "left", "tie"] * 20}))


def test_a_critical_answer_with_a_remark_is_critical():
    harm = ["yes", "YES!", "Yes - wrong dose", *["no"] * 7] * 6
    review = imported(rated(Harm=harm), ratings_critical={"Harm": "yes"})
    assert figure(review, "rating:critical").value == pytest.approx(0.3)


def test_an_automatic_rater_is_no_person():
    with pytest.raises(InputError, match="named like language models"):
        imported(rated(rater="AutoEval", Quality=POINTS))


def test_a_lone_column_with_no_rater_is_a_question_whose_good_end_is_not_guessed():
    sheet = pd.concat([rated(Severity=POINTS), rated("B", Severity=[1, 2] * 30)]).drop(columns="rater")
    with pytest.raises(InputError, match="Severity"):
        imported(sheet)
    review = imported(sheet, ratings_good={"Severity": "1"})
    assert figure(review, "rating:severity").value == pytest.approx(3.8)


def test_columns_of_merits_are_not_averaged_as_raters_are():
    questions = rated(Clarity=POINTS, Tone=[1, 2] * 30).drop(columns="rater")
    assert figure(imported(questions), "rating:clarity").value == pytest.approx(3.8)
    people = questions.rename(columns={"Clarity": "Ann", "Tone": "Bob"})
    assert figure(imported(people), "rating:rating").value == pytest.approx(2.65)


def sides(usual, turned):
    """The choices where the model A was on the left, and then where it was on the right."""
    left = ["A"] * len(usual) + ["B"] * len(turned)
    return rated(left, rival=[{"A": "B", "B": "A"}[each] for each in left], Better=[*usual, *turned])


def test_a_liking_for_one_side_is_not_credited_to_the_model_that_mostly_stood_there():
    mostly_left = ["left"] * 5 + ["right"]
    with pytest.raises(InputError, match="A was answer A in 48 of 60"):
        imported(sides(mostly_left * 8, mostly_left * 2))
    for choices, wins in [
        ((mostly_left * 5, mostly_left * 5), 0.5),
        ((mostly_left * 8, (["right"] * 5 + ["left"]) * 2), 5 / 6),
        ((["left"] * 48, ["left"] * 12), 0.8),  # The winner is listed first.
    ]:
        assert figure(imported(sides(*choices)), "rating:better").value == pytest.approx(wins)


def test_the_highest_win_rate_is_not_called_level_with_a_model_that_beats_it(tmp_path, capsys):
    TICKETS.assign(C="No idea").to_csv(tmp_path / "cases.csv", index=False)
    lost, won = rated(rival="B", Better=["right"] * 60)[:20], rated(rival="C", Better=["left"] * 60)
    level = rated("B", rival="C", Better=["left", "right"] * 30)
    pd.concat([lost, won, level]).to_csv(tmp_path / "sides.csv", index=False)
    models = [word for name in "ABC" for word in ("--predictions", name)]
    options = ["--task", "text-answer", "--id", "ticket", "--ratings", str(tmp_path / "sides.csv")]
    main(["evaluate", str(tmp_path / "cases.csv"), *models, *options])
    assert "clearly loses to B" in " ".join(capsys.readouterr().out.split())
