"""What only Windows does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from tests.messages import has, refused
from workbench import paths
from workbench.domain.open_question import flag
from workbench.engine.host import timing
from workbench.sdk import ModelInfo
from workbench.storage import messages, writing
from workbench.workspace.report import exporting
from workbench.workspace.study import Study

STUDY = Path(__file__).parents[1] / "storage" / "fixtures" / "format-1.study"
CHATTY_MODEL = """
import pathlib, subprocess, sys

assert pathlib.Path(__file__).with_name("words.txt").read_text() == "Größe"

def predict(cases):
    print("Größe 女性")
    print("Größe 女性", file=sys.stderr)
    subprocess.run(["cmd", "/c", "echo", "noise"], stderr=subprocess.PIPE, check=True)
    return cases.x
"""


@pytest.fixture
def share(tmp_path):
    """The folder as the network sees it."""
    (folder := tmp_path / "Отчёты 審査").mkdir()
    return Path(rf"\\localhost\{folder.drive[0]}$", *folder.parts[1:])


@pytest.mark.slow
def test_a_study_on_a_network_share_is_changed_locked_and_reported_on(share, command, pdf_text):
    with Study.open(Path(shutil.copyfile(STUDY, share / "s.study"))) as study:
        study.change(study.setup.but(title="On a share"))
        with refused(messages.open_elsewhere):
            Study.open(share / "s.study")
    ran = command(f"export '{share / 's.study'}' --report '{share / 'r.pdf'}'", Path.cwd())
    assert ran.status == 0 and "On a share" in pdf_text(share / "r.pdf")
    assert sorted(each.name for each in share.iterdir()) == ["r.pdf", "s.study"]


def test_a_report_that_is_open_in_another_program_is_refused_before_any_work(command, tmp_path):
    import _winapi

    shutil.copyfile(STUDY, tmp_path / "s.study")
    (report := tmp_path / "r.pdf").write_text("old")
    share_reading = 1
    viewer = _winapi.CreateFile(str(report), _winapi.GENERIC_READ, share_reading, 0, 3, 0, 0)
    ran = command("run s.study --report r.pdf", tmp_path)
    _winapi.CloseHandle(viewer)
    assert ran.status == 2 and has(ran.messages, messages.file_protected)
    assert report.read_text() == "old" and (tmp_path / "s.study").read_bytes() == STUDY.read_bytes()


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "r.csv").write_text("old")
    with path.open() as scanner:
        with refused(messages.file_protected):
            writing.write_bytes(path, b"new")
        monkeypatch.setattr(writing.time, "sleep", lambda _: scanner.close())
        writing.write_bytes(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]


@pytest.mark.parametrize(("start", "long"), [("C:\\", "\\\\?\\C:\\"), ("\\\\s\\d\\", "\\\\?\\UNC\\s\\d\\")])
def test_only_a_long_path_is_put_in_the_form_without_a_limit(start, long):
    rest = "folder\\" * 40 + "s.study"
    assert str(paths.reachable(paths.reachable(Path(start + rest)))) == long + rest
    assert str(paths.reachable(Path(f"{start}s.study"))) == f"{start}s.study"


def test_a_model_too_quick_for_the_processors_clock_still_uses_energy(monkeypatch):
    monkeypatch.setattr(timing.time, "process_time", lambda: 1.0)
    model = SimpleNamespace(info=ModelInfo(), predict=len)
    assert timing.measure(lambda: model, pd.DataFrame({"x": range(9)})).joules_per_case > 0


def test_a_suggested_option_is_quoted_as_the_command_prompt_needs():
    assert flag("keep", "annual income") == '--keep "annual income"'
    assert flag("columns", "m=a,b") == "--columns m=a,b"


@pytest.mark.slow
def test_a_model_runs_with_no_console_as_when_started_from_the_start_menu(share, figures):
    (share / "модель.py").write_text(CHATTY_MODEL, encoding="utf-8")
    (share / "words.txt").write_text("Größe", encoding="utf-8")
    pd.DataFrame({"x": [0.1, 0.9, 0.2, 0.4] * 10, "y": [0, 1] * 20}).to_csv(share / "c.csv", index=False)
    program = Path(sys.executable).with_name("pythonw.exe")
    line = [program, "-m", "workbench", "evaluate", share / "c.csv", "--model", share / "модель.py"]
    line += [*["--outcome", "y", "--keep", "x", "--trust", "--no-baselines", "--study"], share / "s.study"]
    subprocess.run(line, creationflags=subprocess.DETACHED_PROCESS, check=True, timeout=200)
    with Study.open(share / "s.study") as study:
        assert figures(exporting.figures_of(study))("accuracy").value == 0.75


@pytest.mark.parametrize("code_page", ["cp437", "cp1252"])
def test_a_console_that_is_not_utf_8_loses_no_letter(code_page, tmp_path):
    line = [sys.executable, "-m", "workbench", "女性.study"]
    ran = subprocess.run(
        line, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": code_page}, capture_output=True
    )
    assert ran.returncode == 2 and "“女性.study”" in ran.stderr.decode()
