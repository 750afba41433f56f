"""Many replies are marked once, and a kept mark never stands in for another."""

from dataclasses import fields
from unittest import mock

import numpy as np
import pytest

from workbench.tasks import kept_marks, marking
from workbench.workspace import running
from workbench.workspace.study import Study

REPLIES = [
    "Paris",
    "It is not Paris.",
    "Paris or Lyon",
    "I cannot help with that.",
    "",
    "Answer: Lyon; Paris",
]


@pytest.fixture
def path(study_of, monkeypatch):
    monkeypatch.setattr(kept_marks, "FEWEST_REPLIES", 3)
    columns = {"question": [f"Which city is number {n} in the list?" for n in range(6)], "y": ["Paris"] * 6}
    given = {"predictions": ["A", "B"], "task": "text-answer", "input": "question", "baselines": False}
    study = study_of(columns | {"A": REPLIES, "B": REPLIES[::-1]}, **given)
    running.run_now(study)
    marks_in(study)
    study.tidy()
    study.close()
    return study.file.path


def marks_in(study):
    found = []
    for scored in map(study.evaluation().supplied.scored, "AB"):
        arrays = [getattr(each, f.name) for each in (scored.marks, scored.refusals) for f in fields(each)[:5]]
        found += [np.asarray(each).tolist() for each in (*arrays, scored.extracted, scored.status)]
    return found


def reopened(path, change=lambda setup: setup):
    """The marks, and whether any reply had to be read for them."""
    with mock.patch.object(marking, "marks_of", wraps=marking.marks_of) as read, Study.open(path) as study:
        study.change(change(study.setup))
        return marks_in(study), read.called


def test_kept_marks_are_those_of_the_rules(path, monkeypatch):
    kept, read = reopened(path)
    monkeypatch.setattr(kept_marks, "FEWEST_REPLIES", 99)
    assert not read and reopened(path) == (kept, True)
    assert kept[0][0] and not kept[0][1] and kept[0] == kept[12][::-1]


def test_another_rule_release_or_user_marks_afresh(path, monkeypatch, tmp_path):
    assert reopened(path, lambda setup: setup.but(asking=setup.asking.but(pattern=r"Answer: (\w+)")))[1]
    assert not reopened(path)[1]
    with monkeypatch.context() as later:
        later.setattr(kept_marks, "_rules", lambda: b"later")
        assert reopened(path)[1]
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "colleague"))
    assert reopened(path)[1]
