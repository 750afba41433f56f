"""What is said about a rubric, the sharing out of items, and a rater's returned work."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, good, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def unnamed_question() -> str:
    return "Give the question a short name, such as “Accuracy”. Charts and criteria use it."


@problem
def question_name_taken(name: str) -> str:
    return f"Another question is already named {quoted(name)}."


@problem
def categories_alike() -> str:
    return "Each category needs a name of its own."


@problem
def option_count(most: int) -> str:
    return f"A question needs from 2 to {most} answers to choose between."


@problem
def no_rater_reads(language: Private[str]) -> str:
    return f"No rater reads {quoted(language)}. Add it to a rater’s languages, spelt as in the cases."


@problem
def other_panel(file: str, panel: str, same_name: bool) -> str:
    return (
        f"{quoted(file)} belongs to the panel {quoted(shortened(panel, 80))}, "
        f"not to this one{' of the same name' * same_name}. Nothing was taken from it."
    )


@problem
def unknown_rater(file: str, rater: str) -> str:
    return f"{quoted(file)} is from {quoted(rater)}, who is not on this panel."


@caution
def left_unmerged(file: str, faults: Sequence[Message]) -> str:
    """Its faults start in mid-sentence."""
    lines = "".join(f"\n• {fault[:1].upper()}{fault[1:]}" for fault in faults)
    return f"All of {quoted(file)} was merged, except:{lines}\n"


@caution
def items_not_given(items: int, rater: str) -> str:
    return f"{counted(items, 'item')} that {rater} was not given."


@caution
def answer_not_offered(item: int, question: str, answer: Private[str]) -> str:
    return (
        f"item {item:,} answers {quoted(question)} with {quoted(answer and shortened(answer, 40))}, "
        "which the rubric does not offer."
    )


@caution
def two_answers(who: str, item: int, question: str, answers: Sequence[str], counts: str) -> str:
    return (
        f"In different copies, {who} answered {quoted(question)} on their item {item:,} with "
        f"{listed(map(quoted, answers))}. {quoted(counts)} counts until they choose: send them a new file."
    )


@good
def ratings_merged(who: str, new: int, changed: int, same: int) -> str:
    parts = {counted(new, "new rating"): new, f"{changed:,} changed": changed, f"{same:,} here already": same}
    return f"{who}: {', '.join(part for part, count in parts.items() if count)}."


@note
def nothing_new(who: str, same: int) -> str:
    had = f" Its {counted(same, 'rating')} {'was' if same == 1 else 'were'} here already."
    return f"{who}: nothing new.{had * bool(same)}"


@note
def no_ratings() -> str:
    return "It holds no ratings."


@note
def random_draw_widened(cases: int) -> str:
    return f"The random draw now includes {counted(cases, 'case')} that had been picked in another way."


@caution
def later_ratings_kept(items: int) -> str:
    return (
        f"For {counted(items, 'item')}, the study has a rating that this workbook lacks, "
        "which is kept. If the rater meant to take that back, send them a new workbook."
    )
