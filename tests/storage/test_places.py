"""Awkward names and places for files."""

import os

import pytest

from tests.messages import refused
from workbench import paths
from workbench.storage import messages, writing
from workbench.workspace.study import Study, new_study_path


@pytest.mark.parametrize("folder", ["Отчёты 2026/信用 審査", "100% #1 & more's", "/".join(["d" * 60] * 5)])
def test_a_study_is_made_copied_and_opened_in_any_folder(tmp_path, folder):
    paths.reachable(place := tmp_path / folder).mkdir(parents=True)
    with Study.create(place / "قرض %41.study") as study:
        study.change(study.setup.but(title="Kept"))
        study.file.copy_to(place / "copy.study")
    with Study.open(place / "copy.study") as copy:
        assert copy.setup.title == "Kept"
    assert {each.name for each in paths.reachable(place).iterdir()} == {"قرض %41.study", "copy.study"}


@pytest.mark.parametrize(
    ("title", "name"),
    [("CON", "_CON"), ("nul.v2", "_nul.v2"), ("Control", "Control"), ("a: b?. ", "a  b"), ("..", "Study")],
)
def test_a_title_becomes_a_name_that_windows_can_hold(title, name):
    assert new_study_path(title).name == f"{name}.study"


def test_a_forbidden_folder_is_tried_once_and_named_as_the_cause(tmp_path, monkeypatch):
    """As on Windows, where such a folder claims to be writable."""
    tries = []

    def refuse(*_, **__):
        assert not tries
        tries.append(1)
        raise PermissionError(13, "Access is denied")

    (tmp_path / "r.pdf").write_text("old")
    with monkeypatch.context() as patch, refused(messages.folder_protected):
        patch.setattr(os, "open", refuse)
        writing.write_bytes(tmp_path / "r.pdf", b"new")
