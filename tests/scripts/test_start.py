import dataclasses
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.slow

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def test_a_later_start_is_silent_and_passes_on_arguments_folder_and_status(ready):
    ended = ready.run("evaluate", "my cases.csv", "--results", "-", "--", "--extra", TOY_STATUS="3")
    assert (ended.returncode, ended.stderr) == (3, "")
    assert ended.stdout["arguments"] == ["evaluate", "my cases.csv", "--results", "-", "--", "--extra"]
    assert Path(ended.stdout["folder"]) == ready.caller
    assert ended.stdout["packages"]["toy_base"] == "1"
    assert list(ready.root.glob("workbench/__pycache__/__main__.*.pyc"))


def test_the_callers_files_do_not_stand_in_for_libraries(ready, tmp_path):
    (tmp_path / "workbench.py").write_text("raise SystemExit(9)")
    elsewhere = dataclasses.replace(ready, caller=tmp_path)
    assert elsewhere.run("demo", PYTHONPATH=str(tmp_path)).returncode == 0


@linux_only
@pytest.mark.parametrize("variables", [{}, {"DISPLAY": "not a display"}])
def test_with_no_display_the_samples_report_is_written(ready, variables):
    ended = ready.run(**variables)
    assert "no display" in ended.stderr
    assert ended.stdout["arguments"] == ["demo", "--report", "workbench-sample.pdf"]


def test_with_a_display_the_window_is_asked_for(ready):
    assert ready.run(WAYLAND_DISPLAY="wayland-0").stdout["arguments"] == []


def test_a_missing_library_does_not_block_a_command(ready, without_qt_libraries):
    ended = ready.run("demo", **without_qt_libraries)
    assert (ended.returncode, ended.stderr) == (0, "")


@pytest.mark.parametrize("arguments", [["--extra"], ["--extra", "tensorflow"], ["--extra="]])
def test_an_unknown_extra_is_refused_before_anything_is_installed(fresh, arguments):
    ended = fresh.run(*arguments)
    assert ended.returncode == 2
    assert "onnx, xgboost, lightgbm, catboost, huggingface" in ended.stderr
    assert not (fresh.root / ".venv").exists()


def test_an_extra_that_cannot_be_fetched_leaves_the_program_working(ready):
    ended = ready.run("--extra", "lightgbm", "demo")
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "could not be installed" in ended.stderr
    assert ready.run("demo").stderr == ""


def test_an_extra_outlasts_new_pins_an_interruption_and_a_move(fresh, tmp_path):
    both = [fresh.begin("--extra", "onnx", "demo"), fresh.begin("demo", "--extra=onnx")]
    both = [fresh.finish(process) for process in both]
    assert [ended.stdout["arguments"] for ended in both] == [["demo"], ["demo"]]
    assert sum("Installing what" in ended.stderr for ended in both) == 1

    (fresh.root / "constraints.txt").write_text("toy_base==2\n")
    stalled = tmp_path / "stalled"
    process = fresh.begin("demo", TOY_STALLS=str(stalled))
    while not stalled.exists():
        assert process.poll() is None
        time.sleep(0.05)
    for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
        each.kill()
    process.communicate()
    cut_short = next(fresh.root.glob(".venv/**/toy_onnx.py"))
    cut_short.write_text("")
    assert fresh.run("demo").stdout["packages"]["toy_base"] == "2"
    assert cut_short.read_text()

    fresh.root = fresh.root.rename(tmp_path / "moved")
    seen = fresh.run("demo").stdout
    assert fresh.root in Path(seen["file"]).parents
    assert "toy_onnx" in seen["packages"]


def test_a_folder_that_someone_else_made_is_not_cleared(fresh):
    (fresh.root / ".venv").mkdir()
    (fresh.root / ".venv" / "notes.txt").write_text("Mine.")
    ended = fresh.run("demo")
    assert ended.returncode == 2
    assert "Remove or rename it" in ended.stderr
    assert (fresh.root / ".venv" / "notes.txt").exists()


def test_a_folder_that_cannot_be_made_gets_one_message(fresh):
    (fresh.root / ".venv").write_text("In the way.")
    ended = fresh.run("demo")
    assert ended.returncode == 2
    assert "cannot be set up" in ended.stderr and "Traceback" not in ended.stderr


@pytest.mark.parametrize(
    ("pretence", "message"),
    [
        ("sys.version_info = (3, 9, 0)", "needs Python 3.11 or newer"),
        ("sys.modules['ensurepip'] = None", "lacks the part that makes environments"),
    ],
)
def test_an_unfit_python_is_told_what_to_install(fresh, pretence, message):
    code = f"import runpy, sys; {pretence}; runpy.run_path('start.py', run_name='__main__')"
    variables = os.environ | {"PYTHONPATH": "."}
    ended = subprocess.run(
        [sys.executable, "-c", code],
        cwd=fresh.root / "scripts",
        env=variables,
        capture_output=True,
        text=True,
    )
    assert ended.returncode != 0
    assert message in ended.stderr and "Install" in ended.stderr and "Traceback" not in ended.stderr
