"""A real scheduler and two workers on this computer."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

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
from workbench.engine.parallel import dask_cluster, messages
from workbench.engine.run.messages import kept_in_one_process

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")]
HERE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
ON_CLUSTER = "'TEST_ON_CLUSTER' in os.environ"


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return tmp_path_factory.mktemp("notes")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, notes):
    """Its address, and its workers' processes."""
    distributed = pytest.importorskip("distributed", reason="the extra “cluster” is not installed")
    folder = tmp_path_factory.mktemp("cluster")
    environment = os.environ | {"TEST_NOTES": str(notes), "TEST_ON_CLUSTER": "1", "TMPDIR": str(folder)}
    with ExitStack() as stack:

        def start(part, *options):
            line = [sys.executable, "-m", f"distributed.cli.dask_{part}", *HERE, *options]
            process = subprocess.Popen(
                [*line, "--scheduler-file", "scheduler.json"],
                cwd=folder,
                env=environment,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        while not (folder / "scheduler.json").exists() and scheduler.poll() is None:
            time.sleep(0.1)
        time.sleep(0.2)
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


@pytest.fixture
def folder(tmp_path, notes, monkeypatch):
    monkeypatch.setenv("TEST_NOTES", str(notes))
    (notes / "calls").unlink(missing_ok=True)
    write_cases(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def alone(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    write_cases(folder)
    write_model(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEST_NOTES", str(tmp_path_factory.mktemp("notes")))
        return command(f"evaluate cases.csv --model m.py {OPTIONS}", folder).out


def test_the_results_are_those_of_one_process_and_nothing_stays_behind(command, folder, cluster, alone):
    address, workers = cluster
    write_model(folder, mischief=f"time.sleep(0.3 * ({ON_CLUSTER}))")
    ran = command(f"evaluate cases.csv --model m.py {OPTIONS} --cluster {address}", folder)
    assert (ran.status, ran.out) == (0, alone) and "Cases leave this computer" in ran.err
    away = [call for call in calls() if call[1] != os.getpid()]
    assert {parent for _, parent, *_ in away} == {each.pid for each in workers}
    assert not any(file.is_relative_to(folder) or file.exists() for *_, file in away)
    assert not living(pid for pid, *_ in away)


@pytest.mark.parametrize("task", TASKS)
def test_each_kind_of_study_has_the_results_of_one_process(command, folder, cluster, task):
    alone, together = results_with_and_without(command, folder, task, f"--cluster {cluster[0]}")
    assert together == alone
    # A model that writes is always asked from this computer.
    assert task == "judged answers" or any(parent != os.getpid() for _, parent, *_ in calls())


def test_a_file_that_is_not_trusted_is_not_sent(command, folder, cluster):
    write_model(folder)
    ran = command(f"evaluate cases.csv --model m.py --outcome y --cluster {cluster[0]}", folder)
    assert ran.status == 2 and "--trust" in ran.err and not calls()


def test_a_model_that_needs_other_files_stays_here(command, folder, cluster, alone):
    (folder / "weights.txt").write_text("1")
    write_model(folder, mischief="open('weights.txt').close()")
    ran = command(f"evaluate cases.csv --model m.py {OPTIONS} --cluster {cluster[0]}", folder)
    assert (ran.status, ran.out) == (0, alone) and the(ran.messages, kept_in_one_process)["model"] == "m"
    assert {parent for _, parent, *_ in calls()} == {os.getpid()}


def test_the_results_are_the_same_when_one_worker_is_killed_and_then_the_last(
    command, folder, cluster, alone, monkeypatch
):
    address, workers = cluster
    monkeypatch.setattr(dask_cluster, "PATIENCE_SECONDS", 2)
    for left in (1, 0):
        kill = "os.kill(os.getppid(), signal.SIGKILL); time.sleep(60)"
        write_model(
            folder, mischief=f"if {ON_CLUSTER} and len(cases) == 400 and first_to('kill{left}'): {kill}"
        )
        ran = command(f"evaluate cases.csv --model m.py {OPTIONS} --cluster {address}", folder)
        assert (ran.status, ran.out) == (0, alone)
        assert sum(each.poll() is None for each in workers) == left
        assert bool(of_kind(ran.messages, messages.cluster_lost)) == (left == 0)
    assert not living(pid for pid, *_ in calls())


def test_a_scheduler_that_does_not_answer_is_named(saved, monkeypatch):
    pytest.importorskip("distributed", reason="the extra “cluster” is not installed")
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        ran = saved({"y": [1, 0], "p": [0.9, 0.1]}, f"--scores p --cluster {address}")
    assert ran.status == 2 and the(ran.messages, messages.no_scheduler)["address"] == address


def test_a_missing_extra_is_named(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = saved({"y": [1, 0], "p": [0.9, 0.1]}, "--scores p --cluster unused")
    assert ran.status == 2 and of_kind(ran.messages, messages.dask_missing)


def test_an_unknown_scheme_is_refused_before_a_client_is_made(saved, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="the extra “cluster” is not installed")
    made = []
    monkeypatch.setattr(distributed, "Client", lambda *given, **_: made.append(given))
    ran = saved({"y": [1, 0], "p": [0.9, 0.1]}, "--scores p --cluster tpc://127.0.0.1:1")
    assert ran.status == 2 and of_kind(ran.messages, messages.no_scheduler) and not made
