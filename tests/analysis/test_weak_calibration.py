"""O:E and the calibration intercept and slope, against statsmodels and known truth, on synthetic cases."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit, logit

from benchmarks.coverage import simulate
from workbench.analysis.calibration import messages
from workbench.analysis.calibration.weak_calibration import intercept, observed_expected, slope
from workbench.analysis.intervals.sampling_design import Design

METHODS = (observed_expected, intercept, slope)


def cases(random, size, stated=(0.0, 1.0), units=0, weighted=False):
    odds, codes = random.normal(-1, 1.2, size), np.arange(size) % units if units else None
    shared = random.normal(0, 0.8, units)[codes] if units else 0
    design = Design(random.gamma(1, 1, size) if weighted else None, codes)
    return expit(stated[0] + stated[1] * odds), random.random(size) < expit(odds + shared), design


def fits(chance, happened, weights=None, **options):
    odds, given = logit(chance), {"family": sm.families.Binomial(), "var_weights": weights}
    return (
        sm.GLM(happened * 1.0, np.ones(len(odds)), offset=odds, **given).fit(**options),
        sm.GLM(happened * 1.0, sm.add_constant(odds), **given).fit(**options),
    )


@pytest.mark.parametrize("stated", [(0, 1), (-1.5, 1), (1, 3), (0, 0.2), (0, -1), (-12, 1)])
def test_the_intercept_and_slope_are_those_of_statsmodels(stated):
    chance, happened, _ = cases(np.random.default_rng(0), 1_500, stated=stated)
    both = zip(
        (intercept, slope), fits(chance, happened), fits(chance, happened, cov_type="HC0"), strict=True
    )
    for method, wald, sandwich in both:
        found, wider = method(chance, happened), max(wald, sandwich, key=lambda fit: fit.bse[-1])
        assert [found.value, found.low, found.high] == approx(
            [wald.params[-1], *wider.conf_int()[-1]], abs=1e-4
        )
    assert observed_expected(chance, happened).value == approx(happened.sum() / chance.sum())


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_weights_and_units_are_respected():
    chance, happened, design = cases(np.random.default_rng(0), 3_000, units=150, weighted=True)
    clustered = fits(chance, happened, design.weights, cov_type="cluster", cov_kwds={"groups": design.units})
    for method, fit in zip((intercept, slope), clustered, strict=True):
        found = method(chance, happened, design)
        assert found.value == approx(fit.params[-1])
        assert found.high - found.value == approx(1.96 * fit.bse[-1], rel=0.15)


@pytest.mark.parametrize("method", METHODS)
def test_copies_within_a_unit_add_no_evidence(method):
    chance, happened, _ = cases(np.random.default_rng(0), 400)
    once = method(chance, happened)
    copied = method(np.tile(chance, 5), np.tile(happened, 5), Design(units=np.tile(np.arange(400), 5)))
    assert [copied.value, copied.low, copied.high] == approx([once.value, once.low, once.high], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["O:E", "Calibration intercept", "Calibration slope"])
@pytest.mark.parametrize("column", [("plain", 500, 400), ("sites", 500, 200)])
def test_the_ranges_cover(name, column):
    assert min(rate.share for rate in simulate(name, *column)) > 0.91


def test_awkward_chances_give_a_figure_or_a_reason():
    chance, no = np.linspace(0, 1, 101), np.zeros(101, bool)
    assert observed_expected(chance, no).value == 0 and 0 < observed_expected(chance, no).high < 0.1
    assert observed_expected(0 * chance, no).note.has(messages.nothing_expected)
    assert intercept(chance, no).note.has(messages.needs_both_outcomes)
    assert slope(chance, chance > 0.5).note.has(messages.outcomes_separated)
    assert slope(0 * chance + 0.3, chance > 0.5).note.has(messages.one_chance)
    # A forest's one mistaken zero does not decide the slope.
    chance, happened, _ = cases(np.random.default_rng(0), 2_000)
    chance[happened.argmax()] = 0
    assert slope(chance.round(2), happened).value == approx(1, abs=0.1)
