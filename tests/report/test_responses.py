"""The reviewer's findings and responses, from one review to the next."""

from datetime import date

import pytest

from tests.messages import has
from tests.report.models import SLOPE, reviewed, scored
from workbench.findings.messages.calibration import calibrated
from workbench.intake.reading import from_frame
from workbench.report import messages
from workbench.report.responses import Logged
from workbench.workspace import running
from workbench.workspace.cases.edit_cases import with_new_cases
from workbench.workspace.report import edit_report, exporting
from workbench.workspace.study import Study

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def respond(study, to, /, **said):
    study.change(edit_report.with_response(study.setup, edit_report.response_to(study.setup, to).but(**said)))


def next_quarter(study, frame):
    study.change(with_new_cases(study, study.setup, from_frame(frame[["extreme", "sex", "y"]], "next")))
    running.run_now(study)
    return exporting.findings_log(study)


@pytest.mark.slow
def test_open_responses_follow_their_finding_into_the_next_review(tmp_path, pdf_text):
    reviewed(["extreme"], SLOPE).save_study(tmp_path / "a.study")
    with Study.open(tmp_path / "a.study") as study:
        finding = exporting.findings_log(study)[0].finding
        respond(study, finding, text="Refit in spring", owner="Model risk", due=date(2030, 6, 30))
        respond(study, None, finding="The data dictionary is out of date")
        respond(study, None, finding="A typo in the policy", closed=True)
        study.change(study.setup.with_review(summary="Not yet fit."))
    with Study.open(tmp_path / "a.study") as study:
        exporting.save_report(study, tmp_path / "a.pdf")
        text = pdf_text(tmp_path / "a.pdf")
        assert all(each in text for each in ("Not yet fit.", "Refit in spring", "30 June 2030", "A typo"))
        again, own = (each for each in next_quarter(study, scored(seed=2)) if each.response)
        assert again.finding.message != finding.message and again.response.text == "Refit in spring"
        assert own.text == "The data dictionary is out of date" and not study.setup.review.summary
        mended = scored(seed=3).assign(extreme=lambda frame: frame.sound)
        now = next(each for each in next_quarter(study, mended) if each.response)
        assert has(now.text, calibrated) and now.status == "Open"
        gone = Logged(None, now.response)
        assert gone.text == messages.not_found_again("calibration", "extreme")


def test_a_finding_of_the_programs_stays_when_its_response_is_taken_back():
    review = reviewed(["extreme"], SLOPE)
    study = review._study
    (before, *_) = exporting.findings_log(study)
    respond(study, before.finding, text="Noted")
    respond(study, before.finding, text="")
    assert exporting.findings_log(study)[0] == before and not study.setup.review.responses
