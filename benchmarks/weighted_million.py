"""A weighted run of a million cases against an unweighted one, in CPU time. It may take 1.3 times as long.

Run `python -m benchmarks.weighted_million [CASES]`. Each run scores three models, with two group columns, and
works out every figure of the results table.
"""

import sys
import time
import warnings

import numpy as np
import pandas as pd

import workbench
from benchmarks.measuring import MODELS, synthetic

MOST = 1.3


def cpu_seconds(frame: pd.DataFrame, weight: str | None) -> float:
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        review = workbench.evaluate(
            frame,
            outcome="label",
            scores=MODELS,
            groups=["sex", "region"],
            favourable=0,
            weight=weight,
            baselines=False,
        )
        assert review.results.value.notna().any()
    return time.process_time() - start


if __name__ == "__main__":
    cases = synthetic(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    weighted = cases.assign(stands_for=np.where(cases.label, 1.0, 5.0))
    cpu_seconds(weighted.head(2_000), "stands_for")  # Imports are no part of either.
    plain, slower = cpu_seconds(cases, None), cpu_seconds(weighted, "stands_for")
    print(f"Unweighted {plain:.1f} s, weighted {slower:.1f} s: {slower / plain:.2f} times (at most {MOST})")
    sys.exit(slower > MOST * plain)
