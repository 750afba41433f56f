"""What the commands tell their user."""

import shlex
from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import listed


@problem
def question(asked: Message, option: str, answers: Private[Sequence[str]]) -> str:
    flag = f"--{option.replace('_', '-')}"
    if option == "header":
        return f"{asked} Say which with --header or --no-header."
    flags = [flag] if answers is None else [f"{flag} {shlex.quote(answer)}" for answer in answers]
    return f"{asked} Say which with {listed(flags, last='or')}."


@problem
def unmatched_labels(model: str, reason: Message, labels: Private[Sequence[str]]) -> str:
    flags = (f"--match {shlex.quote(f'{label}=OUTCOME')}" for label in labels or ("LABEL",))
    return f"{model}: {reason} Add {listed(flags, most=4)}."


@problem
def unusable_model(model: str, reason: Message) -> str:
    return f"{model}: {reason}"


@note
def no_threshold(model: str, reason: Message) -> str:
    return f"{model}: {reason} Add --threshold to see its error rates."


@caution
def scenario_not_tested(scenario: str, reason: Message) -> str:
    return f"{scenario} was not tested. {reason}"
