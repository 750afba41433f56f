import math
import shutil
import threading

import numpy as np
import pandas as pd
import psutil
import pytest

from tests.messages import has
from workbench.domain.errors import Cancelled
from workbench.domain.message import NO_MESSAGE
from workbench.engine.host.protocol import StopSignal
from workbench.engine.models.messages import file_moved, not_allowed
from workbench.findings import summarise
from workbench.findings.messages.robustness import scenario_failed
from workbench.intake.reading import from_frame
from workbench.results.results_table import results_table
from workbench.results.stress.messages import nothing_changed
from workbench.scenarios.stress import Stresser
from workbench.workspace import running
from workbench.workspace.models import edit_models
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

RIGHT = "def predict(cases):\n    return (cases.x >= 0).astype(int)\n"
WRONG = RIGHT.replace(">=", "<")
CRASHES = "import os\n\ndef predict(cases):\n    os._exit(70)\n"
SPINS = """
import subprocess, sys
from pathlib import Path

def predict(cases):
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    Path(__file__).with_suffix(".draft").write_text(str(helper.pid))
    Path(__file__).with_suffix(".draft").rename(Path(__file__).with_suffix(".pid"))
    sum(range(10**11))  # One call, which never lets another thread run.
"""
RAISING_STEP = """
from workbench.sdk import Perturbation

class Raises(Perturbation):
    name = "raises"

    def apply(self, values, profile, amount, draws):
        raise RuntimeError("out of ink")
"""


@pytest.fixture
def cases():
    x = np.random.default_rng(0).normal(size=120).round(2)
    return pd.DataFrame({"x": x, "y": (x >= 0) * 1})


@pytest.fixture
def study_of(tmp_path, cases):
    opened = []

    def study_of(scenarios=(), **sources):
        for name, text in sources.items():
            (tmp_path / f"{name}.py").write_text(text)
        opened.append(study := Study.create(tmp_path / "s.study"))
        files = [(None, str(tmp_path / f"{name}.py")) for name in sources]
        request = Request(outcome="y", keep=["x"], sources=files, baselines=False, scenarios=scenarios)
        fill(study, from_frame(cases, "cases"), request)
        allow(study)
        return study

    yield study_of
    for study in opened:
        study.close()


def allow(study):
    for spec, _ in running.awaiting_trust(study, study.setup):
        study.trust.allow(spec, remember=False)


def accuracy(study, name):
    evaluation = study.evaluation()
    return evaluation.supplied.estimate(name, evaluation.task.metrics["accuracy"]).value


@pytest.mark.slow
def test_a_replaced_model_file_needs_new_consent_and_gives_new_answers(study_of, tmp_path):
    study = study_of(m=RIGHT)
    running.run_now(study)
    assert accuracy(study, "m") == 1
    (tmp_path / "m.py").write_text(WRONG)
    running.run_now(study)
    assert study.evaluation().failures()["m"].has(not_allowed)
    allow(study)
    running.run_now(study)
    assert accuracy(study, "m") == 0 and not study.out_of_date


def test_a_run_keeps_its_settings_when_a_slider_moves_meanwhile(study_of):
    study = study_of([("entry-errors", 1.0)], m=RIGHT)
    (before,) = study.setup.scenarios
    after = before.but(steps=(before.steps[0].but(amount=0.01),))
    running.run_now(study, lambda _: study.change(study.setup.but(scenarios=(after,))))
    assert study.out_of_date
    assert study.setup.scenarios == (after,) and study.evaluation().setup.scenarios == (before,)
    study.change(study.setup.but(scenarios=(before,)))
    assert not study.out_of_date


@pytest.mark.slow
def test_a_crash_costs_only_that_model(study_of):
    study = study_of(crashes=CRASHES, m=RIGHT)
    running.run_now(study)
    assert list(study.evaluation().failures()) == ["crashes"]
    assert "crashed" in study.evaluation().failures()["crashes"]
    assert accuracy(study, "m") == 1


@pytest.mark.slow
def test_cancel_ends_a_spinning_model_and_its_children_and_the_next_run_works(study_of, tmp_path):
    study, stop, started = study_of(spins=SPINS, m=RIGHT), StopSignal(), []

    def cancel_once_it_spins():
        while not stop.wait(0.02):
            if (tmp_path / "spins.pid").exists():
                helper = psutil.Process(int((tmp_path / "spins.pid").read_text()))
                started.extend([helper, helper.parent()])
                stop.set()

    threading.Thread(target=cancel_once_it_spins, daemon=True).start()
    try:
        with pytest.raises(Cancelled):
            running.execute(study, study.setup, stop, lambda _: None)
    finally:
        stop.set()
    alive = psutil.wait_procs(started, timeout=2)[1]
    assert len(started) == 2 and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert study.run is None
    study.change(edit_models.without_model(study.setup, "spins"))
    running.run_now(study)
    assert accuracy(study, "m") == 1


def test_a_scenario_that_raises_is_listed_and_the_others_finish(study_of, home, command, tmp_path, pdf_text):
    (home / "plugins").mkdir()
    (home / "plugins" / "raises.py").write_text(RAISING_STEP)
    study = study_of([("entry-errors", 1.0)], m=RIGHT)
    (good,) = study.setup.scenarios
    bad = good.but(name="bad", title="Bad one", steps=(good.steps[0].but(plugin="raises"),))
    study.change(study.setup.but(scenarios=(bad, good)))
    study.close()
    ran = command("run s.study --trust --results - --report r.pdf", tmp_path)
    assert ran.status == 3
    assert [line for line in ran.err.splitlines() if line.startswith("failed")] == [
        "failed: bad: The scenario could not be applied: out of ink"
    ]
    assert math.isnan(ran.figure("accuracy", scenario="bad").value)
    assert 0.5 < ran.figure("accuracy", scenario="entry-errors").value < 1
    assert scenario_failed("Bad one", NO_MESSAGE).strip() in pdf_text(tmp_path / "r.pdf")


def test_full_noise_leaves_values_valid_and_outcomes_alone(tmp_path):
    random = np.random.default_rng(0)
    cases = pd.DataFrame({"smoker": random.integers(2, size=500), "children": random.poisson(1, 500)})
    cases["y"] = random.integers(2, size=500)
    with Study.create(tmp_path / "s.study") as study:
        fill(study, from_frame(cases, "cases"), Request(outcome="y", scenarios=[("entry-errors", None)]))
        (scenario,) = study.setup.scenarios
        full = scenario.but(steps=(scenario.steps[0].but(amount=1), scenario.steps[1].but(amount=0.5)))
        stressed = Stresser(study.cases(), study.registry).apply(full, 1, np.arange(500))
    assert set(stressed.cells) == {"smoker", "children"}
    assert set(stressed.frame.smoker) == {0, 1}
    assert set(stressed.frame.children) <= set(range(cases.children.max() + 1))
    assert stressed.frame.y.equals(cases.y)


def test_a_scenario_that_changes_no_case_is_not_tested(tmp_path, figures):
    from workbench.sdk import ModelInfo, wrap_function

    texts = [f"请关闭账户，第{number}次请求，我已经等了很久了，请尽快处理这件事情" for number in range(40)]
    cases = pd.DataFrame({"message": texts, "y": [0, 1] * 20})
    model = wrap_function(lambda given: [1] * len(given), ModelInfo(takes="text"))
    request = Request(outcome="y", sources=[("m", model)], baselines=False, scenarios=[("entry-errors", 1)])
    with Study.create(tmp_path / "s.study") as study:
        fill(study, from_frame(cases, "cases"), request)
        running.run_now(study)
        summary, figure = summarise(study.evaluation()), figures(results_table(study.evaluation()))
    assert not summary.about("robustness")
    assert has(summary.about("untested"), nothing_changed)
    assert figure("changed_share", scenario="entry-errors").value == 0
    assert math.isnan(figure("flip_rate", scenario="entry-errors").value)


@pytest.mark.slow
def test_a_study_moved_without_its_models_keeps_its_figures(study_of, command, tmp_path):
    study = study_of([("entry-errors", None)], m=RIGHT)
    running.run_now(study)
    before = command("export s.study --results -", tmp_path)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    shutil.copy(tmp_path / "s.study", elsewhere)
    (tmp_path / "m.py").unlink()
    after = command("export s.study --results - --report r.pdf", elsewhere)
    assert (after.status, after.out) == (0, before.out)
    assert (elsewhere / "r.pdf").read_bytes().startswith(b"%PDF")
    again = command("run s.study --results -", elsewhere)
    assert (again.status, again.out) == (3, before.out)
    assert has(again.messages, file_moved, name="m.py")
