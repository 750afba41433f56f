"""What `evaluate` tells the program that calls it."""

from workbench.domain.message import Message, Private, problem
from workbench.domain.wording import quoted


@problem
def not_a_table(name: str) -> str:
    return f"Give the {name} as a pandas DataFrame or the path of a file."


@problem
def wrong_argument(argument: str, wanted: str) -> str:
    return f"The argument `{argument}` must be {wanted}."


@problem
def not_models() -> str:
    return "Give models as a dict of names and fitted models, each with a predict method."


@problem
def negative_seed() -> str:
    return "The seed cannot be negative."


@problem
def reading_needed(asked: Message, option: str, answers: Private[tuple[str, ...]]) -> str:
    return f"{asked} Say which with reading={{{option!r}: {' or '.join(map(repr, answers or ())) or '...'}}}."


@problem
def positive_needed(asked: Message) -> str:
    return f"{asked} Say which with the argument `positive`."


@problem
def unmatched_labels(model: str, reason: Message) -> str:
    return f"{quoted(model)}: {reason} Use the argument `labels`."


@problem
def failed(reason: Message) -> str:
    return f"Failed: {reason}"


@problem
def not_replaced(reason: Message) -> str:
    return f"{reason} Choose another name, or pass overwrite=True."
