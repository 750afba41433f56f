"""A quick run of benchmarks/awkward_studies, which catches gross faults only."""

import pytest

from benchmarks.awkward_studies.tally import tally
from benchmarks.awkward_studies.worlds import KINDS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", KINDS)
def test_no_verdict_is_wrong_and_no_question_needless(name):
    found = tally(name, 1)
    assert (found.wrongly_passed, found.wrongly_failed) == (0, 0)
    assert bool(found.asked) == bool(KINDS[name].answers)
