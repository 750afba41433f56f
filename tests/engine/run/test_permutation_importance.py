import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

from benchmarks.coverage_studies import Plan, evaluated
from tests.messages import has
from workbench.engine.run import messages
from workbench.engine.run import permutation_importance as importance_run
from workbench.findings import weak_spots
from workbench.findings.messages.weak_spots import most_important, not_shuffled, uses_group_column
from workbench.intake.reading import from_frame
from workbench.results.weak_spots.importance import importances, most_important_column
from workbench.sdk import ModelError, ModelInfo, Prediction
from workbench.sdk.messages import plugin_words
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

INPUTS = ["strong", "weak", "idle"]


def table(size=1_500):
    random = np.random.default_rng(0)
    cases = pd.DataFrame(random.normal(size=(size, 3)), columns=INPUTS)
    return cases.assign(y=3 * cases.strong + cases.weak + random.normal(0, 2, size))


class Model:
    def __init__(self, answer, inputs=None):
        self.info, self.answer, self.asked = ModelInfo(inputs=inputs), answer, 0

    def predict(self, cases):
        self.asked += len(cases)
        return Prediction(numbers=self.answer(cases))


def plan(cases, model, **options):
    return Plan(cases, {"sources": [("m", model)], "task": "regression"} | options)


def test_each_columns_loss_agrees_with_scikit_learn():
    cases = table()
    model = LinearRegression().fit(cases[INPUTS], cases.y)
    oracle = permutation_importance(
        model, cases[INPUTS], cases.y, scoring="neg_mean_absolute_error", n_repeats=20, random_state=0
    )
    with evaluated(plan(cases, model)) as evaluation:
        found = importances(evaluation, "m").columns
        assert most_important_column(evaluation, "m").column == "strong"
    assert found[-1].column == "idle" and not found[-1].loss.above(0)
    assert [each.column for each in found] == INPUTS
    assert all(
        each.loss.low <= mean <= each.loss.high
        for each, mean in zip(found, oracle.importances_mean, strict=True)
    )


def test_only_one_column_differs_at_a_time_and_it_keeps_its_values():
    with evaluated(plan(table(200), Model(lambda cases: cases.strong))) as evaluation:
        shuffled, frame = importance_run.shuffled_cases(evaluation.cases, INPUTS, 200), evaluation.cases.frame
    for place, name in enumerate(INPUTS):
        block = shuffled.iloc[200 * place : 200 * (place + 1)]
        assert (block != frame[INPUTS]).sum().to_dict() == dict.fromkeys(INPUTS, 0) | {name: 200}
        assert sorted(block[name]) == sorted(frame[name])


def test_the_cost_is_bounded_however_many_cases_there_are():
    with evaluated(plan(table(9_000), model := Model(lambda cases: cases.strong))):
        assert model.asked <= 9_000 + 3 * importance_run.MOST_CASES + 300


def test_a_group_column_that_sways_a_model_is_named():
    cases = table().assign(sex=np.tile(["F", "M"], 750))
    model = Model(lambda given: 3 * given.strong + (given.sex == "F"))
    with evaluated(plan(cases, model, groups=["sex"])) as evaluation:
        (finding,) = weak_spots.of_columns(evaluation)
    assert has(finding, most_important, model="m", column="strong")
    assert has(finding, uses_group_column, column="sex")


def refusing_strangers(cases):
    if not np.isin((cases.strong + cases.weak).round(9), (table().strong + table().weak).round(9)).all():
        raise ModelError("Unknown case.")
    return cases.strong


@pytest.mark.parametrize(
    ("size", "model", "reason"),
    [
        (1_500, Model(lambda cases: cases.strong, ["strong"]), messages.one_column()),
        (50, Model(lambda cases: cases.strong), messages.too_few_to_shuffle(importance_run.FEWEST_CASES)),
        (1_500, Model(refusing_strangers), plugin_words("Unknown case.")),
    ],
)
def test_a_model_that_is_not_shuffled_keeps_its_results_and_says_why(size, model, reason):
    with evaluated(plan(table(size), model)) as evaluation:
        assert importances(evaluation, "m").reason == reason and not evaluation.failures()
        assert has(weak_spots.untested(evaluation), not_shuffled, reason=reason)


def test_a_slow_model_is_given_up_on_early(monkeypatch):
    model = Model(lambda cases: cases.strong)
    clock = type("Clock", (), {"perf_counter": lambda: 0.1 * model.asked})
    monkeypatch.setattr(importance_run, "time", clock)
    with evaluated(plan(table(), model)) as evaluation:
        assert importances(evaluation, "m").reason == messages.too_slow_to_shuffle()
    assert model.asked < 1_500 + 300 + 100


@pytest.mark.slow
def test_the_figures_survive_renaming_reopening_and_losing_the_model(tmp_path, monkeypatch):
    cases, file = table(), tmp_path / "model.joblib"
    joblib.dump(LinearRegression().fit(cases[INPUTS], cases.y), file)
    with Study.create(tmp_path / "s.study") as study:
        fill(
            study,
            from_frame(cases, "cases"),
            Request(outcome="y", sources=[("m", str(file))], baselines=False),
        )
        study.trust.allow(study.setup.models[0], remember=True)
        running.run_now(study)
        first = importances(study.evaluation(), "m")
        monkeypatch.setattr(
            importance_run, "ask_quickly", lambda *_: pytest.fail("Stored answers were not reused.")
        )
        running.run_now(study)
    file.unlink()
    with Study.open(tmp_path / "s.study") as study:
        study.change(study.setup.with_model("m", study.setup.models[0].but(name="new")))
        assert len(first.columns) == 3 and importances(study.evaluation(), "new") == first
        running.run_now(study)
        assert importances(study.evaluation(), "new") == first
