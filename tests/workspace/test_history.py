import json
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from tests.messages import has, the
from tests.scenarios.conftest import build, formula, people
from workbench.engine.host.protocol import StopSignal
from workbench.findings.history import overdue
from workbench.findings.messages.history import (
    answers_differ,
    changed,
    cut_off_changed,
    other_cases,
    same_cases,
    swapped,
    unchanged,
)
from workbench.intake.reading import from_frame
from workbench.workspace import running
from workbench.workspace.cases import edit_cases
from workbench.workspace.models import edit_models, hosted_watch
from workbench.workspace.results.history import history_of, summary_of

__all__ = ["build", "formula", "people"]


def rerun_on(study, frame):
    study.change(edit_cases.with_table(study, study.setup, from_frame(frame, "later")))
    running.run_now(study)
    return history_of(study)


def test_a_new_version_is_compared_case_by_case_and_its_harm_is_placed(build, people, formula):
    inputs = ("x", "sex")
    study = build(
        people,
        models={"m": formula(lambda c: expit(2.5 * c.x), inputs)},
        groups=["sex"],
        scenarios=[("entry-errors", 1)],
    )
    assert history_of(study).reference is None
    study.in_memory["m"] = formula(lambda c: expit(2.5 * c.x - 1.5 * (c.sex == "F")), inputs)
    running.run_now(study)
    past = history_of(study)
    missed = {c.group: c for c in past.changes if c.metric.name == "false_negative_rate"}
    women = people[(people.sex == "F") & (people.y == 1)]
    assert missed["F"].worse and not missed["M"].clear and missed["M"].difference.value == 0
    assert missed["F"].difference.value == approx(women.x.between(0, 0.6, "left").mean(), abs=2e-3)
    assert past.circumstances.has(same_cases) and any(c.scenario for c in past.changes)
    assert ("sex", "F") in [(c.column, c.group) for c in the(past.findings[0], changed)["examples"]]
    assert "history" in [each.topic for each in summary_of(study).concerns]


def test_an_unchanged_model_shows_no_change_on_the_same_or_fresh_cases(build, people, formula):
    study = build(people[:2_000], models={"m": formula(lambda c: expit(2.5 * c.x), ("x",))}, groups=["sex"])
    running.run_now(study)
    assert has(history_of(study).findings[0], unchanged)
    assert has(history_of(study).findings[0], answers_differ, count=0, answers=2_000)
    past = rerun_on(study, people[2_000:])
    assert past.circumstances.has(other_cases) and [each.severity for each in past.findings] == ["good"]
    assert len(past.trend.lines[0].marks) == 3


def test_worse_results_on_new_cases_are_found_and_a_moved_cut_off_is_no_change(build, people):
    study = build(people, scores=["p"])
    study.change(study.setup.with_model("p", study.setup.model("p").but(threshold=0.9)))
    assert not any(each.clear for each in rerun_on(study, people[::-1]).changes)
    past = rerun_on(study, people.assign(p=np.where(people.age > 60, 1 - people.p, people.p)))
    told = the(past.findings[0], changed)
    assert told["model"] == "p" and told["worse"] == told["moved"]
    assert "auc" in [each.metric.name for each in told["examples"]]


def test_a_new_versions_saved_scores_are_paired_with_the_old_on_the_same_cases(build, people):
    study = build(people, scores=["p"])
    later = people.assign(p=np.where(people.index % 50 == 0, 1 - people.y, people.p))
    past = rerun_on(study, later)
    lost = ((people.p >= 0.5) == people.y)[::50].sum()
    (accuracy,) = (each for each in past.changes if each.metric.name == "accuracy" and not each.column)
    assert accuracy.difference.value == approx(-lost / len(people)) and accuracy.worse
    assert past.circumstances.has(same_cases) and has(past.findings[0], answers_differ, count=lost)
    assert rerun_on(study, later.assign(y=1 - later.y)).circumstances.has(other_cases)


def test_an_earlier_version_keeps_its_own_scale_and_direction(build, people):
    study = build(people.assign(p=100 - 100 * people.p), scores=["p"], run=False)
    study.change(study.setup.with_model("p", study.setup.model("p").but(threshold=50, reversed=True)))
    running.run_now(study)
    study.change(study.setup.with_model("p", study.setup.model("p").but(threshold=0.5, reversed=False)))
    past = rerun_on(study, people)
    assert [each.severity for each in past.findings] == ["good"]
    assert has(past.findings[0], answers_differ, count=0)
    assert has(past.circumstances, cut_off_changed, then=50, reversed_then=True)


def test_one_wrong_reply_in_place_of_another_is_a_changed_answer(build, people):
    frame = people[:40].assign(question=[f"What is {n} and {n}?" for n in range(40)], y=range(0, 80, 2))
    frame = frame[["question", "y"]].assign(said="It is 1")
    study = build(frame, task="number-answer", input="question", predictions=["said"])
    past = rerun_on(study, frame.assign(said=["It is 3"] * 10 + ["I make it 1"] * 30))
    assert has(past.findings[0], answers_differ, count=10, answers=40)


class Hosted(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" in request:
            reply = {"role": "assistant", "content": self.server.model(request["messages"][-1]["content"])}
            body = {"choices": [{"index": 0, "message": reply, "finish_reason": "stop"}]}
        else:
            body = {"predictions": [self.server.model(row[0]) for row in request["dataframe_split"]["data"]]}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hosted) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def sounded(study):
    assert hosted_watch.check_hosted_models(study, study.setup, study.opener, StopSignal()) == []
    (found,) = history_of(study).probes
    return found


@pytest.mark.slow
def test_a_swapped_hosted_model_is_detected_even_after_the_cases_change(build, people, server):
    server.model = lambda x: float(expit(2.5 * x))
    study = build(people[["x", "y"]][:300], models={"hosted": server.address + "/invocations"}, run=False)
    study.trust.allow(study.setup.models[0], remember=False)
    running.run_now(study)
    assert sounded(study).topic == "untested"
    rerun_on(study, people[["x", "y"]][300:600])
    assert sounded(study).severity == "good"
    server.model = lambda x: float(expit(2.4 * x))
    assert has(sounded(study), swapped)
    assert sounded(study).severity == "problem"
    study.change(study.setup.with_model("hosted", study.setup.model("hosted").but(name="Vendor")))
    assert has(history_of(study).probes[0], swapped, model="Vendor")


@pytest.mark.slow
def test_a_language_model_that_varies_by_itself_is_told_from_a_swapped_one(build, people, server):
    random = np.random.default_rng(0)

    def chatty(habit):
        return lambda prompt: str((len(prompt) + habit) % 7 if random.random() < 0.75 else random.integers(7))

    server.model = chatty(0)
    frame = people[:5].assign(question=[f"What is {n} and {n}?" for n in range(5)], y=range(0, 10, 2))
    study = build(frame[["question", "y"]], task="number-answer", input="question", run=False)
    study.change(
        edit_models.with_model(
            study, study.setup, edit_models.from_server(study, server.address + "/v1", "m")
        )
    )
    study.trust.allow(study.setup.models[0], remember=False)
    running.run_now(study)
    assert [sounded(study).severity for _ in range(3)] == ["note", "good", "good"]
    server.model = chatty(3)
    assert sounded(study).severity == "problem"


def test_a_review_is_overdue_from_its_date(build, people):
    setup = build(people, scores=["p"], run=False).setup.with_review(next_review=date(2030, 6, 30))
    assert not overdue(setup, date(2030, 6, 29)) and "30 June 2030" in overdue(setup, date(2030, 6, 30))
