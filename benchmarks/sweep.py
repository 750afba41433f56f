"""Three models by 20 stressed sets on Adult, beside a plain loop of `predict_proba` over ready-made sets.

python -m benchmarks.sweep FOLDER [REPEATS]

FOLDER holds Adult's train.csv and test.csv. The two sides take turns, and the best time of each counts.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import joblib
import pandas as pd
import psutil
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.measuring import seconds
from workbench.engine.host.protocol import StopSignal
from workbench.engine.models.input_columns import ModelInputs
from workbench.engine.parallel import worker_pool
from workbench.engine.run import plan
from workbench.engine.run.progress import Progress
from workbench.intake.reading import read_table
from workbench.scenarios.case_sets import sample_rows
from workbench.scenarios.stress import Stresser
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

OUTCOME, SCENARIOS = "income", ("entry-errors", "missing-information")
STRENGTHS = tuple(step / 10 for step in range(1, 11))


def trained(table: pd.DataFrame) -> dict[str, Pipeline]:
    deciders = {
        "linear": LogisticRegression(max_iter=300),
        "forest": RandomForestClassifier(100, min_samples_leaf=5, random_state=0),
        "boosted": HistGradientBoostingClassifier(random_state=0),
    }
    numbers = make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")
    words = (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        make_column_selector(dtype_exclude="number"),
    )
    inputs = table.drop(columns=OUTCOME)
    return {
        name: make_pipeline(make_column_transformer(numbers, words), decider).fit(inputs, table[OUTCOME])
        for name, decider in deciders.items()
    }


def prepare(path: Path, cases: Path, models: dict[str, Pipeline]) -> list[pd.DataFrame]:
    """Saves a study that has yet to be run, and returns its stressed sets."""
    files = [
        (None, joblib.dump(model, path.with_name(f"{name}.joblib"))[0]) for name, model in models.items()
    ]
    scenarios = [(name, None) for name in SCENARIOS]
    request = Request(outcome=OUTCOME, positive=">50K", sources=files, baselines=False, scenarios=scenarios)
    with Study.create(path) as study:
        fill(study, read_table(cases), request)
        study.change(
            study.setup.but(scenarios=tuple(s.but(strengths=STRENGTHS) for s in study.setup.scenarios))
        )
        for spec in study.setup.models:
            study.trust.allow(spec, remember=True)
        names, stresser = tuple(models["linear"].feature_names_in_), Stresser(study.cases(), study.registry)
        sets = plan.case_sets(study.setup, study.registry)[1:]
        rows = sample_rows(stresser.cases, sets[0].size)
        stressed = (stresser.apply(study.setup.scenario(each.scenario), each.strength, rows) for each in sets)
        return [ModelInputs(names, names).frame(each.frame) for each in stressed]


def processor_seconds() -> float:
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (own, *own.children(recursive=True)))


def sweep(original: Path, workers: int) -> tuple[float, float]:
    """Seconds on the clock and of the processor, from making the first stressed set to storing the last."""
    marks: dict[str, tuple[float, float]] = {}

    def mark(progress: Progress) -> None:
        if (word := progress.doing.split()[0]) not in marks:
            marks[word] = time.perf_counter(), processor_seconds()

    with (
        Study.open(Path(shutil.copy(original, original.with_name("copy.study")))) as study,
        worker_pool.local(study.opener.worker, workers) as hands,
    ):
        run = running.execute(study, study.setup, StopSignal(), mark, pool=hands)
    assert len(run.entries) == 63 and all(entry.answers for entry in run.entries)
    start, end = marks["Preparing"], marks["Shuffling"]
    return end[0] - start[0], end[1] - start[1]


def timed(work: Callable[[], object]) -> tuple[float, float]:
    before = time.process_time()
    return seconds(work), time.process_time() - before


def main() -> None:
    data, repeats = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 5
    models = trained(pd.read_csv(data / "train.csv"))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORKBENCH_HOME"] = folder
        sets = prepare(path := Path(folder, "adult.study"), data / "test.csv", models)
        loops, ones, twos = [], [], []
        for _ in range(repeats):
            loops.append(
                timed(lambda: [model.predict_proba(each) for each in sets for model in models.values()])
            )
            ones.append(sweep(path, 1))
            twos.append(sweep(path, 2)[0])
            print(
                f"Loop {loops[-1][0]:.2f} s, one worker {ones[-1][0]:.2f} s, two {twos[-1]:.2f} s", flush=True
            )
    for place, what in enumerate(("Time", "Processor time of all processes")):
        loop, one = (min(each[place] for each in side) for side in (loops, ones))
        print(f"{what}: loop {loop:.2f} s, one worker {one:.2f} s: {one / loop:.2f} times")
    print(f"Two workers: {min(twos):.2f} s")


if __name__ == "__main__":
    main()
