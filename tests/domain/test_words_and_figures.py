import pytest

from workbench.domain.frozen import content_key
from workbench.domain.labels import label_key
from workbench.domain.number_format import shown
from workbench.domain.setup import Step


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (1, "share", "100.0%"),
        (0.9999, "share", "99.99%"),
        (0.00004, "share", "0.004%"),
        (-1e-17, "index", "0.000"),
        (1.000002, "index", "1.000"),
        (0.9998, "index", "0.9998"),
        (-0.25, "index", "−0.250"),
        (12345.6, "amount", "12,346"),
    ],
)
def test_rounding_never_turns_nearly_all_into_all_or_a_few_into_none(value, unit, text):
    assert shown(value, unit) == text


def test_labels_are_equal_by_meaning_and_long_codes_stay_apart():
    assert len({label_key(each) for each in (1, 1.0, "1", "01", True, "TRUE", " yes")}) == 1
    assert label_key("12345678901234567890") != label_key("12345678901234567891")


def test_a_field_added_later_leaves_stored_keys_alone():
    class Later(Step):
        added: int = 0

    assert content_key(Later(plugin="a", amount=1)) == content_key(Step(plugin="a", amount=1))
