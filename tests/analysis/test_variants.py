import numpy as np
import pytest
from scipy.special import ndtri

from workbench.analysis.intervals import prompt_variants

TRUTHS = ([0.7] * 6, [0.97] * 6, [0.9, 0.9, 0.9, 0.9, 0.9, 0.6], [0.2, 0.3, 0.4, 0.5, 0.6, 0.7])


def simulated(truth, cases, random):
    """Hard cases are hard in every wording."""
    luck = 0.7 * random.normal(size=(cases, 1)) + 0.51**0.5 * random.normal(size=(cases, len(truth)))
    return (luck < ndtri(truth)).astype(float)


@pytest.mark.parametrize("truth", TRUTHS)
@pytest.mark.parametrize("cases", [50, 500])
def test_the_spread_and_the_worst_case_cover_the_truth_although_the_data_pick_them(truth, cases):
    random = np.random.default_rng(0)
    samples = [simulated(truth, cases, random) for _ in range(300)]
    for estimate, true in (
        (prompt_variants.spread, max(truth) - min(truth)),
        (prompt_variants.worst, min(truth)),
    ):
        assert np.mean([each.low <= true <= each.high for each in map(estimate, samples)]) >= 0.93


def test_a_planted_weak_wording_is_found():
    assert prompt_variants.spread(simulated(TRUTHS[2], 100, np.random.default_rng(0))).above(0)
