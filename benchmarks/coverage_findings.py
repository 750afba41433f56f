"""How often each kind of finding appears in whole studies: with no fault, and with one planted.

Run `python -m benchmarks.coverage_findings`. It prints that table of docs/reference/statistics.md.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from benchmarks import coverage_studies as studies
from benchmarks.coverage_studies import Plan, Random, evaluated
from workbench.domain.criterion import Criterion
from workbench.domain.finding import Finding
from workbench.findings import (
    calibration,
    comparison,
    drift,
    fairness,
    missed_outcomes,
    regression_bias,
    robustness,
    weak_spots,
)
from workbench.findings.messages.comparison import best_model
from workbench.findings.messages.regression_bias import biased, ranges_too_narrow
from workbench.results.criteria import verdicts
from workbench.results.evaluation import Evaluation
from workbench.results.selected_rows import Selected

World = Callable[[Random, int], Plan]
SIZES = (500, 5_000)
NULL_STUDIES, PLANTED_STUDIES = 200, 20
SLICE_CASES = 20_000


@dataclass(frozen=True)
class Check:
    appears: Callable[[Evaluation], bool]
    null: World
    planted: World | None = None


def _alarms(found: Sequence[Finding]) -> list[Finding]:
    return [each for each in found if each.severity in ("problem", "caution")]


def _beats(evaluation: Evaluation) -> bool:
    return any(each.severity == "good" for each in comparison.against_baselines(evaluation))


def _best(evaluation: Evaluation) -> bool:
    best = comparison.best_model(evaluation).part(best_model)
    return best is not None and not best.fields["level_with"]


def _groups(evaluation: Evaluation) -> bool:
    return bool(_alarms(list(fairness.findings(evaluation))))


def _miscalibrated(evaluation: Evaluation) -> bool:
    return bool(_alarms(list(calibration.findings(evaluation))))


def _stress(evaluation: Evaluation) -> bool:
    return bool(_alarms(list(robustness.findings(evaluation))))


def _drifts(evaluation: Evaluation) -> bool:
    return bool(_alarms(list(drift.findings(evaluation))))


def _seldom_found(evaluation: Evaluation) -> bool:
    return bool(_alarms(list(missed_outcomes.findings(evaluation))))


def _leans(evaluation: Evaluation) -> bool:
    return any(each.message.has(biased) for each in regression_bias.findings(evaluation))


def _narrow(evaluation: Evaluation) -> bool:
    return any(
        each.message.has(ranges_too_narrow) for each in _alarms(list(regression_bias.findings(evaluation)))
    )


def _any_slice(evaluation: Evaluation) -> bool:
    return any(each.selection for each in weak_spots.of_models(evaluation))


def _faulty_slice(evaluation: Evaluation) -> bool:
    return bool(_alarms(weak_spots.of_models(evaluation)))


def _doubtful(evaluation: Evaluation) -> bool:
    found = weak_spots.of_outcomes(evaluation)
    return found is not None and found.severity == "caution"


def _judged(limit: float, verdict: str, column: str | None = None) -> Callable[[Evaluation], bool]:
    criterion = Criterion(metric="accuracy", limit=limit, column=column)
    return lambda evaluation: verdicts.check_criterion(evaluation, "a", criterion).verdict == verdict


def _nearly_always_right(random: Random, size: int) -> Plan:
    plan = studies.evenly_wrong(random, size)
    return plan.but(a=np.where(random.random(size) < 0.5, plan.cases.y, plan.cases.a))


def names_the_planted_slice(evaluation: Evaluation) -> bool:
    """Some reported slice shares at least 70% of its and the planted one's joint cases."""
    planted = np.flatnonzero(studies.in_planted_slice(evaluation.cases.frame))
    selections = (each.selection for each in weak_spots.of_models(evaluation) if each.selection)
    found = (
        np.arange(len(evaluation.cases))[Selected(evaluation.supplied, each).rows()] for each in selections
    )
    return any(len(np.intersect1d(rows, planted)) >= 0.7 * len(np.union1d(rows, planted)) for rows in found)


CHECKS = {
    "Beats the simple methods": Check(
        _beats, studies.as_good_as_a_simple_method, studies.better_than_simple_methods
    ),
    "One model is best": Check(_best, studies.faultless, studies.with_one_better),
    "Groups differ": Check(_groups, studies.faultless, studies.worse_for_a_group),
    "Miscalibrated": Check(_miscalibrated, studies.faultless, studies.overconfident),
    "Worse under stress": Check(_stress, studies.unharmed_by_stress, studies.brittle),
    "Drift over time": Check(_drifts, studies.faultless, studies.worse_late_in_the_year),
    "An outcome is seldom found": Check(
        _seldom_found, studies.finding_a_quarter_of_an_outcome, studies.missing_an_outcome
    ),
    "Numbers run high or low": Check(_leans, studies.numbers, studies.numbers_too_high),
    "Stated ranges are too narrow": Check(
        _narrow, studies.ranges_that_hold_four_in_five, studies.narrow_ranges
    ),
    "Criterion met": Check(_judged(0.85, "met"), studies.evenly_wrong, _nearly_always_right),
    "Criterion not met in some group": Check(
        _judged(0.85, "not met", "region"), studies.evenly_wrong, studies.weak_in_a_region
    ),
    "Any slice": Check(_any_slice, studies.evenly_wrong, studies.weak_in_a_region),
    "Any slice, cases copied": Check(_any_slice, studies.evenly_wrong_in_copies),
    "Any slice, numbers": Check(_any_slice, studies.numbers, studies.numbers_off_in_a_region),
    "A slice is the model’s fault": Check(_faulty_slice, studies.faultless, studies.worse_for_a_group),
    "Doubtful outcomes": Check(_doubtful, studies.faultless, studies.mislabelled),
    "Doubtful outcomes, numbers": Check(_doubtful, studies.numbers, studies.numbers_with_slipped_points),
}


def counts(world: World, cases: int, seeds: int, tests: Sequence[Callable[[Evaluation], bool]]) -> list[int]:
    """In how many studies each finding appears. They share the studies, which take most of the time."""
    found = np.zeros(len(tests), dtype=int)
    for seed in range(seeds):
        random = np.random.default_rng([crc32(world.__name__.encode()), cases, seed])
        with evaluated(world(random, cases)) as evaluation:
            found += [appears(evaluation) for appears in tests]
    return found.tolist()


def tally(names: Sequence[str], cases: int, seeds: int, *, planted: bool) -> dict[str, int]:
    worlds = {name: CHECKS[name].planted if planted else CHECKS[name].null for name in names}
    found: dict[str, int] = {}
    for world in filter(None, dict.fromkeys(worlds.values())):
        own = [name for name in names if worlds[name] is world]
        found |= zip(own, counts(world, cases, seeds, [CHECKS[name].appears for name in own]), strict=True)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    parser.add_argument("--times", type=float, default=1, help="multiply the number of studies")
    options = parser.parse_args()
    names = [name for name in CHECKS if options.only.lower() in name.lower()]
    nulls, plants = (max(round(each * options.times), 1) for each in (NULL_STUDIES, PLANTED_STUDIES))
    alarms = [tally(names, cases, nulls, planted=False) for cases in SIZES]
    finds = [tally(names, cases, plants, planted=True) for cases in SIZES]
    heads = [f"{what}, {cases:,}" for what in ("False alarms, %", f"Found of {plants}") for cases in SIZES]
    print(f"| Finding | {' | '.join(heads)} |\n|---|{'---:|' * len(heads)}")
    for name in names:
        cells = [
            *(f"{100 * each[name] / nulls:.1f}" for each in alarms),
            *(str(each.get(name, "")) for each in finds),
        ]
        print(f"| {name} | {' | '.join(cells)} |")
    if options.only.lower() in "any slice":
        (named,) = counts(studies.weak_in_a_slice, SLICE_CASES, plants, [names_the_planted_slice])
        print(f"\nThe slice of 3% of {SLICE_CASES:,} cases was named in {named} of {plants} studies.")


if __name__ == "__main__":
    main()
