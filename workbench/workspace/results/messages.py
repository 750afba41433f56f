"""Why an earlier run, an unfinished one or an edited case has nothing to show."""

from workbench.domain.message import Message, caution, note, problem
from workbench.domain.wording import counted


@note
def runs_not_comparable() -> str:
    return "That run had another outcome or kind of task, so it cannot be compared."


@note
def verdict_waits_for_baselines() -> str:
    return "The verdict is waiting for the simple methods."


@caution
def baselines_to_follow(criteria: int) -> str:
    ruled = f" So will {counted(criteria, 'criterion', 'criteria')} that they decide." if criteria else ""
    return f"Not final: the comparison with the simple methods, and any concerns, will follow.{ruled}"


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
