"""Figures that other threads work out beforehand are those that one thread would find."""

import threading

import pandas as pd
import pytest

from workbench.results import ahead
from workbench.results.results_table import results_table
from workbench.tasks.metrics import Metric


@pytest.fixture
def fresh(build, people, monkeypatch):
    monkeypatch.setattr(ahead, "FEWEST_CASES", 0)
    monkeypatch.setattr(ahead.os, "cpu_count", lambda: 3)
    cases = people.head(300).assign(q=lambda each: each.p**2, side=["left", "right"] * 150)
    return lambda: build(cases, scores=["p", "q"], groups=["side"]).evaluation()


def test_the_table_is_the_same_and_has_nothing_left_to_work_out(fresh, monkeypatch):
    expected, evaluation = results_table(fresh()), fresh()
    with ahead.figures_ahead(evaluation):
        pass
    for name in ("estimate", "by_group", "compare"):
        monkeypatch.delattr(Metric, name)
    pd.testing.assert_frame_equal(results_table(evaluation), expected, check_exact=True)


def test_cancelling_leaves_no_thread_behind(fresh):
    evaluation, before = fresh(), set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt), ahead.figures_ahead(evaluation):
        raise KeyboardInterrupt
    assert set(threading.enumerate()) <= before


def test_a_fault_met_beforehand_is_met_again_by_the_table(fresh, monkeypatch):
    evaluation = fresh()
    monkeypatch.setattr(Metric, "compare", lambda *_: 1 / 0)
    with ahead.figures_ahead(evaluation):
        pass
    with pytest.raises(ZeroDivisionError):
        results_table(evaluation)


def test_figures_worked_out_beforehand_are_still_withheld_by_a_question(build, people, monkeypatch):
    monkeypatch.setattr(ahead, "FEWEST_CASES", 0)
    evaluation = build(people.head(300).assign(p=lambda each: 1 - each.p), scores=["p"]).evaluation()
    with ahead.figures_ahead(evaluation):
        pass
    assert evaluation.questions
    assert results_table(evaluation).query("model == 'p'").value.isna().all()
