"""Notes on the figures of language scenarios, and on what replies cost."""

from workbench.domain.message import caution, note
from workbench.domain.wording import counted


@note
def not_marked() -> str:
    return "Its answers are not marked right or wrong."


@caution
def unreadable_replies(count: int, left_out: bool) -> str:
    missing = counted(count, "missing or unreadable reply", "missing or unreadable replies")
    return f"Leaves out {missing}." if left_out else f"Counts {missing} as failing."


@note
def no_language_column() -> str:
    return "Choose the column that holds each case’s language."


@note
def no_model() -> str:
    return "There is no model."


@caution
def unpaired_items() -> str:
    return "These are different items, so the gap may come from the items rather than the language."


@note
def language_unknown() -> str:
    return "The language of these replies cannot be told."


@note
def minus_language(language: str) -> str:
    return f"Minus {language}."


@note
def no_prices() -> str:
    return "No prices are entered for it."


@note
def no_token_counts() -> str:
    return "It does not report how many tokens it used."


@note
def no_token_rate() -> str:
    return "It does not report its tokens."


@note
def wrote_no_replies() -> str:
    return "It did not write replies in this run."
