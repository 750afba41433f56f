"""Cautions that a model may not understand the cases in the form that they reach it."""

from collections.abc import Sequence

from workbench.domain.labels import label_text
from workbench.domain.message import Message, Private, caution, note
from workbench.domain.wording import counted, listed, quoted, shortened

_AS_WRITTEN = (
    "To test it on the values as written, ask its team for its answers to this file, saved in a table."
)


def _examples(values: Sequence[object]) -> str:
    return listed((quoted(shortened(label_text(value), 30)) for value in values), most=4)


@caution
def unknown_categories(
    column: str,
    count: int,
    filled: int,
    cases: int,
    given: Private[Sequence[object]],
    known: Private[Sequence[object]],
) -> str:
    among = "cases" if filled == cases else "cases that have one"
    example = given and f" For example, it is given {_examples(given)}, but knows {_examples(known or ())}."
    return (
        f"It does not know the value of {quoted(column)} in {count:,} of {filled:,} {among} "
        f"({count / filled:.0%}), so its figures may be too poor. Ask its team whether that column is "
        f"written as it was in training.{example or ''}"
    )


@caution
def categories_confused(column: str, blank_marks: Sequence[str]) -> str:
    """With no marks for a blank, it was spellings that reading merged."""
    alike = listed([*map(quoted, blank_marks), "blanks"]) if blank_marks else "different spellings of a label"
    return (
        f"It tells apart {alike} in {quoted(column)}, but this program read them as the same, so its "
        f"figures may be wrong. {_AS_WRITTEN}"
    )


@note
def made_blanks(column: str, marks: Sequence[str], count: int) -> str:
    return f"made blanks of {listed(map(quoted, marks))} in {quoted(column)} ({counted(count, 'cell')})"


@note
def merged_spellings(column: str) -> str:
    return f"merged spellings in {quoted(column)}"


@note
def rewrote_values(column: str) -> str:
    return f"rewrote the values of {quoted(column)}"


@caution
def not_as_written(changes: Sequence[Message], unanswered: bool) -> str:
    effect = "unanswered cases are no fault of its own, and " * unanswered + "its figures are wrong"
    return (
        f"It was not given the cases as they stand in the file: this program {listed(changes)}. "
        f"If it expects them as written, {effect}. {_AS_WRITTEN}"
    )


@caution
def images_in_8_bits(cause: Message, only_in_scenarios: bool) -> str:
    when = "Under scenarios that change images, it" if only_in_scenarios else "It"
    return (
        f"{when} is given the images in 8 bits, and {cause}, whatever the thumbnails show. Its figures "
        "may be far too poor. Ask its team for the images as 8-bit files, scaled as in training."
    )
