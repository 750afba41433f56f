"""Why a model has no results on a set of cases."""

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import quoted


@problem
def results_missing() -> str:
    return "The study is damaged: some of its results are missing. Ask for a new copy."


@note
def not_in_run() -> str:
    return "It was not part of this run."


@note
def rule_does_not_fit() -> str:
    return "It speaks of columns or outcomes that these cases do not have."


@note
def rule_not_stressed() -> str:
    return "A typed rule is not put to changed cases."


@note
def own_message(error: Private[str]) -> str:
    return "Its own message is left out." if error is None else f"Its own message was: {error}"


@problem
def answered_nothing(said: Message) -> str:
    return f"It could not answer any case. {said}"


@problem
def no_usable_answer() -> str:
    return "It gave no usable answer for any case."


@note
def no_decisions() -> str:
    return "It makes no decisions."


@problem
def other_file_does_not_fit(reason: Message) -> str:
    return f"Its file does not fit the study. {reason}"


@problem
def failed_under(scenario: str, reason: Message) -> str:
    return f"{scenario}: {reason}"


@caution
def attack_understates() -> str:
    return "The attack stops as soon as the model is fooled, so this figure understates the worst case."


@problem
def no_weights(column: str) -> str:
    return f"It lacks the sampling weights, {quoted(column)}."
