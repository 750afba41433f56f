"""A whole review of a million cases against the script that an analyst would write instead.

python -m benchmarks.bare_script

Both read one CSV file with three saved scores and two group columns. The script prints scikit-learn's AUC,
Brier score and confusion matrix of each model, overall and by group: no intervals, findings or report.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import quickest, synthetic
from benchmarks.whole_process import SIZE, evaluate

AIMS = {"Without baselines": 1, "With baselines": 2}
SCRIPT = """
import sys, pandas as pd
from sklearn.metrics import brier_score_loss, confusion_matrix, roc_auc_score
cases = pd.read_csv(sys.argv[1])
for part in [cases, *(part for name in ("sex", "region") for _, part in cases.groupby(name))]:
    for model in ("prob_a", "prob_b", "prob_c"):
        truth, score = part["label"], part[model]
        print(roc_auc_score(truth, score), brier_score_loss(truth, score))
        print(confusion_matrix(truth, score >= 0.5))
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        synthetic(SIZE).to_csv(cases := Path(folder, "cases.csv"), index=False)
        review = evaluate(cases, "--scores", "prob_b", "--scores", "prob_c", "--favourable", "0")
        script = [sys.executable, "-c", SCRIPT, str(cases)]
        bare, *reviews = quickest([script, [*review, "--no-baselines"], review], folder)
    print(f"The bare script: {bare:.1f} s")
    for (work, aim), seconds in zip(AIMS.items(), reviews, strict=True):
        print(f"{work}: {seconds:.1f} s, {seconds / bare:.2f} times (aim: {aim})")
    sys.exit(any(seconds > aim * bare for aim, seconds in zip(AIMS.values(), reviews, strict=True)))
