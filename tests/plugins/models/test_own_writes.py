"""A Python model that writes into its own folder is still the model that was allowed."""

import pandas as pd
import pytest

from plugins.models.python_file import PythonFile

MODEL = """
import json, os, sqlite3
from pathlib import Path
WEIGHT = float(Path("weights.txt").read_text())
os.makedirs("cache", exist_ok=True)
OUT, BASE = open("scores.csv", "a"), sqlite3.connect("seen.db")
BASE.execute("create table if not exists seen (n)")
def predict(cases):
    calls = json.loads(Path("calls.json").read_text())
    Path("draft").write_text(json.dumps(calls + 1))
    os.replace("draft", "calls.json")
    cases.to_pickle(f"cache/{calls}.pkl")
    print(calls, file=OUT, flush=True)
    BASE.execute("insert into seen values (1)")
    BASE.commit()
    return [WEIGHT] * len(cases)
"""


@pytest.mark.parametrize("changed", ["m.py", "weights.txt", "calls.json", "cache/0.pkl", "seen.db"])
def test_its_own_writing_is_no_change_but_anyone_elses_is(load, tmp_path, changed):
    (folder := tmp_path / "model").mkdir()
    for name, text in (("m.py", MODEL), ("weights.txt", "0.5"), ("calls.json", "0")):
        (folder / name).write_text(text)
    source = str(folder / "m.py")
    allowed = PythonFile().fingerprint(source)
    for _ in range(2):
        model = load(source)
        for _ in range(2):
            assert model.predict(pd.DataFrame({"age": [1]})).scores == [0.5]
            assert PythonFile().fingerprint(source) == allowed
    assert (folder / "calls.json").read_text() == "4"
    (folder / "scores.csv").write_text("edited in a spreadsheet")
    assert PythonFile().fingerprint(source) == allowed
    with (folder / changed).open("a") as file:
        file.write(" ")
    assert PythonFile().fingerprint(source) != allowed


@pytest.mark.slow
def test_so_is_what_it_saves_with_torch(load, tmp_path):
    pytest.importorskip("torch")
    (folder := tmp_path / "model").mkdir()
    (path := folder / "m.py").write_text(
        "import torch\ndef predict(cases):\n    torch.save(torch.rand(3), 'last.pt')\n    return [0.5]"
    )
    allowed = PythonFile().fingerprint(str(path))
    load(str(path)).predict(pd.DataFrame({"age": [1]}))
    assert (folder / "last.pt").exists() and PythonFile().fingerprint(str(path)) == allowed
    (folder / "last.pt").write_text("replaced")
    assert PythonFile().fingerprint(str(path)) != allowed
