"""A synthetic loan book, sampled as banks do: every default, and one in five of the rest.

The champion scorecard ignores how much of the limit is used. That has risen since development, so its
grades now understate the risk. The challenger reads it.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

_GOODS_PER_ROW = 5
_GRADE_FROM = (740, 720, 700, 680, 660, 640)


def _points(log_odds: np.ndarray) -> np.ndarray:
    """700 points are odds of 50 to 1, and 20 more double them."""
    return np.round(700 - (log_odds + np.log(50)) * 20 / np.log(2)).astype(int)


def _chance(points: np.ndarray) -> np.ndarray:
    return (1 / (1 + 50 * 2 ** ((points - 700) / 20))).round(5)


def book(count: int, seed: int, usual_use: float) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    income = random.lognormal(10.6, 0.4, count).round(-1)
    late, months = random.poisson(0.5, count), random.integers(3, 180, count)
    debt, use = (
        random.beta(3, 6, count).round(3),
        random.beta(5 * usual_use, 5 - 5 * usual_use, count).round(3),
    )
    known = -4.1 + 0.85 * late + 4.5 * (debt - 0.33) - 0.007 * (months - 90) - 0.8 * (np.log(income) - 10.6)
    actual = known + 3.2 * (use - 0.35)
    champion, challenger = _points(known + 0.2), _points(actual + random.normal(0, 0.15, count))
    bad = random.random(count) < expit(actual)
    frame = pd.DataFrame(
        {
            "account_id": [f"L{seed}{number:06}" for number in range(count)],
            "product": random.choice(["Card", "Loan"], count, p=[0.6, 0.4]),
            "income": income.astype(int),
            "debt_ratio": debt,
            "late_payments": late,
            "months_on_book": months,
            "limit_used": use,
            "exposure": (income * random.uniform(0.05, 0.35, count)).round(-1).astype(int),
            "Champion": champion,
            "champion_pd": _chance(champion),
            "grade": np.array(list("ABCDEFG"))[(champion[:, None] < _GRADE_FROM).sum(axis=1)],
            "Challenger": challenger,
            "challenger_pd": _chance(challenger),
            "sample_weight": np.where(bad, 1, _GOODS_PER_ROW),
            "outcome": np.where(bad, "defaulted", "repaid"),
        }
    )
    return frame[random.random(count) < 1 / frame.sample_weight].reset_index(drop=True)


def build() -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    return book(25_000, seed=2, usual_use=0.46), book(20_000, seed=1, usual_use=0.35), {}
