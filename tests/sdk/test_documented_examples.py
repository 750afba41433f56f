import re
import sys
from pathlib import Path

import pandas as pd

from workbench import paths
from workbench.registry import discover
from workbench.sdk import check_model

DOCS = Path(__file__).resolve().parents[2] / "docs"
CASES = pd.DataFrame({"age": [25, 40, 61], "debts": [0, 3, 1]})


def examples(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_example_plugins_are_found_and_pass_the_example_checks(tmp_path, monkeypatch):
    *plugins, checks = examples("how-to/plugins.md")
    paths.plugin_folder().mkdir(parents=True)
    for number, text in enumerate(plugins):
        (paths.plugin_folder() / f"example_{number}.py").write_text(text, encoding="utf-8")
    registry = discover()
    found = [entry for entry in registry.listings if entry.origin == "Your plugin folder"]
    assert [entry.state for entry in found] == ["Ready"] * 5

    monkeypatch.chdir(tmp_path)
    Path("loans.scorecard").write_text('{"base": 600, "points": {"age": 2, "debts": -40}}')
    exec(checks, {type(entry.plugin).__name__: type(entry.plugin) for entry in found})
    model = registry.loader_for("loans.scorecard").load("loans.scorecard", {})
    assert model.predict(CASES).scores.tolist() == [650, 560, 682]


def test_the_example_python_file_conforms(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    source = tmp_path / "model.py"
    source.write_text(*examples("how-to/models.md"), encoding="utf-8")
    check_model(discover().loader_for(str(source)).load(str(source), {}), CASES)
