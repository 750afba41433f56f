"""Steps that change pictures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from plugins.steps import poor_images as steps
from workbench.sdk import ImagePerturbation, check_perturbation

STEPS = [each for each in vars(steps).values() if getattr(each, "name", "") and isinstance(each, type)]
PIXELS = np.random.default_rng(0).integers(0, 256, (10, 15, 3), dtype=np.uint8).repeat(6, 0).repeat(6, 1)


def stress(step, amount, pixels=PIXELS, seed=0):
    return np.asarray(step().change(Image.fromarray(pixels), amount, np.random.default_rng(seed)), dtype=int)


@given(
    step=st.sampled_from(STEPS), height=st.integers(1, 60), width=st.integers(1, 90), share=st.floats(0, 1)
)
def test_any_size_is_kept(step, height, width, share):
    assert stress(step, share * step.maximum, PIXELS[:height, :width]).shape == (height, width, 3)


@pytest.mark.parametrize("step", STEPS)
def test_the_damage_grows_with_the_slider(step):
    damage = [np.abs(stress(step, share * step.maximum) - PIXELS).mean() for share in (0, 0.1, 0.4, 1)]
    assert damage[0] == 0
    assert (np.diff(damage) > 0).all()


def test_light_and_contrast_change_as_stated():
    assert stress(steps.Darker, 0.3).mean() == pytest.approx(0.7 * PIXELS.mean(), abs=0.5)
    assert 255 - stress(steps.Brighter, 0.3).mean() == pytest.approx(0.7 * (255 - PIXELS.mean()), abs=0.5)
    assert stress(steps.LowContrast, 0.3).std() == pytest.approx(0.7 * PIXELS.std(), abs=0.5)


@given(seed=st.integers(0, 999))
def test_a_patch_hides_the_stated_share_and_covers_a_smaller_one(seed):
    small, large = (stress(steps.Occlusion, share, PIXELS * 0, seed) > 0 for share in (0.2, 0.25))
    assert large.mean() == pytest.approx(0.25, abs=0.01)
    assert (small <= large).all()


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda image, amount, random: image.convert("L"), "RGB image of the same size"),
        (lambda image, amount, random: image.resize((3, 3)), "RGB image of the same size"),
        (lambda image, amount, random: image.rotate(180), "at amount 0"),
        (lambda image, amount, random: image, "changed nothing"),
    ],
)
def test_the_check_catches_a_faulty_image_step(change, says):
    step = ImagePerturbation()
    step.name, step.change = "faulty", change
    with pytest.raises(AssertionError, match=says):
        check_perturbation(step)
