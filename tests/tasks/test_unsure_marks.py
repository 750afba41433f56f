"""Figures cover every way in which unsure marks could fall, and later marks outrank the rule's."""

from itertools import product

import numpy as np
import pytest

from workbench.analysis.intervals import mover, proportions, unsure_marks
from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.analysis.intervals.unsure_marks import Hits
from workbench.domain.marks import Mark, Marks
from workbench.tasks.glossary import Term
from workbench.tasks.marked_metrics import MarkedShare
from workbench.tasks.scored import ALL, Scored

RIGHT, WRONG, LEANS_RIGHT, LEANS_WRONG, BLANK = (
    Mark(True),
    Mark(False),
    Mark(None, guess=True),
    Mark(None, guess=False),
    Mark(None),
)
ACCURACY = MarkedShare(name="accuracy", words=Term("", "", ""), value=lambda s: s.marks.yes, needs="")


def hits(marks):
    found = Marks.of(marks)
    return Hits(found.yes, found.unsure, found.blank)


def ways(given):
    for way in product((False, True), repeat=given.unsure.sum()):
        settled = given.yes.copy()
        settled[given.unsure] = way
        yield settled


def scored(marks, reply="words"):
    every = np.ones(len(marks), dtype=bool)
    replies = np.full(len(marks), reply, dtype=object)
    return Scored(
        truth=every, known=every, answered=every, design=PLAIN, marks=Marks.of(marks), reply=replies
    )


def test_a_share_goes_by_the_guesses_and_its_range_is_that_of_all_the_ways():
    given = hits([RIGHT] * 20 + [WRONG] * 7 + [LEANS_RIGHT, LEANS_RIGHT, LEANS_WRONG, BLANK])
    found, settled = unsure_marks.share(given), [proportions.share(way) for way in ways(given)]
    assert found.value == pytest.approx(22 / 30)
    assert (found.low, found.high) == (min(e.low for e in settled), max(e.high for e in settled))


def test_a_difference_covers_all_the_ways_and_is_only_as_clear_as_the_least_clear():
    first = hits([RIGHT] * 27 + [LEANS_RIGHT] * 3)
    second = hits([LEANS_WRONG] * 2 + [RIGHT] * 22 + [WRONG] * 6)
    found = unsure_marks.paired_shares(first, second)
    settled = [proportions.paired_shares(a, b) for a in ways(first) for b in ways(second)]
    assert proportions.paired_shares(first.yes, second.yes).p < 0.05 < found.p == max(e.p for e in settled)
    assert (found.low, found.high) == (min(e.low for e in settled), max(e.high for e in settled))
    apart = mover.difference(unsure_marks.share(first), unsure_marks.share(second))
    each = [mover.difference(*map(proportions.share, pair)) for pair in product(ways(first), ways(second))]
    assert (apart.low, apart.high) == pytest.approx((min(e.low for e in each), max(e.high for e in each)))


def test_the_same_unsure_words_cannot_differ():
    marks = [RIGHT] * 50 + [LEANS_RIGHT] * 50
    assert ACCURACY.compare(scored(marks), scored(marks), ALL).high < 0.05
    assert ACCURACY.compare(scored(marks), scored(marks, "others"), ALL).high > 0.5


@pytest.mark.parametrize(("mark", "clear"), [(WRONG, (0, 1)), (LEANS_WRONG, None)])
def test_groups_do_not_differ_on_the_strength_of_unsure_marks(mark, clear):
    found = ACCURACY.between_groups(scored([RIGHT] * 150 + [mark] * 50), ALL, np.repeat([0, 1], 100), 2)
    assert found.clearest == clear and found.largest_gap.value == 0.5
    assert found.largest_gap.above(0) == bool(clear)


def test_a_person_outranks_a_judge_who_outranks_the_rule_in_any_order():
    rule = Marks.of([RIGHT, LEANS_RIGHT, BLANK])
    marks = rule.overlaid({0: Mark(False, "person", "No.")}).overlaid(
        dict.fromkeys((0, 1), Mark(True, "judge"))
    )
    assert [marks[row] for row in range(3)] == [Mark(False, "person", "No."), Mark(True, "judge"), BLANK]
    assert marks.words().tolist() == ["wrong", "right", "unsure"] and marks.of_rule is rule
