"""Several processes give the results of one, whatever happens to them."""

import os
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from tests.engine.parallel.studies import (
    OPTIONS,
    TASKS,
    calls,
    living,
    results_with_and_without,
    write_cases,
    write_model,
)
from tests.messages import of_kind, the
from workbench.domain.errors import Cancelled
from workbench.engine.host import memory_watch
from workbench.engine.host import messages as host_messages
from workbench.engine.host.protocol import StopSignal
from workbench.engine.parallel import worker_pool
from workbench.engine.run.messages import kept_in_one_process
from workbench.intake.reading import read_table
from workbench.report.spreadsheet import as_csv
from workbench.workspace import running
from workbench.workspace.report import exporting
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow
WHOLE_SET = "len(cases) == 400"


@pytest.fixture(scope="module")
def alone(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    write_cases(folder)
    write_model(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEST_NOTES", str(tmp_path_factory.mktemp("notes")))
        ran = command(f"evaluate cases.csv --model m.py {OPTIONS}", folder)
    assert 0 < ran.figure("failed_share", scenario="missing-information").value < 0.1
    return ran.out


@pytest.fixture
def notes(tmp_path_factory):
    """Not beside the model, whose fingerprint covers the files that it names."""
    return tmp_path_factory.mktemp("notes")


@pytest.fixture
def folder(tmp_path, notes, monkeypatch):
    monkeypatch.setenv("TEST_NOTES", str(notes))
    write_cases(tmp_path)
    threads = set(threading.enumerate())
    yield tmp_path
    assert not living(pid for pid, *_ in calls())
    for thread in set(threading.enumerate()) - threads:
        thread.join(20)
        assert not thread.is_alive()


@pytest.mark.parametrize("workers", [1, 3])
def test_results_are_the_same_for_any_number_of_workers_when_one_is_killed(
    command, folder, notes, alone, workers
):
    write_model(folder, mischief=f"if {WHOLE_SET} and first_to('die'): os.kill(os.getpid(), 9)")
    ran = command(f"evaluate cases.csv --model m.py {OPTIONS} --workers {workers}", folder)
    assert (ran.status, ran.out) == (0, alone) and (notes / "die").exists()
    assert len({pid for pid, *_ in calls()}) >= max(workers, 2)


@pytest.mark.parametrize("task", TASKS)
def test_each_kind_of_study_has_the_results_of_one_process(command, folder, task):
    alone, together = results_with_and_without(command, folder, task, "--workers 2")
    assert together == alone
    # A model that writes is always asked from one process.
    assert task == "judged answers" or len({pid for pid, *_ in calls()}) > 2


def test_a_model_that_crashes_on_one_set_every_time_fails_there_alone(command, folder):
    write_model(folder)
    write_model(folder, "frail", "if cases.x.isna().any(): os._exit(9)")
    ran = command(f"evaluate cases.csv --model m.py --model frail.py {OPTIONS} --workers 2", folder)
    assert ran.status == 3 and of_kind(ran.messages, host_messages.crashed)
    assert ran.figure("accuracy", "frail").value == ran.figure("accuracy", "m").value
    assert ran.figure("accuracy", "m", scenario="missing-information").value > 0.5


def test_a_model_that_answers_otherwise_in_another_process_stays_in_one(command, folder):
    write_model(folder, mischief="cases = cases.assign(x=cases.x + os.getpid() * 1e-9)")
    ran = command(f"evaluate cases.csv --model m.py {OPTIONS} --workers 2", folder)
    assert ran.status == 0
    assert the(ran.messages, kept_in_one_process) == {"model": "m", "reason": host_messages.copy_differs()}
    assert len({pid for pid, _, size, _ in calls() if size == 400}) == 1


def test_cancel_ends_every_worker_and_the_next_run_goes_on(folder, notes, alone):
    stuck = f"if {WHOLE_SET} and not first_to('once') and (NOTES / 'stall').exists(): sum(range(10**11))"
    write_model(folder, mischief=stuck)
    (notes / "stall").touch()
    request = Request(
        outcome="y",
        keep=["x", "z"],
        sources=[(None, str(folder / "m.py"))],
        baselines=False,
        scenarios=[("entry-errors", None), ("missing-information", 0.1)],
    )
    stop = StopSignal()

    def cancel_once_both_are_stuck():
        while not stop.wait(0.05):
            if sum(size == 400 for _, _, size, _ in calls()) == 3:
                stop.set()

    with Study.create(folder / "s.study") as study:
        fill(study, read_table(folder / "cases.csv"), request)
        study.trust.allow(study.setup.model("m"), remember=False)
        threading.Thread(target=cancel_once_both_are_stuck, daemon=True).start()
        with worker_pool.local(study.opener.worker, 2) as both, pytest.raises(Cancelled):
            running.execute(study, study.setup, stop, lambda _: None, pool=both)
        assert not living(pid for pid, *_ in calls())
        (notes / "stall").unlink()
        before = len(calls())
        running.run_now(study)
        # After the small trials on opening. The cases as supplied would come 200 at a time.
        assert next(size for _, _, size, _ in calls()[before:] if size > 40) == 400
        assert as_csv(exporting.figures_of(study)) == alone


def test_no_process_outlives_a_killed_program_even_in_a_c_call(folder):
    helper = (
        "import subprocess, sys; helper = subprocess.Popen([sys.executable, '-c', 'import time; "
        "time.sleep(300)']); print(helper.pid, 0, 0, 0, file=(NOTES / 'calls').open('a'), flush=True)"
    )
    write_model(folder, mischief=f"{helper}; sum(range(10**11))")
    line = [sys.executable, "-m", "workbench", "evaluate", "cases.csv", "--model", "m.py", *OPTIONS.split()]
    with subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL) as program:
        while len(calls()) < 2 and program.poll() is None:
            time.sleep(0.05)
        family = [each.pid for each in psutil.Process(program.pid).children(recursive=True)]
        program.kill()
    assert {pid for pid, *_ in calls()} <= set(family)
    for _ in range(200):
        time.sleep(0.05 * bool(living(family)))
    assert not living(family)


def test_a_model_that_eats_memory_is_stopped_and_the_others_finish(command, folder, monkeypatch):
    monkeypatch.setenv(memory_watch.LIMIT, "400")
    write_model(folder)
    write_model(folder, "greedy", "held = np.ones(60_000_000); time.sleep(60)")
    ran = command(f"evaluate cases.csv --model greedy.py --model m.py {OPTIONS}", folder)
    assert ran.status == 3 and host_messages.over_memory_limit(400e6) in of_kind(
        ran.messages, host_messages.over_memory_limit
    )
    assert ran.figure("accuracy", "m").value > 0.5


@pytest.mark.parametrize(
    ("free", "held", "stopped"), [(4e9, 3e9, False), (1e8, 2e8, False), (1e8, 7e9, True)]
)
def test_with_no_limit_only_a_large_model_is_stopped_and_only_when_memory_is_short(
    monkeypatch, free, held, stopped
):
    monkeypatch.setattr(memory_watch, "_SECONDS_APART", 0)
    monkeypatch.setattr(memory_watch, "_total_and_free", lambda: (8e9, free))
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=held))
    monkeypatch.setattr(psutil.Process, "children", lambda *_, **__: [])
    assert memory_watch.MemoryWatch().excess(os.getpid()) == (
        host_messages.memory_short(held) if stopped else ""
    )


@pytest.mark.parametrize("option", ["--workers 0", "--workers 1000", "--workers 2 --cluster unused"])
def test_an_impossible_number_of_workers_is_refused(saved, option):
    ran = saved({"y": [1, 0], "p": [0.9, 0.1]}, f"--scores p {option}")
    assert ran.status == 2 and "workers" in ran.err
