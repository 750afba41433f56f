"""Reading a number that the user typed."""

from workbench.domain.errors import InputError
from workbench.workspace import messages


def parse_number(text: str, label: str) -> float:
    """Accepts 0.3, 0,3 and 30%. A comma before three digits could be either mark, and is refused."""
    plain = text.strip().replace("−", "-")
    whole, comma, rest = plain.removesuffix("%").partition(",")
    try:
        if comma and len(rest) == 3 and whole.lstrip("-") != "0":
            raise ValueError
        number = float(plain.removesuffix("%").replace(",", ".")) / (100 if plain.endswith("%") else 1)
    except ValueError:
        number = float("nan")
    if not abs(number) < float("inf"):
        raise InputError(messages.not_a_number(label, text))
    return number


def parse_within(text: str, label: str, maximum: float) -> float:
    if not 0 <= (number := parse_number(text, label)) <= maximum:
        raise InputError(messages.out_of_range(label, maximum))
    return number
