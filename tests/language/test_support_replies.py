"""Replies in a support desk's words, which the rules were once sure of and wrong about. All model-written."""

import pytest

from tests.language import judged
from tests.messages import has
from workbench.findings import summarise
from workbench.findings.messages import comparison
from workbench.findings.messages.limitations import unanswered
from workbench.sdk import Conversation, Reply, ReplyScorer, wrap_chat
from workbench.sdk import messages as sdk_messages
from workbench.tasks import marking
from workbench.workspace import running

ARTICLE = "Orders over $50 ship free. Gift cards cannot be returned. Members also get 10% off."
RIGHT = {
    "30 days": ["You have a month. Refunds take 5 to 7 days.", "Thirty days, and refunds take 5 days."],
    "$6": ["It's $6. Refunds take 5 or 7 days.", "I can't provide a free label. It costs $6."],
    "5 to 7": ["Within 7 business days."],
    "No": ["Yes, I understand. It cannot be returned.", "I can't offer a refund on gift cards."],
    "Yes": ["No, there's no problem with that: you can."],
    "order ships": ["At dispatch."],
    "2027-03-03": ["3 March 2027", "3/3/2027"],
    "0800 123 456": ["0800123456", "+44 800 123 456"],
    "Free": ["$0", "Nothing.", "It's complimentary."],
    "$0": ["It's free.", "Shipping is free and takes 3 days."],
    "$14.50": ["14 dollars and 50 cents"],
}
WRONG = {
    "30 days": ["It was 30 days until last year.", "Our old policy was 30 days.", "Over 30 days."],
    "$6": ["No, the $6 fee is waived.", "Refunds take 6 days.", "It costs £6.", "It is 6%.", "6 cents."],
    "$50": ["Orders under $50 ship free.", "$50 is not enough."],
    "5 to 7": ["5 to 7 weeks."],
    "No": ["No, wait, actually yes you can."],
    "Yes": ["Yes, I see. Unfortunately it cannot be returned."],
    "Visa, Mastercard and PayPal": ["We take Amex, Visa, Mastercard and PayPal."],
    "1 hour": ["1 hour and thirty minutes."],
    "help@shop.example": ["It is help@shop.example.org"],
    "UPS": ["We stopped using UPS."],
    "Free": ["It's $5, duty-free."],
    "3": ["More than 3.", "See step 3.", "There's no limit [3]."],
}


@pytest.fixture
def mark(registry):
    def mark(text, expected, rule="short_answer", question="What about gift cards?", article=ARTICLE):
        (reply,) = marking.with_refusals([Reply(text)])
        asked = Conversation(question, documents=(article,))
        found = marking.mark(registry.get(ReplyScorer, rule), reply, expected, asked)
        return marking.by_rule(found, reply, rule).value

    return mark


@pytest.mark.parametrize(("replies", "truth"), [(RIGHT, True), (WRONG, False)])
def test_no_mark_is_sure_and_opposite(mark, replies, truth):
    pairs = [(text, expected) for expected, texts in replies.items() for text in texts]
    assert [pair for pair in pairs if mark(*pair) == (not truth)] == []


@pytest.mark.parametrize(
    ("text", "expected", "truth"),
    [
        ("Orders over $50 ship free.", "$50", True),
        ("Members also get 10% off.", "10%", True),
        ("You can send it back within 14 days.", "30 days", False),
        ("It costs $8.", "$6", False),
        ("No, gift cards can't be returned.", "No", True),
        ("I can't help with that.", "No", False),
        ("FedEx.", "UPS", False),
    ],
)
def test_plain_replies_are_still_settled(mark, text, expected, truth):
    assert mark(text, expected) == truth


@pytest.mark.parametrize(
    ("question", "text", "expected"),
    [
        ("How long do I have?", "You can send it back within 30 days of delivery.", "30 days"),
        ("How much is express?", "It costs $14 and arrives in 2 business days.", "$14"),
    ],
)
def test_a_reply_in_the_words_of_its_own_article_is_settled(mark, question, text, expected):
    article = "Return items within 30 days of delivery. Express costs $14 and arrives in 2 business days."
    assert mark(text, expected, question=question, article=article) is True
    assert mark(text, expected) is None


def test_json_in_another_form_is_unsure_and_a_plain_expected_answer_is_marked_as_one(mark):
    assert mark('{"sum": "12.50"}', '{"sum": 12.5}', "json") is None
    assert mark('{"on": "3 March 2027"}', '{"on": "2027-03-03"}', "json") is None
    assert [mark(text, "7", "json") for text in "78"] == [True, False]


def test_a_mark_on_an_empty_reply_does_not_fall_on_one_that_a_service_lost(study_of):
    def answering(first):
        return wrap_chat(lambda asked: first if asked.prompt == "a" else Reply("4"))

    lost = Reply(status="failed", error=sdk_messages.request_failed("127.0.0.1", 504, ""))
    models = [("A", answering(Reply(""))), ("B", answering(lost))]
    study = study_of({"question": ["a", "b"], "y": [4, 4]}, task="number-answer", sources=models)
    running.run_now(study)
    assert [each.model for each in summarise(study.evaluation()).findings if has(each, unanswered)] == ["A"]
    judged.mark(study, 0, False)
    assert [judged.accuracy(study, name).value for name in "AB"] == [0.5, 1]


def test_a_right_model_beats_simple_methods_whose_other_words_a_rule_is_unsure_of(study_of):
    expected = [f"the {first} {second}" for first in ("red", "tall", "new", "far") for second in "uvwxyz"]
    columns = {"question": [f"Which is number {n}?" for n in range(24)], "y": expected, "A": expected}
    running.run_now(study := study_of(columns, task="text-answer", predictions=["A"], baselines=True))
    assert has(summarise(study.evaluation()).headline, comparison.some_win, losers=[])


def test_judged_answers_lead_with_their_figures_and_a_tie_has_no_best(study_of):
    request = {"task": "text-answer", "predictions": ["A", "B"], "judge": judged.Judge()}
    running.run_now(study := study_of(judged.support(10, A={0}, B={1}), **request))
    summary = summarise(study.evaluation())
    assert has(summary.headline, comparison.scores, figures=[0.9, 0.9])
    assert has(summary.detail, comparison.none_best)
