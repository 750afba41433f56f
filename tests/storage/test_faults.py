"""Kills, full disks and second programs cost no finished work."""

import errno
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pytest

from tests.messages import of_kind, refused
from tests.panel.panels import started, triage_study
from workbench.panel.rating_session import RatingSession
from workbench.storage import messages
from workbench.storage import packets as packet_files
from workbench.storage.study_file import StudyFile
from workbench.workspace import running
from workbench.workspace.rating import packets
from workbench.workspace.report import exporting
from workbench.workspace.study import Study
from workbench.workspace.unexpected_errors import message_for

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and limits")


@pytest.fixture
def study(tmp_path):
    with triage_study(tmp_path / "triage.study") as made:
        yield made


@contextmanager
def no_file_beyond(size):
    """The system refuses to write further, part-way through a write, as on a full disk."""
    import resource

    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


@posix
@pytest.mark.slow
def test_a_few_kills_of_a_run_a_save_and_a_merge_lose_nothing():
    line = [sys.executable, "-m", "benchmarks.kills", "6"]
    ran = subprocess.run(line, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert all(words in ran.stdout for words in ("2 run", "2 save", "2 merge"))


def test_the_journal_of_a_killed_program_does_not_spoil_a_study_saved_in_its_place(study, tmp_path):
    old, target = tmp_path / "old.study", tmp_path / "target.study"
    exporting.save_copy(study, old)
    with closing(sqlite3.connect(old)) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE settings SET json = zeroblob(500000)")
        for ending in ("", "-journal"):
            shutil.copy(f"{old}{ending}", f"{target}{ending}")
    study.change(study.setup.but(title="Newer"))
    exporting.save_copy(study, target)
    with Study.open(target) as again:
        assert again.setup == study.setup


def test_on_a_full_disk_a_change_or_rating_is_refused_and_work_goes_on_once_there_is_room(study):
    rating_session, before = packets.sit(study, started(study).raters[0].id), study.setup
    pages = study.file._connection.execute
    pages("PRAGMA max_page_count = 1")  # It stays at the present size.
    for change in (
        lambda: study.change(before.but(title="x" * 50_000)),
        lambda: [running.run_now(study) for _ in range(9)],
    ):
        with refused(messages.change_did_not_fit):
            change()
    with refused(messages.change_did_not_fit):
        for number in range(99):
            rating_session.answer("comment", f"{number} " + "x" * 1_000)
    with Study.open(study.file.path, writable=False) as seen:
        assert (seen.setup, seen.runs, seen.ratings.history) == (before, study.runs, study.ratings.history)
    pages("PRAGMA max_page_count = 1000000")
    rating_session.answer("quality", "4")
    assert study.ratings.history[-1].answers["quality"] == "4"


@posix
@pytest.mark.parametrize(
    "name",
    ["copy.study", "r.csv", "r.xlsx", ".packet", ".html", pytest.param("r.pdf", marks=pytest.mark.slow)],
)
def test_an_export_that_does_not_fit_says_so_and_leaves_every_file_as_it_was(study, tmp_path, name):
    rater = started(study).raters[0].id
    writers = {".study": exporting.save_copy, ".pdf": exporting.save_report}
    write = partial(writers.get(Path(name).suffix, exporting.save_results), study, tmp_path / name)
    if name.startswith("."):
        write = partial(packets.export, study, tmp_path, name, [rater], ["message"])
    write()
    before = contents(tmp_path)
    with refused(messages.cannot_save), no_file_beyond(1_000):
        write()
    assert contents(tmp_path) == before


@posix
def test_a_write_that_the_disk_refused_is_not_taken_for_someone_elses_change(study):
    with refused(messages.disk_failed), no_file_beyond(study.file.path.stat().st_size):
        study.change(study.setup.but(title="x" * 50_000))
    study.change(study.setup.but(title="Shorter"))
    assert study.setup.title == "Shorter"


@posix
def test_a_rating_that_only_half_fits_in_a_packet_spoils_no_other(study, tmp_path):
    (path,) = packets.export(study, tmp_path, ".packet", [started(study).raters[0].id], ["message"])
    rating_session = RatingSession(packet_files.read_packet(path), partial(packet_files.add_entry, path))
    rating_session.answer("quality", "2")
    for room in range(1, 60):
        with refused(messages.rating_not_saved), no_file_beyond(path.stat().st_size + room):
            rating_session.answer("quality", "3")
    rating_session.answer("quality", "4")
    assert [each.answers["quality"] for each in packet_files.read_packet(path).entries] == ["2", "4"]


def test_a_study_that_is_open_can_be_exported_but_not_changed_or_replaced_by_another(
    study, command, tmp_path
):
    exporting.save_copy(study, tmp_path / "other.study")
    for line in ("run triage.study", "export other.study --study triage.study"):
        ran = command(line, tmp_path)
        assert ran.status == 2 and of_kind(ran.messages, messages.open_elsewhere)
    assert command("export triage.study --results -", tmp_path).figure("accuracy").value > 0.8
    study.close()
    assert command("run triage.study", tmp_path).status == 0


def test_a_study_cut_short_anywhere_is_refused_in_plain_words(study, command, tmp_path):
    whole = study.file.path.read_bytes()
    for size in (0, 10, 100, *range(4_096, len(whole), 4_096), len(whole) - 2_000):
        (tmp_path / "cut.study").write_bytes(whole[:size])
        ran = command("export cut.study --results -", tmp_path)
        assert ran.status == 2 and ran.messages[-1].has(messages.damaged, messages.not_a_study), size


def test_a_draft_that_a_killed_program_left_goes_with_a_later_save(study, tmp_path, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(Path, "replace", lambda *_: None)
        killed.setattr(Path, "unlink", lambda *_, **__: None)
        exporting.save_copy(study, tmp_path / "copy.study")
    drafts = list(tmp_path.glob(".*.part"))
    assert drafts
    for draft in drafts:
        os.utime(draft, (0, 0))
    exporting.save_copy(study, tmp_path / "copy.study")
    assert sorted(contents(tmp_path)) == ["copy.study", "triage.study", "triage.study-lock"]


def test_a_full_disk_elsewhere_is_not_called_a_fault_of_the_program():
    assert message_for(OSError(errno.ENOSPC, "No space left on device")).startswith("The disk is full.")


@pytest.mark.parametrize("missing", [1, 100])
def test_a_study_that_lacks_only_its_last_bytes_is_refused_before_any_work_is_added(study, tmp_path, missing):
    (tmp_path / "cut.study").write_bytes(study.file.path.read_bytes()[:-missing])
    with refused(messages.damaged):
        StudyFile(tmp_path / "cut.study")
