"""A stressed image is as deep as its original, which is what a model that opens it expects."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from workbench.scenarios.images import ImageStep, StressedImages, _save_deep
from workbench.sdk import ImagePerturbation
from workbench.sdk.images import stored_values


class Halve(ImagePerturbation):
    def change(self, image, amount, random):
        return image.point(lambda value: value // 2)


@pytest.mark.parametrize(
    ("top", "kind", "shape"), [(4095, "uint16", (5, 6)), (4095, "uint16", (5, 6, 3)), (1, "float32", (5, 6))]
)
def test_a_scan_keeps_its_depth_under_stress(tmp_path, top, kind, shape):
    values = (np.random.default_rng(0).random(shape) * top).astype(kind)
    path = _save_deep(values, values.dtype, tmp_path / "scan")
    assert np.array_equal(stored_values(path), values)
    if len(shape) == 3:
        assert np.array_equal(Image.open(path), values >> 8)
    images = StressedImages()
    (made,) = images.write(pd.Series([path]), [ImageStep(Halve(), 1, np.array([0.5]))], lambda: None)
    assert stored_values(made).dtype == kind
    assert stored_values(made) == pytest.approx(values / 2, abs=top / 255)
