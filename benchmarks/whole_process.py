"""`workbench evaluate` on a million saved predictions: time, memory, and growth with the cases.

python -m benchmarks.whole_process [PYTHON]

PYTHON is an interpreter that has Evidently, which needs pandas below 3. Without it, that line is left out.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import apart, quickest, synthetic, usage

SIZE = 1_000_000
EVIDENTLY = """
import sys, pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset
task = BinaryClassification(target="label", prediction_probas="prob_a")
cases = Dataset.from_pandas(pd.read_csv(sys.argv[1]), data_definition=DataDefinition(classification=[task]))
Report([ClassificationPreset()]).run(cases).save_html(sys.argv[1] + ".html")
"""
IDLE = "import time, typst, workbench.cli.commands; time.sleep(0.2)"


def evaluate(cases: Path, *options: str) -> list[str]:
    given = ["--outcome", "label", "--scores", "prob_a", "--group", "sex", "--group", "region", *options]
    return [sys.executable, "-m", "workbench", "evaluate", str(cases), *given, "--report", f"{cases}.pdf"]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, frame = Path(name), synthetic(SIZE)
        large, usual = folder / "large.csv", folder / "usual.csv"
        frame.to_csv(large, index=False)
        frame[: SIZE // 10].to_csv(usual, index=False)
        table = frame.memory_usage(deep=True).sum() / 1e6
        one, tenth = (evaluate(cases, "--no-baselines") for cases in (large, usual))
        own, small = quickest([one, tenth], folder)
        print(f"A million cases with groups and a PDF: {own:.1f} s")
        if len(sys.argv) > 1:
            (peer,) = quickest([[sys.argv[1], "-c", EVIDENTLY, str(large)]], folder, rounds=1)
            print(f"Evidently {peer:.1f} s: ours is {peer / own:.1f} times faster")
        full = evaluate(large, "--scores", "prob_b", "--scores", "prob_c")
        idle = usage([sys.executable, "-c", IDLE]).megabytes
        above = [usage(each, env=apart(folder)).megabytes - idle for each in (one, full, tenth)]
        for work, used in zip(("One model", "Three models and the baselines"), above, strict=False):
            print(f"{work}: {used:.0f} MB above idle, {used / table:.1f} times the table's {table:.0f} MB")
        print(
            f"Ten times the cases: {own / small:.1f} times the time, {above[0] / above[2]:.1f} times the "
            "memory above idle"
        )


if __name__ == "__main__":
    main()
