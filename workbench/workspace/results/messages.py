"""Why an earlier run, or an edited case, has nothing to show."""

from workbench.domain.message import Message, caution, note, problem


@note
def runs_not_comparable() -> str:
    return "That run had another outcome or kind of task, so it cannot be compared."


@note
def saved_cannot_react() -> str:
    return "Saved answers cannot react."


@note
def asked_on_request() -> str:
    return "Press “Ask the slower models too”."


@caution
def file_changed() -> str:
    return "Its file has changed since this run."


@problem
def no_answer(reason: Message) -> str:
    return f"no answer: {reason}"
