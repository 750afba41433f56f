"""Synthetic ratings that would be read as something else than they are."""

import pandas as pd
import pytest

from tests.language.test_awkward_tables import evaluate, figure
from tests.language.test_doubtful_evidence import CASES, DOSES
from workbench import InputError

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
