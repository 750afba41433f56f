"""From dropped files to a report, and on to the next review."""

import joblib
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from tests.tasks.test_survival import patients
from tests.ui.driver import User
from workbench.tasks import task_for
from workbench.workspace.criteria.starting_sets import offers
from workbench.workspace.start import review_templates, template_messages
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow
_CLICKS = {"click": 1, "type": 1, "drop": 1, "tab": 1, "choose": 2, "menu": 2, "naming": 2}
"""A list takes one to open and one to choose; a file dialog one for the file and one to confirm."""


@pytest.fixture
def clicks(monkeypatch):
    made = []

    def counting(action, cost):
        def counted(*given, **named):
            made.extend([action.__name__] * cost)
            return action(*given, **named)

        return counted

    for name, cost in _CLICKS.items():
        monkeypatch.setattr(User, name, counting(getattr(User, name), cost))
    return made


def figure(user, model, metric):
    evaluation = user.study.evaluation()
    return evaluation.task.metrics[metric].estimate(evaluation.supplied.scored(model), slice(None)).value


def test_a_quarterly_credit_review_takes_few_clicks(user, clicks, shared_data, tmp_path, pdf_text):
    folder = shared_data / "credit_cards"
    user.drop(folder / "vendor1.csv", folder / "quarter1.xlsx")
    user.click("Validation sample")
    user.click("Credit or fraud risk")
    user.click("Weight the cases by it")
    user.click("Test CHAMPION_SCORE")
    user.click("Test BureauScore")
    user.type("Cut-off of CHAMPION_SCORE", "620")
    user.click("CHAMPION_SCORE is in use today")
    user.type("Cut-off of BureauScore", "680")
    user.choose("Direction of BureauScore", "or less")
    setup = user.study.setup
    assert setup.model("CHAMPION_SCORE").settings == {
        "scores": "CHAMPION_SCORE",
        "chances": "CHAMPION_PD",
        "grades": "RATING_GRADE",
    }
    assert (setup.review.exposure, setup.naming.decision(setup.favourable)) == ("EAD", "approved")
    user.click("Next: check the criteria")
    assert user.view.current == "criteria" and not user.study.runs
    user.click("Run")
    with user.naming(tmp_path / "first.pdf"):
        user.click("Export report")
    assert len(clicks) < 30 and "accounts" in pdf_text(tmp_path / "first.pdf")
    assert figure(user, "CHAMPION_SCORE", "auc") == approx(0.7640, abs=5e-5)
    assert not user.study.evaluation().questions
    user.view.session.edit(lambda setup: setup.with_review(decision="Deploy none of these"))
    first, criteria = user.study.file.path, user.study.setup.review.criteria

    clicks.clear()
    user.drop(folder / "quarter2.xlsx", folder / "vendor2.csv")
    user.click("Next review")
    tabs = user.view.results.tabs
    assert user.view.current == "results" and tabs.tabText(tabs.currentIndex()) == "History"
    with user.naming(tmp_path / "second.pdf"):
        user.click("Export report")
    assert len(clicks) < 10 and (tmp_path / "second.pdf").exists()
    assert figure(user, "CHAMPION_SCORE", "observed_expected") == approx(0.937, abs=5e-4)
    assert figure(user, "BureauScore", "auc") > 0.5
    assert user.study.setup.review.criteria == criteria and not user.study.setup.review.decision
    with Study.open(first) as last:
        assert last.setup.review.decision and last.setup.cases.name == "quarter1.xlsx" and len(last.runs) == 1


def test_a_next_review_asks_only_about_a_renamed_column(user, loans, tmp_path):
    user.drop(loans)
    user.click("Test prob_new")
    user.click("Next: check the criteria")
    user.click("Run")
    first = user.study.file.path
    pd.read_csv(loans).rename(columns={"prob_new": "chance"}).head(300).to_csv(
        tmp_path / "may.csv", index=False
    )
    with user.naming(tmp_path / "may.csv"):
        user.click("Next review…")
    assert user.sees(template_messages.which_column, column="prob_new")
    assert user.study.file.path == first and list(first.parent.glob("*.study")) == [first]
    user.click("It is “chance”")
    assert [run.setup.cases.rows for run in user.study.runs] == [400, 300]


def test_a_template_is_saved_and_applied_and_a_damaged_one_changes_nothing(user, loans, tmp_path):
    user.drop(loans)
    user.click("Test prob_new")
    user.click("Credit or fraud risk")
    user.choose("Group age", "Only break")
    with user.naming(template := tmp_path / "ours.review"):
        user.menu("Files", "Save as a template")
    saved = review_templates.read_template(template).setup
    assert saved.protected == ("sex",) and saved.review.criteria

    def applied():
        setup = user.study.setup
        return (setup.models, setup.protected, tuple(each.demand for each in setup.review.standing))

    user.window.close_study()
    user.drop(template, loans)
    assert applied() == (saved.models, saved.protected, saved.review.criteria)
    user.window.close_study()
    user.drop(loans)
    (tmp_path / "cut.review").write_bytes(template.read_bytes()[:200])
    before = user.study.setup
    user.drop(tmp_path / "cut.review")
    assert user.sees(template_messages.template_damaged, file="cut.review") and user.study.setup == before
    with user.naming(template):
        user.click("Our own template…")
    assert applied() == (saved.models, saved.protected, saved.review.criteria)


def test_a_probability_of_default_alone_is_offered_as_the_model(user, loans, tmp_path):
    cases = pd.read_csv(loans).rename(columns={"prob_new": "PD"})
    cases.drop(columns=cases.filter(regex="prob|score|pred").columns).to_csv(tmp_path / "pd.csv", index=False)
    user.drop(tmp_path / "pd.csv")
    user.click("Test PD")
    assert user.study.setup.model("PD").settings == {"scores": "PD"}


def test_only_a_model_that_needs_a_cut_off_is_shown_as_lacking_one(user, loans, tmp_path):
    cases = pd.read_csv(loans)
    joblib.dump(LogisticRegression().fit(cases[["debt"]], cases.outcome), tmp_path / "linear.joblib")
    user.drop(loans, tmp_path / "linear.joblib")
    user.click("Test credit_score")
    user.click("Test prob_new")
    user.view.go("models")
    user.wait()
    user.click("Allow")
    user.view.session.run()
    user.until(lambda: user.study.run)
    user.wait()
    user.view.go("cases")
    user.wait()
    names = ("linear", "prob_new", "credit_score")
    shown = [user.find(f"Cut-off of {name}").placeholderText() for name in names]
    assert shown == ["its own", "0.5", "cut-off"]


def test_what_a_kind_brought_follows_the_outcome_until_the_user_changes_it(user, tmp_path):
    cases = patients(300).rename(columns={"true": "risk"}).drop(columns=["low", "noisy"])
    cases.to_csv(tmp_path / "synthetic.csv", index=False)

    def asked():
        return [each.demand for each in user.study.setup.review.standing]

    user.drop(tmp_path / "synthetic.csv")
    user.choose("True outcome", "years")
    user.click("Clinical risk")
    of_a_number = asked()
    assert "300 patients" in user.text()
    user.choose("True outcome", "died")
    of_yes_or_no = asked()
    assert user.study.setup.naming.outcomes == {"1": "died", "0": "survived"}
    user.choose("Outcome to look for", "0")
    assert user.study.setup.naming.decisions == {"0": "flagged", "1": "not flagged"}
    user.choose("Kind of outcome", "Time to an event")
    assert user.find("Outcome to look for").currentText() == "1"
    user.choose("Follow-up", "years")
    user.type("Horizon", "5")
    sets = {each.title: list(each.criteria) for each in offers(task_for(user.study.cases()), "sets")}
    assert asked() == sets["Risk by a horizon"] and asked() != of_yes_or_no != of_a_number

    user.view.session.edit(lambda setup: setup.with_review(criteria=setup.review.criteria[:1]))
    user.choose("Kind of outcome", "Yes or no")
    assert asked() == sets["Risk by a horizon"][:1]
