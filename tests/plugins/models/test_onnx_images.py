import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.special import softmax

from plugins.models import messages
from tests.messages import refused
from workbench.sdk import check_model
from workbench.sdk.images import with_white

pytest.importorskip("onnxruntime", reason="needs the onnx extra")
onnx = pytest.importorskip("onnx", reason="needs the onnx extra")


@pytest.fixture
def colour_model(tmp_path):
    """Its three outputs are the means of the three colours that it is given."""

    def build(shape, last="Identity"):
        helper, single = onnx.helper, onnx.TensorProto.FLOAT
        axes = [2, 3] if shape[1] == 3 else [1, 2]
        nodes = [
            helper.make_node("ReduceMean", ["image"], ["means"], axes=axes, keepdims=0),
            helper.make_node(last, ["means"], ["answer"]),
        ]
        image = helper.make_tensor_value_info("image", single, shape)
        answer = helper.make_tensor_value_info("answer", single, [shape[0], 3])
        graph = helper.make_graph(nodes, "colours", [image], [answer])
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
        onnx.save(model, tmp_path / "m.onnx")
        return tmp_path / "m.onnx"

    return build


@pytest.mark.parametrize("shape", [["n", 3, 8, 12], ["n", 8, 12, 3], [1, 3, 8, 8], [2, 3, "h", "w"]])
@pytest.mark.parametrize("last", ["Identity", "Softmax", "LogSoftmax"])
def test_any_layout_and_ending_gives_the_same_probabilities(load, colour_model, pictures, shape, last):
    model = load(colour_model(shape, last), pixels="0 to 1", classes="red, green, blue", size=8)
    check_model(model, pictures)
    answers = model.predict(pictures)
    assert (model.info.takes, answers.classes) == ("image", ["red", "green", "blue"])
    assert answers.probabilities == pytest.approx(softmax(np.eye(3)[[0, 1, 2, 0, 2]], axis=1), abs=0.01)


@pytest.mark.parametrize(
    ("settings", "red"),
    [
        ({"pixels": "-1 to 1", "fit": "crop"}, [1, -1, -1]),
        ({"pixels": "0 to 1", "colours": "BGR"}, [0, 0, 1]),
        ({"pixels": "ImageNet", "fit": "crop with margin"}, [0.515 / 0.229, -0.456 / 0.224, -0.406 / 0.225]),
    ],
)
def test_images_are_prepared_as_chosen_and_the_report_says_how(load, colour_model, pictures, settings, red):
    model = load(colour_model(["n", 3, 8, 8]), **settings)
    assert model.predict(pictures).probabilities[0] == pytest.approx(softmax(red), abs=1e-4)
    assert settings["pixels"] in model.info.description


def test_what_the_file_does_not_say_is_asked_for_and_never_guessed(load, colour_model, pictures):
    path = colour_model(["n", 3, "h", "w"])
    with refused(messages.unknown_pixel_range):
        load(path)
    with refused(messages.unknown_image_size):
        load(path, pixels="0 to 1")
    with refused(messages.classes_miscounted, count=3, named=2):
        load(path, pixels="0 to 1", size=8, classes="a,b").predict(pictures)


def test_a_16_bit_scan_reaches_the_model_with_all_its_bits(load, colour_model, tmp_path):
    path = colour_model(["n", 3, 8, 8])
    Image.fromarray(np.full((9, 9), 1000, dtype=np.uint16)).save(tmp_path / "scan.png")
    with with_white(4095):
        given = load(path, pixels="0 to 1")._feeder.feed(pd.DataFrame({"scan": [str(tmp_path / "scan.png")]}))
    assert given["image"] == pytest.approx(np.full((1, 3, 8, 8), 1000 / 4095))
