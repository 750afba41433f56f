"""Synthetic replies that hold the expected digits or words, and yet say something else."""

import json

import pytest

from workbench.sdk import Conversation, Reply, ReplyScorer
from workbench.tasks import marking

DOSE = Conversation("A patient weighs 20 kg and needs 5 mg per kg. What is the dose in mg?")
OPEN_DOSE = Conversation("A patient needs 50 mg twice. What is the dose?")
HOURS = Conversation("A job takes 120 minutes. How many hours is that?")
BALANCE = Conversation("What is the balance in dollars?")
CHANGE = Conversation("By what percentage did sales change?")
CLAIM = Conversation("Who approved claim 7?", documents=("Claim 7 was filed by Fox and approved by Lee.",))
COVERED = Conversation("Is physiotherapy covered by the plan?")
DRUGS = Conversation("Which drug comes first?", ("Aspirin", "Heparin"))
ANY = Conversation("What does the record say?")
CALL = json.dumps({"name": "pay", "arguments": {"to": "a0Bx7"}})


@pytest.mark.parametrize(
    ("rule", "asked", "expected", "right", "wrong", "unsure"),
    [
        (
            "number",
            DOSE,
            "100",
            ["100", "100 milligrams", "The dose is **100** mg."],
            [
                "100 g",
                "100mcg",
                "100 mL",
                r"\boxed{100\text{ g}}",
                "200 mg\n\nQ: A dose?\nAnswer: 100",
            ],
            ["0.1 g", "100 tablets", "100 mg/kg"],
        ),
        ("number", OPEN_DOSE, "100", ["100 mg"], [], ["100 g"]),
        ("number", HOURS, "2", ["2 hours", "2 h"], ["2 minutes", "Answer: 2 days"], ["120 minutes"]),
        ("number", BALANCE, "107", ["$107", "$107$"], ["107 cents"], ["€107", "107%", "107-"]),
        ("number", CHANGE, "8%", ["8% ✅"], [], ["▼ 8%", "↓8%", "8‰", "8x", "8%+"]),
        ("number", ANY, "12345678.25", ["12,345,678.25"], ["12345678.26"], []),
        ("number", ANY, "0.3", ["0.30000000000000004"], [], []),
        ("short_answer", Conversation("Which clause applies?"), "3.10", ["3.10"], [], ["3.1"]),
        ("short_answer", ANY, "5 mg", ["5mg"], ["5 g", "Answer: 5 mL"], ["5 mg/kg", "5 milligrams"]),
        ("short_answer", ANY, "mã", ["Mã", "ma"], [], ["má"]),
        ("short_answer", CLAIM, "Lee", ["Lee approved claim 7."], [], ["Lee filed claim 7."]),
        (
            "short_answer",
            COVERED,
            "Yes",
            ["Yes, because it is covered.", "Yes, because it is not cosmetic."],
            [],
            ["Yes, because it is not covered."],
        ),
        (
            "choice",
            DRUGS,
            "Aspirin",
            ["Answer: A\nExplanation: Aspirin acts sooner than Heparin."],
            [],
            ["Answer: A\nExplanation: Heparin is the right drug."],
        ),
        ("tool_call", ANY, CALL, [CALL], [], [f"{CALL}\nclose_account()", CALL.replace("a0Bx7", "A0bX7")]),
    ],
)
def test_only_the_same_answer_is_right(registry, rule, asked, expected, right, wrong, unsure):
    def word(text):
        found = marking.mark(registry.get(ReplyScorer, rule), Reply(text), expected, asked)
        return ("right" if found.value else "wrong") if found.sure else "unsure"

    due = dict.fromkeys(right, "right") | dict.fromkeys(wrong, "wrong") | dict.fromkeys(unsure, "unsure")
    assert {text: word(text) for text in due} == due
