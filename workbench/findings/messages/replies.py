"""How a language model's replies ended, how they were marked, and where its confidence comes from."""

from collections.abc import Mapping, Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Private, caution, note
from workbench.domain.number_format import shown_estimate
from workbench.domain.wording import counted, listed, quoted, shortened
from workbench.tasks.language import UNREADABLE

BAD_ENDINGS = {
    "failed": "never came",
    "cut off": "cut off at the length limit",
    "empty": "empty",
    "refused": "refused",
    UNREADABLE: "gave no answer that could be read",
}


@caution
def bad_endings(model: str, replies: int, counts: Mapping[str, int]) -> str:
    parts = listed(f"{count:,} {BAD_ENDINGS[status]}" for status, count in counts.items())
    return f"{model}, of {counted(replies, 'reply', 'replies')}: {parts}."


@note
def allow_longer_replies() -> str:
    return "Allowing longer replies in its settings may raise its score."


@caution
def marks_unsure(model: str, count: int, replies: int) -> str:
    return (
        f"{count:,} of the {replies:,} marks of {model} are unsure, which widens its ranges. "
        "Settle them under Answers, or let a judge."
    )


@note
def marked_by_log() -> str:
    return "What counts as right: the log’s own scores."


@note
def word_overlap() -> str:
    return "Word overlap with the references is given, but does not show that an answer is right."


@note
def marking_rule(rule: str, explanation: str) -> str:
    return f"What counts as right: {explanation or rule}"


@note
def columns_shown(columns: Sequence[str], first_prompt: Private[str]) -> str:
    text = f"Language models were shown only {listed(map(quoted, columns), most=20)}."
    if first_prompt is None:
        return text
    return f"{text} The first case was asked as: {quoted(shortened(first_prompt, 600))}"


@note
def confidence_source(model: str, source: str) -> str:
    return f"{model}’s confidence is taken from {source}."


@note
def price(model: str, per_thousand: Estimate) -> str:
    return (
        f"At the prices entered, {model} costs {shown_estimate(per_thousand, 'amount')} per thousand cases."
    )
