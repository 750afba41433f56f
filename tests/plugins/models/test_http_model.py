import base64
import json
import socket
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import keyring.backends.fail
import numpy as np
import pandas as pd
import pytest

from plugins.models import messages
from tests.chat_mock import self_signed
from tests.messages import refused
from workbench.sdk import ModelError, NoReply, access, check_model
from workbench.sdk import messages as sdk_messages

CASES = pd.DataFrame({"age": [20, 50, 70]})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, request))
        self.server.key = self.headers["Authorization"]
        reply = self.server.reply(request)
        if reply is None:
            self.server.finished.wait()
            return
        status, body, *headers = reply
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


def ages(request):
    return [row[0] for row in request["dataframe_split"]["data"]]


def answer(request):
    return 200, {"predictions": ["old" if age > 40 else "young" for age in ages(request)]}


@contextmanager
def serving(tls=None):
    """`reply` gives the status, body and headers for a request, or None to leave it hanging."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.reply, server.requests, server.finished = answer, [], threading.Event()
        server.address = f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits


def test_nothing_is_sent_before_consent_and_the_user_is_told_what_will_be(registry, server):
    loader = registry.loader_for(server.address + "/m.pkl")
    assert loader.risk(server.address) == sdk_messages.cases_stay(f"127.0.0.1:{server.server_port}")
    assert loader.fingerprint(server.address) is None
    assert not server.requests


def test_it_conforms(load, server):
    check_model(load(server.address), CASES)
    assert {path for path, _ in server.requests} == {"/invocations"}


@pytest.mark.parametrize(
    ("layout", "sent"),
    [
        ("dataframe_split", {"columns": ["n", "x", "w", "b"], "data": [[2**60 + 1, 0.1 + 0.2, None, True]]}),
        ("dataframe_records", [{"n": 2**60 + 1, "x": 0.1 + 0.2, "w": None, "b": True}]),
        ("inputs", [[2**60 + 1, 0.1 + 0.2, None, True]]),
    ],
)
def test_values_are_sent_exactly(load, server, layout, sent):
    server.reply = lambda request: (200, [1])
    cases = pd.DataFrame({"n": [2**60 + 1], "x": [0.1 + 0.2], "w": [np.nan], "b": [True]})
    load(server.address, layout=layout).predict(cases)
    assert server.requests[0][1] == {layout: sent}


def test_images_are_sent_as_their_content(load, server, pictures):
    server.reply = lambda request: (200, [[0.9, 0.1]])
    answers = load(server.address, takes="image", classes="red, blue").predict(pictures[:1])
    assert base64.b64decode(ages(server.requests[0][1])[0]) == Path(pictures.picture[0]).read_bytes()
    assert answers.classes == ["red", "blue"]


def test_a_busy_server_is_asked_again_after_a_bounded_wait(load, server, waits):
    busy = [(503, {}), (429, {}, ("Retry-After", "30"))]
    server.reply = lambda request: busy.pop(0) if busy else answer(request)
    assert load(server.address).predict(CASES).labels.tolist() == ["young", "old", "old"]
    assert waits[0] == 0.5 and 20 < max(waits) <= 30


@pytest.mark.parametrize(
    ("reply", "kind", "requests"),
    [
        (None, sdk_messages.timed_out, 3),
        ((503, {}), sdk_messages.server_busy, 3),
        ((504, {}), sdk_messages.server_busy, 3),
        ((429, {}, ("Retry-After", "86400")), sdk_messages.long_pause, 1),
        ((401, {}), sdk_messages.key_needed, 1),
        ((404, {"detail": "Not Found"}), messages.not_a_model_server, 1),
        ((307, {}, ("Location", "/elsewhere")), sdk_messages.redirected, 1),
        ((200, b"<html>Welcome</html>"), messages.not_a_model_server, 1),
        ((200, {"predictions": [1]}), sdk_messages.miscounted_answers, 1),
    ],
)
def test_a_failing_server_ends_the_model(load, server, reply, kind, requests):
    server.reply = lambda request: reply
    with refused(kind):
        load(server.address, timeout_s=30 if reply else 0.2).predict(CASES)
    assert len(server.requests) <= requests


def test_a_dead_server_ends_the_model(load, waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with refused(sdk_messages.server_unreachable):
            load(f"http://127.0.0.1:{unused.getsockname()[1]}").predict(CASES)
    assert len(waits) == 2


@pytest.mark.parametrize("reply", [None, (400, {"message": "too old"})])
def test_a_case_that_the_server_cannot_answer_does_not_end_the_model(load, server, reply):
    server.reply = lambda request: reply if 70 in ages(request) else answer(request)
    model = load(server.address, timeout_s=1, retries=0)
    model.predict(CASES[:2])
    with pytest.raises(NoReply) as caught:
        model.predict(CASES)
    assert caught.value.message.has(messages.cases_refused if reply else sdk_messages.timed_out)


def test_a_server_that_starts_refusing_everything_is_not_asked_for_every_case(load, server):
    model = load(server.address)
    model.predict(CASES)
    server.reply = lambda request: (500, {"message": "database is gone"})
    for _ in range(100):
        with refused(messages.cases_refused, said="database is gone") as caught:
            model.predict(CASES)
        if isinstance(caught.value, ModelError):
            return
    pytest.fail("It never gave up.")


@pytest.mark.parametrize(
    ("address", "kind"),
    [
        ("http://", sdk_messages.incomplete_address),
        ("http://ann:pw@127.0.0.1", sdk_messages.secret_in_address),
    ],
)
def test_an_unusable_address_is_explained(load, address, kind):
    with refused(kind):
        load(address)


def test_a_company_certificate_works_once_it_is_named(load, tmp_path, monkeypatch):
    tls, certificate = self_signed(tmp_path)
    with serving(tls) as server:
        with refused(sdk_messages.untrusted_certificate):
            load(server.address).predict(CASES)
        assert not server.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        check_model(load(server.address), CASES)


def test_it_is_sent_the_key_for_its_address_and_the_whole_path(load, server, monkeypatch):
    monkeypatch.setenv(access.variable_for(server.address), "made-up-key-for-tests")
    load(f"{server.address}/team/score/?version=2").predict(CASES)
    assert (server.requests[0][0], server.key) == ("/team/score?version=2", "Bearer made-up-key-for-tests")


def test_the_address_and_the_words_of_a_server_are_private(load, server):
    server.reply = lambda request: (400, {"message": "Ann Lee is too old"})
    with pytest.raises(NoReply) as caught:
        load(server.address).predict(CASES)
    said = caught.value.message
    assert all(each in said.full and each not in said for each in ("Ann Lee", "127.0.0.1"))
