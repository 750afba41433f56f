"""Two people with one study. The other is a real process, with a name and settings of their own."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.messages import refused, the
from tests.storage.colleague import colleague_holding
from workbench.storage import lock, messages
from workbench.storage.study_file import StudyFile
from workbench.workspace.study import Study

TAKING_TURNS = """
import sys, time
from contextlib import closing
from pathlib import Path
from workbench.domain.errors import InputError
from workbench.storage import lock

count, turns = Path(sys.argv[1]), 0
while turns < 25:
    try:
        with closing(lock.claim(count)):
            seen = int(count.read_text())
            time.sleep(0.002)
            count.write_text(str(seen + 1))
            turns += 1
    except InputError:
        pass
"""


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copyfile(Path(__file__).parent / "fixtures" / "format-1.study", tmp_path / "s.study"))


def test_the_second_person_is_told_who_has_it_and_can_read_but_not_change_or_replace_it(path, command):
    shutil.copy(path, path.with_name("other.study"))
    before = path.read_bytes()
    with colleague_holding(path):
        for line in ("run s.study", "export other.study --study s.study --overwrite"):
            ran = command(line, path.parent)
            assert ran.status == 2
            assert the(ran.messages, messages.held_by_another) == {
                "name": "s.study",
                "user": "second",
                "computer": "LAPTOP-2",
            }
        with refused(messages.held_by_another):
            StudyFile.create(path)
        with Study.open(path, writable=False) as read:
            assert read.setup.title == "Format 1"
    assert path.read_bytes() == before


@pytest.mark.parametrize("power_cut", [False, True])
def test_the_lock_that_a_crash_leaves_stops_nobody_and_is_cleared_away(path, power_cut):
    with colleague_holding(path) as colleague:
        colleague.kill()
    (left,) = path.parent.glob("*-lock")
    if power_cut:
        left.write_bytes(b"half written" * 500)
    with Study.open(path), refused(messages.open_elsewhere):
        Study.open(path)
    assert os.listdir(path.parent) == ["s.study"]  # noqa: PTH208


def test_where_a_drive_upholds_no_locks_nobody_overwrites_the_others_work(path, monkeypatch):
    monkeypatch.setattr(lock, "claim", lambda _: lock.Claim())
    with Study.open(path) as first, Study.open(path) as second:
        first.change(first.setup.but(title="First"))
        for _ in range(2):
            with refused(messages.changed_elsewhere):
                second.change(second.setup.but(title="Second"))
        first.change(first.setup.but(title="First again"))
    with Study.open(path) as again:
        assert again.setup.title == "First again"


def test_a_study_that_another_tool_switched_to_a_write_ahead_log_is_switched_back(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")
    with Study.open(path) as study:
        study.change(study.setup.but(title="Changed"))
        assert not list(path.parent.glob("*-wal"))


def test_programs_that_keep_opening_and_closing_never_hold_it_together(tmp_path):
    (count := tmp_path / "count").write_text("0")
    programs = [subprocess.Popen([sys.executable, "-c", TAKING_TURNS, count]) for _ in range(3)]
    assert [each.wait(120) for each in programs] == [0, 0, 0]
    assert count.read_text() == "75"
