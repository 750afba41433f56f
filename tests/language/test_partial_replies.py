"""Synthetic replies and verdicts that are cut short, repeated or only partly right."""

import numpy as np
import pandas as pd
import pytest

from tests.language.judged import Judge, accuracy, check, support
from tests.language.test_awkward_tables import evaluate, figure
from tests.language.test_doubtful_evidence import DOSES, UNDECIDED, log, of_logs
from tests.language.test_repeats_and_slips import HOW, SUMS, replies
from workbench.results.criteria.verdicts import all_met
from workbench.scenarios.language import rewriting
from workbench.sdk import Conversation, Reply, ReplyScorer
from workbench.tasks import marking
from workbench.workspace.rating import judges

pytestmark = pytest.mark.filterwarnings("ignore")
ACCEPTED = {"input": "question", "require": "accuracy>=0.8", "assume": {"judge:passed from Python": "yes"}}


def test_a_question_that_is_put_more_often_counts_no_more():
    easy = SUMS.index < 50
    cases = SUMS.assign(A=replies(easy), attempt=1)
    again = [cases[easy].assign(attempt=n, A="So. " * n + cases.A) for n in range(2, 8)]
    found = figure(
        evaluate(pd.concat([cases, *again]), predictions="A", require="accuracy>=0.5", **HOW), "accuracy"
    )
    assert (found.value, found.verdict) == (pytest.approx(1 / 3), "not met")
    assert (found.low, found.high) == pytest.approx((0.263, 0.412), abs=0.01)  # Wilson's, for 50 of 150.


def test_partial_credit_is_not_a_right_answer(tmp_path):
    log(tmp_path, "A", "mine", DOSES, "CP" * 30)
    found = figure(of_logs(tmp_path), "accuracy")
    assert (found.value, found.high) == (0.5, 1)


def said_of(command, folder, cases):
    cases.to_csv(folder / "c.csv", index=False)
    how = "--outcome y --task number-answer --input question --predictions A --predictions B --no-baselines"
    return command(f"evaluate c.csv {how}", folder).said


def test_no_model_does_best_on_half_of_its_replies(command, tmp_path):
    lost = np.where(SUMS.index % 2, "Error: 429 Too Many Requests", replies(SUMS.index % 10 > 0))
    assert "No model does best" in said_of(
        command, tmp_path, SUMS.assign(A=lost, B=replies(SUMS.index % 3 > 0))
    )


def test_no_rival_leads_because_a_file_cut_the_replies_short(command, tmp_path):
    long = [
        f"Step {n + 500} is next. " * (n % 40) + each for n, each in enumerate(replies(SUMS.index % 10 > 0))
    ]
    cases = SUMS.assign(A=long, B=replies(SUMS.index % 3 > 0))
    assert "A does best" in said_of(command, tmp_path, cases)
    assert "No model does best" in said_of(command, tmp_path, cases.assign(A=cases.A.str[:255]))


@pytest.mark.parametrize("rule", ["short_answer", "exact_match", "contains"])
@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("A*", ["A*", "**A***", "a*"], ["A", "**B**"]),
        ("A", ["A", "**A**", "*A*"], ["A*", "**A***"]),
        ("5 MW", ["5 MW", "5 mw"], ["5 mW"]),
        ("20 Mbps", ["20 Mbps", "20 mbps"], ["20 MBps"]),
    ],
)
def test_a_star_or_a_capital_can_make_another_answer(registry, rule, expected, right, wrong):
    scorer, asked = registry.get(ReplyScorer, rule), Conversation("What does the record say?")
    marks = [bool(marking.mark(scorer, Reply(each), expected, asked).value) for each in (*right, *wrong)]
    assert marks == [True] * len(right) + [False] * len(wrong)


class CutOff(Judge):
    def generate(self, conversations):
        return [
            Reply("Yes, it gives a number of days. Beside the expected", status="cut off")
            for _ in conversations
        ]


def test_a_judge_that_is_cut_off_has_given_no_verdict():
    cases = pd.DataFrame(support(A=range(20)))
    assert (
        figure(evaluate(cases, predictions="A", judge=CutOff(), **ACCEPTED), "accuracy").verdict == UNDECIDED
    )


@pytest.mark.parametrize(("failed", "verdict"), [(0, "met"), (20, UNDECIDED)])
def test_a_judge_that_the_raters_contradict_is_not_taken_at_its_word(failed, verdict):
    cases = pd.DataFrame(support(A=range(failed)))
    ratings = pd.DataFrame({"question": cases.question, "rater": "R1", "Right": cases.index >= failed})
    how = {"ratings": ratings.replace({True: "yes", False: "no"}), "ratings_good": {"Right": "yes"}}
    review = evaluate(cases, predictions="A", judge=Judge(lambda _: "Rating: Yes"), **how, **ACCEPTED)
    assert figure(review, "accuracy").verdict == verdict


def test_a_rewording_that_gives_the_answer_away_is_left_out():
    written = ["What do 20 and 7 make?", "Given that it is 27, what do 20 and 7 make?"]
    found = rewriting.usable(["What is 20 plus 7?"] * 2, ["27"] * 2, list(map(Reply, written)), "", "W")
    assert found == [written[0], ""]


def test_checks_of_other_groups_do_not_vouch_for_a_small_one():
    cases = pd.DataFrame(support(300, A=range(270, 300))).assign(language=["English"] * 260 + ["Welsh"] * 40)
    how = {"input": "question", "require": "accuracy>=0.6 in each language"}
    review = evaluate(cases, predictions="A", judge=Judge(lambda _: "Rating: Yes"), **how)
    check(review._study, 40)
    assert not all_met(review._study.evaluation())  # A quarter of the Welsh replies are right.


def test_a_judges_scores_of_copies_count_once():
    cases = pd.DataFrame(support(A=())).assign(points=[5, 1] * 20)
    review = evaluate(
        pd.concat([cases, *[cases[:1]] * 60]), predictions="A", input="question", task="text-answer"
    )
    judges.save(review._study, judges.blank("columns").but(name="saved", columns={"A": "points"}))
    found = accuracy(review._study, metric="judge:saved")
    assert (found.value, found.n) == (3, 40)
