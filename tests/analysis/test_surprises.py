import numpy as np
import pytest
from scipy.special import expit

from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.analysis.slices.label_errors import disputed_classes, far_numbers

SIZE = 5_000


def disputed(seed, flipped_share, boldness=1.0):
    random = np.random.default_rng(seed)
    odds = random.normal(0, 3, SIZE)
    flipped = random.random(SIZE) < flipped_share
    wrong = ((random.random(SIZE) < expit(odds)) ^ flipped) != (odds > 0)
    doubt = expit(-boldness * np.abs(odds))
    return disputed_classes(np.ones(SIZE, dtype=bool), wrong, doubt, doubt, PLAIN), flipped


@pytest.mark.parametrize("boldness", [1, 4])
def test_noisy_but_rightly_recorded_outcomes_raise_no_alarm_even_from_overconfident_models(boldness):
    found = [disputed(seed, 0, boldness)[0] for seed in range(20)]
    assert all(len(each.rows) for each in found) and sum(each.too_many for each in found) <= 1


def test_flipped_outcomes_raise_the_alarm_and_head_the_list():
    found, flipped = disputed(0, 0.05)
    assert found.too_many and len(found.rows) > 2 * found.expected
    assert flipped[found.rows[:30]].mean() > 0.8


NOISES = {
    "normal": lambda random, _: random.normal(size=SIZE),
    "long-tailed": lambda random, _: random.standard_t(2, SIZE),
    "skewed": lambda random, _: random.lognormal(0, 1.2, SIZE),
    "growing": lambda random, amounts: amounts * random.normal(0, 0.2, SIZE),
}


def far(seed, noise, slipped=0):
    random = np.random.default_rng(seed)
    amounts = random.lognormal(4, 0.8, SIZE)
    truth = amounts + NOISES[noise](random, amounts)
    truth[:slipped] *= 10
    return far_numbers(truth, amounts * random.normal(1, 0.01, (2, SIZE)), PLAIN)


@pytest.mark.parametrize("noise", NOISES)
def test_honest_misses_of_any_shape_raise_no_alarm_but_slipped_points_do(noise):
    assert not any(far(seed, noise).too_many for seed in range(10))
    found = far(0, noise, slipped=150)
    assert found.too_many and (found.rows[:50] < 150).mean() > 0.9


def test_exact_predictions_give_no_yardstick():
    truth = np.arange(200.0)
    assert far_numbers(truth, np.array([truth, truth]), PLAIN) is None
