"""The built-in plugins that have no test file of their own, and what all of them promise."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from workbench.sdk import Loader, Perturbation, Scorer, Shift, check_model, check_perturbation, check_scorer

SAVED = {
    "saved-scores": {"scores": "p_cat"},
    "saved-predictions": {"predictions": "amount", "confidence": "p_cat", "low": "low", "high": "high"},
    "saved-probabilities": {"probabilities": ["p_cat", "p_dog"]},
}
WITH_OWN_TESTS = {
    "torch",
    "scikit-learn",
    "onnx",
    "xgboost",
    "lightgbm",
    "catboost",
    "mlflow-folder",
    "formula",
    "hugging-face",
    "python-file",
    "http",
    "chat-server",
    "chatbot",
    "scoring-model",
}
STEPS = {
    Perturbation: """imprecise-numbers wrong-category blank-fields rounding wrong-units drift-up drift-down
        outliers unseen-category stuck-column swap-value keyboard-slips ocr-errors case-and-punctuation
        truncation filler look-alike-letters swapped-names image-noise blur darker brighter low-contrast
        compression rotation occlusion""",
    Shift: "tilt group-mix base-rate worse-outcomes later-period rare-classes rare-categories unusual-cases",
}


def test_every_built_in_plugin_starts_and_explains_itself(registry):
    assert [entry.problem for entry in registry.listings if entry.state == "Broken"] == []
    assert all(entry.plugin.explanation for entry in registry.listings)
    assert {loader.name for loader in registry.all(Loader)} == WITH_OWN_TESTS | SAVED.keys()


@pytest.mark.parametrize("kind", STEPS)
def test_steps_keep_the_names_that_studies_store(registry, kind):
    steps = registry.ready(kind)
    assert {step.name for step in steps} == set(STEPS[kind].split())
    assert all(0 < step.default <= step.maximum for step in steps)


def test_every_perturbation_and_scorer_conforms(registry):
    for perturbation in registry.ready(Perturbation):
        check_perturbation(perturbation)
    for scorer in registry.ready(Scorer):
        check_scorer(scorer)


@pytest.mark.parametrize("name", SAVED)
def test_saved_answers_conform(load, name):
    chances = np.array([0.1, 0.7, np.nan, 1.0])
    cases = pd.DataFrame(
        {"p_cat": chances, "p_dog": 1 - chances, "amount": [3, 4, 5, 6], "low": 0, "high": 9}
    )
    check_model(load("", name, **SAVED[name]), cases)


def test_nothing_heavy_is_imported_or_connected_to_before_consent(tmp_path):
    for name in ("m.onnx", "m.ubj", "m.py", "m.pkl", "m.formula"):
        (tmp_path / name).write_text("raise SystemExit(3)")
    (tmp_path / "m.txt").write_text("tree\nversion=v4\n")
    script = """
import sys
events = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and events.append(event))
from workbench.registry import discover
from workbench.sdk import Loader
loaders = discover().all(Loader)
for source in sys.argv[1:]:
    (loader,) = [loader for loader in loaders if loader.accepts(source)]
    loader.risk(source), loader.fingerprint(source)
heavy = {"pandas", "sklearn", "scipy", "torch", "transformers", "onnxruntime", "xgboost", "lightgbm", "httpx"}
assert not events and not heavy & set(sys.modules), (events, heavy & set(sys.modules))
"""
    sources = [*tmp_path.iterdir(), "owner/model", "http://127.0.0.1:5000"]
    subprocess.run([sys.executable, "-c", script, *sources], check=True)
