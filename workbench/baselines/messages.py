"""What a baseline learnt, why it cannot be fitted, or why a typed rule cannot be read."""

from collections.abc import Sequence

from workbench.domain.message import Private, note, problem
from workbench.domain.wording import listed, quoted

_EXAMPLE = "Write it like “amount over 10,000 and home is Rents means refuse, otherwise approve”."


@note
def tree_leaf(conditions: Sequence[str], answer: str) -> str:
    return f"If {' and '.join(conditions)}: {answer}" if conditions else f"Always {answer}"


@problem
def training_lacks_columns(columns: Sequence[str | None]) -> str:
    return f"The training file lacks the columns {listed(map(quoted, columns))}."


@problem
def not_a_number(typed: str, column: str | None) -> str:
    """With no column, it is the rule's answer."""
    subject = "The answer" if column is None else quoted(column)
    return f"{subject} needs a plain number, such as 10,000 or 0.35, not {quoted(typed)}."


@problem
def no_input_column(condition: str, known: Sequence[str]) -> str:
    columns = listed(map(quoted, known), most=15) or "none"
    return f"{quoted(condition)} does not start with an input column. Those are: {columns}."


@problem
def range_reversed(condition: str) -> str:
    return f"No case can meet {quoted(condition)}. Put the lower number first."


@problem
def incomplete_condition(condition: str) -> str:
    return f"{quoted(condition)} is not a whole condition. {_EXAMPLE}"


@problem
def column_not_numeric(column: str) -> str:
    return f"{quoted(column)} does not hold numbers, so it cannot be over or under one."


@problem
def unknown_value(typed: str, column: str, held: Private[Sequence[str]]) -> str:
    holds = "" if held is None else f" It holds {listed(map(quoted, held), most=8)}."
    return f"No case has {quoted(typed)} as its {column}.{holds}"


@problem
def never_contained(typed: str, column: str) -> str:
    return (
        f"No case has {quoted(typed)} in its {column}. For several words, name the column each time: "
        f"{quoted(f'{column} contains … or {column} contains …')}."
    )


@problem
def unknown_outcome(typed: str, outcomes: Sequence[str]) -> str:
    known = listed(map(quoted, outcomes), most=12, last="or")
    return f"The rule must answer with one of the outcomes, {known}, not {quoted(typed)}."


@problem
def incomplete_branch(branch: str) -> str:
    return f"{quoted(branch)} needs a condition, the word “means”, and an answer. {_EXAMPLE}"


@problem
def no_condition() -> str:
    return f"The rule has no condition. {_EXAMPLE}"


@problem
def no_otherwise() -> str:
    return "Say what the rule answers for all other cases: end it with “otherwise” and an answer."


@note
def within_fitting_noise() -> str:
    return "Its answers are as near the linear model’s as another fit of that would be."


@note
def no_series() -> str:
    return "These cases are no series in time."
