import numpy as np
import pandas as pd
import pytest
from pytest import approx

from workbench.intake.reading import from_frame
from workbench.results.stress import robustness
from workbench.results.stress.messages import changes_not_read
from workbench.scenarios import case_sets, stress
from workbench.sdk import ModelInfo, wrap_function
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

SIZE = 4_000


@pytest.fixture
def study(tmp_path):
    random = np.random.default_rng(0)
    cases = pd.DataFrame({"x": random.normal(size=SIZE), "g": random.choice(list("ABC"), SIZE)})
    cases["y"] = (cases.x + random.normal(size=SIZE) > 0) * 1
    model = wrap_function(lambda given: (given.x > 0) * 1, ModelInfo(inputs=["x"]))
    request = Request(
        outcome="y", sources=[("m", model)], groups=["g"], baselines=False, scenarios=[("entry-errors", None)]
    )
    with Study.create(tmp_path / "s.study") as study:
        fill(study, from_frame(cases, "cases"), request)
        yield study


def stressed(study, strength, rows=None):
    rows = np.arange(SIZE) if rows is None else rows
    return stress.Stresser(study.cases(), study.registry).apply(study.setup.scenarios[0], strength, rows)


def test_strength_scales_the_same_draws_and_steps_do_what_their_sliders_say(study):
    clean, half, full = study.cases().frame, stressed(study, 0.5), stressed(study, 1)
    assert not stressed(study, 0).changed.any()
    assert (half.frame.x - clean.x).median() * 2 == approx((full.frame.x - clean.x).median(), abs=1e-3)
    assert (full.frame.x - clean.x).std() == approx(0.5, abs=0.02)
    assert full.cells["g"][half.cells["g"]].all() and full.cells["g"].mean() == approx(0.05, abs=0.01)


def test_a_case_meets_the_same_change_in_a_sample(study):
    rows = case_sets.sample_rows(study.cases(), 100)
    pd.testing.assert_frame_equal(stressed(study, 1, rows).frame, stressed(study, 1).frame.iloc[rows])


def test_locked_columns_stay_and_a_model_that_reads_only_those_is_not_tested(study):
    (scenario,) = study.setup.scenarios
    locked = scenario.but(steps=tuple(step.but(locked=("x",)) for step in scenario.steps))
    study.change(study.setup.but(scenarios=(locked,)))
    running.run_now(study)
    scored_set = study.evaluation().scored_set(study.run.sets[-1])
    assert scored_set.changed_columns == {"g"} and robustness.untested(scored_set, "m").has(changes_not_read)
    assert scored_set.groups("g").counts.tolist() == study.cases().groups("g").counts.tolist()


def test_a_sweep_on_a_sample_is_compared_with_the_same_cases(study, monkeypatch):
    monkeypatch.setattr(case_sets, "SWEEP_SAMPLE", 500)
    running.run_now(study)
    rows, evaluation = case_sets.sample_rows(study.cases(), 500), study.evaluation()
    before, after = study.cases().frame.iloc[rows], stressed(study, 1, rows).frame
    right_before, right_after = (((frame.x > 0) == frame.y).mean() for frame in (before, after))
    scored_set = evaluation.scored_set(study.run.sets[-1])
    change = robustness.change_in(scored_set, "m", evaluation.task.metrics["accuracy"])
    assert (change.value, change.n) == (approx(right_after - right_before), 500)
    assert robustness.flip_rate(scored_set, "m").value == approx(((before.x > 0) != (after.x > 0)).mean())
