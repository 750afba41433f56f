import threading

import numpy as np
import pandas as pd
import pytest

from workbench.domain.selection import InBins, InGroups, Selection
from workbench.intake.reading import from_frame
from workbench.workspace import running
from workbench.workspace.models import edit_models
from workbench.workspace.number_input import parse_number
from workbench.workspace.results import linked_views
from workbench.workspace.results.linked_views import ViewChoices, explore
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

WOMEN = InGroups(column="sex", groups=("F",))
SURE = InBins(model="p", low=0.8, high=1.0, wording="")


@pytest.fixture
def cases():
    random = np.random.default_rng(1)
    chance = random.random(500).round(2)
    return pd.DataFrame(
        {"y": (random.random(500) < chance).astype(int), "p": chance, "sex": random.choice(["F", "M"], 500)}
    )


@pytest.fixture
def study(cases, tmp_path):
    with Study.create(tmp_path / "a.study") as study:
        fill(
            study,
            from_frame(cases, "cases"),
            Request(outcome="y", scores=["p"], groups=["sex"], baselines=False),
        )
        running.run_now(study)
        yield study


def views(study, *clauses, **choices):
    *_, found = explore(
        study, study.evaluation().supplied, Selection(clauses=clauses), ViewChoices(**choices), None
    )
    return found


def test_each_view_ignores_its_own_clause_and_obeys_the_others(study, cases):
    found = views(study, WOMEN, SURE, group_measure="accuracy", calibration_view="equal")
    women, sure = cases.sex == "F", cases.p > 0.8
    assert sum(mark.estimate.n for mark in found.calibration.lines[0].marks) == women.sum()
    assert sum(mark.estimate.n for row in found.fairness.rows for mark in row.marks) == sure.sum()
    assert found.comparison.rows[0].marks[0].estimate.n == found.count == (women & sure).sum()
    assert sorted(found.order) == cases.index[women & sure].tolist()


def test_the_table_puts_mistakes_first_and_sorts_by_any_column(study, cases):
    wrong = ((cases.p >= 0.5) != cases.y).to_numpy()
    assert wrong[views(study).order[: wrong.sum()]].all()
    assert cases.p[views(study, sort=(1, True)).order].is_monotonic_decreasing


def test_a_clause_about_a_model_that_is_gone_is_dropped(study):
    study.change(edit_models.with_name(study.setup, "p", "renamed"))
    running.run_now(study)
    assert views(study, WOMEN, SURE).selection.clauses == (WOMEN,)


@pytest.mark.parametrize(("text", "number"), [("0,3", 0.3), ("30%", 0.3), ("−2", -2), ("0,125", 0.125)])
def test_a_cut_off_is_read_as_people_type_it(text, number):
    assert parse_number(text, "A cut-off") == number


@pytest.mark.parametrize("text", ["1,500", "nan", "inf", "high"])
def test_an_unclear_cut_off_is_refused(text):
    with pytest.raises(Exception, match="must be a plain number"):
        parse_number(text, "A cut-off")


def test_the_other_views_go_ahead_of_a_slow_comparison(study, monkeypatch):
    released, draw = threading.Event(), linked_views.draw

    def slow(selected, chart, **choices):
        assert chart != "comparison" or released.wait(60)
        return draw(selected, chart, **choices)

    monkeypatch.setattr(linked_views, "draw", slow)
    stages = linked_views.explore(
        study, study.evaluation().supplied, Selection(), linked_views.ViewChoices(), None
    )
    first = next(stages)
    released.set()
    assert first.comparison.empty and first.fairness.rows and next(stages).comparison.rows
