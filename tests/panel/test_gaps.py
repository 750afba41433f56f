"""Differences between models and between groups."""

import numpy as np
import pytest

from benchmarks.rating_gaps import trials
from tests.messages import has, the
from tests.panel.panels import rate_all, row_of, started, work_through
from workbench.analysis.intervals.proportions import paired_shares
from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.domain.rating.panel import Draw
from workbench.findings import ratings as findings
from workbench.findings import summarise
from workbench.findings.messages.ratings import group_rated_worse, other_raters
from workbench.results.ratings.paired_difference import difference
from workbench.workspace.rating import edit_panel, packets, stages
from workbench.workspace.rating.messages import few_readers

BY_LANGUAGE = Draw(how="groups", column="language", cases=40)


@pytest.mark.parametrize("sign", [1, -1])
def test_three_differing_cases_give_tangos_range(sign):
    first, second = (np.arange(74) < 1, np.arange(74) < 4)[::sign]
    found, tango = difference(first * 1.0, second * 1.0, PLAIN, (0, 1)), paired_shares(first, second)
    assert (found.low, found.high) == pytest.approx((tango.low, tango.high))
    assert max(-found.low, found.high) == pytest.approx(0.1125, abs=1e-3) and found.low < 0 < found.high
    scale = difference(1 + 4.0 * first, 1 + 4.0 * second, PLAIN, (1, 5))
    assert (scale.low, scale.high) == pytest.approx((4 * found.low, 4 * found.high))


@pytest.mark.slow
def test_the_range_covers_the_truth_where_few_cases_differ():
    assert trials(74, (0.06, 0.02), 2, False, 300)["covered"] >= 0.92


def gaps(study):
    return [each.message for each in findings.between_groups(study.evaluation().panel)]


def thai_worse(item):
    return {"quality": str((1 if row_of(item) % 10 == 0 else 4) + row_of(item) // 10 % 2)}


def test_a_clear_gap_between_groups_is_a_concern(study):
    started(study, draw=BY_LANGUAGE, models=("Kestrel",))
    rate_all(study, thai_worse)
    (said,) = gaps(study)
    gap = the(said, group_rated_worse)
    (worse, low), (better, high) = gap["worse"], gap["better"]
    assert (gap["model"], gap["column"], worse, better) == ("Kestrel", "language", "Thai", "English")
    assert low.value == pytest.approx(1.5) and 4 <= high.value < 5 and not said.has(other_raters)
    assert said in [each.message for each in summarise(study.evaluation()).concerns]


def test_groups_that_are_rated_alike_raise_nothing(study):
    started(study, draw=BY_LANGUAGE)
    rate_all(study, lambda item: {"quality": str(2 + row_of(item) % 3)})
    assert not gaps(study)


def test_a_language_with_one_reader_is_pointed_out_and_its_gap_may_be_the_raters(study):
    readers = {"Ann": "English", "Bo": "English", "Chai": "Thai"}
    people = tuple(edit_panel.new_rater(name, languages=[language]) for name, language in readers.items())
    edit_panel.draft(study, started(study).rubric)
    edit_panel.change_draft(
        study, lambda draft: draft.but(raters=people, draw=BY_LANGUAGE, models=("Kestrel",))
    )
    assert not edit_panel.short_of_raters(study, edit_panel.planned(study))
    edit_panel.change_draft(study, lambda draft: draft.but(language_column="language"))
    (said,) = edit_panel.short_of_raters(study, edit_panel.planned(study))
    assert has(said, few_readers, language="Thai", cases=20, readers=1, wanted=2)
    edit_panel.start(study)
    stages.unblind(study)
    for rater in people:
        work_through(packets.sit(study, rater.id), thai_worse)
    assert gaps(study)[0].has(other_raters)
