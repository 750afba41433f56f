"""Tables of ratings that were made elsewhere."""

from collections.abc import Sequence
from typing import Literal

from workbench.domain.labels import label_text
from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened


def some(values: Sequence[object] | None) -> str:
    """The first few cells, quoted; an ellipsis where they are withheld."""
    if values is None:
        return quoted(None)
    return listed((quoted(shortened(label_text(value), 40)) for value in values), most=4)


def _one(value: object) -> str:
    return some(None if value is None else [value])


@note
def case_named(column: str, case: Private[object]) -> str:
    return f"{column} {_one(case)}"


@problem
def no_such_column(file: str, column: str, columns: Sequence[str]) -> str:
    return f"{file} has no column {quoted(column)}. Its columns are {listed(map(quoted, columns), most=12)}."


@problem
def column_used_twice(column: str) -> str:
    return f"The column {quoted(column)} is used twice. Each needs a column of its own."


@problem
def may_mean_unrated(column: str, word: str, flags: str) -> str:
    return f"Does {quoted(word)} in {quoted(column)} mean that no rating was given?"


@problem
def empty_rating_column(column: str) -> str:
    return f"The column {quoted(column)} holds no ratings."


@problem
def blank_beside_ratings(column: str, count: int) -> str:
    return (
        f"The column {quoted(column)} is blank for {counted(count, 'rating')}. "
        "Fill it in on every row, or remove those rows."
    )


@problem
def level_needs_numbers(column: str, level: str, words: Private[Sequence[str]]) -> str:
    return (
        f"The {level} level needs numbers, but {quoted(column)} holds {some(words)}. Write the "
        "points as numbers and leave missing ratings blank, or use the nominal level."
    )


@problem
def infinite_rating(column: str) -> str:
    return f"The column {quoted(column)} holds an infinite rating."


@problem
def negative_ratio(column: str, least: Private[float]) -> str:
    held = "a negative rating" if least is None else label_text(least)
    return f"A ratio scale starts at zero, but {quoted(column)} holds {held}. Use the interval level."


@problem
def rated_twice(rater: Private[object], item: Sequence[Message], count: int, telling: Sequence[str]) -> str:
    """`telling` is the columns that would tell the items apart."""
    hint = f", such as {listed(map(quoted, telling), most=4, last='or')}" if telling else ""
    return (
        f"Rater {_one(rater)} rated {', '.join(item)} more than once "
        f"({counted(count, 'repeated rating')} in all). Remove the repeats, or, if they are "
        f"different items, give another --item column that tells them apart{hint}."
    )


@note
def unrated_rows(count: int) -> str:
    return f"Left out: {counted(count, 'row')} with no rating."


@note
def items_rated_once(count: int) -> str:
    return f"Left out: {counted(count, 'item')} with only one rating."


@problem
def no_columns_ticked() -> str:
    return "Tick the columns that hold the ratings."


@problem
def columns_stand_for_nothing() -> str:
    return "Several columns of ratings must each stand for a rater or for a question."


@problem
def columns_stand_for_both() -> str:
    return "The columns of ratings cannot stand for both the raters and the questions."


@problem
def ambiguous_case(case: Private[str], count: int, column: str | None) -> str:
    return (
        f"{_one(case)} stands for {count:,} cases in the study’s column {quoted(column)}. "
        "Choose a column that names each case once."
    )


@problem
def incomplete_rating(case: Message, lacks: Literal["question", "rater"]) -> str:
    return f"A rating of {case} has no {lacks}. Fill it in."


@problem
def compared_with_itself(case: Message, model: str) -> str:
    return f"For {case}, {quoted(model)} is compared with itself."


@caution
def ratings_left_out(count: int, unknown: Literal["cases", "models"], names: Private[Sequence[str]]) -> str:
    which = f" ({some([name or '(blank)' for name in names])})" if names else ""
    return f"Left out: {counted(count, 'rating')} of {unknown} that the study does not have{which}."


@problem
def nothing_to_import(notes: Sequence[Message]) -> str:
    return " ".join(("There are no ratings to import.", *notes))


@caution
def rows_absent(model: str, count: int) -> str:
    return (
        f"Left out for {model} alone: {counted(count, 'case')}. In a random draw they count as unrated. If "
        "fewer cases were drawn for this model, import its ratings from a file of their own."
    )


@caution
def cases_left_blank(count: int) -> str:
    return (
        f"Left blank: {counted(count, 'case')} in the file. In a random draw they count as unrated, which "
        "can keep a criterion from being met. If they were never meant to be rated, take their rows out "
        "before you import."
    )


@problem
def words_among_points(question: str, words: Private[Sequence[str]]) -> str:
    return f"{quoted(question)} is rated in numbers, but also holds {some(words)}. Correct those."


@problem
def reversed_scale() -> str:
    return "The scale’s lowest point must be below its highest."


@problem
def outside_scale(question: str, points: Private[Sequence[float]], low: float, high: float) -> str:
    return f"{quoted(question)} holds {some(points)}, outside the scale from {low:g} to {high:g}."


@problem
def unknown_answer(
    rater: Private[str], question: str, answer: Private[str], case: Message, choices: Sequence[str]
) -> str:
    return (
        f"{rater or 'A rater'} answers {quoted(question)} with {_one(answer)} for {case}. "
        f"It must be {listed(map(quoted, choices), most=9, last='or')}."
    )


@problem
def conflicting_answers(rater: Private[str], question: str, case: Message, models: Sequence[str]) -> str:
    return (
        f"{rater or 'A rater'} answers {quoted(question)} in two ways for {case} and {listed(models)}. "
        "Keep one, or choose the column that names the model or the question."
    )


@problem
def strays_among_points(question: str, points: Private[Sequence[float]]) -> str:
    return (
        f"{quoted(question)} holds {some(points)}, far from its other ratings. Empty the cells that are no "
        "rating. If they are real, import the file in the window, and give the scale’s ends."
    )


@caution
def judges_left_out(names: Private[Sequence[str]]) -> str:
    which = f" ({some(names)})" if names else ""
    return (
        f"Left out: raters that are named like language models{which}. "
        "Add a model’s scores as an automatic judge; give a person another name."
    )
