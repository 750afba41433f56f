"""What came of reading conversations, and questions that were typed."""

from workbench.domain.message import Message, caution, note, problem
from workbench.domain.wording import quoted


@note
def read_as_conversations(column: str, answered: bool) -> str:
    last = ", and the last turn is the expected reply or call" * answered
    return f"{quoted(column)} holds conversations. The user’s last message is the question{last}."


@problem
def nothing_asked(row: int) -> str:
    return f"Conversation {row:,} has no message from the user."


@caution
def left_whole(column: str, why: Message) -> str:
    return f"{quoted(column)} could not be read as conversations, so it is kept as text. {why}"


@problem
def no_questions() -> str:
    return "Type or paste at least one question."


@problem
def question_missing(row: int) -> str:
    return f"Row {row:,} has no question."
