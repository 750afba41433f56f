import numpy as np
import pandas as pd
import pytest

from workbench.domain.criterion import Criterion
from workbench.engine.host.protocol import StopSignal
from workbench.findings.messages.verdict import meets_all
from workbench.intake.reading import from_frame
from workbench.workspace import first_verdict
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


@pytest.mark.parametrize(("error", "shown"), [(0.5, True), (0.001, False)])
def test_a_model_that_may_have_seen_the_outcomes_waits_for_the_baselines(tmp_path, monkeypatch, error, shown):
    monkeypatch.setattr(first_verdict, "FEWEST_CASES", 100)
    x, y, noise = np.random.default_rng(0).normal(size=(3, 500))
    frame = pd.DataFrame({"x": x, "y": y, "said": y + error * noise})
    with Study.create(tmp_path / "a.study") as study:
        fill(study, from_frame(frame, "cases"), Request(outcome="y", predictions=["said"]))
        setup = study.setup.with_review(criteria=(Criterion(metric="r2", limit=0.5),))
        first = first_verdict.first_verdict(study, setup, StopSignal())
        assert first.headline.has(meets_all) if shown else first is None
        assert not study.runs


@pytest.mark.parametrize("doubt", ["none", "filled in", "sites"])
def test_a_doubt_that_the_baselines_may_make_matter_waits_for_them(tmp_path, monkeypatch, doubt):
    monkeypatch.setattr(first_verdict, "FEWEST_CASES", 100)
    random = np.random.default_rng(0)
    x, y, noise = random.normal(size=(3, 1000))
    site = random.integers(0, 40, 1000)
    noise[: 200 * (doubt == "filled in")] = 0
    noise += random.normal(size=40)[site] * (doubt == "sites")
    frame = pd.DataFrame({"x": x, "site": [f"S{n}" for n in site], "y": y, "said": y + 0.3 * noise})
    with Study.create(tmp_path / "a.study") as study:
        fill(study, from_frame(frame, "cases"), Request(outcome="y", predictions=["said"]))
        # So easily met that, by itself, it is no reason to ask.
        setup = study.setup.with_review(criteria=(Criterion(metric="r2", limit=0.1),))
        first = first_verdict.first_verdict(study, setup, StopSignal())
        assert first.headline.has(meets_all) if doubt == "none" else first is None
