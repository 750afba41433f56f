"""Why a model cannot be used on these cases, and what to know about its inputs."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted


@problem
def spending_cap(cap: float, spent: float) -> str:
    return (
        f"It was stopped so as not to pass its spending cap of {cap:g}, having used about "
        f"{spent:.3g}. Its answers so far are kept in the study: run again to go on."
    )


@problem
def no_column_of_kind(takes: str) -> str:
    return f"It needs a column of {takes}s, and none of the input columns is one."


@problem
def no_prompt_column() -> str:
    return "It needs a prompt, and none of the input columns holds text."


@problem
def wrong_number_chosen(count: int, names: Sequence[str], chosen: int) -> str:
    return (
        f"It takes {counted(count, 'column')}{f' ({listed(names, most=40)})' if names else ''}, "
        f"but {chosen} are chosen for it."
    )


@note
def columns_renamed(pairs: Sequence[tuple[str, str]]) -> str:
    return f"As chosen, it was given {listed((f'{column} as {name}' for column, name in pairs), most=30)}."


@note
def columns_by_position(columns: Sequence[str]) -> str:
    return f"It does not name its columns, so it was given these, in this order: {listed(columns, most=30)}."


@problem
def columns_missing(missing: Sequence[str]) -> str:
    return (
        f"It needs the column{'s' if len(missing) > 1 else ''} {listed(map(quoted, missing), most=20)}, "
        "which the cases do not have. If they have other names there, choose its columns, in that order."
    )


@problem
def reads_follow_up(column: str) -> str:
    return (
        f"It reads {quoted(column)}, the follow-up, which is known only afterwards and gives the event away."
    )


@problem
def reads_outcome(column: str) -> str:
    return (
        f"It reads {quoted(column)}, which is set as the true outcome. A model that sees the "
        "outcome cannot be tested on it. Check which column is the outcome."
    )


@problem
def unnamed_columns_differ(count: int, inputs: int) -> str:
    return (
        f"It takes {counted(count, 'column')} and does not name them, but the cases have "
        f"{counted(inputs, 'input column')}. Choose the columns that it was trained on, in their order."
    )


@problem
def no_case_answered(said: Message) -> str:
    return f"It could not answer any case. Its own message was: {said}"


@caution
def reads_withheld(columns: Sequence[str]) -> str:
    return (
        f"It is given {listed(map(quoted, columns))}, which was kept from the simple methods "
        "because it may give away the outcome. Its results may be too good to be true."
    )


@problem
def not_stored() -> str:
    return "It was handed over from a Python program and is not stored in the study."


@problem
def file_moved(name: str) -> str:
    return f"Its file {quoted(name)} is no longer where it was."


@problem
def on_strange_host(name: str, host: Private[str], flags: str = "Or add --trust.") -> str:
    return (
        f"Its file {quoted(name)} is on a computer{f' ({host})' if host else ''} that you have not used for "
        "models. If you know it, choose the file again."
    )


@problem
def file_unreadable(name: str, cause: str | None) -> str:
    return f"Its file {quoted(name)} cannot be read: {cause}."


@problem
def not_allowed(risk: Message) -> str:
    return f"It has not been allowed to run on this computer. {risk}"


@problem
def not_a_language_model() -> str:
    return "It is not a language model, so it does not write replies."


_ENDINGS = {
    "complete": "No answer could be read from its reply.",
    "cut off": "Its reply was cut off.",
    "empty": "Its reply was empty.",
    "refused": "It refused.",
    "failed": "It failed.",
}


@problem
def no_answer_in_reply(status: str) -> str:
    return _ENDINGS[status]
