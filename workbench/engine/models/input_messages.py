"""Cautions that a model may not understand the cases in the form that they reach it."""

from collections.abc import Sequence

from workbench.domain.labels import label_text
from workbench.domain.message import Message, Private, caution
from workbench.domain.wording import listed, quoted, shortened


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
def images_in_8_bits(cause: Message, only_in_scenarios: bool) -> str:
    when = "Under scenarios that change images, it" if only_in_scenarios else "It"
    return (
        f"{when} is given the images in 8 bits, and {cause}, whatever the thumbnails show. Its figures "
        "may be far too poor. Ask its team for the images as 8-bit files, scaled as in training."
    )
