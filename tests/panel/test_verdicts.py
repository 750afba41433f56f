"""What ratings may be taken to show, in criteria and in the sentences on page one."""

from tests.messages import has, the
from tests.panel.panels import knowing, rate_all, rerun_on, row_of, started, triage_cases, triage_study
from workbench.domain.criterion import Criterion
from workbench.findings import ratings as findings
from workbench.findings.messages.ratings import favoured, no_answer, of_earlier_answers
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.ratings import messages as rating_messages
from workbench.results.ratings import tables as rating_tables
from workbench.results.ratings.coverage import SILENT, SKIPPED
from workbench.results.ratings.messages import agree_on_usual_answer

GOOD, BAD = {"quality": "5"}, {"quality": "1"}
AT_LEAST_FOUR = Criterion(metric="rating:quality", limit=4)


def test_a_model_that_answers_half_its_cases_meets_no_criterion_on_their_ratings(tmp_path):
    frame = triage_cases()
    with triage_study(
        tmp_path / "a.study", frame.assign(Osprey=frame.Osprey.where(frame.index % 2 == 0))
    ) as study:
        silent = len(started(study, cases=60).unanswered["Osprey"])
        rate_all(study, lambda item: GOOD)
        whole, half = (
            check_criterion(study.evaluation(), model, AT_LEAST_FOUR) for model in ("Kestrel", "Osprey")
        )
        assert (whole.verdict, half.verdict) == ("met", "not enough evidence")
        missing = the([half.decisive.why], rating_messages.drawn_cases_missing)
        assert (missing["lost"], missing["drawn"], missing["reasons"]) == (silent, 60, [SILENT])
        headline = findings.headline(study.evaluation().panel)
        assert has(headline, no_answer, model="Osprey", count=silent, drawn=60)


def test_skipping_the_hard_cases_meets_no_criterion(study):
    started(study, cases=60)
    rate_all(study, lambda item: GOOD if row_of(item) % 3 else None)
    found = check_criterion(study.evaluation(), "Kestrel", AT_LEAST_FOUR)
    assert found.verdict == "not enough evidence"
    assert the([found.decisive.why], rating_messages.drawn_cases_missing)["reasons"] == [SKIPPED]


def test_the_cases_still_needed_are_counted_from_those_rated(study):
    started(study, cases=20)
    rate_all(study, lambda item: GOOD if row_of(item) % 4 else {"quality": "3"})
    found = check_criterion(study.evaluation(), "Kestrel", AT_LEAST_FOUR.but(limit=4.2))
    assert found.verdict == "not enough evidence" and 0 < found.more_cases < 100


def test_the_headline_says_when_the_ratings_are_of_earlier_answers(study):
    started(study, cases=60)
    rate_all(study, knowing(study, GOOD, BAD))
    headline = findings.headline(study.evaluation().panel)
    assert has(headline, favoured, model="Kestrel") and not headline.has(of_earlier_answers)
    rerun_on(study, triage_cases().assign(Kestrel="home"))
    assert has(findings.headline(study.evaluation().panel), of_earlier_answers, models=["Kestrel"])


def test_a_low_alpha_beside_near_total_agreement_is_explained(study):
    started(study, cases=100)
    given = iter(range(1000))
    rate_all(study, lambda item: GOOD if next(given) % 60 else {"quality": "4"})
    assert has(next(findings.reliability(study.evaluation().panel)), agree_on_usual_answer)


def test_tables_have_two_decimals_and_no_empty_column(study):
    started(study)
    rate_all(study, lambda item: GOOD)
    panel = study.evaluation().panel
    assert rating_tables.overview_grid(panel, ["Kestrel"]).rows[0][1].text == "5.00"
    assert "Checks passed" not in rating_tables.raters_grid(panel.ratings).header
