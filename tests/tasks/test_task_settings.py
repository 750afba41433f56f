"""A task's own settings reach it from the command line, and belong to it alone."""

from dataclasses import replace

import pytest

from tests.messages import the
from workbench.domain.task_traits import REGRESSION, TASK_TRAITS, TaskSetting
from workbench.tasks import TASKS, messages
from workbench.tasks.regression import Regression
from workbench.workspace.cases import edit_cases
from workbench.workspace.study import Study

SHIFT = TaskSetting(name="shift_by", title="Shift", explanation="Added to 100% of outcomes.", example="1")
CASES = {"y": [1.5, 2.5, 3.5, 4.5], "m": [1.5, 2.5, 3.5, 4.5]}


class Shifted(Regression):
    traits = replace(REGRESSION, name="shifted", settings=(SHIFT,))

    def __init__(self, cases, scorers=()):
        super().__init__(cases, scorers)
        self.truth = self.truth + float(self.setting(SHIFT))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(TASK_TRAITS, "shifted", Shifted.traits)
    monkeypatch.setitem(TASKS, "shifted", Shifted)


def test_a_setting_is_read_stored_and_dropped_with_its_task(saved, tmp_path):
    ran = saved(CASES, "--predictions m --task shifted --shift-by 2 --study s.study")
    assert ran.figure("mae").value == 2
    with Study.open(tmp_path / "s.study") as study:
        assert study.setup.task_settings == {"shift_by": "2"} and not study.out_of_date
        study.change(study.setup.with_task_setting("shift_by", "3"))
        assert study.out_of_date
        assert edit_cases.with_task(study, study.setup, "regression").task_settings == {}


@pytest.mark.parametrize(
    ("options", "kind"),
    [("--task shifted", messages.setting_missing), ("--shift-by 2", messages.setting_of_another_task)],
)
def test_a_missing_or_misplaced_setting_is_refused(saved, options, kind):
    ran = saved(CASES, f"--predictions m {options}")
    assert ran.status == 2 and the(ran.messages, kind) and "--shift-by" in ran.err
