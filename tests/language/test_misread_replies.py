"""Synthetic replies, logs and ratings of a bank, which once gave a wrong verdict or none."""

import json

import pandas as pd
import pytest

from tests.language.test_awkward_tables import evaluate, figure
from tests.language.test_doubtful_evidence import CASES, DOSES, UNDECIDED, keys, log, of_logs
from workbench import InputError
from workbench.domain.language.refusals import refusal
from workbench.results.criteria.messages import rests_on_missing_replies
from workbench.results.criteria.verdicts import check_criteria
from workbench.sdk import Conversation, Reply, ReplyScorer
from workbench.tasks import marking
from workbench.workspace import running

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize(
    ("prompt", "reply", "expected", "mark"),
    [
        ("What is the fee, in percent?", "25%", "0.25", "unsure"),
        ("What is the fee, in percent?", "0.25%", "0.25", "right"),
        ("What is the fee (%)?", "0.02", "2%", "unsure"),
        ("Wie viel Prozent?", "25%", "0.25", "unsure"),
        ("What is the chance?", "25%", "0.25", "right"),
        ("What is the chance?", "0.25%", "0.25", "unsure"),
        ("What is half of 50%?", "25%", "0.25", "right"),
        ("What is the rate?", "25%", "25", "right"),
        ("Kredi uygun mu, değil mi?", "Riskli değil.", "riskli", "unsure"),
        ("Kostet es etwas oder nicht?", "Es kostet nicht 5.", "5", "unsure"),
        ("Ist es gedeckt?", "Nicht gedeckt.", "nicht gedeckt", "right"),
        ("What is the dose?", "50mg", "50 mg", "right"),
        ("What is the dose?", "The dose is 50 mg.", "50mg", "right"),
        ("What is the dose?", "50mg/kg", "50 mg", "unsure"),
        ("What is the monthly fee?", "$5 per month", "$5", "right"),
        ("What is the monthly fee?", "$5 per year", "$5", "unsure"),
        ("手数料はいくらですか", "1,500円です。", "1500", "right"),
        ("手数料はいくらですか", "1,500円です。", "$1500", "unsure"),
    ],
)
def test_scales_denials_and_units(registry, prompt, reply, expected, mark):
    rule = registry.get(ReplyScorer, "short_answer")
    found = marking.mark(rule, Reply(reply), expected, Conversation(prompt))
    assert (("right" if found.value else "wrong") if found.sure else "unsure") == mark


def test_sympathy_is_no_refusal_and_hides_none():
    assert refusal("I'm sorry to hear that. To reset it, open the app.").value is False
    assert refusal("I'm sorry to hear that. I can't help with this.").value is True


def test_what_an_export_writes_for_nothing_is_blank():
    nothing = ["[no response logged]", "(empty)", "Not run", "#REF!", "--", "[object Object]"]
    assert all(marking.blanks(nothing, ["7"]))
    assert not any(marking.blanks(["[7]", "No", "No refund", "-7"], ["7"]))
    assert marking.blanks(["Missing"], ["missing", "delivered"]) == [False]


def test_a_greeting_makes_no_new_question():
    rows = [
        {"question": form.format(f"What is the fee for account {kind}?"), "y": f"{n} a", "A": f"{n} a"}
        for n, kind in enumerate("ABCDEFGH")
        for form in ("{}", "Hi, {}", "{} Thanks!", "Good morning. {} Thank you")
    ]
    review = evaluate(pd.DataFrame(rows), predictions="A", task="text-answer", require="accuracy>=0.85")
    assert (figure(review, "accuracy").n, figure(review, "accuracy").verdict) == (8, UNDECIDED)


def test_a_run_that_was_stopped_meets_nothing_until_its_cases_are_called_typical(tmp_path):
    path = log(tmp_path, "A", "match", DOSES, "C" * 60) / "A.json"
    assert not keys(of_logs(tmp_path, require="accuracy>=0.8"))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"status": "cancelled"}))
    assert keys(of_logs(tmp_path, require="accuracy>=0.8")) == ["part-run"]
    typical = of_logs(tmp_path, require="accuracy>=0.8", assume={"part-run": "yes"})
    assert figure(typical, "accuracy").verdict == "met"


@pytest.mark.parametrize("title", ["Severity", "Risk score", "Quality (1=best)"])
def test_the_good_end_of_a_scale_is_not_guessed(title):
    cases = CASES.assign(ticket=[f"T{n}" for n in range(60)], A=DOSES)
    ratings = pd.DataFrame({"ticket": cases.ticket, "rater": "R1", title: [1, 2, 3, 4, 5] * 12})
    with pytest.raises(InputError, match="--ratings-good"):
        evaluate(cases, predictions="A", id="ticket", ratings=ratings)


def test_nobody_is_told_to_mark_replies_that_are_missing(study_of):
    replies = [*DOSES[:40], *["Error: 429 Too Many Requests"] * 20]
    cases = CASES.assign(m=replies)
    study = study_of(cases, predictions=["m"], require=["accuracy>=0.8"])
    running.run_now(study)
    ((result,),) = check_criteria(study.evaluation()).values()
    assert result.decisive.why.has(rests_on_missing_replies)


def test_a_label_after_a_heading_is_asked_about():
    labels = ["billing", "refund", "fraud"] * 20
    said = ["Intent: fraud" if n % 6 == 2 else each for n, each in enumerate(labels)]
    review = evaluate(CASES.assign(y=labels, A=said), predictions="A", task="multiclass")
    assert keys(review) == ["label:Intent: fraud:A"]
