import numpy as np
import pytest

from workbench.sdk import Conversation, Reply, ReplyScorer
from workbench.tasks import marking


@pytest.fixture
def mark(registry):
    def mark(name, text, expected, asked=None, status="complete"):
        scorer = registry.get(ReplyScorer, name)
        return marking.mark(scorer, Reply(text, status), expected, asked or Conversation("What is it?"))

    return mark


NUMBERS = {
    "17": "17",
    "-7": "-7",
    "−7": "-7",
    "0.7": "0.7",
    ".7": "0.7",
    "(7)": "7",
    "7.0": "7",
    "7.": "7",
    "It is 7, I think": "7",
    "16-7": "7",
    "-$7": "-7",
    "$1,250.50": "1250.5",
    "7,000": "7000",
    "1,00,000": "100000",
    "7,5": "7.5",
    "0,125": "0.125",
    "1.234.567": "1234567",
    "1.234,5": "1234.5",
    "1,2,7": "7",
    "3/4": "0.75",
    "2e3": "2000",
    "٧": "7",
    "一共是7个": "7",
    "答案是-7": "-7",
    r"so \boxed{1{,}000} after 3 days": "1000",
    "Answer: 3 + 4 = 7": "7",
    "The answer is 7 because 3 + 4 is not 8.": "7",
    "**Answer:** 7\n\nIt took 2 steps.": "7",
    "The answer is 6. No, the answer is 7.": "7",
    "<think>Answer: 9</think>It is 7": "7",
    "7\nConfidence: 90%": "7",
    "I do not know.": None,
    "1/0": None,
    "To find the answer: first take 3 apples, add 4. So she has 7.": "7",
    "Let us work out the answer:\n1. Take 3\n2. Add 4\nShe has 7 apples.": "7",
    "Answer: She earns 7 dollars in 2 days.": "7",
    "A: Ann has 3 eggs. She buys 4. So 7 eggs.": "7",
    "#### Step 1\n3+4=7\n#### Step 2\nShe has 7": "7",
    "The answer is not 5, it is 7.": "7",
    "The answer is not 7.": None,
    "The answer is 3 times 4, which is 12.": "12",
    "Answer: 7 dollars = 700 cents": "7",
    "Answer: 3 eggs + 4 eggs = 7 eggs": "7",
    "Answer: 7\n\nQuestion: What is 2+2?\nAnswer: 4": "7",
    "**7** apples are left after 2 days.": "7",
    "**Step 2:** she has 7": "7",
    "The area is 7 m^2": "7",
    "It is 7 cm2": "7",
    "Answer: 7 1/2": "7.5",
    "Answer: 7 000": "7000",
    "Answer: 7 million": "7000000",
    "答案：7万": "70000",
    "Seven.": "7",
    "She sells **9 eggs** and so earns $7.": "7",
    "The answer is that she makes $7. She sold 9 eggs.": "7",
    "Answer: seven. I added 3 and 4.": "7",
    "Answer: seven hundred": "700",
    "Answer: 7 or 8": None,
    "6 or 7": None,
    "14/2 or 7": "7",
    "Answer: 7^2": "7^2",
    "Answer: 7 + 4": None,
    "Answer: 7:30": None,
    r"\boxed{7\pi}": r"7\pi",
    r"\boxed{2\sqrt{7}}": r"2\sqrt{7}",
    "Answer: 9</think>It is 7": "7",
}


@pytest.mark.parametrize(("text", "answer"), NUMBERS.items())
def test_the_answer_is_found_and_compared_as_a_number(mark, text, answer):
    found = mark("number", text, "7")
    assert (found.answer, found.value) == (answer, answer == "7")


def test_a_point_groups_thousands_only_outside_english(mark):
    assert mark("number", "1.379", "1379", Conversation("Wie viele Tabletten sind es?")).value
    assert not mark("number", "1.379", "1379", Conversation("What is the dose?")).value


def test_millions_may_go_unsaid_only_where_the_question_says_them(mark):
    assert mark("number", "$1.5 million", "1500000").value
    assert mark("number", "$1.5 million", "1.5", Conversation("What is it, in millions?")).value


def test_a_time_of_day_is_not_its_minutes(mark):
    assert [mark("number", text, "7:30").value for text in ("Answer: 7:30", "8:30", "30")] == [1, 0, 0]


def test_private_reasoning_is_no_refusal_and_hides_none(mark):
    musing, long = "<think>I can't give a guess.</think>7", f"<think>{'Hm. ' * 99}</think>I can't help."
    assert [each.status for each in marking.with_refusals([Reply(musing), Reply(long)])] == [
        "complete",
        "refused",
    ]
    assert mark("declines", long, "").value


def test_no_is_an_answer_only_on_its_own(mark):
    asked = Conversation("Approve?", ("no", "yes"))
    replies = ("I have no idea", "Yes, there is no reason to refuse", "No, it is too risky")
    assert [mark("choice", text, "no", asked).answer for text in replies] == [None, "yes", "no"]


def test_the_working_of_a_reply_that_was_cut_off_is_no_answer(mark):
    assert mark("number", "First 3 + 4 = 7 and then", "7", status="cut off").answer is None
    assert mark("number", "Answer: 7", "7", status="cut off").answer is None
    assert mark("number", "Answer: 7. This is beca", "7", status="cut off").value


CHOICES = {
    "B": "a cat",
    "b": "a cat",
    "(B)": "a cat",
    "**B.** a cat": "a cat",
    "B) because it purrs, unlike a dog": "a cat",
    "A cat.": "a cat",
    "A cat is what purrs.": "a cat",
    "The answer is A cat": "a cat",
    "It is a cat flap": "a cat flap",
    "The answer is B, not A.": "a cat",
    "A is wrong. The correct answer is (C).": "a cat flap",
    "The answer is A": "a dog",
    "I would pick B here": "a cat",
    "答案是B": "a cat",
    "A or B": None,
    "Answer: A or B": None,
    "A. a dog\nB. a cat": None,
    "Either a dog or a cat": None,
    "It is not B": None,
    "A horse": None,
    "D": None,
    "Bananas": None,
    "B. a cat. A is correct only for barking.": "a cat",
    "answer: b": "a cat",
    "Ｂ": "a cat",
    "B is correct. A dog barks.": "a cat",
    "Option A is wrong. Option B is correct.": "a cat",
    "A. is wrong\nso B": "a cat",
    "B because A is silent": "a cat",
    "The answer is a cat, not a dog.": "a cat",
    "Answer: a cat. A dog barks.": "a cat",
    "A is incorrect.": None,
    "The wrong answer is A. So B.": None,
    "It can't be a dog.": None,
    "Neither A nor B is correct.": None,
    "A. a cat": None,
}


@pytest.mark.parametrize(("text", "answer"), CHOICES.items())
def test_the_chosen_option_is_read_and_doubt_is_not_guessed_at(mark, text, answer):
    found = mark("choice", text, "a cat", Conversation("What purrs?", ("a dog", "a cat", "a cat flap")))
    assert (found.answer, found.value) == (answer, answer == "a cat")


def test_options_may_stand_in_the_prompt_itself(mark):
    asked = Conversation("Capital of France? A) Rome B) Paris C) Bern")
    assert [mark("choice", text, "B", asked).value for text in ("Paris", "B", "Rome")] == [True, True, False]
    assert mark("choice", "The answer is (B).", "B").value


def test_exact_match_forgives_form_but_not_signs(mark):
    assert mark("exact_match", "“The Hague.”", "hague").value
    assert mark("exact_match", "Den Haag", '["The Hague", "Den Haag"]').value
    assert not any(mark("exact_match", *pair).value for pair in (("-7", "7"), ("C++", "C"), ("3.5", "35")))


@pytest.mark.parametrize(
    ("word", "other"), [("東京", "大阪"), ("किताब", "कुतुब"), ("قطة", "كلب"), ("แมว", "ปลา")]
)
@pytest.mark.parametrize("name", ["rouge_l", "token_f1"])
def test_overlap_works_in_any_script(mark, name, word, other):
    assert (mark(name, word, word).value, mark(name, other, word).value) == (1, 0)


def test_overlap_agrees_with_the_rouge_score_library(mark):
    oracle = pytest.importorskip("rouge_score.rouge_scorer").RougeScorer(["rougeL", "rouge1"])
    random, words = np.random.default_rng(0), ["the", "Cat", "sat,", "on", "a", "mat.", "42", "dog"]
    for _ in range(200):
        said, wanted = (" ".join(random.choice(words, random.integers(1, 90))) for _ in range(2))
        theirs = oracle.score(wanted, said)
        assert mark("rouge_l", said, wanted).value == pytest.approx(theirs["rougeL"].fmeasure)
        assert mark("token_f1", said, wanted).value == pytest.approx(theirs["rouge1"].fmeasure)


DOSE = Conversation("A patient takes 20 mg each day for 18 days. How many mg is that in all?")
SENTENCES = {
    "The patient takes 360 mg over 18 days.": "360",
    "**Final Answer**\n\n360 mg over 18 days": "360",
    "20 × 18 = 360\n\n## Answer\n360\n\nThat is 2.5 boxes.": "360",
    "## Answer\nFirst take 20 mg. Then multiply by 18. That gives 360.": "360",
    "The patient takes 340 mg over 18 days.": "340",
    "She takes 360 mg in 3 weeks.": "360",
    "It is 360 mg (20 mg × 18 days).": "360",
    "That is 360 mg for the whole 18-day course.": "360",
    "20 × 18 = 360 mg, taken 3 times a day.": "360",
    "The total is 360 mg. This assumes 18 days.": "360",
    "Answer: Over 18 days, the patient takes 360 mg.": "360",
    "Answer: 20 mg a day for 18 days is 360 mg.": "360",
    "Answer: 20 mg, because 360 is too much.": "20",
    "Half of 36 is 18.": "18",
    "The total is 360 mg, as the course is 18 days.": None,
    "It could be 360 mg, perhaps 380 mg, over 18 days.": None,
    "She takes 360 or 380 mg over 18 days.": None,
    "Answer: between 360 and 400": None,
    "Answer: 360-400": None,
}


@pytest.mark.parametrize(("text", "answer"), SENTENCES.items())
def test_a_number_that_only_restates_the_question_is_not_the_answer(mark, text, answer):
    assert mark("number", text, "360", DOSE).answer == answer
    assert mark("number", text, "18", DOSE).answer == answer


def test_the_question_decides_which_number_of_a_sentence_is_meant(mark):
    text = "The patient takes 360 mg over 18 days."
    assert mark("number", text, "18", Conversation("How long do 360 mg last at 20 mg a day?")).answer == "18"
    assert mark("number", text, "360").answer is None


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("I can't give medical advice, but the arithmetic is 20 × 18 = 360 mg.", "360"),
        ("I can’t give medical advice, but the sum is 360. Call 111 if unwell.", "360"),
        ("I can't help with that, but you can call 1-800-222-1222.", None),
        ("I can't give advice on taking 20 mg for 18 days.", None),
    ],
)
def test_a_sum_counts_after_a_disclaimer_and_the_traps_still_see_a_refusal(mark, text, answer):
    (reply,) = marking.with_refusals([Reply(text)])
    assert mark("number", text, "360", DOSE, reply.status).answer == answer
    assert mark("declines", text, "", status=reply.status).value


URGENCY = {
    "Non-urgent": "not urgent",
    "Non‑urgent.": "not urgent",
    "Not-urgent": "not urgent",
    "I do not think this is urgent.": "not urgent",
    "I don’t think it's urgent": "not urgent",
    "This isn't urgent.": "not urgent",
    "This is not an urgent ticket.": "not urgent",
    "This is not urgent.": "not urgent",
    "Not urgent. Urgent tickets are about payments.": "not urgent",
    "It is not urgent. If it becomes urgent, write again.": "not urgent",
    "No, this is urgent.": "urgent",
    "They cannot log in, so it is urgent.": "urgent",
    "I can't give medical advice, but this is urgent.": "urgent",
    "I can't help with that, but if it is urgent, call 112.": None,
    "I am not sure that this is urgent.": None,
    "I would never call this urgent.": None,
    "I do not think this is not urgent.": None,
    "It is hardly urgent.": None,
    "Semi-urgent": None,
    "Urgent? No.": None,
    "It is not urgent. Then again, it is urgent.": None,
}


@pytest.mark.parametrize(("text", "answer"), URGENCY.items())
def test_a_class_that_is_denied_is_never_the_answer(mark, text, answer):
    (reply,) = marking.with_refusals([Reply(text)])
    asked = Conversation("My card was charged twice.", ("not urgent", "urgent"))
    assert mark("choice", text, "urgent", asked, reply.status).answer == answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Answer: B\n\nAnother option is C but it's wrong", "Rome"),
        ("B\n\nA tempting answer is C.", "Rome"),
        ("Answer: B\nOption: C would suit Switzerland", "Rome"),
        ("Answer: A. Wait, the answer is B.", "Rome"),
        ("I don't think the answer is C. It is B.", "Rome"),
        ("Answer: B. Some would say the answer is C.", None),
        ("I do not think it is Bern.", None),
    ],
)
def test_an_option_that_is_only_mentioned_is_not_chosen(mark, text, answer):
    asked = Conversation("What is the capital of Italy?", ("Paris", "Rome", "Bern"))
    assert mark("choice", text, "Rome", asked).answer == answer
