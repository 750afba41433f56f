import sys
from pathlib import Path

import pandas as pd
import pytest

from plugins.models import messages
from plugins.models.python_file import PythonFile
from tests.messages import refused
from workbench.sdk import check_model
from workbench.sdk import messages as sdk_messages

CASES = pd.DataFrame({"age": [20, 50, 70], "note": ["a", "bb", "ccc"]})


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(text):
        (tmp_path / "model.py").write_text(text)
        return tmp_path / "model.py"

    return write


def test_a_file_declares_its_columns_and_classes(load, write):
    text = "INPUTS = ['age']\nCLASSES = ['young', 'old']\ndef predict(cases): return cases.age / 100"
    model = load(write(text))
    check_model(model, CASES)
    answers = model.predict(CASES[["age"]])
    assert (answers.classes, answers.probabilities[0].tolist()) == (["young", "old"], [0.8, 0.2])


def test_a_text_model_is_given_a_list_and_its_numbers_can_be_called_scores(load, write):
    model = load(write("TAKES = 'text'\ndef predict(texts): return map(len, texts + [])"), answers="scores")
    assert model.predict(CASES[["note"]]).scores.tolist() == [1, 2, 3]


def test_it_finds_its_own_files_modules_and_pickled_classes(tmp_path, load, write):
    (tmp_path / "team_limits.py").write_text("LIMIT = 40")
    (tmp_path / "rule.pkl").write_bytes(b"c__main__\nRule\n)R.")
    text = (
        "import pickle, team_limits\n"
        "class Rule: limit = team_limits.LIMIT\n"
        "with open('rule.pkl', 'rb') as file: rule = pickle.load(file)\n"
        "def predict(cases): return cases.age > rule.limit\n"
        "if __name__ == '__main__': raise SystemExit"
    )
    before = Path.cwd(), sys.modules["__main__"]
    assert load(write(text)).predict(CASES).labels.tolist() == [False, True, True]
    assert (Path.cwd(), sys.modules["__main__"]) == before


@pytest.mark.parametrize(
    ("text", "kind", "fields"),
    [
        ("x = 1", messages.no_predict, {}),
        ("def predict(model, cases): pass", messages.no_predict, {}),
        ("\ndef predict(:", messages.script_stopped, {"line": 2}),
        ("import team_secrets", messages.script_needs_package, {"package": "team_secrets"}),
        ("open('weights.bin')", messages.script_needs_file, {"path": "weights.bin"}),
        ("raise SystemExit(2)", messages.script_exited, {}),
        ("INPUTS = 'age'\npredict = len", messages.not_a_list, {"variable": "INPUTS"}),
        (
            "def predict(cases): return np.ones(3)",
            messages.script_stopped,
            {"line": 1, "said": "name 'np' is not defined"},
        ),
        ("def predict(cases): pass", sdk_messages.no_list_of_answers, {}),
    ],
)
def test_a_faulty_file_is_explained(load, write, text, kind, fields):
    with refused(kind, **fields):
        load(write(text)).predict(CASES)


def test_a_fault_with_one_case_is_left_for_the_engine_to_isolate(load, write):
    with pytest.raises(ZeroDivisionError):
        load(write("def predict(c): return [1 / (a - 50) for a in c.age.tolist()]")).predict(CASES)


@pytest.mark.parametrize("name", ["helper.py", "weights.bin", "store/part.bin"])
def test_the_fingerprint_follows_what_the_file_names_without_running_it(tmp_path, write, name):
    source = str(write("import helper\nFOLDER = 'store'\nLOG = 'run.log'\nraise SystemExit"))
    (tmp_path / "helper.py").write_text("WEIGHTS = 'weights.bin'")
    (tmp_path / "store").mkdir()
    before = PythonFile().fingerprint(source)
    (tmp_path / "run.log").write_text("ran")
    assert PythonFile().fingerprint(source) == before
    (tmp_path / name).write_text("changed = True")
    assert PythonFile().fingerprint(source) != before


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("for n in range(3): open(f'fold_{n}.npy')", "model/fold_1.npy"),
        ("import glob\nglob.glob('*.onnx')", "model/net.onnx"),
        ("Path(__file__).with_suffix('.pkl')", "model/m.pkl"),
        ("open('settings.json')", "model/named.bin"),
        ("from package import part", "model/packaged.bin"),
        ("sys.path.append('../shared')\nimport tools", "shared/tools.py"),
    ],
)
def test_the_fingerprint_follows_names_that_are_put_together_or_held_elsewhere(tmp_path, text, name):
    for folder in ("model/package", "shared"):
        (tmp_path / folder).mkdir(parents=True)
    (source := tmp_path / "model/m.py").write_text(text)
    (tmp_path / "model/settings.json").write_text('{"weights": "named.bin"}')
    (tmp_path / "model/package/part.py").write_text("WEIGHTS = 'packaged.bin'")
    (tmp_path / name).write_text("1")
    before = PythonFile().fingerprint(str(source))
    (tmp_path / "model/results.csv").write_text("saved")
    assert PythonFile().fingerprint(str(source)) == before
    (tmp_path / name).write_text("22")
    assert PythonFile().fingerprint(str(source)) != before


def test_each_model_has_its_own_sibling_modules_as_they_now_are(tmp_path, load):
    def opened(folder, value):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "team_utils.py").write_text(f"VALUE = {value}")
        text = "import team_utils\ndef predict(c):\n import team_utils as u\n return [u.VALUE] * len(c)"
        (tmp_path / folder / "m.py").write_text(text)
        return load(tmp_path / folder / "m.py")

    models = opened("old", 0.1), opened("new", 0.2), opened("old", 0.3)
    assert [model.predict(CASES).scores[0] for model in models] == [0.1, 0.2, 0.3]
