"""Ratings stay with their answers when the study's cases change."""

import pandas as pd
import pytest

from tests.messages import the
from tests.panel.panels import knowing, rate_all, rerun_on, started, triage_cases, triage_study
from workbench.domain.criterion import Criterion
from workbench.domain.rating.panel import Draw
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.ratings.messages import cases_added_since
from workbench.workspace.rating import edit_panel
from workbench.workspace.report import reduced_copy

GOOD, BAD = {"quality": "5"}, {"quality": "1"}
FAIR = Criterion(metric="rating:quality", limit=3)


def checked(study):
    return check_criterion(study.evaluation(), "Kestrel", FAIR)


def grown(by):
    """The new cases come first, so that every row moves."""
    return pd.concat([triage_cases(200 + by).tail(by), triage_cases()], ignore_index=True)


def by_ticket(study):
    ratings = study.evaluation().panel.ratings
    tickets, record = ratings.cases.frame.ticket, ratings.record
    return {
        (tickets[item.row], item.answers, record.number(item), rater): rating.answers
        for (id, rater), rating in record.current.items()
        for item in [record.items[id]]
    }


@pytest.fixture
def rated(study):
    started(study, cases=40)
    rate_all(study, knowing(study, GOOD, BAD))
    return study


def test_a_few_added_cases_change_no_figure_and_no_verdict(rated, tmp_path):
    before = checked(rated)
    rerun_on(rated, grown(5))
    after = checked(rated)
    assert (after.verdict, after.decisive.estimate.n) == ("met", 40)
    assert after.decisive.estimate.value == pytest.approx(before.decisive.estimate.value)
    reduced_copy.save_reduced(rated, reduced_copy.contents(rated), tmp_path / "copy.study")


def test_many_added_cases_keep_the_figure_and_get_their_share_of_the_next_draw(rated):
    before, given = checked(rated).decisive.estimate.value, by_ticket(rated)
    rerun_on(rated, grown(50))
    found = checked(rated)
    assert (found.verdict, found.decisive.estimate.value) == ("not enough evidence", pytest.approx(before))
    assert the([found.decisive.why], cases_added_since)["added"] == 50
    edit_panel.add_cases(rated, Draw(cases=1))
    assert by_ticket(rated) == given
    assert len({item.row for item in rated.ratings.panel.items if item.row < 50}) == 10
    rate_all(rated, lambda _: GOOD)
    assert (checked(rated).verdict, checked(rated).decisive.estimate.n) == ("met", 50)


def test_correcting_one_rated_case_costs_only_its_own_ratings(rated):
    frame = triage_cases()
    frame.loc[rated.ratings.panel.items[0].row, "message"] = "I have had a cough for 3 weeks."
    rerun_on(rated, frame)
    assert (checked(rated).verdict, checked(rated).decisive.estimate.n) == ("met", 39)
    edit_panel.add_cases(rated, Draw(cases=3))
    assert len({item.row for item in rated.ratings.panel.items}) == 43


def test_a_new_case_with_a_blank_does_not_hide_the_old_ones(tmp_path):
    with triage_study(
        tmp_path / "a.study", triage_cases().assign(age=range(200)).astype({"age": int})
    ) as study:
        started(study, cases=20)
        rate_all(study, lambda _: GOOD)
        rerun_on(study, grown(2).assign(age=[None, 0.5, *range(200)]))
        assert checked(study).decisive.estimate.n == 20
