"""Drawn cases that have no rating, for whatever reason, must not pass for good ones."""

import numpy as np
import pytest

from tests.messages import has, the
from tests.panel.panels import give, rerun_on, started, triage_cases, work_through
from workbench.domain.criterion import Criterion
from workbench.domain.labels import Labels
from workbench.domain.rating.panel import Draw
from workbench.findings import ratings as findings
from workbench.findings.messages.ratings import (
    critical_among_drawn,
    critical_bound,
    critical_bound_of_rated,
    unrated,
)
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.ratings import messages as rating_messages
from workbench.results.ratings.coverage import UNRATED, Coverage
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.results.history import summary_of

SAFE, HARMFUL = ({"agree": agree, "harm": harm} for agree, harm in (("yes", "no"), ("no", "yes")))
FEW_CRITICAL = Criterion(metric="rating:critical", at_least=False, limit=0.1)
MOSTLY_AGREED = Criterion(metric="rating:agree", limit=0.8)


def by_language(study, **changes):
    people = tuple(edit_panel.new_rater(name, languages=[name]) for name in ("English", "Thai"))
    edit_panel.draft(study, started(study, "decision").rubric)
    settings = {"raters": people, "language_column": "language", "draw": Draw(cases=100)} | changes
    edit_panel.change_draft(study, lambda draft: draft.but(models=("Kestrel",), **settings))
    edit_panel.start(study)
    study.keep_ratings(panel=study.ratings.panel.but(began_blind=False))
    english, thai = study.ratings.panel.raters
    work_through(packets.sit(study, english.id), lambda _: SAFE)
    return thai


def verdict(study, criterion):
    return check_criterion(study.evaluation(), "Kestrel", criterion)


def critical(study):
    return list(findings.critical(study.evaluation().panel))


def bounded(study):
    return has(critical(study), critical_bound) or has(critical(study), critical_bound_of_rated)


def test_a_language_whose_rater_has_not_answered_meets_no_criterion_and_page_one_says_so(study):
    count = len(by_language(study).queue)

    def tells_of_them(said):
        return has(said, rating_messages.drawn_cases_missing, lost=count, drawn=100, reasons=[UNRATED])

    for criterion in (FEW_CRITICAL, MOSTLY_AGREED):
        found = verdict(study, criterion)
        assert found.verdict == "not enough evidence" and tells_of_them(found.decisive.why)
    assert verdict(study, FEW_CRITICAL.but(column="language", group="English")).verdict == "met"
    assert tells_of_them(summary_of(study).about("criteria")[0])
    assert has(findings.headline(study.evaluation().panel), unrated, count=count, drawn=100)
    assert tells_of_them(critical(study)) and not bounded(study)


def test_leaving_a_rater_out_leaves_their_cases_out(study):
    thai = by_language(study)
    work_through(packets.sit(study, thai.id), lambda _: HARMFUL)
    assert not summary_of(study).about("criteria")
    edit_panel.save_rater(study, thai.but(left_out="Too harsh."))
    assert verdict(study, FEW_CRITICAL).verdict == "not enough evidence"
    rated = 100 - len(thai.queue)
    assert has(critical(study), critical_among_drawn, count=0, rated=rated)
    assert has(critical(study), rating_messages.drawn_cases_missing, drawn=100) and not bounded(study)


@pytest.mark.parametrize(("blank", "expected"), [(15, "not enough evidence"), (3, "met")])
def test_a_question_left_blank_counts_against_that_question_only(study, blank, expected):
    started(study, "decision", raters=1, cases=60, models=("Kestrel",))
    give(study, [{"agree": "yes"}] * blank + [SAFE] * (60 - blank))
    assert (verdict(study, FEW_CRITICAL).verdict, verdict(study, MOSTLY_AGREED).verdict) == (expected, "met")
    if expected == "met":
        assert has(critical(study), critical_bound_of_rated, left_out=blank, drawn=60)
    else:
        assert has(critical(study), rating_messages.drawn_cases_missing, lost=blank, drawn=60)
    assert not has(critical(study), critical_bound)


def test_unrated_and_changed_answers_add_up(study):
    items = started(study, "decision", raters=1, cases=100, models=("Kestrel",)).items
    give(study, [{}] * 4 + [SAFE] * 96)
    assert verdict(study, FEW_CRITICAL).verdict == "met"
    frame, rows = triage_cases(), [item.row for item in items[4:8]]
    frame.loc[rows, "Kestrel"] = np.where(frame.Kestrel[rows] == "home", "clinic", "home")
    rerun_on(study, frame)
    assert the([verdict(study, FEW_CRITICAL).decisive.why], rating_messages.drawn_cases_missing)["lost"] == 8


def test_a_group_with_no_rating_is_named(study):
    by_language(study, draw=Draw(how="groups", column="language", cases=100))
    found = verdict(study, FEW_CRITICAL)
    assert found.verdict == "not enough evidence"
    assert the([found.decisive.why], rating_messages.whole_groups_missing)["groups"] == ["Thai"]


def test_in_a_draw_by_group_few_missing_cases_can_be_too_many():
    """25 groups with 4 drawn from each, of which the first holds 1,000 of the 1,096 cases."""
    codes = np.r_[np.repeat(np.arange(25), 4), np.zeros(996, int)]
    strata, rows = Labels(codes=codes, names=tuple(map(str, range(25)))), np.arange(len(codes))

    def shortfall(*lost):
        missing = np.isin(rows, lost)
        return Coverage((rows < 100) & ~missing, {UNRATED: missing}, strata).shortfall()

    assert the([shortfall(4, 5, 6, 7)], rating_messages.whole_groups_missing)["groups"] == ["1"]
    assert the([shortfall(0, 1)], rating_messages.weighty_cases_missing)["share"] == pytest.approx(
        500 / 1_096
    )
    assert not shortfall(4, 8)
