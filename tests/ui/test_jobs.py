import threading

import pytest
from PySide6.QtCore import QObject

from workbench.ui.jobs import JobRunner
from workbench.workspace import unexpected_errors


@pytest.fixture
def job_runner(qtbot):
    owner = QObject()
    yield JobRunner(owner)


def test_only_the_latest_request_is_heard(job_runner, qtbot):
    gate, started, heard = threading.Event(), [], []

    def work(name):
        def run(stop, report):
            started.append(name)
            gate.wait()
            report(f"{name} progress")
            return name

        return run

    for name in "abc":
        job_runner.start(work(name), heard.append, progress=heard.append)
    gate.set()
    qtbot.waitUntil(lambda: not job_runner.busy)
    assert (started, heard) == (["a", "c"], ["c progress", "c"])


def test_an_error_is_the_one_ending_of_its_job(job_runner, qtbot):
    endings = []
    job_runner.start(lambda *_: 1 / 0, endings.append, endings.append)
    qtbot.waitUntil(lambda: not job_runner.busy)
    assert [type(each) for each in endings] == [ZeroDivisionError]


def test_a_fault_is_logged_without_the_users_data(home):
    try:
        raise KeyError("a patient's name")
    except KeyError as error:
        message = unexpected_errors.message_for(error)
    log = (home / "cache" / "errors.log").read_text()
    assert "KeyError" in log and "patient" not in log + message
