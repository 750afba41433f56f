import numpy as np
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

from tests.messages import has, refused, the
from workbench.analysis.intervals.random_groups import by_groups
from workbench.domain.selection import InGroups
from workbench.domain.setup import Step
from workbench.findings import summarise
from workbench.findings.messages.robustness import brittle, measure_falls, under_stress
from workbench.intake.reading import from_frame
from workbench.results.results_table import results_table
from workbench.results.stress.tables import shift_grid
from workbench.workspace.scenarios import edit_scenarios
from workbench.workspace.scenarios.messages import other_cases_lack_columns


def full(study, name="trial"):
    evaluation = study.evaluation()
    return evaluation.scored_set(evaluation.sweep(name)[-1])


def test_a_base_rate_gives_the_precision_that_bayes_rule_predicts_for_saved_scores(build, people, figures):
    study = build(people, Step(plugin="base-rate", amount=0.05), scores=["p"])
    figure = figures(results_table(study.evaluation()))
    found, false_alarms = figure("recall").value, figure("false_positive_rate").value
    for strength in (0.5, 1.0):
        rate = (1 - strength) * people.y.mean() + strength * 0.05
        precision = figure("precision", scenario="trial", strength=strength)
        assert precision.value == pytest.approx(found * rate / (found * rate + false_alarms * (1 - rate)))
        assert figure("auc", scenario="trial", strength=strength).value == pytest.approx(figure("auc").value)
    [finding] = summarise(study.evaluation()).about("robustness")
    assert finding.severity == "caution"
    assert the(finding, measure_falls)["after"].value == pytest.approx(precision.value)


def test_a_group_mix_weights_the_figures_and_widens_their_ranges(build, people):
    step = Step(plugin="group-mix", amount=0.95, settings={"column": "sex", "value": "F"})
    study = build(people, step, scores=["p"], groups=["sex"])
    women = people.sex == "F"
    weights, scored_set = np.where(women, 0.95 / women.mean(), 0.05 / (1 - women.mean())), full(study)
    metrics = study.evaluation().task.metrics
    stressed, clean = (each.estimate("p", metrics["accuracy"]) for each in (scored_set, scored_set.clean))
    assert stressed.value == pytest.approx(accuracy_score(people.y, people.p >= 0.5, sample_weight=weights))
    assert scored_set.estimate("p", metrics["auc"]).value == pytest.approx(
        roc_auc_score(people.y, people.p, sample_weight=weights)
    )
    assert (stressed.high - stressed.low) / (clean.high - clean.low) == pytest.approx(
        np.sqrt(4_000 / scored_set.effective_size), rel=0.1
    )
    assert [cell.text for cell in shift_grid(scored_set).rows[0]][::3] == ["sex", "95.0%"]


def test_a_later_period_is_scored_on_its_own_cases_alone(build, people):
    people["day"] = np.arange(4_000)
    scored_set = full(
        build(people, Step(plugin="later-period", amount=0.75, settings={"column": "day"}), scores=["p"])
    )
    found, late = scored_set.estimate("p", scored_set.evaluation.task.metrics["accuracy"]), people.tail(1_000)
    assert (found.n, found.value) == (1_000, pytest.approx(accuracy_score(late.y, late.p >= 0.5)))


def test_a_shift_within_one_group_leaves_the_other_alone(build, people):
    among = InGroups(column="sex", groups=("F",))
    step = Step(plugin="tilt", amount=0.5, among=among, settings={"column": "age"})
    weights = full(build(people, step, scores=["p"], groups=["sex"])).weights
    assert (weights[people.sex == "M"] == pytest.approx(1)) and weights[
        people.sex == "F"
    ].mean() == pytest.approx(1)


def test_a_shift_calls_no_model_again(build, people, formula):
    model = formula(lambda cases: cases.x.clip(0, 1), ["x"])
    build(people, Step(plugin="tilt", amount=0.5), models={"m": model})
    assert model.asked == 4_000


@pytest.mark.slow
def test_another_file_is_scored_by_its_own_labels_and_compared_unpaired(build, people, formula, figures):
    people["y"] = people.y.map({0: "good", 1: "bad"})
    elsewhere = people.tail(900).assign(
        x=lambda frame: frame.x[::-1].to_numpy(), y=lambda frame: frame.y.str.upper()
    )
    model = formula(lambda cases: 1 / (1 + np.exp(-cases.x)), ["x"])
    study = build(
        people.head(3_000),
        models={"m": model},
        scores=["p"],
        positive="bad",
        baselines=True,
        ignore=["twin"],
        other_cases=[from_frame(elsewhere, "far.csv")],
    )
    figure, bad = figures(results_table(study.evaluation())), elsewhere.y == "BAD"
    assert figure("auc", "m", scenario="far").value == pytest.approx(roc_auc_score(bad, elsewhere.x))
    assert figure("auc", "p", scenario="far").value == pytest.approx(roc_auc_score(bad, elsewhere.p))
    assert figure("auc", "baseline:linear", scenario="far").n == 900
    assert np.isnan(figure("flip_rate", "m", scenario="far").value)
    assert has(summarise(study.evaluation()).concerns, under_stress, model="m", verdict=brittle(1))


def test_another_file_must_have_the_columns(build, people):
    study = build(people, scores=["p"], run=False)
    with refused(other_cases_lack_columns, columns=["age"]):
        edit_scenarios.other_cases(study, study.setup, from_frame(people.drop(columns="age"), "far.csv"))


@pytest.mark.parametrize("name", ["different-population", "rare-cases"])
def test_the_general_shifts_work_on_nothing_but_saved_scores_and_a_group(build, people, name):
    people["g"] = np.where(np.arange(4_000) % 10, "big", "small")
    assert (
        full(
            build(people[["y", "p", "g"]], scores=["p"], groups=["g"], scenarios=[(name, None)]), name
        ).weights.std()
        > 0
    )


def test_a_shift_that_does_not_fit_is_not_tested_rather_than_failed(saved):
    ran = saved({"y": [0, 1] * 20, "p": [0.2, 0.7] * 20}, "--scores p --scenario later-period")
    assert ran.status == 0 and "later-period was not tested" in ran.err


def test_a_change_of_groups_outdates_a_shift_that_may_rest_on_them(build, people):
    study = build(people, Step(plugin="group-mix", amount=0.9), scores=["p"], groups=["sex"])
    study.change(study.setup.with_column("sex", group=False))
    assert study.out_of_date


@pytest.mark.parametrize("size", [200, 8_000])
def test_the_range_of_a_reweighted_difference_covers_the_truth_and_is_not_too_wide(size):
    random, covered, widths, values = np.random.default_rng(size), [], [], []
    for _ in range(400):
        group = random.random(size) < 0.3
        right, weights = (
            random.random(size) < np.where(group, 0.7, 0.9),
            np.where(group, 0.8 / 0.3, 0.2 / 0.7),
        )
        found = by_groups(
            lambda rows, r=right, w=weights: np.average(r[rows], weights=w[rows]) - r[rows].mean(),
            np.arange(size),
            None,
        )
        covered.append(found.low <= -0.1 <= found.high)
        widths.append(found.high - found.low)
        values.append(found.value)
    assert np.mean(covered) > 0.92 and np.mean(widths) == pytest.approx(3.92 * np.std(values), rel=0.15)
