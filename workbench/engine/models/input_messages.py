"""The form in which the cases reach a model."""

from collections.abc import Sequence

from workbench.domain.labels import label_text
from workbench.domain.message import Private, caution, note, problem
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
        f"({count / filled:.0%}).{example or ''}"
    )


@note
def given_as_missing(code: float) -> str:
    return f"It was given {label_text(code)} as a missing value."


@note
def given_offset(offset: str) -> str:
    return f"Each case started from {offset}."


@note
def given_white(white: float | None) -> str:
    value = f"{white:,g}" if white else "the brightest pixel of each"
    return f"Its images were scaled so that {value} is white."


@problem
def answer_not_a_number(key: str) -> str:
    return f"The answer given to {quoted(key)} must be a number, or one of the question’s choices."
