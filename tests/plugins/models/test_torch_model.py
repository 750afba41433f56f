import numpy as np
import pandas as pd
import pytest

from plugins.models import messages
from tests.messages import refused
from workbench.sdk import ModelInfo, check_model, wrap_estimator
from workbench.sdk import messages as sdk_messages

torch = pytest.importorskip("torch", reason="needs the huggingface extra")
pytestmark = pytest.mark.filterwarnings("ignore")
CASES = pd.DataFrame(np.random.default_rng(0).normal(size=(11, 3)), columns=["a", "b", "c"])


def network(outputs, *last):
    torch.manual_seed(0)
    layers = [torch.nn.Linear(3, 6), torch.nn.Tanh(), torch.nn.Dropout(), torch.nn.Linear(6, outputs)]
    layers[-1].weight.data *= 5
    return torch.nn.Sequential(*layers, *last).double()


def check_slopes(model):
    classes = model.info.classes
    places = np.arange(len(CASES)) % len(classes or [0])

    def preference(cases):
        answers = model.predict(cases)
        if classes is None:
            return answers.numbers
        logs, own = np.log(answers.probabilities), places[:, None] == np.arange(len(classes))
        return logs[own] - np.where(own, -np.inf, logs).max(axis=1)

    found = model.gradient(CASES, classes and [str(classes[place]) for place in places]).to_numpy()
    expected = np.column_stack([preference(CASES + h) - preference(CASES - h) for h in np.eye(3) * 1e-6])
    np.testing.assert_allclose(
        *(x / np.abs(x).sum(axis=1, keepdims=True) for x in (found, expected)), atol=1e-5
    )


@pytest.mark.parametrize(
    ("module", "named", "classes"),
    [
        (network(3), None, [0, 1, 2]),
        (network(3, torch.nn.Softmax(1)), None, [0, 1, 2]),
        (network(2, torch.nn.LogSoftmax(1)), ["no", "yes"], ["no", "yes"]),
        (network(1, torch.nn.Sigmoid()), None, [0, 1]),
        (network(1), ["no", "yes"], ["no", "yes"]),
        (network(1), None, None),
    ],
)
def test_a_module_answers_and_gives_its_slopes(module, named, classes):
    model = wrap_estimator(module, ModelInfo(classes=named))
    assert (model.info.classes, model.info.input_count) == (classes, 3)
    check_model(model, CASES)
    check_slopes(model)


@pytest.mark.parametrize("form", ["script", "fixed rows", "any rows"])
@pytest.mark.slow
def test_saved_networks(load, tmp_path, form):
    module, path = network(2).eval(), tmp_path / ("m.pt" if form == "script" else "m.pt2")
    if form == "script":
        torch.jit.script(module).save(path)
    else:
        shapes = [{0: torch.export.Dim("rows")}] if form == "any rows" else None
        torch.export.save(
            torch.export.export(module, (torch.zeros(4, 3).double(),), dynamic_shapes=shapes), path
        )
    model = load(path, classes="no, yes", columns=["a", "b", "c"])
    expected = module(torch.tensor(CASES.to_numpy())).softmax(1).detach()
    np.testing.assert_allclose(model.predict(CASES).probabilities, expected)
    check_model(model, CASES)
    check_slopes(model)
    with refused(sdk_messages.outputs_unlike_classes):
        load(path, classes="a, b, c")
    with refused(sdk_messages.torch_not_runnable):
        load(path, columns=["a", "b"])


def test_a_python_file_may_define_a_module(load, tmp_path):
    text = "import torch\nINPUTS = ['a', 'b', 'c']\nCLASSES = ['no', 'yes']\n"
    text += "model = torch.nn.Linear(3, 1).double()\n"
    (tmp_path / "m.py").write_text(text)
    check_slopes(load(tmp_path / "m.py"))
    (tmp_path / "m.py").write_text(text + "def predict(cases):\n    return ['no'] * len(cases)\n")
    assert not hasattr(load(tmp_path / "m.py"), "gradient")


def test_blanks_are_unanswered_and_words_are_refused():
    model = wrap_estimator(network(2))
    assert np.isnan(model.predict(CASES.mask(CASES.a > 0, axis=0)).probabilities[:, 0]).tolist() == list(
        CASES.a > 0
    )
    with refused(sdk_messages.words_in_number_column):
        model.predict(CASES.assign(b="clerk"))


def test_files_that_hold_no_network_are_explained(load, registry, tmp_path):
    torch.save(network(2).state_dict(), tmp_path / "weights.pth")
    (tmp_path / "damaged.pt").write_text("nothing")
    assert registry.loader_for(str(tmp_path / "damaged.pt")).risk("damaged.pt").has(messages.torch_runs_code)
    for name, kind in {
        "weights.pth": messages.only_weights,
        "damaged.pt": messages.not_exported,
        "gone.pt2": messages.unreadable_file,
    }.items():
        with refused(kind):
            load(tmp_path / name)
