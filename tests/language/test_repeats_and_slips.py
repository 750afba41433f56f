"""Synthetic saved replies that count for more, or for less, than they should."""

import numpy as np
import pandas as pd
import pytest

from tests.language.test_awkward_tables import evaluate, figure
from tests.language.test_doubtful_evidence import DOSES, UNDECIDED, keys, log, of_logs

pytestmark = pytest.mark.filterwarnings("ignore")
FORMS = ("What is the fee for {}?", "How much do you charge for {}?", "Tell me what {} costs", "{}: price?")
SERVICES = [f"{kind} {thing}" for kind in ("paper", "urgent", "spare", "joint") for thing in "ABCDE"]
SUMS = pd.DataFrame({"question": [f"What is {n} plus 7?" for n in range(150)], "y": np.arange(150) + 7})
HOW = {"task": "number-answer", "input": "question"}


def fees(forms):
    rows = [
        {"question": form.format(name), "run": run, "y": 10 + n, "A": f"${10 + n if n < 16 else 99}"}
        for n, name in enumerate(SERVICES)
        for run, form in enumerate(forms)
    ]
    return pd.DataFrame(rows)


def replies(right):
    return [f"Answer: {answer if each else 999}" for answer, each in zip(SUMS.y, right, strict=True)]


def test_the_number_of_a_run_makes_no_new_question():
    review = evaluate(fees(FORMS[:1] * 8), predictions="A", require="accuracy>=0.68", **HOW)
    found = figure(review, "accuracy")
    assert not keys(review) and found.verdict == UNDECIDED
    assert found.low == pytest.approx(0.584, abs=0.03)  # Wilson's, for 16 of 20.


def test_rewordings_are_asked_about_where_a_verdict_rests_on_them():
    cases, how = fees(FORMS).drop(columns="run"), {"predictions": "A", **HOW}
    assert not keys(evaluate(cases, require="accuracy>=0.4", **how))
    assert keys(evaluate(cases, require="accuracy>=0.68", **how)) == ["translations:y"]
    for answer, verdict in (("yes", UNDECIDED), ("no", "met")):
        review = evaluate(cases, require="accuracy>=0.68", assume={"translations:y": answer}, **how)
        assert figure(review, "accuracy").verdict == verdict


def test_sums_that_happen_to_share_an_answer_are_separate():
    cases = pd.DataFrame(
        {"question": f"What is {n} plus {m}?", "y": n + m, "A": f"Answer: {n + m + ((n * 7 + m) % 5 == 0)}"}
        for n in range(20, 32)
        for m in range(40, 52)
    )
    assert not keys(evaluate(cases, predictions="A", require="accuracy>=0.72", **HOW))


@pytest.mark.parametrize(
    ("spoil", "asked"),
    [
        (lambda said: said, []),
        (lambda said: said[:50] + said[49:-1], ["aligned:A"]),
        (lambda said: said[:50] + ["Something went wrong. Please try again later."] * 100, ["asked:A"]),
    ],
)
def test_a_rival_does_not_lead_by_a_slip_or_an_outage(spoil, asked):
    cases = SUMS.assign(A=spoil(replies(SUMS.index % 10 > 0)), B=replies(SUMS.index % 10 > 3))
    assert keys(evaluate(cases, predictions=["A", "B"], **HOW)) == asked


def test_flawless_replies_are_doubted_only_with_a_reason():
    cases, how = SUMS.assign(A=replies([True] * 150)), {"require": "accuracy>=0.9", **HOW}
    assert not keys(evaluate(cases, predictions="A", **how))
    shown = cases.assign(question=cases.question + " Answer: " + cases.y.astype(str))
    assert keys(evaluate(shown, predictions="A", **how)) == ["unseen:A"]
    beside = cases.assign(B=replies(SUMS.index % 2 == 0))
    assert keys(evaluate(beside, predictions=["A", "B"], **how)) == ["unseen:A"]


def test_no_criterion_is_met_on_the_part_that_two_logs_share(tmp_path):
    log(tmp_path, "A", "match", [*DOSES[:35], *["1 mg"] * 25], "C" * 35 + "I" * 25)
    log(tmp_path, "B", "match", ["1 mg"] * 35, "I" * 35)
    assert not keys(of_logs(tmp_path))
    assert keys(of_logs(tmp_path, require="accuracy>=0.8")) == ["part-run"]
