"""Coverage of alpha, and of the judge-assisted mean on SummEval, for docs/reference/rating-methods.md.

python benchmarks/ratings.py FOLDER [DRAWS], where FOLDER holds summeval_experts.csv and summeval_judges.csv.
"""

import sys
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from workbench.analysis.ratings.agreement import Level, krippendorff_alpha
from workbench.analysis.ratings.prediction_powered import assisted_mean
from workbench.domain.estimate import Estimate

KEYS = ["document", "system", "criterion"]


def summeval(folder: Path) -> pd.DataFrame:
    """One row per summary and criterion: the experts' mean as `score`, and a column per judge."""
    experts = pd.read_csv(folder / "summeval_experts.csv").groupby(KEYS, as_index=False)["score"].mean()
    return experts.merge(pd.read_csv(folder / "summeval_judges.csv"), on=KEYS)


def trial(ratings: np.ndarray, scores: np.ndarray, draws: int, rated: int = 100) -> dict[str, float]:
    random, truth, rows = np.random.default_rng(0), ratings.mean(), []
    for _ in range(draws):
        seen = np.full(len(ratings), np.nan)
        picked = random.choice(len(ratings), rated, replace=False)
        seen[picked] = ratings[picked]
        found = assisted_mean(seen, scores, bounds=(1.0, 5.0))
        both, alone = found.estimate, found.alone
        rows.append(
            {
                "covered": both.low <= truth <= both.high,
                "width": both.high - both.low,
                "width alone": alone.high - alone.low,
                "plain t width alone": 2 * 1.984 * ratings[picked].std(ddof=1) / rated**0.5,
                "saved": found.saved,
            }
        )
    return pd.DataFrame(rows).mean().to_dict()


def alpha_coverage(draws: int = 400) -> pd.DataFrame:
    """Simulated raters who share a part of what they feel, and cut it into points."""
    random, rows = np.random.default_rng(0), []
    scales = {"even": [-1.2, -0.4, 0.4, 1.2], "mostly top marks": [-2, -1.6, -1.2, -0.8], "rare yes": [1.3]}

    def alpha(items: int, cuts: list[float], shared: float, raters: int, level: Level) -> Estimate:
        felt = shared**0.5 * random.normal(size=(items, 1))
        felt = felt + (1 - shared) ** 0.5 * random.normal(size=(items, raters))
        return krippendorff_alpha(
            np.repeat(np.arange(items), raters), np.digitize(felt, cuts).ravel() + 1, level
        )

    for (scale, cuts), shared, raters, level in product(
        scales.items(), (0.1, 0.6, 0.9), (2, 3), get_args(Level)
    ):
        if len(cuts) > 1 or level == "nominal":
            truth = alpha(200_000, cuts, shared, raters, level).value
            for items in (50, 500):
                found = (alpha(items, cuts, shared, raters, level) for _ in range(draws))
                rows.append((scale, items, np.mean([e.low <= truth <= e.high for e in found if e.defined])))
    table = pd.DataFrame(rows, columns=["scale", "items", "covered"])
    return table.groupby(["scale", "items"])["covered"].agg(["mean", "min"])


if __name__ == "__main__":
    table, draws = summeval(Path(sys.argv[1])), int(sys.argv[2]) if len(sys.argv) > 2 else 2000
    results = {
        criterion: trial(part["score"].to_numpy(), part["gpt-4o"].to_numpy(float), draws)
        for criterion, part in table.groupby("criterion")
    }
    print(pd.DataFrame(results).T.round(3).to_string())
    print(alpha_coverage().round(3).to_string())
