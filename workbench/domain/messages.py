"""Why a name, a prompt or an expected answer cannot be used."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import listed, quoted, shortened


@problem
def unknown_column(name: str, known: Sequence[str]) -> str:
    return f"There is no column named {quoted(name)}. The columns are {listed(map(quoted, known), most=25)}."


@problem
def unknown_model(name: str, known: Sequence[str]) -> str:
    return f"There is no model named {quoted(name)}. The models are: {listed(map(quoted, known)) or 'none'}."


@problem
def prompt_shows_outcome(column: str | None) -> str:
    return f"{quoted(column)} is the true outcome. A model that is shown it cannot be tested on it."


@problem
def prompt_names_no_column() -> str:
    return "The prompt names no column, so every case would be the same. Put a column's name in braces."


@problem
def prompt_lacks_question() -> str:
    return "The message leaves the question out. Write {question} where it goes."


@problem
def unreadable_tools(cell: Private[str]) -> str:
    return f"The tools {quoted(cell and shortened(cell, 60))} cannot be read. Give a JSON list of them."


@problem
def unreadable_turns(cell: Private[str]) -> str:
    return (
        f"The earlier turns {quoted(cell and shortened(cell, 60))} cannot be read. Each needs a role "
        "(user or assistant) and its content as text."
    )


@caution
def first_option_unclear(column: str | None) -> str:
    return (
        f"The numbers in {quoted(column)} could count the options from 0 or from 1. "
        "Say which number the first option has."
    )


@problem
def answer_not_an_option(case: int, answer: Private[str], options: int) -> str:
    return (
        f"In case {case:,}, the right answer {quoted(answer and shortened(answer, 40))} is none of its "
        f"{options} options. Give the option's letter, number or words."
    )


@caution
def needs_answer(asked: Message, flags: Private[str]) -> str:
    return f"Needs your answer. {asked}"


@caution
def must_be_put_right() -> str:
    return "A fault in the test must be put right first."


@caution
def ruled_out(asked: Message, answer: str) -> str:
    return f"The answer to this was {quoted(answer)}: {asked}"


@note
def no_verdict_until_corrected() -> str:
    return "What depends on it cannot be tested until that is put right."


@note
def choice(words: str, flag: Private[str], effect: Message) -> str:
    answer = words if "“" in words else quoted(words)
    return (f"{words}: {flag}" if flag else answer) + (f" ({effect.rstrip('.')})." if effect else ".")


@caution
def open_question(asked: Message, evidence: Message, choices: Sequence[Message]) -> str:
    return " ".join(filter(None, (asked, evidence, *choices)))


@problem
def not_a_weight(column: str, row: int, count: int, blank: bool, value: Private[str]) -> str:
    holds = "is blank" if blank else f"holds {quoted(shortened(value, 30))}" if value else "is not"
    others = f" In all, {count:,} rows need correcting." * (count > 1)
    return f"Each weight in {quoted(column)} must be a number, 0 or more, but row {row:,} {holds}.{others}"


@problem
def weights_all_zero(column: str) -> str:
    return f"Every weight in {quoted(column)} is 0, so no case would count."


@problem
def weights_unsuited(column: str) -> str:
    return (
        f"Written answers, ratings and judges’ scores cannot be weighted, so a study with those cannot use "
        f"{quoted(column)} as a sampling weight."
    )
