from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.messages import refused
from workbench.domain.errors import InputError
from workbench.scenarios.language import messages
from workbench.scenarios.language.formula import Formula, written

VALUES = {"a": Fraction(7), "b": Fraction(2)}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a + b * 3", "13"),
        ("(a − b) × 3 ÷ 2", "7.5"),
        ("0.1 + 0.2", "0.3"),
        ("-b ^ 2", "-4"),
        ("round(a / b) + round(-b / 4)", "3"),
        ("round(2.675, 2)", "2.68"),
        ("floor(a / b) * 10 + ceil(a / b)", "34"),
        ("if(a = 7, 1, 1 / 0)", "1"),
        ("1 < b < a and not whole(a / b)", "1"),
        ("a ≤ b or a ≠ 7", "0"),
        ("mod(-a, 360) + max(a, b, 9) + abs(b - a)", "367"),
    ],
)
def test_formulas_are_worked_out_exactly_as_on_paper(text, value):
    assert written(Formula(text).value(VALUES)) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("open('notes.txt')", messages.unknown_function),
        ("a.real", messages.not_arithmetic),
        ("[a, b]", messages.not_arithmetic),
        ("'a' * 3", messages.not_a_number),
        ("1e999", messages.not_a_number),
        ("a # + b", messages.formula_has_hash),
        ("a +", messages.formula_unreadable),
        ("2 a", messages.formula_unreadable),
        ("min(a)", messages.wrong_argument_count),
        ("c + 1", messages.unknown_name),
        ("a / (b - 2)", messages.division_by_zero),
        ("9 ^ 9 ^ 9", messages.bad_power),
        ("(a ^ 12) ^ 12", messages.result_too_large),
        ("-" * 300 + "1", messages.formula_too_deep),
        ("1+" * 300 + "1", messages.formula_too_long),
    ],
)
def test_anything_but_bounded_arithmetic_is_refused_with_the_cause(text, cause):
    with refused(cause):
        Formula(text).value(VALUES)


@given(st.lists(st.sampled_from([*"ab0123.+-*/^(),<= ", "if(", "round(", "mod(", " and ", "not "])))
def test_any_typing_gives_a_number_or_a_message(pieces):
    try:
        outcome = Formula("".join(pieces)).value(VALUES)
    except InputError as error:
        outcome = error.message
    assert isinstance(outcome, Fraction) or outcome.severity == "problem"
