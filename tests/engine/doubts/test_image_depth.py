"""Scans of more than 8 bits reach a model as in training, or its figures wait. The scans are synthetic."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from workbench.sdk import ModelInfo, Prediction, open_image

LEVELS = np.linspace(0.1, 1, 12)


class Brightness:
    info = ModelInfo(takes="image")

    def __init__(self, read=lambda path: np.asarray(open_image(path)) / 255):
        self.read = read

    def predict(self, cases):
        return Prediction(numbers=[self.read(path).mean() for path in cases.iloc[:, 0]])


@pytest.fixture
def error(asked, tmp_path):
    def error(model, white, kind="uint16", **options):
        paths = [str(tmp_path / f"{place}.tif") for place in range(len(LEVELS))]
        for path, level in zip(paths, LEVELS, strict=True):
            Image.fromarray(np.full((4, 4), level * white).astype(kind)).save(path)
        return asked(model, pd.DataFrame({"scan": paths, "y": LEVELS}), "mae", task="regression", **options)

    return error


EXACT = pytest.approx(0, abs=0.002), {}


@pytest.mark.parametrize(("white", "kind"), [(65_535, "uint16"), (1, "float32"), (255, "float32")])
def test_images_that_fill_their_range_raise_no_question(error, white, kind):
    assert error(Brightness(), white, kind) == EXACT


@pytest.mark.parametrize(("white", "kind"), [(4095, "uint16"), (1023, "uint16"), (4095, "int32")])
def test_part_of_the_range_is_asked_about(error, white, kind):
    value, questions = error(Brightness(), white, kind)
    assert np.isnan(value) and questions["white:m"].choices[0].value == str(white)
    assert error(Brightness(), white, kind, assume={"white:m": white}) == EXACT
    assert error(Brightness(), white, kind, assume={"white:m": 65_535})[0] > 0.4


def test_a_model_that_opens_the_files_itself_is_not_asked_about(error):
    assert error(Brightness(lambda path: np.asarray(Image.open(path)) / 4095), 4095) == EXACT
