"""A total by model can tell whose an item is, so the first sight of one is recorded."""

import pytest

from tests.panel.panels import rate_all, started
from tests.panel.replies import SAFE, careful, replies, replies_study
from tests.panel.test_stages import printed, ratings
from workbench.results.ratings.stages import settling_queue
from workbench.workspace.rating import stages
from workbench.workspace.study import Study


@pytest.mark.slow
@pytest.mark.parametrize("where", ["Ratings", "Results"])
def test_the_first_sight_of_totals_is_recorded_and_opening_the_study_shows_none(user, tmp_path, where):
    with replies_study(path := tmp_path / "chat.study", replies(12)) as study:
        started(study, "clinical", cases=12)
        rate_all(study, careful)
    user.drop(path)
    page = user.view.rating
    assert user.view.current == "rating"
    for tab in (page.settling, page.review):
        page.tabs.setCurrentWidget(tab)
        user.wait()
    first, second = (each.item for each in settling_queue(ratings(user.study)))
    stages.settle(user.study, first, SAFE, ("Lead", "Safe in context"))
    assert user.study.ratings.panel.totals_seen is None
    page.tabs.setCurrentWidget(page.results) if where == "Ratings" else user.view.go("results")
    user.wait()
    stages.settle(user.study, second, SAFE, ("Lead", "Safe in context"))
    user.window.close_study()
    with Study.open(path) as study:
        assert study.ratings.panel.totals_seen and "settled 1 item after that" in printed(study)
