"""A quick run of benchmarks/coverage.py, which catches gross faults only, and planted faults."""

import numpy as np
import pytest

from benchmarks.coverage import misses, simulate
from benchmarks.coverage_trials import FALSE_ALARMS, INTERVALS
from benchmarks.coverage_worlds import World
from workbench.analysis.calibration import reliability
from workbench.analysis.intervals import confusion_metrics, group_comparisons, means, proportions, roc_auc

COLUMNS = [("plain", 50, 50), ("plain", 500, 25), ("plain", 5000, 8), ("units", 50, 25), ("weights", 300, 25)]


@pytest.mark.parametrize("name", INTERVALS | FALSE_ALARMS)
@pytest.mark.slow
def test_the_targets_are_met_within_simulation_error(name):
    rates = [rate for column in COLUMNS for rate in simulate(name, *column)]
    # Hundreds of cells are checked, so chance alone takes some past three standard errors.
    assert rates and list(misses(name, rates, errors=4)) == []
    if name in FALSE_ALARMS:
        studies = sum(rate.studies for rate in rates)
        alarms = sum(rate.share * rate.studies for rate in rates)
        assert alarms <= 0.05 * studies + 3 * (0.05 * 0.95 * studies) ** 0.5


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("Log loss", ("weights", 50, 150)),
        ("Macro averages, long tail", ("units", 50, 150)),
        ("Macro averages, long tail", ("plain", 500, 150)),
    ],
)
def test_rare_outcomes_that_a_sample_lacks_are_allowed_for(name, column):
    assert min(rate.share for rate in simulate(name, *column)) >= 0.9


@pytest.mark.parametrize("kind", ["plain", "units", "sites", "weights"])
def test_planted_faults_are_found(kind):
    world = World(np.random.default_rng(0), 3000, kind)
    design = world.design
    for classes, positive in ((2, 1), (20, None)):
        truth, better, worse = world.answers(classes, 3, 0.9, 0.75)
        assert confusion_metrics.paired_from_counts(
            "f1", truth, better, worse, design, positive=positive
        ).above(0)
    assert proportions.paired_shares(better == truth, worse == truth, design).above(0)

    outcome, better, worse = world.scores(0.3, 0.9, 0.75)
    assert roc_auc.paired_auc(roc_auc.ranks(better), roc_auc.ranks(worse), outcome, design).above(0)
    small, large = np.abs(world.pair())
    assert means.paired_means(small, 1.3 * large, design).below(0)
    assert reliability.check_calibration(*world.forecasts(0.5, 1, 8), design).miscalibrated

    codes = world.pick(np.ones(3))
    hits = world.happens(np.where(codes == 2, 0.2, 0.8))
    assert group_comparisons.compare_shares(hits, codes, 3, design).clearest[1] == 2
    assert (
        group_comparisons.compare_means(small * np.where(codes == 2, 3, 1), codes, 3, design).clearest[0] == 2
    )
