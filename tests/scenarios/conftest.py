import numpy as np
import pandas as pd
import pytest

from workbench.domain.setup import Scenario
from workbench.intake.reading import from_frame
from workbench.sdk import ModelInfo, Prediction
from workbench.workspace import running
from workbench.workspace.scenarios.edit_scenarios import with_scenario
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


class Formula:
    """A model that is a function of the cases, and counts how many it is asked about."""

    def __init__(self, chance, inputs, batch_size=None):
        self.chance, self.asked = chance, 0
        self.info = ModelInfo(inputs=inputs, batch_size=batch_size)

    def predict(self, cases):
        self.asked += len(cases)
        return Prediction(scores=self.chance(cases))


@pytest.fixture
def formula():
    return Formula


@pytest.fixture
def people():
    """Synthetic. The outcome follows x, of which `twin` is a second reading, and `p` is its true chance."""
    random = np.random.default_rng(0)
    x = random.normal(size=4_000).round(3)
    chance = 1 / (1 + np.exp(-2.5 * x))
    columns = {
        "x": x,
        "twin": x,
        "age": random.integers(18, 80, 4_000),
        "sex": random.choice(["F", "M"], 4_000),
    }
    return pd.DataFrame(columns | {"p": chance, "y": (random.random(4_000) < chance).astype(int)})


@pytest.fixture
def build(tmp_path_factory):
    """An open study of a frame, with one scenario of the given steps."""
    opened = []

    def build(frame, *steps, models=None, run=True, **options):
        study = Study.create(tmp_path_factory.mktemp("study") / "a.study")
        opened.append(study)
        defaults = {"outcome": "y", "baselines": False, "sources": list((models or {}).items())}
        fill(study, from_frame(frame, "cases"), Request(**defaults | options))
        if steps:
            study.change(with_scenario(study.setup, Scenario(name="trial", title="Trial", steps=steps)))
        if run:
            running.run_now(study)
        return study

    yield build
    for study in opened:
        study.close()
