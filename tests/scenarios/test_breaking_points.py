import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import quantile_test
from sklearn.linear_model import LogisticRegression
from statsmodels.stats.proportion import confint_proportions_2indep

from tests.messages import has, the
from workbench.analysis.intervals import mover, proportions
from workbench.analysis.intervals.quantiles import quantile
from workbench.domain.criterion import Criterion
from workbench.domain.estimate import Estimate
from workbench.domain.selection import InGroups
from workbench.domain.setup import Step
from workbench.engine.run.messages import cannot_react
from workbench.findings import summarise
from workbench.findings.messages.attacks import answers_flip, fooled, no_flips, search_method, upper_bound
from workbench.findings.messages.breaking_points import (
    breaks_criterion,
    group_suffers_first,
    keeps_criterion,
    leaves_unanswered,
    misses_without_stress,
    ranking_changes,
)
from workbench.results.messages import attack_understates
from workbench.results.results_table import results_table
from workbench.workspace import running
from workbench.workspace.results.case_table import CaseTable

NOISE = Step(plugin="imprecise-numbers", amount=1.0, columns=("x",))


@pytest.fixture
def plain(formula):
    return formula(lambda cases: expit(2.5 * cases.x), ["x"])


def about(study, *topics):
    return [each.message for each in summarise(study.evaluation()).about(*topics)]


def test_the_breaking_point_is_the_first_strength_wholly_below_the_limit(build, people, plain, figures):
    study = build(people, NOISE, models={"m": plain})
    figure = figures(results_table(study.evaluation()))
    highs = {s: figure("accuracy", scenario="trial", strength=s).high for s in (0.25, 0.5, 0.75, 1.0)}
    first = min(strength for strength, high in highs.items() if high < 0.78)
    assert 0.25 < first < 1
    for limit, kind, fields in (
        (0.78, breaks_criterion, {"strength": first}),
        (0.6, keeps_criterion, {}),
        (0.95, misses_without_stress, {}),
    ):
        study.change(
            study.setup.with_review(criteria=(Criterion(metric="accuracy", limit=limit, under="*"),))
        )
        assert has(about(study, "breaking"), kind, **fields) and not study.out_of_date
        assert f"{limit:.0%}" in the(about(study, "breaking"), kind)["criterion"]


def test_the_group_that_a_step_is_aimed_at_suffers_first_and_otherwise_none_is_named(build, people, plain):
    aimed = NOISE.but(among=InGroups(column="sex", groups=("F",)))
    said = about(build(people, aimed, models={"m": plain}, groups=["sex"]), "robustness")
    assert has(said, group_suffers_first, column="sex", group="F")
    said = about(build(people, NOISE, models={"m": plain}, groups=["sex", "age"]), "robustness")
    assert not has(said, group_suffers_first)


def test_a_change_of_ranking_is_said(build, people, plain, formula):
    steady = formula(lambda cases: expit(2 * cases.twin + np.sin(cases.age)), ["twin", "age"])
    said = about(build(people, NOISE, models={"sharp": plain, "steady": steady}), "robustness")
    assert has(said, ranking_changes, overtaker="steady", overtaken="sharp")


def test_a_counterfactual_counts_the_answers_that_change(build, people, plain, formula):
    biased = formula(lambda cases: expit(2.5 * cases.x + (cases.sex == "M")), ["x", "sex"])
    study = build(people, models={"biased": biased, "blind": plain}, scenarios=[("counterfactual", None)])
    changes = ((2.5 * people.x >= 0) != (2.5 * people.x + 1 >= 0)).sum()
    flipped = the(about(study, "robustness"), answers_flip)
    assert (flipped["model"], flipped["flips"].value) == ("biased", pytest.approx(changes / 4_000))
    assert has(about(study, "robustness"), no_flips, model="blind")


def test_a_step_aimed_at_one_group_is_judged_on_that_group(build, people, formula):
    biased, women = (
        formula(lambda cases: expit(2.5 * cases.x + (cases.sex == "M")), ["x", "sex"]),
        people[people.sex == "F"],
    )
    step = Step(
        plugin="small-changes", amount=0.3, columns=("x",), among=InGroups(column="sex", groups=("F",))
    )
    study = build(people.head(1_000), step, models={"m": biased}, groups=["sex"])
    women = women[women.index < 1_000]
    assert has(about(study, "robustness"), fooled, tried=((women.x >= 0) == women.y).sum())
    scored_set = study.evaluation().scored_set(study.run.sets[-1])
    assert scored_set.estimate("m", scored_set.evaluation.task.metrics["auc"]).note.has(attack_understates)


@pytest.mark.slow
def test_a_model_that_stops_answering_is_not_said_to_beat_the_simple_methods(build, people, formula):
    picky = formula(lambda cases: expit(2.5 * cases.x).where(cases.age.notna()), ["x", "age"])
    study = build(
        people,
        Step(plugin="blank-fields", amount=0.4, columns=("age",)),
        models={"m": picky},
        baselines=True,
        ignore=["x", "twin", "p"],
        assumptions={"input:x": "no"},
    )
    assert has(about(study, "breaking"), leaves_unanswered, strength=0.25)


def test_an_attack_reaches_the_exact_worst_case_at_every_strength(build, people, figures):
    people = people.head(1_500)
    model = LogisticRegression().fit(people[["x", "age"]], people.y)
    step = Step(plugin="small-changes", amount=0.4, locked=("age",))
    study = build(people, step, models={"m": model}, scores=["p"])
    figure, sign = figures(results_table(study.evaluation())), np.where(people.y, -1, 1)
    for strength in (0.25, 0.5, 1.0):
        worst = people.assign(x=people.x + sign * strength * 0.4 * people.x.std(ddof=0))
        exact = (model.predict(worst[["x", "age"]]) == people.y).mean()
        assert figure("accuracy", "m", scenario="trial", strength=strength).value == pytest.approx(
            exact, abs=0.005
        )
    assert cannot_react() in figure("accuracy", "p", scenario="trial", strength=1.0).note
    assert the(about(study, "robustness"), search_method)["method"].startswith("PGD")
    assert has(about(study, "robustness"), upper_bound)
    evaluation = study.evaluation()
    table = CaseTable(evaluation.scored_set(evaluation.sweep("trial")[-1]), study.registry)
    cells = [table.cell(np.arange(1_500), line, 1)[0] for line in range(200)]
    assert any(" after x " in text for text in cells) and not any("age" in text for text in cells)
    study.change(study.setup.with_model("m", study.setup.model("m").but(threshold=0.8)))
    assert study.out_of_date
    # The attack aimed at the old cut-off, so under the new one it would look weaker than it is.
    assert study.evaluation().setup.model("m").threshold is None


@settings(max_examples=4)
@given(st.integers(1, 150))
@pytest.mark.slow
def test_no_result_depends_on_the_batch_size(build_once, size):
    assert build_once(size).equals(build_once(None))


@pytest.fixture(scope="module")
def build_once():
    import functools

    import pandas as pd

    import workbench
    from workbench.sdk import ModelInfo, Prediction

    random = np.random.default_rng(1)
    frame = pd.DataFrame({"x": random.integers(0, 50, 150), "kind": random.choice(list("abc"), 150)})
    frame["y"] = (frame.x + random.integers(-20, 20, 150) > 25).astype(int)

    @functools.cache
    def results(size):
        class Model:
            info = ModelInfo(inputs=["x", "kind"], batch_size=size)

            def predict(self, cases):
                return Prediction(scores=(cases.x + (cases.kind == "a")) / 64)

        names = ["entry-errors", "gaming", "different-population"]
        return workbench.evaluate(
            frame, outcome="y", models={"m": Model()}, baselines=False, scenarios=names
        ).results

    return results


def test_a_new_seed_draws_fresh_cases_and_is_recorded(build, people, plain):
    study = build(people, NOISE, models={"m": plain})
    before = about(study, "robustness")
    study.change(study.setup.but(seed=7))
    running.run_now(study)
    assert about(study, "robustness") != before and [run.setup.seed for run in study.runs] == [0, 7]


@pytest.mark.parametrize(
    ("low", "high", "verdicts"),
    [
        (0.8, 0.9, ("met", "not enough evidence")),
        (0.5, 0.7, ("not met", "met")),
        (None, None, ("not enough evidence",) * 2),
    ],
)
def test_a_criterion_is_decided_only_by_a_whole_interval(low, high, verdicts):
    both = (Criterion(metric="m", limit=0.8, at_least=side) for side in (True, False))
    assert tuple(each.verdict(Estimate(low, low, high)) for each in both) == verdicts


def test_separate_samples_differ_as_in_newcombes_interval():
    found = mover.difference(proportions.share(np.arange(70) < 56), proportions.share(np.arange(80) < 48))
    assert (found.low, found.high) == pytest.approx(
        confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    )
    assert found.p < 0.05


@pytest.mark.parametrize("share", [0.5, 0.95])
def test_a_quantile_has_scipys_interval(share):
    values = np.random.default_rng(0).exponential(size=200)
    found = quantile(values, share)
    assert (found.low, found.high) == tuple(quantile_test(values, p=share).confidence_interval())
