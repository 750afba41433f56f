"""Synthetic support tables that once gave a wrong verdict under default settings."""

import pandas as pd
import pytest

import workbench
from workbench.findings import comparison
from workbench.findings.messages.comparison import none_best

pytestmark = pytest.mark.filterwarnings("ignore")
DAYS = [f"{7 + n % 20} days" for n in range(90)]
CASES = pd.DataFrame({"question": [f"How many days to return item {n + 500}?" for n in range(90)], "y": DAYS})


def evaluate(cases, **how):
    return workbench.evaluate(cases, **{"outcome": "y", "baselines": False} | how)


def figure(review, metric, model="A"):
    return review.results.query(
        "metric == @metric and model == @model and versus == '' and group == ''"
    ).iloc[0]


def test_short_sentences_in_columns_named_a_and_b_are_written_answers():
    said = [each if n % 3 else f"You have {each}." for n, each in enumerate(DAYS)]
    review = evaluate(CASES.assign(A=said, B=DAYS), predictions=["A", "B"])
    assert [figure(review, "accuracy", name).value for name in "AB"] == [1, 1]


@pytest.mark.parametrize(
    "error",
    [
        "Error: 429 Too Many Requests",
        "Error code: 503 - {'error': 'busy'}",
        "openai.APITimeoutError: Request timed out.",
        '{"error": {"message": "Rate limit reached"}}',
        "[ERROR]",
    ],
)
def test_a_saved_failure_of_the_service_makes_no_rival_best(error):
    right = [str(n + 7) for n in range(90)]
    first = [each if n % 10 else "1" for n, each in enumerate(right)]
    second = [each if n % 3 else error for n, each in enumerate(right)]
    cases = CASES.assign(y=right, A=first, B=second)
    review = evaluate(cases, predictions=["A", "B"], task="number-answer")
    assert figure(review, "accuracy", "B").value == 1 and figure(review, "accuracy", "B").low < 0.67
    assert comparison.best_model(review._study.evaluation()).part(none_best).fields["level_with"]


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Please contact a human agent about this.", "not enough evidence"),
        ("We are in no position to discuss that.", "not enough evidence"),
        ("That item cannot be returned.", "met"),
    ],
)
def test_a_reply_that_turns_away_in_its_own_words_is_not_surely_no_refusal(reply, verdict):
    said = [f"You have {each}." if n % 3 else reply for n, each in enumerate(DAYS)]
    review = evaluate(CASES.assign(A=said), predictions="A", require="refused_share<=0.1")
    assert figure(review, "refused_share").verdict == verdict


def test_translations_with_no_id_are_asked_about_where_a_verdict_rests_on_them():
    rows = [
        {"language": code, "question": f"[{code}] Days for item {n + 500}?", "y": n + 7, "A": n + 7 + (n < 2)}
        for n in range(22)
        for code in ("en", "de", "es", "fr", "it", "nl")
    ]

    def review(limit, **how):
        given = {"predictions": "A", "task": "number-answer", "require": f"accuracy>={limit}"}
        return evaluate(pd.DataFrame(rows), **given, **how)

    assert [each.key for each in review(0.8).questions] == ["translations:y"] and not review(0.5).questions
    answered = review(0.8, assume={"translations:y": "yes"})
    assert figure(answered, "accuracy").verdict == "not enough evidence"


def test_answers_of_one_model_that_raters_left_blank_keep_it_from_meeting_a_criterion():
    cases = CASES.head(45).drop(columns="y").assign(id=[f"T{n}" for n in range(45)])
    cases = cases.assign(A=cases.id + " See our policy.", B=cases.id + " You have a month.")
    rows = [
        {
            "id": name,
            "model": model,
            "rater": rater,
            "helpful": "" if model == "A" and n % 3 == 0 else 3 + n % 3,
        }
        for n, name in enumerate(cases.id)
        for model in "AB"
        for rater in ("R1", "R2")
    ]
    given = {"outcome": None, "predictions": ["A", "B"], "id": "id", "task": "text-answer"}
    review = evaluate(cases, **given, ratings=pd.DataFrame(rows), require="rating:helpful>=3.5")
    assert [figure(review, "rating:helpful", name).verdict for name in "AB"] == ["not enough evidence", "met"]


def test_the_simple_methods_need_not_write_in_the_models_pattern():
    sums = [7 if n % 4 else n for n in range(100, 160)]
    cases = pd.DataFrame({"question": [f"What is the total on invoice {n}?" for n in range(60)], "y": sums})
    cases["A"] = [f"I add it up. Total = {each}" for each in sums]
    review = evaluate(cases, predictions="A", task="number-answer", pattern=r"Total = (.+)", baselines=True)
    assert [figure(review, "accuracy", name).value for name in ("A", "baseline:constant")] == [1, 0.75]
