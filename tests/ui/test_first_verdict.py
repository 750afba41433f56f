"""While a large study's baselines are fitted, the window says what is known, and no more."""

import threading

import pytest

from workbench.domain.criterion import Criterion
from workbench.engine.run.run_models import RunModels
from workbench.findings.messages.verdict import meets_all
from workbench.ui.results.first_verdict import FirstVerdictView
from workbench.workspace import first_verdict, messages

LEVEL, AHEAD = Criterion(metric="auc", limit=0.6), Criterion(metric="auc", limit=0, form="baselines")


@pytest.fixture
def fitting(user, loans, monkeypatch):
    """Starts a run with those criteria, and holds it at its first baseline."""
    reached, go_on, fittable = threading.Event(), threading.Event(), RunModels.fittable

    def held(self):
        reached.set()
        go_on.wait(60)
        return fittable(self)

    def start(*criteria):
        user.drop(loans)
        user.view.models.adding.add_saved("saved-scores", {"scores": "prob_new"})
        user.view.session.edit_later(lambda setup: setup.with_review(criteria=criteria))
        user.wait()
        user.view.session.run()
        user.until(reached.is_set, 30)
        user.until(lambda: user.view.session.first_verdict and user.all(FirstVerdictView), 5)
        return go_on

    monkeypatch.setattr(first_verdict, "FEWEST_CASES", 100)
    monkeypatch.setattr(RunModels, "fittable", held)
    yield start
    if user.view.session.is_running:
        user.view.session.cancel_run()
    go_on.set()


@pytest.mark.slow
def test_criteria_are_ruled_first_and_the_whole_verdict_agrees(user, fitting):
    go_on = fitting(LEVEL)
    first = user.view.session.first_verdict
    assert user.sees(meets_all) and user.sees(messages.baselines_to_follow, criteria=0)
    assert user.study.run is None
    go_on.set()
    user.wait()
    assert user.sees(meets_all) and not user.sees(messages.baselines_to_follow)
    assert user.view.results.verdict.headline.message == first.headline
    assert user.study.evaluation().baselines and not user.all(FirstVerdictView)


def test_no_model_passes_while_a_criterion_waits_and_a_change_withdraws_it(user, fitting):
    fitting(LEVEL, AHEAD)
    assert user.sees(messages.verdict_waits_for_baselines) and not user.sees(meets_all)
    assert user.sees(messages.baselines_to_follow, criteria=1)
    assert [
        line.criterion.form for strip in user.view.session.first_verdict.board.strips for line in strip.lines
    ] == ["level"]
    user.view.session.edit(lambda setup: setup.with_review(criteria=()))
    user.until(lambda: not user.all(FirstVerdictView))


def test_without_criteria_the_models_are_compared_and_cancel_leaves_nothing(user, fitting):
    fitting()
    assert user.sees(messages.verdict_waits_for_baselines) and user.view.session.first_verdict.comparison
    user.click("Cancel", wait=False)
    user.until(lambda: not user.all(FirstVerdictView))
    assert user.study.run is None
