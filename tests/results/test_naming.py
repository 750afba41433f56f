import re

import pytest

from tests.messages import refused
from workbench.charts import catalogue
from workbench.domain.naming import Naming, Rewording, one_and_several
from workbench.domain.selection import Answered, InGroups, Selection
from workbench.findings import summarise
from workbench.findings.criterion_text import demand
from workbench.results.selected_rows import Selected
from workbench.workspace.cases import edit_cases, naming_messages
from workbench.workspace.cases.edit_naming import with_naming
from workbench.workspace.criteria.edit_criteria import parse_requirement

WORDS = {
    "names": {"1": "defaulted", "0": "repaid"},
    "decision_names": {"1": "declined", "0": "approved"},
    "case_name": "applicants",
}


@pytest.fixture
def loans(people):
    return people.head(600).assign(y=lambda each: each.y * 1)


def test_outcomes_and_decisions_are_called_by_their_own_words(build, loans):
    evaluation = build(loans, scores=["p"], require=["PPV>=0.5", "sensitivity>=0.5"], **WORDS).evaluation()
    ppv, sensitivity = (demand(each, evaluation.task) for each in evaluation.setup.review.criteria)
    assert "“declined”" in ppv and "“defaulted” applicants" in sensitivity
    chart = catalogue.draw(Selected(evaluation.supplied, Selection()), "comparison", view="confusion:p")
    assert (chart.rows, chart.columns) == (("repaid", "defaulted"), ("approved", "declined"))
    clauses = InGroups(column="y", groups=("1",)), Answered(model="p", truth="1", answer="0")
    told = Selection(clauses=clauses).describe(evaluation.setup.naming)
    assert told == "y is defaulted, and p says “approved” where the truth is “defaulted”"
    assert not [each for each in summarise(evaluation).findings if re.search(r"\bcases?\b", each.message)]


def test_naming_needs_no_new_run_and_changes_no_figure(build, loans):
    study = build(loans, scores=["p"])
    before = study.evaluation().supplied.estimate("p", study.evaluation().task.metrics["recall"])
    study.change(with_naming(study.setup, ("0", "1"), {"1.0": "ill"}, {}, ""))
    after = study.evaluation()
    assert after.task.chance_of == "“ill”"
    assert after.supplied.estimate("p", after.task.metrics["recall"]) == before
    assert edit_cases.with_outcome(study, study.setup, "sex").naming.outcomes == {}


def test_a_name_for_no_outcome_or_for_two_is_refused(build, loans):
    with refused(naming_messages.no_such_outcome, value="2"):
        build(loans, scores=["p"], names={"2": "ill"})
    with refused(naming_messages.one_name_for_two, name="0"):
        build(loans, scores=["p"], names={"1": "0"})


@pytest.mark.parametrize(
    "forms",
    ["patient/patients", "delivery/deliveries", "batch/batches", "person/people", "loan file/loan files"],
)
def test_either_form_of_the_word_gives_both(forms):
    both = tuple(forms.split("/"))
    assert one_and_several(forms) == one_and_several(both[0]) == one_and_several(both[1]) == both


def test_the_users_own_text_keeps_the_word_case():
    words = Rewording(Naming(case="applicant", cases="applicants"), ["hard case", "age"])
    told = words("Cases: a case of “case” where box is hard case, in 3 cases. See the Cases page.")
    assert (
        told
        == "Applicants: an applicant of “case” where box is hard case, in 3 applicants. See the Cases page."
    )


@pytest.mark.parametrize("name", ["sensitivity", "Sensitivity", "specificity", "PPV", "ppv", "NPV"])
def test_clinical_names_are_found_in_criteria_and_menus(build, loans, name):
    metrics = build(loans, scores=["p"]).evaluation().task.metrics
    assert name.lower() in metrics[parse_requirement(f"{name}>=0.8").metric].words.full.lower()
