"""Why a figure of the credit review is missing, or what it leaves out."""

from workbench.domain.message import note, problem
from workbench.domain.wording import quoted


@note
def no_reference() -> str:
    return (
        "There are no earlier scores to compare with. Add the development sample as the training file, "
        "with this model's scores if they are saved, or run this study again on later cases. "
        "A model that remembers its training rows is not compared with them."
    )


@note
def no_earlier_inputs() -> str:
    return (
        "There are no earlier inputs to compare with, or too few cases. Add the development sample as the "
        "training file, or run this study again on later cases."
    )


@note
def inputs_not_kept() -> str:
    return "It needs the inputs, which neither a reduced copy nor a scenario that changes them keeps."


@note
def no_earlier_group(fewest: int) -> str:
    return (
        f"The reference has no scores for {fewest} cases of this group. If the groups were chosen after the "
        "last run, run again."
    )


@note
def too_few_to_compare(fewest: int) -> str:
    return f"It takes {fewest} cases to tell whether they have moved."


@note
def moved_most(column: str) -> str:
    return f"{quoted(column)} moved most."


@note
def reference_of_other_outcome() -> str:
    return "The earlier scores spoke of the other outcome. Run again."


@note
def against_whole_reference() -> str:
    return "The selected cases are compared with the whole reference."


@note
def outcomes_unseen() -> str:
    return "It would approve cases whose outcome was never seen."


@note
def too_many_grades(column: str, count: int) -> str:
    return f"{quoted(column)} has {count:,} values, too many for grades, so bands of the score are shown."


@problem
def no_rate_to_match(model: str) -> str:
    return (
        f"{model} can be cut at the same rate only if it has scores, and another model that makes decisions "
        "is in use. Name that one with --current."
    )


@note
def holds_tiny_grades(grade: str) -> str:
    return f"{quoted(grade)} includes fewer than five people from others, who could otherwise be singled out."
