"""False findings and power of the comparisons between groups, on synthetic studies with a known truth.

python -m benchmarks.group_gaps [STUDIES]
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import stats
from scipy.special import expit, logit

from workbench.analysis.intervals.group_comparisons import compare_shares
from workbench.domain.answers import SCORE
from workbench.domain.cases import Cases
from workbench.domain.run import CaseSet, Run, RunEntry
from workbench.domain.setup import Column, ModelSpec, Setup
from workbench.findings import fairness
from workbench.findings.messages.fairness import works_less_well
from workbench.results.evaluation import Evaluation

Random = np.random.Generator
TWO, MANY = (500, 500), (1_500, 800, 300, 100, 40, 12)
_COLUMNS = (
    Column(name="y", kind="number", role="outcome"),
    Column(name="g", kind="category", group=True),
    Column(name="unit", kind="number", role="unit"),
)


def people(
    random: Random, sizes: tuple[int, ...], base: float = 0, shift: float = 0, rows: int = 1
) -> pd.DataFrame:
    """True chances. `shift` raises the second group's risk; each person has `rows` equal rows."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    chance = expit(1.3 * random.normal(size=len(group)) + base + shift * (group == 1))
    frame = pd.DataFrame({"g": group.astype(str), "p": chance, "y": (random.random(len(group)) < chance) * 1})
    return frame.assign(unit=frame.index).loc[frame.index.repeat(rows)].reset_index(drop=True)


def distorted(
    frame: pd.DataFrame, change: Callable[[pd.Series], object], group: str | None = "1"
) -> pd.DataFrame:
    changed = expit(change(logit(frame.p)))
    return frame.assign(p=changed if group is None else np.where(frame.g == group, changed, frame.p))


def gaps_found(frame: pd.DataFrame, main: str = "auc") -> set[str]:
    """The measures in which a gap is reported, however slight."""
    model = ModelSpec(name="m", loader="saved-scores", saved=True)
    setup = Setup(columns=_COLUMNS, positive="1", models=(model,), baselines=False, main_measure=main)
    supplied = CaseSet(key="cases", size=len(frame))
    run = Run(
        finished=pd.Timestamp(0, tz="UTC"),
        setup=setup,
        sets=(supplied,),
        entries=(RunEntry(model="m", case_set="cases", answers="answers"),),
    )
    answers = pa.table({SCORE: frame.p.to_numpy()})
    evaluation = Evaluation(Cases(frame, setup), run, lambda _: answers, (), lambda _: frame)
    found = list(fairness.findings(evaluation))
    in_main = {main for each in found if each.message.has(works_less_well)}
    return in_main | {each.measure for each in found if each.measure}


def textbook_auc(frame: pd.DataFrame) -> bool:
    """DeLong's unpaired test of the first two groups, uncorrected."""
    found = []
    for _, part in frame[frame.g.isin(["0", "1"])].groupby("g"):
        wins = part.p[part.y == 1].to_numpy()[:, None] > part.p[part.y == 0].to_numpy()
        found.append((wins.mean(), stats.sem(wins.mean(0)) ** 2 + stats.sem(wins.mean(1)) ** 2))
    (first, one), (second, other) = found
    return bool(abs(first - second) > 1.96 * np.sqrt(one + other))


def textbook_calibration(frame: pd.DataFrame) -> bool:
    """The likelihood-ratio test of a group term and its interaction with the logit, uncorrected."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss

    part = frame[frame.g.isin(["0", "1"])]
    x, g = logit(part.p), (part.g == "1") * 1.0
    losses = [
        log_loss(part.y, LogisticRegression(C=1e9).fit(inputs, part.y).predict_proba(inputs), normalize=False)
        for inputs in (np.c_[x], np.c_[x, g, x * g])
    ]
    return bool(stats.chi2.sf(2 * (losses[0] - losses[1]), 2) < 0.05)


EQUAL: dict[str, Callable[[Random], pd.DataFrame]] = {
    "two groups of 500": lambda r: people(r, TWO),
    "two groups of 60": lambda r: people(r, (60, 60)),
    "six groups, 12 to 1,500": lambda r: people(r, MANY),
    "twelve groups of 100": lambda r: people(r, (100,) * 12),
    "a rare outcome": lambda r: people(r, (3_000, 1_000, 400), base=-3.7),
    "four rows a person": lambda r: people(r, (250, 250), rows=4),
}
EQUALLY_CALIBRATED: dict[str, Callable[[Random], pd.DataFrame]] = {
    "risks differ, chances true": lambda r: people(r, (2_000, 2_000), shift=1),
    "risks differ, chances too extreme for all": lambda r: distorted(
        people(r, (2_000, 2_000), shift=1), lambda x: 2 * x + 1, None
    ),
}


def _noisy(random: Random, sizes: tuple[int, ...]) -> pd.DataFrame:
    return distorted(people(random, sizes), lambda x: 0.6 * x + random.normal(size=len(x)))


PLANTED: dict[str, tuple[str, Callable[[Random], pd.DataFrame]]] = {
    "noisy scores in one of two groups": ("auc", lambda r: _noisy(r, TWO)),
    "noisy scores in one of six groups": ("auc", lambda r: _noisy(r, MANY)),
    "odds doubled in one of two groups": ("ece", lambda r: distorted(people(r, TWO), lambda x: x + 0.7)),
    "odds doubled in one of six groups": ("ece", lambda r: distorted(people(r, MANY), lambda x: x + 0.7)),
    "too extreme in one of two groups": ("ece", lambda r: distorted(people(r, TWO), lambda x: 2 * x)),
}
SUBTLE: dict[str, tuple[str, Callable[[Random], pd.DataFrame]]] = {
    "noisy scores, two groups of 150": ("auc", lambda r: _noisy(r, (150, 150))),
    "odds up by half in one of two groups": ("ece", lambda r: distorted(people(r, TWO), lambda x: x + 0.4)),
}


def ratio_verdicts(random: Random, rates: list[float], size: int, studies: int) -> tuple[float, float]:
    """How often four fifths is found met, and not met."""
    codes, chances = np.repeat(np.arange(len(rates)), size), np.repeat(rates, size)
    found = [
        compare_shares(random.random(len(codes)) < chances, codes, len(rates)).lowest_ratio
        for _ in range(studies)
    ]
    return float(np.mean([each.above(0.8) for each in found])), float(
        np.mean([each.below(0.8) for each in found])
    )


def main(studies: int) -> None:
    random = np.random.default_rng(0)
    for title, make in EQUAL.items():
        found = [gaps_found(make(random)) for _ in range(studies)]
        kinds = ", ".join(
            f"{name} {np.mean([name in each for each in found]):.1%}" for name in ("auc", "ece")
        )
        print(f"False findings, {title}: any {np.mean(list(map(bool, found))):.1%}, {kinds}")
    for name in ("balanced_accuracy", "f1"):
        share = np.mean([name in gaps_found(people(random, MANY), name) for _ in range(studies)])
        print(f"False findings in {name}, six groups: {share:.1%}")
    for title, make in EQUALLY_CALIBRATED.items():
        share = np.mean(["ece" in gaps_found(make(random)) for _ in range(studies)])
        print(f"False findings in calibration, {title}: {share:.1%}")
    for title, (measure, make) in (PLANTED | SUBTLE).items():
        frames = [make(random) for _ in range(studies // 2)]
        own = np.mean([measure in gaps_found(each) for each in frames])
        peer = np.mean(list(map(textbook_auc if measure == "auc" else textbook_calibration, frames)))
        print(f"Power, {title}: {own:.0%}; the textbook test of that pair alone, {peer:.0%}")
    for rates in ([0.5, 0.4], [0.5, *[0.4] * 5], [*[0.5] * 5, 0.4], [0.5] * 6):
        met, failed = ratio_verdicts(random, rates, 500, 5 * studies)
        print(f"Rates {rates}, 500 cases each: met {met:.1%}, not met {failed:.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
