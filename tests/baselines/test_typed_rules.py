import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import balanced_accuracy_score

from tests.messages import refused
from workbench.baselines import messages, rule_of_thumb

CASES = pd.DataFrame(
    {
        "loan_amount": [5_000, 10_000, 20_000, np.nan],
        "home": ["Rents", "Owns", "Rents and lets", None],
        "age": ["under 25", "25 to 45", "under 25", "over 45"],
        "terms and age": [1, 2, 3, 4],
    }
)


def said(text, classes=("approve", "refuse")):
    return "".join(
        each[0]
        for each in rule_of_thumb.answers_of(rule_of_thumb.parse(text, CASES, list(CASES), classes), CASES)
    )


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("loan amount over 10,000 means refuse", "aara"),
        ("If loan_amount is at least 10000, then Refuse.", "arra"),
        ("loan_amount<=5000 -> approve", "arrr"),
        ("loan_amount between 5,000 and 10,000 and home is owns means approve", "rarr"),
        ("home is Rents and lets or loan_amount is blank means refuse", "aarr"),
        ("home is not Owns means refuse", "rara"),
        ("home contains “rent” means refuse", "rara"),
        ("age is under 25 means refuse", "rara"),
        ("terms and age over 3 means refuse", "aaar"),
        ("home is Owns means approve; loan_amount over 0 means refuse; otherwise approve", "rara"),
    ],
)
def test_a_rule_is_read_as_it_was_meant(text, answers):
    assert said(text) == answers


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("salary over 5 means refuse", messages.no_input_column),
        ("loan_amount over 10,5 means refuse", messages.not_a_number),
        ("loan_amount over 5 means deny", messages.unknown_outcome),
        ("home over 5 means refuse", messages.column_not_numeric),
        ("home is Castle means refuse", messages.unknown_value),
        ("loan_amount over 5", messages.incomplete_branch),
        ("loan_amount over __import__('os') means refuse", messages.not_a_number),
        ("home contains rent or let means refuse", messages.never_contained),
        ("loan_amount between 9,000 and 100 means refuse", messages.range_reversed),
        ("", messages.no_condition),
    ],
)
def test_a_rule_that_cannot_be_read_names_the_cause(text, cause):
    with refused(cause):
        said(text)


def test_with_many_classes_or_numbers_the_rule_must_cover_the_rest():
    for classes in (("approve", "refuse", "query"), ()):
        with refused(messages.no_otherwise):
            said(f"home is Owns means {classes[0] if classes else 3}", classes)
    assert said("home is Owns means 3, otherwise 1", ()) == "1311"


def test_a_typed_rule_is_a_baseline_that_a_model_must_beat(saved):
    random = np.random.default_rng(0)
    amount = random.uniform(0, 20_000, 600).round()
    y = (amount > 10_000) ^ (random.random(600) < 0.2)
    columns = {"amount": amount, "p": np.clip(y * 0.1 + random.random(600) * 0.9, 0, 1), "y": y * 1}
    options = "--scores p --rule 'amount over 10,000 means 1'"
    figure = saved(columns, options).figure
    assert figure("accuracy", "baseline:typed-1").value == approx(((amount > 10_000) == y).mean())
    assert figure("auc", "baseline:typed-1").value == approx(balanced_accuracy_score(y, amount > 10_000))
    assert "it is worse than the typed rule" in saved(columns, options, "--no-baselines").said
