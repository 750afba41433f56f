"""A ready-made scenario moves the cases the way that its name says. All cases are synthetic."""

import numpy as np
import pytest

from sample_models import lending
from workbench.scenarios import templates
from workbench.scenarios.stress import Stresser
from workbench.workspace.scenarios.edit_scenarios import fitted


def applied(study, name):
    """The columns guessed, and the cases and their weights at full strength."""
    template, stresser = templates.template(name), Stresser(study.cases(), study.registry)
    parts = templates.guess_parts(template, study.setup)
    scenario = fitted(study, study.setup, template, parts)
    frame = stresser.apply(scenario, 1.0, np.arange(len(study.cases()))).frame
    return parts, frame, stresser.weights(scenario, 1.0)


@pytest.mark.parametrize(
    ("column", "bad", "good", "options", "mostly_bad"),
    [
        ("y", "defaulted", "repaid", {"positive": "repaid"}, True),
        ("y", "Default", "Non-default", {"positive": "Default"}, True),
        ("IsBad", "1", "0", {}, True),
        ("fully_paid", "no", "yes", {}, True),
        ("y", "B", "A", {"positive": "A"}, False),
        ("y", "B", "A", {"positive": "B", "favourable": "A"}, True),
    ],
)
@pytest.mark.parametrize("debt", ["debt_ratio", "income_to_debt", None])
def test_the_downturn_raises_defaults_however_they_are_written(
    build, column, bad, good, options, mostly_bad, debt
):
    people = lending.applicants(600, seed=2)
    if mostly_bad:
        people = people[(people.outcome == "defaulted") | (people.index % 4 == 0)]
    defaulted, ratio = people.pop("outcome") == "defaulted", people.pop("debt_ratio")
    people = people.drop(columns="liabilities").assign(**{column: np.where(defaulted, bad, good)})
    if debt:
        people[debt] = ratio if debt == "debt_ratio" else 1 / (ratio + 0.1)
    *_, weights = applied(build(people, outcome=column, run=False, **options), "lending")
    assert np.average(defaulted, weights=weights) > defaulted.mean() + 0.05
    assert not debt or np.average(ratio, weights=weights) > ratio.mean() + 0.03


def test_models_expect_more_defaults_in_the_downturn_and_fewer_from_flattering_forms(build):
    people, model = lending.applicants(1_500, seed=2), lending._brittle(lending.applicants(1_500, seed=1))
    study = build(people, outcome="outcome", positive="defaulted", run=False)

    def expected(frame, weights=None):
        return np.average(model.predict_proba(frame[model.feature_names_in_])[:, 0], weights=weights)

    assert expected(*applied(study, "lending")[1:]) > expected(people) + 0.05
    assert expected(*applied(study, "flattering-forms")[1:]) < expected(people) - 0.05


@pytest.mark.parametrize(
    ("name", "part", "wrong", "right"),
    [
        ("flattering-forms", "income", "debt_to_income", "AnnualIncome"),
        ("flattering-forms", "debt", "income_to_debt", "TotalDebt"),
        ("recommendation", "activity", "days_since_activity", "visits"),
        ("content-moderation", "account_age", "account_created", "account_days"),
        ("hiring", "experience", "years_to_retirement", "years_worked"),
        ("clinical-risk", "age", "agency", "PatientAge"),
    ],
)
def test_a_column_that_runs_the_other_way_is_not_guessed(build, name, part, wrong, right):
    people = lending.applicants(200, seed=2)
    frame = people[["outcome"]].assign(**{wrong: people.debt_ratio, right: people.age})
    study = build(frame, outcome="outcome", positive="defaulted", run=False)
    assert templates.guess_parts(templates.template(name), study.setup)[part] == right


def test_a_different_population_is_not_one_with_higher_serial_numbers(build):
    people = lending.applicants(300, seed=2)[["debt_ratio", "outcome"]].rename_axis("instant").reset_index()
    study = build(people, outcome="outcome", positive="defaulted", run=False)
    *_, weights = applied(study, "different-population")
    assert np.average(people.debt_ratio, weights=weights) > people.debt_ratio.mean() + 0.05
