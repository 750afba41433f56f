import sys

import pytest

from tests.messages import refused, the
from workbench import paths
from workbench.registry import discover, messages
from workbench.sdk import Loader, Scorer

SCORER = "from workbench.sdk import Scorer\nclass Mine(Scorer):\n    name = 'mine'\n"
LOADER = (
    "from workbench.sdk import Loader\nclass Mine(Loader):\n    name = 'mine'\n    suffixes = ('.pkl',)\n"
)


def with_plugin(text):
    paths.plugin_folder().mkdir(parents=True)
    (paths.plugin_folder() / "mine.py").write_text(text)
    return discover()


def test_a_plugin_is_found_in_the_users_folder():
    registry = with_plugin(SCORER)
    assert registry.get(Scorer, "mine").title == "mine"
    assert (registry.listings[-1].origin, registry.listings[-1].state) == ("Your plugin folder", "Ready")


@pytest.mark.parametrize("target", ["team_plugin", "team_plugin:Mine"])
def test_a_plugin_is_found_through_an_entry_point(tmp_path, monkeypatch, target):
    (tmp_path / "team_plugin.py").write_text(SCORER)
    record = tmp_path / "team-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: team\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(f"[workbench.plugins]\nmine = {target}\ngone = team_gone\n")
    monkeypatch.syspath_prepend(tmp_path)
    states = {entry.title: entry.state for entry in discover().listings if entry.origin == "Package team"}
    del sys.modules["team_plugin"]
    assert states == {"mine": "Ready", "gone": "Broken"}


@pytest.mark.parametrize(
    ("text", "kind", "fields"),
    [
        ("def (", messages.broken_plugin, {"error_type": "SyntaxError"}),
        ("raise SystemExit(1)", messages.broken_plugin, {"error_type": "SystemExit"}),
        ("x = 1", messages.no_plugin_in_file, {}),
        (
            SCORER + "    def __init__(self): raise OSError('no licence')",
            messages.broken_plugin,
            {"said": "no licence"},
        ),
        (LOADER.replace("'mine'", "'onnx'"), messages.name_taken, {"name": "onnx"}),
    ],
)
def test_a_broken_plugin_is_listed_and_stops_nothing(text, kind, fields):
    registry = with_plugin(text)
    assert registry.listings[-1].state == "Broken"
    assert fields.items() <= the([registry.listings[-1].problem], kind).items()
    assert registry.loader_for("model.pkl").name == "scikit-learn"


def test_a_users_loader_takes_over_a_kind_of_file():
    assert with_plugin(LOADER).loader_for("model.pkl").name == "mine"


def test_a_loader_that_fails_to_answer_hides_no_other():
    assert with_plugin(LOADER + "    accepts = None").loader_for("model.pkl").name == "scikit-learn"


@pytest.mark.parametrize(
    ("module", "source", "extra"),
    [("onnxruntime", "m.onnx", "onnx"), ("torch", "owner/model", "huggingface")],
)
def test_a_missing_extra_is_named_with_how_to_get_it(monkeypatch, module, source, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with refused(messages.packages_missing, extra=extra, portable=False) as raised:
        discover().loader_for(source)
    assert module in raised.value.message.fields["missing"] and f"[{extra}]" in raised.value.message
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with refused(messages.packages_missing, portable=True):
        discover().loader_for(source)


def test_a_study_that_needs_an_absent_plugin_names_it():
    with refused(messages.unknown_plugin, name="theirs"):
        discover().get(Loader, "theirs")
