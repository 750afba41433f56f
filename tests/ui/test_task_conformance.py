"""Every registered task in the window. The other checks are in `tests/tasks/test_conformance.py`."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLineEdit

from tests.tasks.examples import example_of
from workbench.domain.task_traits import TASK_TRAITS
from workbench.ui.steps import STEPS


@pytest.mark.parametrize("name", TASK_TRAITS)
@pytest.mark.slow
def test_every_page_and_tab_shows_a_study_of_the_task(name, user, command, tmp_path_factory, tmp_path):
    example, traits = example_of(name, command, tmp_path_factory.getbasetemp()), TASK_TRAITS[name]
    user.drop(Path(shutil.copy(example.study, tmp_path)))
    assert not user.study.out_of_date

    user.click("Cases")
    understood = user.view.cases.understood
    assert understood.task.currentText() == traits.title and not understood.problem.text
    assert all(user.find(each.title, QLineEdit).text() == each.example for each in traits.settings)
    for step in STEPS:
        user.click(step.title())
        assert user.view.current == step

    user.click("Results")
    results = user.view.results
    for place in filter(results.tabs.isTabVisible, range(results.tabs.count())):
        user.tab(results.tabs.tabText(place))
    assert results.verdict.headline.text()
    drawn = {row.label: row.marks[0].estimate.value for row in results.explore.comparison.plot.chart.rows}
    assert drawn["good"] == pytest.approx(example.ran.figure(user.study.evaluation().main.name, "good").value)
