"""What can go wrong in choosing a judge or exporting answers."""

from collections.abc import Sequence

from workbench.domain.message import problem
from workbench.domain.wording import quoted


@problem
def judge_needs_written_answers() -> str:
    return "A judge marks written answers, and this study has none. Its task may need to be “text-answer”."


@problem
def no_judge() -> str:
    return "No judge is named. Give one with --judge ADDRESS=MODEL, or with judge= in Python."


@problem
def bad_judge() -> str:
    return "Give the judge as ADDRESS=MODEL, such as http://127.0.0.1:11434=llama3.2."


@problem
def own_question_missing() -> str:
    return "Type your question. The judge answers it with yes or no, and yes must be the good answer."


@problem
def one_own_question() -> str:
    return "A judge takes one question of your own."


@problem
def unknown_question(text: str, known: Sequence[str]) -> str:
    return f"The judge cannot be asked {quoted(text)}. Give {', '.join(known)}, or a question in full."


@problem
def no_documents(flags: str = "Or give --document.") -> str:
    return "The cases have no document to keep to. Tick its column under Prompt… on the Cases page."


@problem
def no_marked_answers() -> str:
    return "The answers are numbers, which are not marked right or wrong, so there are none to export."


@problem
def too_many_for_excel(rows: int) -> str:
    return f"There are {rows:,} answers, more than a sheet of Excel holds. Save them as CSV."
