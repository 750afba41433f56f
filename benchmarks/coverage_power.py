"""Cases in time order, raters as a sample, few sites and advice on sample size: error rates and power.

Run `python -m benchmarks.coverage_power`. It prints the table of docs/reference/statistics.md.
All data are synthetic.
"""

import argparse
from collections.abc import Callable
from functools import partial
from math import ceil, pi, sqrt
from zlib import crc32

import numpy as np
from scipy import stats
from scipy.signal import lfilter
from scipy.special import ndtri

from benchmarks.coverage_trials import holds
from workbench.analysis.intervals import means, proportions, roc_auc
from workbench.analysis.intervals.sample_size import growth_needed
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.analysis.ratings.rater_sampling import RatedMean, rater_error, with_raters
from workbench.domain.time_order import TimeOrder
from workbench.tasks.scored import Scored
from workbench.tasks.serial_errors import in_time, paired_design

Random = np.random.Generator
Outcome = tuple[bool | None, bool | None]
"""For our method, and for the one that it is set against."""


def series(random: Random, days: int, correlation: float) -> np.ndarray:
    noise = random.standard_normal(days)
    noise[1:] *= sqrt(1 - correlation**2)
    return lfilter([1], [1, -correlation], noise)


def _scored(answer: np.ndarray, dated: bool) -> Scored:
    """The truth is always 0, as a number or as a class."""
    size = len(answer)
    every, order = np.ones(size, bool), TimeOrder(np.arange(size), None if dated else np.zeros(size, int))
    truth = np.zeros_like(answer)
    return in_time(Scored(truth=truth, known=every, answered=every, design=PLAIN, answer=answer), order)


def error_covered(random: Random, days: int, correlation: float, dated: bool = True) -> Outcome:
    errors = series(random, days, correlation)
    ours, plain = (means.mean(np.abs(errors), d) for d in (_scored(errors, dated).design, PLAIN))
    return holds(ours, sqrt(2 / pi)), holds(plain, sqrt(2 / pi))


def bias_covered(random: Random, days: int, correlation: float, dated: bool = True) -> Outcome:
    errors = series(random, days, correlation)
    return holds(means.mean(errors, _scored(errors, dated).design), 0), holds(means.mean(errors), 0)


def accuracy_covered(random: Random, days: int, correlation: float, dated: bool = True) -> Outcome:
    wrong = series(random, days, correlation) > ndtri(0.8)
    ours = proportions.share(~wrong, _scored(wrong.astype(int), dated).design)
    return holds(ours, 0.8), holds(proportions.share(~wrong), 0.8)


def forecasts_differ(random: Random, days: int, correlation: float, factor: float = 1) -> Outcome:
    first, second = series(random, days, correlation), factor * series(random, days, correlation)
    design = paired_design(_scored(first, True), _scored(second, True))
    sizes = np.abs(first), np.abs(second)
    return not holds(means.paired_means(*sizes, design), 0), stats.ttest_rel(*sizes).pvalue < 0.05


def aucs_differ(random: Random, sites: int, gain: float) -> Outcome:
    """Against a t test of each site's own difference."""
    site = np.repeat(np.arange(sites), 300)
    positive, shared = random.random(len(site)) < 0.3, random.standard_normal(len(site))
    leads = gain + 0.05 * random.standard_normal(sites)[site]
    first, second = (
        roc_auc.ranks(shared + 0.4 * random.standard_normal(len(site)) + positive * (1 + lead))
        for lead in (leads, 0)
    )
    each = [
        roc_auc.paired_auc(first[site == s], second[site == s], positive[site == s]) for s in range(sites)
    ]
    found = roc_auc.paired_auc(first, second, positive, Design(units=site))
    return not holds(found, 0), stats.ttest_1samp([e.value for e in each], 0).pvalue < 0.05


def ratings_covered(random: Random, raters: int, per_case: int, spread: float, lead: float = 0) -> Outcome:
    """Of two models on 150 cases. Raters differ by `spread` in which they favour; one rating varies by 1."""
    rater = np.argsort(random.random((150, raters)), axis=1)[:, :per_case]
    habit, case = random.standard_normal(raters)[rater], np.repeat(np.arange(150), per_case)
    first, second = (
        habit + 0.7 * random.standard_normal((150, 1)) + 0.7 * random.standard_normal(rater.shape) + more
        for more in (lead + spread * random.standard_normal(raters)[rater], 0)
    )
    fixed = means.paired_means(first.mean(axis=1), second.mean(axis=1))
    error = rater_error(
        *(RatedMean(case, rater.ravel(), x.ravel(), np.ones(x.size)) for x in (first, second))
    )
    return holds(with_raters(fixed, error, means.UNBOUNDED), 0), holds(fixed, 0)


def ratings_differ(random: Random, raters: int, per_case: int) -> Outcome:
    ours, fixed = ratings_covered(random, raters, per_case, 0, 0.3)
    return not ours, not fixed


def advice_settles(random: Random, sites: int | None) -> Outcome:
    """Accuracy looks 2 points above its limit. A study of the advised size is run, with that as the truth."""

    def study(count: int) -> tuple[np.ndarray, Design]:
        if sites is None:
            return random.random(count) < 0.82, PLAIN
        site = np.repeat(np.arange(count), 200)
        return random.random(len(site)) < 0.82 + 0.04 * random.standard_normal(count)[site], Design(
            units=site
        )

    found = proportions.share(*study(sites or 500))
    assert found.value is not None
    growth = growth_needed(found, found.value - 0.02, share=True, units=sites)
    assert growth is not None
    return proportions.share(*study(ceil(growth * (sites or 500)))).above(0.8), None


def _each(
    title: str, trial: Callable[..., Outcome], *settings: tuple[float, ...]
) -> dict[str, Callable[[Random], Outcome]]:
    return {
        title.format(*given): partial(lambda random, given: trial(random, *given), given=given)
        for given in settings
    }


ROWS = {
    **_each(
        "Covers mean absolute error: {} days, correlation {}",
        error_covered,
        (60, 0.7),
        (730, 0),
        (730, 0.3),
        (730, 0.9),
    ),
    **_each("Covers bias: {} days, correlation {}", bias_covered, (60, 0.5), (200, 0.3), (730, 0.9)),
    **_each(
        "The same: {} rows with no dates, correlation {}", bias_covered, (100, 0.5, False), (730, 0.2, False)
    ),
    **_each(
        "Covers accuracy: {} days, correlation {}", accuracy_covered, (200, 0.7), (730, 0.9), (5000, 0.98)
    ),
    **_each(
        "Equal forecasts differ: {} days, correlation {}",
        forecasts_differ,
        (100, 0.8),
        (730, 0),
        (730, 0.8),
        (730, 0.95),
    ),
    **_each(
        "Finds a better forecast: {} days, correlation {}", forecasts_differ, (60, 0, 1.5), (730, 0, 1.12)
    ),
    **_each("Equal AUCs differ: {} sites", aucs_differ, (5, 0), (10, 0)),
    **_each("Finds a better AUC: {} sites", aucs_differ, (5, 0.15), (10, 0.1)),
    **_each(
        "Covers a difference of ratings: {} raters, {} a case, spread {}",
        ratings_covered,
        (2, 2, 0.3),
        (3, 3, 0.3),
        (5, 2, 0.3),
        (12, 3, 0.6),
    ),
    **_each("Finds better ratings: {} raters, {} a case, who agree", ratings_differ, (3, 3), (12, 3)),
    **_each("The advised number of cases settles it", advice_settles, (None,)),
    **_each("The advised number of sites settles it, from {}", advice_settles, (5,)),
}


def rates(name: str, studies: int) -> tuple[float, float | None]:
    random = np.random.default_rng(crc32(name.encode()))
    ours, other = zip(*(ROWS[name](random) for _ in range(studies)), strict=True)
    return sum(map(bool, ours)) / studies, None if other[0] is None else sum(map(bool, other)) / studies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    parser.add_argument("--studies", type=int, default=1000)
    options = parser.parse_args()
    print("| % of studies | Here | Plain method |\n|---|---:|---:|")
    for name in (name for name in ROWS if options.only.lower() in name.lower()):
        ours, other = rates(name, options.studies)
        print(f"| {name} | {100 * ours:.1f} | {'' if other is None else f'{100 * other:.1f}'} |", flush=True)


if __name__ == "__main__":
    main()
