"""One person's rows are one piece of evidence, whatever their column is called. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench.intake.column_guesses import guess_columns
from workbench.intake.reading import from_frame

WHO = np.repeat(np.arange(40), 25)
CODES = [f"S-{each}" for each in WHO]


def unit_of(columns):
    table = from_frame(pd.DataFrame(columns), "cases")
    return next((c.name for c in guess_columns(table) if c.role == "unit"), None)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, WHO + 5_000) for name in ("MRN", "Customer Number", "account_no", "NHS number", "loan_id")),
        *((name, CODES) for name in ("member", "Patient", "USUBJID", "conversationId", "ticket", "cust_ref")),
        ("email", [f"u{each}@example.org" for each in WHO]),
        ("patient_id", np.where(WHO == 0, np.nan, WHO)),
    ],
)
def test_names_of_units(name, values):
    assert unit_of({name: values}) == name


@pytest.mark.parametrize(
    "name", ["LOAN", "visit_number", "customer_age", "number_of_accounts", "PT", "claim", "hospital", "stay"]
)
def test_amounts_and_sites_are_not_guessed(name):
    assert unit_of({name: WHO}) is None


def test_a_person_outranks_their_loans():
    assert unit_of({"loan_id": np.arange(1_000) // 2, "member_no": WHO}) == "member_no"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_forty_patients_are_not_a_thousand_cases():
    pulse = np.random.default_rng(0).normal(70, 9, 1_000)
    cases = pd.DataFrame({"MRN": WHO, "pulse": pulse, "y": WHO % 2, "pred": (WHO + (WHO >= 33)) % 2})
    options = {"outcome": "y", "predictions": "pred", "baselines": False, "require": ["accuracy>=0.78"]}
    found = workbench.evaluate(cases, **options).results
    pd.testing.assert_frame_equal(found, workbench.evaluate(cases, unit="MRN", **options).results)
    assert found.query("metric == 'accuracy'").verdict.tolist() == ["not enough evidence"]
