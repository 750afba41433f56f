"""Synthetic heart patients followed for up to ten years, and three saved risks of dying within five."""

from typing import Any

import numpy as np
import pandas as pd

_SITES = {"Northgate": (0.4, 0.0), "Riverside": (0.35, 0.1), "Hillview": (0.25, -0.1)}
"""Each one's share of the patients, and its effect on the log hazard."""
_HORIZON, _SHAPE = 5, 1.2


def _risk(log_hazard: pd.Series) -> pd.Series:
    return (-np.expm1(-np.exp(log_hazard))).round(4)


def patients(count: int, seed: int) -> pd.DataFrame:
    """They join over eight years and some move away, so that many are censored before five years."""
    random = np.random.default_rng(seed)
    shares, effects = zip(*_SITES.values(), strict=True)
    site = random.choice(len(_SITES), count, p=shares)
    frame = pd.DataFrame(
        {
            "patient_id": [f"P{number:05}" for number in range(count)],
            "hospital": np.array(list(_SITES))[site],
            "sex": random.choice(["Female", "Male"], count),
            "age": random.integers(40, 85, count),
            "systolic_bp": random.normal(138, 19, count).round().astype(int),
            "cholesterol": random.normal(5.4, 1.1, count).clip(2.5).round(1),
            "bmi": random.normal(27, 4.5, count).clip(16).round(1),
            "smoker": random.choice(["No", "Yes"], count, p=[0.78, 0.22]),
            "diabetes": random.choice(["No", "Yes"], count, p=[0.85, 0.15]),
        }
    )
    usual = (
        -3.4
        + 0.045 * (frame.age - 62)
        + 0.2 * (frame.cholesterol - 5.4)
        + 0.6 * (frame.smoker == "Yes")
        + 0.6 * (frame.diabetes == "Yes")
    )
    # Both ends of blood pressure and weight are risky, which a straight line misses.
    curved = 0.6 * np.abs(frame.systolic_bp - 130) / 19 + 0.65 * np.abs(frame.bmi - 26) / 4.5
    hazard = np.exp(usual + curved + np.array(effects)[site])
    event = _HORIZON * (random.exponential(size=count) / hazard) ** (1 / _SHAPE)
    leaves = np.minimum(random.uniform(2, 10, count), random.exponential(30, count))
    noise = random.normal(0, 1, (3, count))
    return frame.assign(
        cholesterol=frame.cholesterol.mask(random.random(count) < 0.06),
        follow_up_years=np.minimum(event, leaves).clip(0.01).round(2),
        outcome=np.where(event <= leaves, "died", "alive"),
        **{
            "Local model": _risk(usual + curved + 0.1 * noise[0]),
            "Imported score": _risk(usual + curved - 0.75 + 0.1 * noise[1]),
            "Vendor model": _risk(
                usual + curved + np.where(frame.sex == "Male", 0.4, -0.45) + 0.1 * noise[2]
            ),
        },
    )


def build() -> tuple[pd.DataFrame, None, dict[str, Any]]:
    return patients(8_000, seed=1), None, {}
