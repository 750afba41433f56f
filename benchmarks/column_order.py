"""How often a wrong order of unnamed columns is signed, and a right one asked about. The data is synthetic.

Run: python benchmarks/column_order.py [STUDIES]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import workbench

TRAINING = 2_000


def study(seed: int) -> dict[str, float]:
    random = np.random.default_rng(seed)
    width, size = random.choice([4, 10, 20]), random.choice([300, 1_000, 3_000])
    values = random.normal(size=(TRAINING + size, width)) + 0.5 * random.normal(size=(TRAINING + size, 1))
    weights = random.normal(size=width) * 0.8 ** random.permutation(width)
    outcome = (values @ weights * 2 / np.linalg.norm(weights) + random.logistic(size=len(values)) > 1) * 1
    if seed % 4 < 2:  # Otherwise all columns are on one scale, where a wrong order is hardest to see.
        values = (values + random.uniform(0, 4, width)) * 10 ** random.uniform(0, 3, width)
    linear = make_pipeline(StandardScaler(), LogisticRegression())
    model = HistGradientBoostingClassifier(max_iter=20) if seed % 2 else linear
    model.fit(values[:TRAINING], outcome[:TRAINING])
    swapped, pair = np.arange(width), random.choice(width, 2, replace=False)
    swapped[pair] = pair[::-1]
    found = {}
    for name, order in {
        "right": np.arange(width),
        "swapped": swapped,
        "shuffled": random.permutation(width),
    }.items():
        given = values[TRAINING:, order]
        cases = pd.DataFrame(given).add_prefix("x").assign(y=outcome[TRAINING:])
        found[f"{name} asked"] = bool(
            workbench.evaluate(cases, outcome="y", models={"m": model}, baselines=False).questions
        )
        found[f"{name} auc"] = roc_auc_score(cases.y, model.predict_proba(given)[:, 1])
    return found


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"):
        table = pd.DataFrame(map(study, range(int(sys.argv[1]) if sys.argv[1:] else 100)))
    print(f"Right order: asked in {table['right asked'].sum()} of {len(table)}")
    for name in ("swapped", "shuffled"):
        error = (table["right auc"] - table[f"{name} auc"]).abs()[~table[f"{name} asked"]]
        print(f"{name}: not asked in {len(error)}, of which AUC off by over 0.01 in {(error > 0.01).sum()}")
        print(f"  by {error.max():.3f} at most")
