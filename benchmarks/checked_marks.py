"""How often the range of accuracy covers the truth, when a judge that errs is checked on a few random marks.

Run with `python -m benchmarks.checked_marks`. All the data are synthetic.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from workbench.analysis.intervals import checked_marks, proportions, unsure_marks
from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.analysis.intervals.unsure_marks import Hits

JUDGES = ("either way", "too lenient", "too strict")
"""Each is wrong on one answer in five, or on all that it can be wrong on in its one way."""


class Coverage(NamedTuple):
    unchecked: float
    corrected: float
    width: float
    difference: float
    """Between two models, of which the judge errs on only one."""
    after_picks: float
    """Where the reviewer goes on to pick out half of the judge's other mistakes."""


def checked(truth: np.ndarray, judge: np.ndarray, count: int) -> tuple[Hits, np.ndarray]:
    """The cases are in random order, so the first are the sample."""
    drawn, checks = np.arange(len(truth)) < count, np.zeros(len(truth), checked_marks.CHECKS)
    checks["seen"], checks["kind"] = drawn * checked_marks.DRAWN, judge
    return Hits(np.where(drawn, truth, judge), drawn & False, drawn & False), checks


def coverage(judge: str, accuracy: float, cases: int, checks: int, trials: int = 1_000) -> Coverage:
    random, found = np.random.default_rng(0), []
    rates = {"too lenient": (0, 0.2 / (1 - accuracy)), "too strict": (0.2 / accuracy, 0)}.get(
        judge, (0.2, 0.2)
    )
    for _ in range(trials):
        truth, rival = random.random(cases) < accuracy, random.random(cases) < 0.7
        marks = truth ^ (random.random(cases) < np.where(truth, *rates))
        hits, seen = checked(truth, marks, checks)
        share = checked_marks.share(hits, seen, PLAIN)
        made = [
            checked_marks.correction(*each, PLAIN) for each in ((hits, seen), checked(rival, rival, checks))
        ]
        gap = checked_marks.difference(unsure_marks.paired_shares(made[0].hits, made[1].hits), *made)
        picked = (hits.yes != truth) & (random.random(cases) < 0.5)
        seen["seen"][picked] = checked_marks.PICKED_LATER
        later = checked_marks.share(hits._replace(yes=hits.yes ^ picked), seen, PLAIN)
        pairs = (
            (proportions.share(marks), accuracy),
            (share, accuracy),
            (gap, accuracy - 0.7),
            (later, accuracy),
        )
        covers = [not (each.above(true) or each.below(true)) for each, true in pairs]
        found.append((*covers[:2], (share.high or 0) - (share.low or 0), *covers[2:]))
    return Coverage(*np.mean(found, axis=0))


if __name__ == "__main__":
    print("judge", "accuracy", "cases", *Coverage._fields, sep="\t")
    for row in product(JUDGES, (0.5, 0.75, 0.95), (100, 2_000)):
        print(*row, *(f"{each:.3f}" for each in coverage(*row, 40)), sep="\t", flush=True)
