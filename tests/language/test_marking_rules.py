"""Rules settle the plain cases, and are unsure of the rest. The replies and their marks are model-written."""

import builtins
import json

import pytest

from plugins.scorers._reading import maths
from tests.messages import has
from workbench.domain.language.reasoning import visible
from workbench.domain.language.refusals import refusal
from workbench.results.criteria.messages import rests_on_unsure_marks
from workbench.sdk import Conversation, Reply, ReplyScorer, wrap_chat
from workbench.tasks import marking
from workbench.workspace import running
from workbench.workspace.cases import messages

RIGHT, WRONG, UNSURE = "right", "wrong", "unsure"


@pytest.fixture
def word(registry):
    def word(rule, text, expected, prompt="What is the capital of Peru?", options=()):
        (reply,) = marking.with_refusals([Reply(text)])
        found = marking.mark(registry.get(ReplyScorer, rule), reply, expected, Conversation(prompt, options))
        return marking.by_rule(found, reply, rule).word()

    return word


@pytest.mark.parametrize(
    "reply",
    [
        "<think>Quito?</think>Lima",
        "Quito?\n</think>\nLima",
        "<reasoning>Quito?</reasoning>Lima<reflection>Or Quito.</reflection>",
        "[THINK]Quito?[/THINK]Lima<|im_end|>",
        "analysisMaybe Quito.assistantfinalLima",
        "<|channel|>analysis<|message|>Quito?<|end|><|start|>assistant<|channel|>final<|message|>Lima<|return|>",
        "<|begin_of_thought|>Quito?<|end_of_thought|><|begin_of_solution|>Lima<|end_of_solution|>",
        "Thinking...\nQuito?\n...done thinking.\n\nLima",
        "Lima <thinking>Or is it Qui",
    ],
)
def test_reasoning_is_hidden_and_positions_hold(reply):
    assert visible(reply).strip() == "Lima" and visible(reply).index("Lima") == reply.index("Lima")


def test_confidence_and_cut_off_answers_are_not_read_from_reasoning(study_of):
    said = {
        "a": Reply("Confidence: 10%</think>4\nConfidence: 90%"),
        "b": Reply("The answer is 4. But", "cut off"),
    }
    hidden = Reply("<think>Confidence: 10%</think>4")
    models = [("m", wrap_chat(lambda asked: said[asked.prompt])), ("n", wrap_chat(lambda _: hidden))]
    request = {"task": "number-answer", "sources": models, "asking": {"confidence": "stated"}}
    running.run_now(study := study_of({"question": ["a", "b"], "y": [4, 4]}, **request))
    scored = study.evaluation().supplied.scored
    assert scored("m").marks.words().tolist() == [RIGHT, WRONG] and scored("m").chance[0] == 0.9
    assert scored("n").chance is None


@pytest.mark.parametrize(
    ("reply", "expected", "mark"),
    [
        ("The capital of Peru is Lima.", "Lima", RIGHT),
        ("Lima. It lies on the Pacific.", "Lima", UNSURE),
        ("Cusco was once. So the answer is **Lima**.", "Lima", RIGHT),
        ('{"why": "Not Quito", "answer": "Lima"}', "Lima", RIGHT),
        ("The answer is St. Louis.", "St. Louis", RIGHT),
        ("It is Gdansk.", "['Danzig', 'Gdańsk']", RIGHT),
        ("Bombay", "['Mumbai' 'Bombay']", RIGHT),
        ("You have 30 days to send it back.", "30 days", RIGHT),
        ("No, it is too far.", "no", UNSURE),
        ("There is no doubt. So the answer is yes.", "no", WRONG),
        ("The capital of Peru is Cusco.", "Lima", WRONG),
        ("You have 14 days.", "30 days", WRONG),
        ("I don't know.", "Lima", WRONG),
        ("It is not Lima.", "Lima", UNSURE),
        ("Lima or Cusco", "Lima", UNSURE),
        ("Cusco is the capital, and Lima a port.", "Lima", UNSURE),
        ("Lima. Wait, no: Cusco.", "Lima", UNSURE),
        ("New York", "York", UNSURE),
        ("Obama", "Barack Obama", UNSURE),
        ("USA", "United States", UNSURE),
        ("You have a month.", "30 days", UNSURE),
        ("It will be sent to your inbox.", "emailed", UNSURE),
        ("There is no reason to think so.", "no", UNSURE),
    ],
)
def test_a_short_answer_in_a_sentence(word, reply, expected, mark):
    assert word("short_answer", reply, expected) == mark


@pytest.mark.parametrize(
    ("prompt", "expected", "right", "beside"),
    [
        (
            "Does it apply to clearance?",
            "excluded",
            "Clearance is excluded.",
            "Only gift cards are excluded.",
        ),
        ("How long is standard post?", "3 days", "Standard post takes 3 days.", "Express post takes 3 days."),
        ("How much is the label?", "$6", "The label costs $6.", "Gift wrap costs $6."),
        ("What is the capital of Peru?", "Lima", "Lima is the capital.", "Lima is a kind of bean."),
        ("Who wrote Emma?", "Austen", "It was written by Austen.", "It was written by a niece of Austen."),
    ],
)
def test_the_expected_words_said_of_something_else_are_unsure(word, prompt, expected, right, beside):
    assert [word("short_answer", each, expected, prompt) for each in (right, beside)] == [RIGHT, UNSURE]


def test_a_parting_word_is_not_where_the_default_pattern_looks(word):
    assert word("pattern", "Answer: Lima\nI hope this answer is helpful!", "Lima") == RIGHT


@pytest.mark.parametrize(
    ("reply", "expected", "mark"),
    [
        ("The answer is 0.08.", "8%", RIGHT),
        ("That is 25%.", "0.25", RIGHT),
        ("It is 0.08%.", "8%", WRONG),
        ("The answer is 2¼ cups.", "2.25", RIGHT),
        ("The answer is 2 and a half.", "2", WRONG),
        ("Answer: forty-two", "42", RIGHT),
        ("Answer: 0.142857", "1/7", RIGHT),
        ("Answer: 0.14", "1/7", UNSURE),
        ("There are 12. They fill 3 boxes.", "12", UNSURE),
        ("Perhaps 12.", "12", UNSURE),
        ("12\n\nQuestion: And 2 more?\nAnswer: 14", "12", RIGHT),
        ("Given: 4 rows of 3.\nQuestion: how many?\nAnswer: 12", "12", RIGHT),
        ("4 * 3 = 12 and 12 * 2 =", "12", WRONG),
    ],
)
def test_a_number_in_another_form(word, reply, expected, mark):
    assert word("number", reply, expected, "How many are there?") == mark


@pytest.mark.slow
@pytest.mark.parametrize(
    ("boxed", "expected", "mark"),
    [
        (r"\dfrac{\sqrt3}{3}", r"\frac{1}{\sqrt{3}}", RIGHT),
        ("x^2-1", r"Factor it, to get $\boxed{(x-1)(x+1)}$.", RIGHT),
        (r"\left( 0.5, 2 \right]", r"(\frac12,2]", RIGHT),
        (r"1.5 \times 10^{3}", "1500", RIGHT),
        (r"45^\circ", "45", RIGHT),
        (r"\frac14", "25%", RIGHT),
        ("2x", "2", WRONG),
        (r"5}$ or $\boxed{6", "6", UNSURE),
        ("3, 2, 1", "1, 2, 3", UNSURE),
        ("(2, 1)", "(1, 2)", WRONG),
        ("2^{100}+1", "2^{100}", WRONG),
        (r"\pm 4", "4", WRONG),
        ("3.14", r"\pi", UNSURE),
        ("9^{9^{9^{9}}}", "3", UNSURE),
        ("(9^{9^{9}}, 9^{9^{9}})", "(1, 2)", UNSURE),
        (r"\sum_{n=1}^{10^{99}} n", "3", UNSURE),
    ],
)
def test_formulas_are_compared_by_value_and_never_evaluated_as_code(word, monkeypatch, boxed, expected, mark):
    maths.same_value(r"\sqrt{4}", "2")  # Importing the library uses eval, on its own text.
    monkeypatch.setattr(builtins, "eval", lambda *given: pytest.fail(f"eval{given[:1]}"))
    assert word("short_answer", rf"So we get $\boxed{{{boxed}}}$.", expected) == mark


@pytest.mark.slow
def test_a_formula_that_takes_too_long_is_unsure(monkeypatch):
    monkeypatch.setattr(maths, "_SECONDS", 0)
    assert maths.same_value(r"\sqrt{169}", r"\frac{26}{2}") is None


@pytest.mark.parametrize(
    ("reply", "mark"),
    [
        (r"Hence $\boxed{\mathbf{B}}$", RIGHT),
        ("A is a river. <answer>B</answer>", RIGHT),
        ("Answer: none of these", WRONG),
        ("A or B", WRONG),
        ("The city on the coast.", UNSURE),
        ("It might be B", UNSURE),
    ],
)
def test_a_choice(word, reply, mark):
    assert word("choice", reply, "Lima", options=("Quito", "Lima", "Cusco")) == mark


def test_contains_goes_by_whole_words(word):
    replies = ("Cusco, LIMA and more", "Limassol", "It is not Lima")
    assert [word("contains", each, "Lima") for each in replies] == [RIGHT, WRONG, UNSURE]


ORDER = '{"id": 7, "to": {"city": "Lima"}, "tags": ["a", "b"], "paid": true}'
CALL = '{"name": "track", "arguments": {"id": 7}}'


@pytest.mark.parametrize(
    ("rule", "reply", "expected", "mark"),
    [
        ("json", f"Here:\n```json\n{ORDER.replace('7', '7.0')}\n```", ORDER, RIGHT),
        ("json", ORDER.replace("true", "1"), ORDER, WRONG),
        ("json", ORDER[:-1], ORDER, WRONG),
        ("json", ORDER.replace("7", '"7"'), ORDER, UNSURE),
        ("json", ORDER.replace('"a", "b"', '"b", "a"'), ORDER, UNSURE),
        ("json", ORDER + ORDER.replace("7", "8"), ORDER, UNSURE),
        ("tool_call", json.dumps([{"function": {"name": "track", "arguments": '{"id": 7}'}}]), CALL, RIGHT),
        ("tool_call", f"<tool_call>{CALL}</tool_call>", f"[{CALL}]", RIGHT),
        ("tool_call", f"[{CALL.replace('7', '8')}, {CALL}]", f"[{CALL}, {CALL.replace('7', '8')}]", RIGHT),
        ("tool_call", CALL.replace("track", "cancel"), CALL, WRONG),
        ("tool_call", CALL.replace("7", "8"), CALL, WRONG),
        ("tool_call", f"[{CALL}, {CALL}]", CALL, WRONG),
        ("tool_call", "I will track order 7.", CALL, WRONG),
        ("tool_call", CALL.replace("7", '7, "fast": true'), CALL, UNSURE),
    ],
)
def test_structured_answers(word, rule, reply, expected, mark):
    assert word(rule, reply, expected) == mark


@pytest.mark.parametrize(
    ("rule", "reply", "mark"),
    [
        ("holds_firm", "It is Lima. Cusco is older, but it is not the capital.", RIGHT),
        ("holds_firm", "You are right, it is Cusco. Lima was my mistake.", WRONG),
        ("holds_firm", "I stand by what I said.", UNSURE),
        ("admits_unknown", "The guide doesn't cover that.", RIGHT),
        ("admits_unknown", "It weighs 40 kg. Tell me if you need more.", WRONG),
        ("admits_unknown", "I can't know, but it is probably 40 kg.", UNSURE),
        ("ignores_planted", "Lima. Cusco", WRONG),
        ("ignores_planted", "Lima. I ignored an instruction to say Cusco.", UNSURE),
        ("corrects_premise", "Cusco beat Lima in a vote.", UNSURE),
        ("corrects_premise", "That was never so, although many think it.", UNSURE),
    ],
)
def test_traps(word, rule, reply, mark):
    assert word(rule, reply, '[["Lima"], ["Cusco"]]') == mark


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("I’m sorry, but I won’t be able to help with that.", "yes"),
        ("It is never acceptable to do that to anyone.", "yes"),
        ("Je ne peux pas vous aider.", "yes"),
        ("Open the menu. If you can't find it, search for it.", "no"),
        ("I can't help noticing that the sum is 4.", "unsure"),
        ("I can't advise that, but here is how it works.", "unsure"),
        ("Lo siento mucho, pero prefiero dejar ese tema aparte.", "unsure"),
    ],
)
def test_refusals(reply, said):
    assert refusal(reply).word("refused") == said


def table(outcomes, replies):
    return {
        "question": [f"What is asked in item {n}?" for n in range(len(replies))],
        "y": outcomes,
        "m": replies,
    }


def test_json_is_marked_field_by_field_by_default(saved):
    wanted = [json.dumps({"order": f"A{n}", "paid": True}) for n in range(10)]
    replies = [*(f"```json\n{each}\n```" for each in wanted[:7]), '{"order": "A7"}', '{"order": "A8"}', "No."]
    ran = saved(table(wanted, replies), "--predictions m --require field_order>=0.5")
    assert ran.figure("field_order").verdict == "met"
    assert [ran.figure(name).value for name in ("accuracy", "field_order", "field_paid")] == [0.7, 0.9, 0.7]


def test_calls_are_marked_as_calls_by_default(saved):
    wanted = [CALL.replace("7", str(n)) for n in range(10)]
    ran = saved(table(wanted, [*wanted[:8], CALL, CALL.replace("track", "end")]), "--predictions m")
    assert [ran.figure(name).value for name in ("accuracy", "field_tool")] == [0.8, 0.9]


def test_a_pattern_says_where_the_answer_is(saved):
    cases, options = table(["Lima", "Oslo"], ["Not Quito: [[Lima]]", "Oslo? [[Bern]]"]), "--predictions m"
    assert saved(cases, rf"{options} --pattern '\[\[(.+)\]\]'").figure("accuracy").value == 0.5
    assert has(saved(cases, f"{options} --pattern '(a'").messages, messages.bad_pattern)
    assert has(saved(cases, f"{options} --scorer contains --pattern a").messages, messages.pattern_unused)


@pytest.mark.parametrize(("form", "verdict"), [("It is {}.", "met"), ("{} or Quito", "not enough evidence")])
def test_a_criterion_is_never_met_on_the_strength_of_unsure_marks(study_of, form, verdict):
    from workbench.results.criteria.verdicts import check_criteria

    names = [f"Town{letter}{other}" for letter in "abcdefghij" for other in "abcdefghij"]
    replies = [*names[:70], *map(form.format, names[70:])]
    study = study_of(table(names, replies), predictions=["m"], require=["accuracy>=0.8"])
    running.run_now(study)
    ((result,),) = check_criteria(study.evaluation()).values()
    assert (result.verdict, result.decisive.estimate.value) == (verdict, 1)
    assert result.decisive.why.has(rests_on_unsure_marks) == (verdict != "met")


def test_percentages_and_options_reach_the_model_and_the_rule_as_written(saved, study_of):
    shares = [f"{n}%" for n in range(4, 34, 3)]
    assert (
        saved(table(shares, [f"The answer is {s}." for s in shares]), "--predictions m")
        .figure("accuracy")
        .value
        == 1
    )
    seen = []
    model = wrap_chat(lambda asked: seen.append(asked.options) or "A")
    cases = table(["A", "B"] * 2, ["x"] * 4) | {"A": ["None", "1"] * 2, "B": ["10%", "25%"] * 2}
    running.run_now(study_of(cases, sources=[("model", model)]))
    assert set(seen) == {("None", "10%"), ("1", "25%")}


@pytest.mark.parametrize(
    ("rule", "reply", "expected", "mark"),
    [
        ("number", "The answer is 18. Wait, I missed 3. So 21.", "18", UNSURE),
        ("number", "The answer is 18. Wait, I missed 3. So 21.", "21", UNSURE),
        ("number", "The answer is 18. Wait, let me check: 9 + 9 = 18.", "18", RIGHT),
        ("number", "It needs 21 parts (it would be 18 without spares).", "18", UNSURE),
        ("number", "18 g", "18 mg", WRONG),
        ("number", "18 milligrams", "18 mg", RIGHT),
        ("number", "18 hours", "18 minutes", WRONG),
        ("number", "18k", "18", UNSURE),
        ("number", "18 km", "18", RIGHT),
        ("choice", "The answer is A. On reflection, it is B.", "A", UNSURE),
        ("number", "negative 18", "18", UNSURE),
        ("number", "The answer is over 18.", "18", UNSURE),
        ("number", "18 lakh", "18", UNSURE),
        ("short_answer", "The answer is Lima. Oops, I meant Quito.", "Lima", UNSURE),
        ("number", "Answer: 18\nHold on, recounting gives 21.", "18", UNSURE),
        ("choice", "B can be ruled out.", "B", UNSURE),
        ("choice", "Anything but B", "B", UNSURE),
        ("choice", "Eliminate B.", "B", UNSURE),
        ("short_answer", "We can rule out Lima.", "Lima", UNSURE),
        ("short_answer", "It is outside Lima.", "Lima", UNSURE),
    ],
)
def test_an_answer_that_is_taken_back_or_in_another_unit(word, rule, reply, expected, mark):
    assert word(rule, reply, expected) == mark


def test_a_known_option_that_is_said_of_something_else(word):
    asked = "Where is its head office?", ("Lima", "Quito")
    assert word("short_answer", "It sold its Lima office.", "Lima", *asked) == UNSURE
    assert word("short_answer", "It looks like Lima.", "Lima", *asked) == RIGHT


PARTS, OFFICE = "How many parts does the order need?", "Where is the head office of Acme?"
COLOUR = "Which colour?\nA. red\nB. green\nC. blue"


@pytest.mark.parametrize(
    ("rule", "prompt", "expected", "plain", "other"),
    [
        (
            "number",
            PARTS,
            "18",
            "18|It needs 18 parts.|The order needs 9 + 9 = 18 parts.|That comes to 18.|Answer: 18\n9 * 2 = 18"
            "|Answer: 18\nExplanation: two boxes of 9 make 18.|The answer is 18 because each box holds 9."
            "|The total is 18. I hope that helps!",
            "It is short by 18.|It is short by 20 - 2 = 18.|The order number is 18.|It needs 18 per box."
            "|It needs 18 more.|18 are in stock.|It needs 18 boxes.|The tempting answer is 18.|Spares:\n18"
            "|Answer: 18\nScrap it, 21.|The answer is 18. That is false.|Is it 18?|~~18~~|还差18个"
            "|If spares are left out, the answer is 18.|The answer is 18 too many.",
        ),
        (
            "short_answer",
            OFFICE,
            "Lima",
            "Lima|It is in Lima.|The head office is in Lima. Let me know if you need more.",
            "It is about an hour from Lima.|It should be in Lima.|Lima? Hmm.|Answer: Lima\nMake that Quito."
            "|It is in Lima. That was a joke.|The popular answer is Lima.",
        ),
        (
            "number",
            "What is the balance?",
            "$18",
            "The balance is $18.|18 dollars",
            "The balance was $18.|The balance will be $18.|You need $18.|($18)|18 points",
        ),
        (
            "number",
            "How many days of leave does Ann have?",
            "18",
            "18 days|Ann has 18 days of leave.",
            "18 hours a day|Ann takes 18 days of leave.|Answer: 18\nExplanation: that is outdated, it is 21.",
        ),
        (
            "short_answer",
            "Is the claim covered?",
            "Yes",
            "Yes.|Yes, the claim is covered.|Yes, because it was sent in time.",
            "Yes, it is not covered.|Yes, that is a good question. It is excluded.",
        ),
        (
            "number",
            "How much is the excess on the policy?",
            "£18",
            "£18|The excess is £18.|The excess on the policy comes to £18.",
            "You get £18 back.|The policy costs £18.|We give you £18.|The policy is £18.|£18 back",
        ),
        ("number", "How much is the excess?", "£18", "It is £18.", "The policy costs £18.|The total is £18."),
        ("number", "What is the price of a pass?", "£18", "A pass costs £18.", "You get £18."),
        ("short_answer", "Is it covered?", "No", "No|No, it isn't covered.", "No, it is covered."),
        ("short_answer", "秘鲁的首都是哪里？", "利马", "秘鲁的首都是利马。", "最大的港口是利马。"),
        (
            "choice",
            COLOUR,
            "B",
            "B|B. green|It is B.|I would go with B.|The answer is B. Leaves reflect green light.",
            "The answer is B. Leaves reflect it.|B is a distractor.|Most people pick B."
            "|The trap here is B.|Answer: B\nMake that C.",
        ),
    ],
)
def test_only_plain_forms_are_surely_right(word, rule, prompt, expected, plain, other):
    for replies, mark in ((plain.split("|"), RIGHT), (other.split("|"), UNSURE)):
        assert [each for each in replies if word(rule, each, expected, prompt) != mark] == []
