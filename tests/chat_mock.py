"""A scripted stand-in for an OpenAI-compatible server, on 127.0.0.1."""

import contextlib
import json
import ssl
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass
class Raw:
    """A response other than an ordinary reply."""

    code: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(text, finish="stop", logprobs=None, **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}
    if logprobs:
        choice["logprobs"] = {"content": [{"token": piece, "logprob": value} for piece, value in logprobs]}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


class FakeClock:
    """Stands in for the transport's clock. Each thread's time passes only as that thread sleeps."""

    def __init__(self):
        self.pauses, self.latest, self._own = [], 0.0, threading.local()

    def monotonic(self):
        if not hasattr(self._own, "now"):
            self._own.now = self.latest
        return self._own.now

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self._own.now = self.monotonic() + seconds
        self.latest = max(self.latest, self._own.now)


class Mock:
    """`script` is given the last message and the whole request. It returns text, a Raw, or None to hang."""

    def __init__(self, script=lambda prompt, request: "7", tls=None):
        self.script, self.requests, self.headers, self.paths = script, [], [], []
        self._closing = threading.Event()
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_GET(self):
                mock.paths += [self.path] * ("/models" not in self.path)
                self.send(Raw(200, {"data": [{"id": "tiny"}, {"id": "small"}]}))

            def do_POST(self):
                sent = self.rfile.read(int(self.headers["Content-Length"])).decode()
                request = (
                    dict(parse_qsl(sent)) if "form" in self.headers["Content-Type"] else json.loads(sent)
                )
                mock.requests.append(request)
                mock.headers.append(self.headers)
                mock.paths.append(self.path)
                said = mock.script(
                    request["messages"][-1]["content"] if "messages" in request else "", request
                )
                if said is None:
                    mock._closing.wait(30)
                else:
                    self.send(completion(said) if isinstance(said, str) else said)

            def send(self, raw):
                body = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
                with contextlib.suppress(OSError):
                    self.send_response(raw.code)
                    for name, value in {"Content-Length": len(body), **raw.headers}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(body)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.address = f"http{'s' * bool(tls)}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()


def self_signed(folder):
    """A server's side of TLS for 127.0.0.1, and the file of its certificate."""
    line = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout k -out c -subj /CN=test -addext "
        "subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(line.split(), cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "c", folder / "k")
    return tls, folder / "c"
