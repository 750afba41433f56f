import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.messages import has
from workbench.findings import summarise
from workbench.findings.messages.advice import (
    fragile_column,
    group_is_hard,
    group_not_learnt,
    no_better_than_guessing,
)
from workbench.findings.messages.fairness import errors_differ_but_ranks_alike, works_less_well
from workbench.intake.reading import from_frame
from workbench.sdk import ModelInfo, wrap_function
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


def concern(study, topic):
    return summarise(study.evaluation()).about(topic)[0]


@pytest.mark.parametrize("largest", [False, True])
@pytest.mark.parametrize(("in_the_outcome", "cause"), [(True, group_is_hard), (False, group_not_learnt)])
@pytest.mark.slow
def test_a_group_that_is_hard_for_any_method_is_not_blamed_on_training(build, in_the_outcome, cause, largest):
    random = np.random.default_rng(0)
    x, south = random.normal(size=900), (np.arange(900) % 3 == 0) ^ largest
    truth, extra = 5 * x + random.normal(size=900), 4 * south * random.normal(size=900)
    frame = pd.DataFrame({"x": x, "site": np.where(south, "south", "north")}).assign(
        y=truth + extra * in_the_outcome, m=5 * x + extra * (not in_the_outcome)
    )
    found = concern(
        build(frame, task="regression", predictions=["m"], groups=["site"], keep=["x"], baselines=True),
        "fairness",
    )
    assert has(found.cause, cause, column="site", group="south")


def test_ranking_that_clearly_differs_is_not_about_equal_nor_blamed_on_the_largest_group(build):
    random, size = np.random.default_rng(0), 30_000
    large = np.arange(size) % 3 > 0
    chance = expit(np.where(large, 2.3, 2.8) * random.normal(size=size) - np.where(large, 0, 1.5))
    frame = pd.DataFrame(
        {"g": np.where(large, "a", "b"), "p": chance, "y": (random.random(size) < chance) * 1}
    )
    found = concern(build(frame, scores=["p"], groups=["g"]), "fairness")
    assert has(found, works_less_well) and not has(found, errors_differ_but_ranks_alike)
    assert not found.cause.has(group_not_learnt)


def test_nobody_is_advised_to_prefer_a_guess(build, people):
    noise = np.random.default_rng(5).random(len(people))
    found = concern(build(people[["y"]].assign(p=noise), scores=["p"], baselines=True), "baselines")
    assert found.advice == no_better_than_guessing()


@pytest.mark.parametrize("locked", [(), ("plan",)])
def test_the_column_at_fault_is_found_by_trying_each_alone(tmp_path, locked):
    """It leans most on the plan, but what breaks it is a code that is not a round number."""
    random, size = np.random.default_rng(0), 2_000
    cases = pd.DataFrame({"plan": random.choice(["a", "b"], size), "code": 10 * random.integers(0, 60, size)})
    cases = cases.assign(unread=random.normal(size=size), y=((cases.plan == "a") ^ (cases.code < 30)) * 1)

    def answer(given):
        return ((given.plan == "a") ^ (given.code < 30) ^ (given.code % 10 != 0)) * 1

    model = wrap_function(answer, ModelInfo(inputs=["plan", "code"]))
    request = Request(
        outcome="y", sources=[("m", model)], baselines=False, scenarios=[("entry-errors", None)]
    )
    with Study.create(tmp_path / "s.study") as study:
        fill(study, from_frame(cases, "cases"), request)
        (scenario,) = study.setup.scenarios
        steps = tuple(step.but(locked=locked) for step in scenario.steps)
        study.change(study.setup.but(scenarios=(scenario.but(steps=steps),)))
        running.run_now(study)
        found = concern(study, "robustness")
    assert found.cause == fragile_column("code")
    assert "code" in found.advice and "unread" not in found.advice
