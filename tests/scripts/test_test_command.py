import dataclasses
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


def test_pytest_starts_in_the_checkout_with_two_workers_of_one_thread(ready):
    ended = ready.run("-k", "calibration", script="test.py", TOY_STATUS="1")
    assert ended.returncode == 1
    assert ended.stdout["arguments"][:2] == ["-n", "2"]
    assert ended.stdout["arguments"][-2:] == ["-k", "calibration"]
    assert (Path(ended.stdout["folder"]), ended.stdout["threads"]) == (ready.root, "1")


def test_a_path_is_read_from_the_callers_folder(ready, tmp_path):
    (tmp_path / "test_mine.py").touch()
    ended = dataclasses.replace(ready, caller=tmp_path).run("test_mine.py::test_one", script="test.py")
    assert Path(ended.stdout["folder"]) == tmp_path


@pytest.mark.skipif(sys.platform != "linux", reason="Qt brings its own libraries elsewhere")
def test_without_qts_libraries_they_are_named_and_pytest_still_starts(ready, without_qt_libraries):
    ended = ready.run(script="test.py", **without_qt_libraries)
    assert "libEGL.so.1" in ended.stderr
    assert "no:pytest-qt" in ended.stdout["arguments"]


@pytest.mark.parametrize(
    "skipping", ["def test_skipped(): pytest.skip('absent')", "pytest.importorskip('an_absent_package')"]
)
@pytest.mark.slow
def test_a_skip_in_a_parallel_worker_fails_a_run_that_allows_none(tmp_path, skipping):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_passing.py").write_text("def test_passing(): pass")
    (tmp_path / "test_skipping.py").write_text(f"import pytest\n{skipping}")
    ended = subprocess.run(
        [sys.executable, "-m", "pytest", "-n", "1", "-p", "no:pytest-qt"],
        cwd=tmp_path,
        env=os.environ | {"WORKBENCH_NO_SKIPS": "1"},
        capture_output=True,
        text=True,
    )
    assert "1 passed, 1 skipped" in ended.stdout
    assert ended.returncode == 1
