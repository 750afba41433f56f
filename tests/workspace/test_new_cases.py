"""What was decided on one set of cases is not printed over the next."""

from datetime import date

import pytest

from tests.panel.panels import triage_cases, triage_study
from workbench.domain.dated_title import undated
from workbench.intake.reading import from_frame
from workbench.workspace.cases.edit_cases import with_new_cases


@pytest.mark.parametrize(
    "title",
    [
        *(
            "Loan review, Q3 2025",
            "Loan review (March 2025)",
            "2025-03-31 loan review",
            "Loan review for 2024/25",
        ),
        *(
            "Loan review 31.03.2025",
            "Loan review – 3 May",
            "Q1 loan review",
            "Loan review, Jan 2025 to Mar 2025",
        ),
        *("Loan review FY25", "Loan review: September", "Loan review 2025Q3", "Loan review, March 3, 2025"),
    ],
)
def test_a_date_is_taken_out_of_a_title(title):
    assert undated(title) == "Loan review"


@pytest.mark.parametrize(
    "title", ["May we deploy v2.1?", "Fall risk, ISO 14971", "GPT-4 on 1,500 claims", "ICD-10"]
)
def test_other_titles_stay(title):
    assert undated(title) == title


def test_new_cases_clear_the_decision_but_keep_the_plan(tmp_path):
    with triage_study(tmp_path / "a.study") as study:
        decided = {
            "decision": "Deploy Kestrel",
            "decided_on": date(2025, 4, 1),
            "conditions": "Agreed by the board",
        }
        setup = study.setup.but(title="Triage, March 2025").with_review(**decided, monitoring="Weekly")
        same = with_new_cases(study, setup, from_frame(triage_cases(), "triage"))
        assert (same.title, same.review) == (setup.title, setup.review)
        april = from_frame(triage_cases(250), "april_calls")
        new = with_new_cases(study, setup, april)
        assert (new.title, new.review) == ("Triage", study.setup.review.but(monitoring="Weekly"))
        assert with_new_cases(study, setup.but(title="triage"), april).title == "Model review"
