"""What is said about the cases and the roles of their columns."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, problem
from workbench.domain.wording import listed, quoted


def _quoted(values: Sequence[str] | None) -> str:
    return listed(map(quoted, (None,) if values is None else values))


@problem
def new_cases_lack_columns(file: str, columns: Sequence[str]) -> str:
    return f"{quoted(file)} lacks {listed(map(quoted, columns))}, which the study needs."


@problem
def new_cases_lack_positive(file: str, positive: str | None) -> str:
    return f"No case in {quoted(file)} has the outcome {quoted(positive)}, which counts as yes."


@problem
def not_renamed(old: str, new: str) -> str:
    return f"{quoted(old)} cannot now be {quoted(new)}: one must be last time’s column, and one a new one."


@problem
def outcome_as_group(column: str) -> str:
    return f"{quoted(column)} is the true outcome, so it cannot also be a group."


@problem
def bands_need_numbers(column: str) -> str:
    return f"{quoted(column)} does not hold numbers, so it cannot be cut into bands."


@problem
def too_many_groups(column: str, count: int, most: int) -> str:
    return (
        f"{quoted(column)} has {count:,} different values, too many to compare as groups. The most is {most}."
    )


@problem
def bands_unclear(typed: str) -> str:
    return f"{quoted(typed)} is unclear. Write numbers without commas in them, as in 2500, 7500.5."


@problem
def bands_not_rising(typed: str) -> str:
    return (
        f"{quoted(typed)} is not a rising list of numbers. Give where each band starts, such as 30, 45, 60."
    )


@problem
def no_numbers(column: str) -> str:
    return f"{quoted(column)} holds no numbers."


@problem
def holds_numbers(column: str, kind: str) -> str:
    return f"{quoted(column)} holds numbers, not {kind}s."


@problem
def no_shared_ids(file: str) -> str:
    return f"{quoted(file)} and the cases share no column of ids, so their rows cannot be matched."


@problem
def training_unsuited() -> str:
    return "A training file serves only studies whose outcomes are classes or quantities."


@problem
def training_lacks_columns(file: str, columns: Sequence[str]) -> str:
    return (
        f"The training file {quoted(file)} lacks the columns {listed(map(quoted, columns))}. "
        "If they are no inputs, ignore them or add them as models, and then give the training file."
    )


@problem
def training_outcomes_differ(training: Private[Sequence[str]], cases: Private[Sequence[str]]) -> str:
    return (
        f"The training file's outcomes are {_quoted(training)}, "
        f"but those of the cases are {_quoted(cases)}. They must be spelt alike."
    )


@problem
def unknown_scorer(scorer: str, task: str, known: Sequence[str]) -> str:
    return f"{quoted(scorer)} is not a rule for the task {task}, which has {listed(known) or 'none'}."


@problem
def options_need_choice() -> str:
    return "Only the task choice has options."


@problem
def answer_under_marking(asked: Message) -> str:
    return f"{asked} That is under Prompt and marking."


@problem
def no_such_question(key: str, near: Sequence[str]) -> str:
    meant = f" Did you mean {listed(map(quoted, near), last='or')}?" if near else ""
    return f"No question of this study has the key {quoted(key)}.{meant}"


@problem
def no_such_answer(answer: str, question: Message) -> str:
    return f"{quoted(answer)} is no answer to this question. {question}"


@problem
def pattern_unused() -> str:
    return "A pattern is used only by the rule “pattern”."


@problem
def bad_pattern(cause: Private[str]) -> str:
    return "The pattern is not a regular expression" + (f": {cause}." if cause else ".")
