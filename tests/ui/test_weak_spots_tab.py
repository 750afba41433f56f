import numpy as np
import pytest

import workbench
from benchmarks import coverage_studies as studies
from tests.messages import has
from workbench.findings.messages.weak_spots import not_shuffled, surprising_labels, weak_spot
from workbench.results.weak_spots.messages import too_few_to_search

pytestmark = pytest.mark.slow
AWKWARD = '<i>#read("x")'


@pytest.fixture(scope="module")
def cases():
    """Synthetic: one model guesses in one region, and some outcomes are flipped."""
    random = np.random.default_rng(0)
    cases = studies.worse_for_a_group(random, 4_000).cases.replace({"region": {"B": AWKWARD}})
    return cases.assign(y=cases.y ^ (random.random(4_000) < 0.06), id=[f"case-{n}" for n in range(4_000)])


@pytest.fixture(scope="module")
def review(cases):
    return workbench.evaluate(cases, outcome="y", scores=["a", "b"], id="id")


def open_tab(user, review, path):
    review.save_study(path)
    user.drop(path)
    user.click("Results")
    user.tab("Weak spots")
    return user.view.results.tabs.currentWidget().held


def test_a_reopened_study_shows_its_weak_spots_and_opens_their_cases(user, review, cases, tmp_path):
    tab = open_tab(user, review, tmp_path / "s.study")
    assert user.sees(weak_spot, conditions=f"region is “{AWKWARD}”") and AWKWARD in user.text()
    assert user.sees(surprising_labels, too_many=True) and has(
        user.messages(), not_shuffled, models=["a", "b"]
    )
    assert tab.recheck.cells.cell(0, 0)[0].startswith("case-")
    showing = f"Showing {(cases.region == AWKWARD).sum():,} of 4,000"
    user.click_row(tab.slices.plot, "region is")
    assert showing in user.text()
    user.tab("Weak spots")
    user.click_row(tab.slices.plot, "debt is")
    assert showing not in user.text() and "debt" in user.study.selection.describe()
    user.tab("Weak spots")
    user.click("Show cases")
    assert showing in user.text()


def test_a_study_too_small_to_search_says_so(user, cases, tmp_path):
    small = workbench.evaluate(cases.head(60), outcome="y", scores="a", baselines=False)
    tab = open_tab(user, small, tmp_path / "s.study")
    assert user.sees(too_few_to_search, fewest=100) and not tab.slices.isVisible()


def test_the_report_has_the_same_findings_and_names_no_case(review, pdf_text, tmp_path):
    review.save_report(tmp_path / "r.pdf")
    text = pdf_text(tmp_path / "r.pdf")
    assert "Where does each model do worst?" in text and f"region is “{AWKWARD}”" in text
    assert "worth re-checking" in text and "case-" not in text
