"""Which column names the person, account or conversation that several rows share."""

import re

import numpy as np
import pandas as pd

from workbench.domain.setup import Column

_PEOPLE = {"patient", "person", "customer", "user", "subject", "client", "applicant", "participant"}
_PEOPLE |= {"member", "borrower", "employee", "student", "candidate", "household", "policyholder", "caller"}
_PEOPLE |= {"subscriber", "requester", "cardholder", "respondent"}
_SHORTENED = {"pat", "pt", "cust", "subj", "usubj", "emp", "nhs", "hospital", "medical record"}
_THINGS = {"account", "acct", "loan", "policy", "card", "claim", "application", "contract"}
_THINGS |= {"conversation", "ticket", "session", "thread", "encounter", "admission", "stay", "visit"}
_NAMES_ALONE = {"mrn", "ssn", "email", "e mail", "email address", "iban", "username"}
_NUMBERED = re.compile(r"(.+?) ?(id|uuid|guid|no|nr|nbr|num|number|ref|key|hash|name|email|mrn)")
_FEWEST, _MANY, _MOST_ROWS, _MOST_LOOKED_AT = 10, 50, 30, 10_000
_CODE = r"\S*[\d@]\S*"


def _merit(name: str, values: pd.Series) -> int:
    """0 for no unit. A person outranks an account, of which one may have several."""
    plain = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    numbered = _NUMBERED.fullmatch(plain)
    whose, how = numbered.groups() if numbered else (plain, "")
    if plain not in _NAMES_ALONE and whose not in _PEOPLE | _SHORTENED | _THINGS:
        return 0
    distinct = pd.Series(values.dropna().unique())
    is_number = pd.api.types.is_numeric_dtype(values)
    if not _FEWEST <= len(distinct) < values.count() or (is_number and (distinct % 1 != 0).any()):
        return 0
    coded = not is_number and distinct.head(200).astype("str").str.fullmatch(_CODE).all()
    if whose in _THINGS:
        # A "loan" may be an amount, and a "visit number" counts each person's visits from 1.
        counts = is_number and how not in ("id", "key") and (not how or distinct.min() <= 1)
        return int(how != "name" and not counts and bool(how or coded))
    if plain in _NAMES_ALONE or (how and whose in _PEOPLE):
        return 2
    if whose == "hospital":  # In Britain a hospital number is a patient's.
        return 2 * (how in ("no", "number") and len(distinct) > values.count() / 50)
    # A "subject" may be that of an e-mail, and "pt" a clotting time.
    return 2 * bool(how or (whose in _PEOPLE and (coded or is_number or whose == "patient")))


def with_guessed_unit(frame: pd.DataFrame, columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Taking one person's rows for separate evidence would make every range too narrow."""
    if any(column.role == "unit" for column in columns):
        return columns
    merits = {c.name: _merit(c.name, frame[c.name]) for c in columns if c.role == "input"}
    unit = max((name for name in merits if merits[name]), key=merits.__getitem__, default=None)
    return tuple(column.but(role="unit") if column.name == unit else column for column in columns)


def names_a_person(name: str, parts: list[pd.Series]) -> bool:
    """Whether one column of several tables, taken together, would be guessed as the unit."""
    return bool(_merit(name, pd.concat(parts, ignore_index=True)))


def behaves_as_one(values: pd.Series, outcomes: pd.Series) -> bool:
    """Under any name: codes with a few rows each, which share their outcome far more often than by chance."""
    if pd.api.types.is_float_dtype(values):
        return False
    rows = pd.DataFrame(
        {"code": values.iloc[:_MOST_LOOKED_AT], "outcome": outcomes.iloc[:_MOST_LOOKED_AT]}
    ).dropna()
    if not max(_MANY, len(rows) / _MOST_ROWS) <= rows.code.nunique() < len(rows) - _MANY:
        return False
    if (
        not pd.api.types.is_integer_dtype(values)
        and not rows.code.head(200).astype("str").str.fullmatch(_CODE).all()
    ):
        return False
    # The next code is the fair comparison, since outcomes change smoothly with a measurement.
    rows = rows.sort_values("code", kind="stable")
    same = (rows.code == rows.code.shift()).to_numpy(dtype=bool, na_value=False)[1:]
    if pd.api.types.is_numeric_dtype(outcomes) and rows.outcome.nunique() > _FEWEST:
        steps = rows.outcome.rank().diff().to_numpy(dtype=float)[1:] ** 2
    else:
        steps = np.diff(pd.factorize(rows.outcome)[0]) != 0
    return bool(steps[~same].sum() >= _FEWEST and steps[same].mean() < steps[~same].mean() / 2)
