"""Why a model could not be opened or asked, or its answers read."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, note, problem
from workbench.domain.wording import amount, duration, listed, quoted


@problem
def wrong_shape(shape: Sequence[int], what: str, size: int) -> str:
    return (
        f"It gave {' by '.join(f'{length:,}' for length in shape) or 1} {what} for {size:,} cases, "
        "instead of one for each."
    )


@problem
def words_for_numbers(example: Private[str], what: str) -> str:
    return (
        f"It gave words{'' if example is None else f' such as {quoted(example)}'} where {what} were expected."
    )


@problem
def nested_labels() -> str:
    return "It gave lists or records where one label per case was expected."


@problem
def unknown_status(status: Private[str], known: Sequence[str]) -> str:
    return f"A reply can end as {listed(map(quoted, known), most=5, last='or')}, but not as {quoted(status)}."


@problem
def probabilities_misshapen() -> str:
    return "Its probabilities do not come as one named column per class and one row per case."


@problem
def probabilities_out_of_range() -> str:
    return "Some of its probabilities lie outside 0 to 1, so they are not probabilities."


@problem
def probabilities_do_not_add_up(total: float) -> str:
    return f"Its probabilities for one case add up to {amount(total)}, not 1. A class may have been left out."


@problem
def no_prediction() -> str:
    return "Its plugin did not return a Prediction. Tell the plugin's author."


@problem
def classes_for_a_number() -> str:
    return "It chooses among classes, but this study's outcome is a number."


@problem
def empty_prediction() -> str:
    return "It gave no labels, probabilities, scores or numbers."


@problem
def no_reply_for_each() -> str:
    return "Its plugin did not return one Reply for each case. Tell the plugin's author."


@problem
def case_failed() -> str:
    return "It failed."


@problem
def key_not_found(key: Private[str]) -> str:
    return f"Not found: {'…' if key is None else key}"


def _size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


@problem
def over_memory_limit(limit: float) -> str:
    return f"It was stopped because it took more than the {_size(limit)} of memory allowed."


@problem
def memory_short(used: float) -> str:
    return (
        f"It was stopped because it had taken {_size(used)} of memory and this computer had little "
        "left. Close other programs, or use a computer with more memory."
    )


@problem
def not_opened(said: Message) -> str:
    return f"It could not be opened. Its own message was: {said}"


@problem
def stopped_answering(said: Message) -> str:
    return f"It stopped while answering. Its own message was: {said}"


@problem
def stopped_under_attack(said: Message) -> str:
    return f"It stopped while being attacked. Its own message was: {said}"


@problem
def stopped_while_timed(said: Message) -> str:
    return f"It stopped while being timed. Its own message was: {said}"


@problem
def out_of_memory() -> str:
    return "It ran out of memory."


@problem
def copy_differs() -> str:
    return "It did not give exactly the same answers."


@problem
def file_changed() -> str:
    return "Its file has changed since it was checked, so it was not opened. Try again."


@problem
def killed() -> str:
    return "It was ended by the system, most likely for lack of memory."


@problem
def crashed() -> str:
    return "It crashed."


@note
def others_unaffected() -> str:
    return "The other models and the study are not affected."


@problem
def hung(seconds: float, opening: bool, flags: str = "Or give --time-limit.") -> str:
    return (
        f"It was stopped because it had not {'opened' if opening else 'answered'} within the time limit of "
        f"{duration(seconds)}. If it is only slow, raise the limit in the Study menu."
    )


@problem
def token_missing(variable: str) -> str:
    return (
        "Part of its address may be a secret, and so is not kept in the study. Add the model again, or put "
        f"that part (the whole query, or the token in the path) in the environment variable {variable}."
    )
