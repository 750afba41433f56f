"""Why a written model cannot be read, and how one was read."""

from collections.abc import Sequence

from workbench.sdk import Message, Private, caution, problem


@problem
def in_line(line: int, cause: Message) -> str:
    return f"Line {line}: {cause} Correct it, or ask the model's team for the model written out in full."


@problem
def unexpected(text: Private[str]) -> str:
    return f"{f'“{text}”' if text else 'something'} was not expected here."


@problem
def ends_early() -> str:
    return "it ends too early. A number, a column or a bracket is missing."


@problem
def too_involved() -> str:
    return "it is too long, or has too many brackets."


@problem
def unknown_function(name: str, known: Sequence[str]) -> str:
    return f"“{name}” is not one of the functions {', '.join(known)}. To multiply, write *."


@problem
def unclear_product() -> str:
    return "put brackets round what follows the /, or write * between its parts."


@problem
def wrong_arguments(name: str) -> str:
    return f"“{name}” is given too many or too few values."


@problem
def not_a_number(text: Private[str]) -> str:
    return f"{f'“{text}”' if text else 'its value'} is not a number."


@problem
def unreadable_band(text: Private[str]) -> str:
    return f"{f'“{text}”' if text else 'its range'} is not a range such as 25-34, <25 or 65+."


@problem
def thousands_or_decimals(text: Private[str]) -> str:
    where = f"“{text}”" if text else "its range"
    return f"the point in {where} may mark thousands: write 1500 or 1.5, not 1.500."


@problem
def uneven_row() -> str:
    return "its values do not fit under the headings."


@problem
def overlap(name: str) -> str:
    return f"a case could fit both this row of “{name}” and an earlier one."


@problem
def unused(name: str) -> str:
    return f"“{name}” is not used by a later line, and only the last line gives the answer."


@problem
def no_formula() -> str:
    return (
        "This holds no formula, and no table with the headings Variable and Coefficient, or Variable, "
        "Value and Points. Odds ratios alone give no risk: ask the model's team for the coefficients "
        "and the intercept."
    )


@problem
def no_columns() -> str:
    return "This formula names no column, so every case would get the same answer."


@problem
def holds_codes(column: str, word: Private[str]) -> str:
    return (
        f"The formula compares “{column}” with {f'“{word}”' if word else 'a word'}, but that column holds "
        "numbers. Write the number that stands for it."
    )


@caution
def fits_no_row(column: str) -> str:
    return (
        f"Cases whose “{column}” fits no row have no answer. If they should count, add a row “other” or "
        "“missing”."
    )


@caution
def read_as_logistic() -> str:
    return (
        "Its sum is read as log odds for a yes/no outcome, and as the prediction for a number. For any "
        "other kind of regression, add a last line such as: risk = 1 - 0.95 ^ exp(total)"
    )


@caution
def no_intercept() -> str:
    return "It has no intercept, so its sum ranks cases but is no chance. Ask the model's team for it."
