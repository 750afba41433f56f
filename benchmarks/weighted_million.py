"""A weighted run of a million cases against an unweighted one, in CPU time. It may take 1.3 times as long.

Run `python -m benchmarks.weighted_million [CASES]`. A run is the whole command: a CSV file with three saved
models and two group columns, to a PDF with every figure. The baselines, which would hide a gap, are left out.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.measuring import synthetic
from benchmarks.whole_process import evaluate

MOST = 1.3


def cpu_seconds(frame: pd.DataFrame, *options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        csv.write_csv(pa.Table.from_pandas(frame), cases := Path(folder, "cases.csv"))
        models = "--scores", "prob_b", "--scores", "prob_c", "--favourable", "0", "--no-baselines"
        before = sum(os.times()[2:4])
        subprocess.run(evaluate(cases, *models, *options), check=True, capture_output=True)
        return sum(os.times()[2:4]) - before


if __name__ == "__main__":
    cases = synthetic(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
    sample = cases.assign(stands_for=np.where(cases.label, 1, 5))
    # In turns, since one run's time varies by more than the aim's margin.
    turns = [(cpu_seconds(cases), cpu_seconds(sample, "--weight", "stands_for")) for _ in range(3)]
    plain, weighted = np.median(turns, axis=0)
    print(f"Unweighted {plain:.1f} s, weighted {weighted:.1f} s: {weighted / plain:.2f} times")
    sys.exit(bool(weighted > MOST * plain))
