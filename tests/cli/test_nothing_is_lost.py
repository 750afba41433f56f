"""Writing over a study, a killed run, and a model that hangs."""

import os
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest

import workbench
from tests.chat_mock import Mock
from tests.messages import of_kind, refused, the
from tests.panel.panels import give, started, triage_cases, triage_study
from workbench.domain.errors import InputError
from workbench.engine.host.messages import hung
from workbench.storage import writing
from workbench.storage.messages import disk_full, is_a_study
from workbench.workspace import messages, running
from workbench.workspace.report import exporting, reduced_copy
from workbench.workspace.study import Study

EVALUATE = "evaluate c.csv --outcome need --predictions Kestrel --no-baselines"


@pytest.fixture
def folder(tmp_path):
    triage_cases().to_csv(tmp_path / "c.csv", index=False)
    triage_study(tmp_path / "plain.study").close()
    with triage_study(tmp_path / "rated.study") as study:
        panel = started(study, cases=3)
        question = panel.rubric.measured[0]
        give(study, [{question.key: question.values[0]}] * len(panel.items))
    return tmp_path


@pytest.mark.parametrize("line", [EVALUATE, "run plain.study", "export plain.study"])
def test_ratings_are_replaced_only_on_request(command, folder, monkeypatch, line):
    before = (folder / "rated.study").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(running, "execute", lambda *_, **__: pytest.fail("It ran before it refused."))
        ran = command(f"{line} --study rated.study", folder)
    assert ran.status == 2 and the(ran.messages, messages.would_lose_work)["work"]["ratings"] > 0
    assert (folder / "rated.study").read_bytes() == before
    assert command(f"{line} --study rated.study --overwrite", folder).status == 0
    with Study.open(folder / "rated.study") as study:
        assert study.ratings is None and study.run


@pytest.mark.slow
def test_what_a_command_made_it_may_make_again_but_not_a_history_or_a_decision(command, folder):
    for line in (f"{EVALUATE} --study s.study", "run rated.study --study copy.study") * 2:
        assert command(line, folder).status == 0
    command("run s.study", folder)
    with Study.open(folder / "s.study") as study:
        study.change(study.setup.with_review(decision="Deploy Kestrel"))
    ran = command(f"{EVALUATE} --study s.study", folder)
    assert the(ran.messages, messages.would_lose_work)["work"] == {"review": 1, "runs": 1}


def test_no_other_output_takes_a_studys_place(command, folder):
    for flag in ("--report", "--results"):
        assert the(command(f"{EVALUATE} {flag} rated.study", folder).messages, is_a_study)
    with Study.open(folder / "plain.study") as study, refused(messages.would_lose_work):
        reduced_copy.save_reduced(study, reduced_copy.contents(study), folder / "rated.study")


def test_a_report_that_fails_leaves_the_tables(command, folder, monkeypatch):
    def fail(*_):
        raise InputError(disk_full())

    monkeypatch.setattr(exporting, "save_report", fail)
    ran = command(f"{EVALUATE} --report r.pdf --results r.csv --answers a.csv", folder)
    assert ran.status == 2 and ran.messages == [disk_full()]
    assert "accuracy" in set(pd.read_csv(folder / "r.csv").metric)
    assert len(pd.read_csv(folder / "a.csv")) == len(triage_cases())


def test_python_refuses_too_and_a_study_that_cannot_be_read_is_kept(folder):
    review = workbench.evaluate(triage_cases(), outcome="need", predictions="Kestrel", baselines=False)
    (folder / "cut.study").write_bytes((folder / "rated.study").read_bytes()[:-100])
    for name, kind in (("rated.study", messages.would_lose_work), ("cut.study", messages.would_lose_unknown)):
        with refused(kind):
            review.save_study(folder / name)
        review.save_study(folder / name, overwrite=True)
        review.save_study(folder / name)


def test_a_file_is_on_the_disk_before_it_takes_its_name(tmp_path, monkeypatch):
    path, synced = tmp_path / "a.csv", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, path.exists())))
    writing.write_bytes(path, b"a")
    assert synced[0] == (path.stat().st_ino, False)
    assert sys.platform == "win32" or synced[1] == (tmp_path.stat().st_ino, True)


@pytest.mark.slow
@pytest.mark.parametrize("again", ["the same", "run s.study --trust"])
def test_a_killed_evaluation_goes_on_where_it_was(command, tmp_path, again):
    stuck, killed = threading.Event(), threading.Event()

    def reply(*_):
        if len(server.requests) > 8 and not killed.is_set():
            return stuck.set()
        return "7"

    pd.DataFrame({"prompt": [f"What is {n} and {7 - n} together?" for n in range(12)], "y": 7}).to_csv(
        tmp_path / "c.csv", index=False
    )
    with Mock(reply) as server:
        line = (
            f"evaluate c.csv --outcome y --task number-answer --server {server.address}=tiny --study s.study"
        )
        with subprocess.Popen([sys.executable, "-m", "workbench", *line.split()], cwd=tmp_path) as process:
            reached = stuck.wait(120)
            process.kill()
        assert reached
        answered = {each["messages"][-1]["content"] for each in server.requests[:8]}
        killed.set()
        ran = command(f"{line if again == 'the same' else again} --results -", tmp_path)
        asked = [each["messages"][-1]["content"] for each in server.requests]
        assert ran.figure("accuracy").n == 12 and not answered & set(asked[8:])
        # A finished run's answers are not reused, since a server can change.
        command(f"{line} --overwrite", tmp_path)
        assert len(server.requests) == len(asked) + 12


@pytest.mark.slow
@pytest.mark.parametrize("opening", [True, False])
def test_a_model_that_hangs_is_stopped_and_the_others_finish(saved, tmp_path, opening):
    (tmp_path / "stuck.py").write_text(
        "import time\n" + "time.sleep(600)\n" * opening + "def predict(cases):\n    time.sleep(600)\n"
    )
    cases = {"x": range(20), "y": [0, 1] * 10, "score": [0.2, 0.8] * 10}
    ran = saved(cases, "--keep x --scores score --model stuck.py --trust --time-limit 2")
    assert ran.status == 3 and ran.figure("accuracy", "score").value == 1
    assert of_kind(ran.messages, hung)[0].fields == hung(2, opening).fields and "--time-limit" in ran.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no alarm signal")
def test_so_is_one_that_python_handed_over():
    class Stuck:
        calls = 0

        def predict(self, cases):
            self.calls += 1
            time.sleep(600)

    cases, model = pd.DataFrame({"x": [0.5, 1.5, 0.25, 3.5] * 5, "y": [0, 1] * 10}), Stuck()
    with pytest.warns(UserWarning) as warned:
        workbench.evaluate(cases, outcome="y", models={"stuck": model}, baselines=False, time_limit=0.2)
    assert model.calls == 1 and any(hung(0.2, False) in str(each.message) for each in warned)


@pytest.mark.parametrize("limit", ["0", "-1", "nan", "inf"])
def test_a_limit_that_is_none_is_refused(saved, limit):
    ran = saved({"y": [0, 1], "s": [0.1, 0.9]}, f"--scores s --time-limit={limit}")
    assert ran.status == 2 and the(ran.messages, messages.bad_time_limit) == {}
