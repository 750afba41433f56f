"""A model behind an address, speaking MLflow's /invocations protocol."""

from __future__ import annotations

import base64
import contextlib
import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from workbench.sdk import Loader, Model, ModelError, ModelInfo, Setting, wrap_function

if TYPE_CHECKING:
    import pandas as pd

_BUSY = (408, 429, 502, 503, 504)
_BLAMES_CASES = (400, 413, 422, 500)
_MOST_REFUSALS = 40
_MOST_TIME_OUTS = 10
_MOST_BYTES = 200_000_000
_LONGEST_WAIT_S = 30.0


class Http(Loader):
    name = "http"
    title = "Model on a server"
    explanation = "A model at a web address that answers as “mlflow models serve” does."
    source_kind = "address"
    settings = (
        Setting(
            name="columns",
            title="Columns to send (optional)",
            kind="columns",
            help="Left empty, every input column is sent.",
        ),
        Setting(
            name="takes",
            title="What it is given",
            kind="choice",
            default="table",
            choices=("table", "image"),
            help="A table may hold text. Images are sent as the content of their files.",
        ),
        Setting(
            name="answers",
            title="What its answers are",
            kind="choice",
            default="guess",
            choices=("guess", "labels", "scores", "confidence", "numbers"),
            help="Labels are classes, scores rise with the chance of the positive outcome, confidence is "
            "the chance that the class beside it is right, and numbers are predicted quantities.",
        ),
        Setting(
            name="classes",
            title="Its classes, in order (optional)",
            default="",
            help="Separated by commas. They name the probabilities, where the server does not.",
        ),
        Setting(
            name="layout",
            title="Form of the request",
            kind="choice",
            default="dataframe_split",
            choices=("dataframe_split", "dataframe_records", "inputs"),
            help="The first suits most servers. “inputs” sends bare values, without column names.",
        ),
        Setting(
            name="timeout_s", title="Seconds to wait", kind="number", default=60, minimum=0.1, maximum=3600
        ),
        Setting(name="retries", title="Times to try again", kind="whole", default=2, minimum=0, maximum=10),
        Setting(name="batch_size", title="Cases per request", kind="whole", default=200, minimum=1),
    )

    def accepts(self, source: str) -> bool:
        return source.lower().startswith(("http://", "https://"))

    def risk(self, source: str) -> str:
        try:
            parts = urlsplit(source)
        except ValueError:
            return "The cases will be sent to this address."
        unprotected = "" if parts.scheme == "https" or _is_local(source) else ", without encryption"
        return f"The cases will be sent to {parts.netloc.rpartition('@')[2]}{unprotected}."

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        given = {name: value for name, value in settings.items() if value is not None}
        chosen: dict[str, Any] = {setting.name: setting.default for setting in self.settings} | given
        server = _Server(_endpoint(source), chosen)
        info = ModelInfo(
            description=f"The model at {server.host}",
            takes=chosen["takes"],
            inputs=list(chosen["columns"] or ()) or None,
            classes=[name.strip() for name in chosen["classes"].split(",") if name.strip()] or None,
            batch_size=int(chosen["batch_size"]),
        )
        return wrap_function(
            server.ask, info, gives=None if chosen["answers"] == "guess" else chosen["answers"]
        )


def _is_local(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")


def _endpoint(source: str) -> str:
    import httpx

    try:
        url = httpx.URL(source.strip())
        if not url.host or url.scheme not in ("http", "https") or (url.port or 0) > 65535:
            raise httpx.InvalidURL(source)
    except (httpx.InvalidURL, ValueError):
        raise ModelError("This is not a complete address, such as http://127.0.0.1:5000.") from None
    if url.userinfo:
        raise ModelError("Take the name and password out of the address: it is saved in the study.")
    return str(url.copy_with(path=url.path.rstrip("/") or "/invocations"))


class _Server:
    def __init__(self, url: str, settings: Mapping[str, Any]) -> None:
        import httpx

        self.host = urlsplit(url).netloc
        self._url = url
        self._settings = settings
        self._timeout_s = float(settings["timeout_s"])
        # Redirects are not followed: the user agreed to send the cases to this address only.
        self._client = httpx.Client(
            timeout=self._timeout_s, follow_redirects=False, trust_env=not _is_local(url)
        )
        self._answered: bytes | None = None
        self._refusals = 0
        self._time_outs = 0

    def ask(self, cases: pd.DataFrame) -> object:
        try:
            answers = self._post(self._request(cases))
        except (TimeoutError, _RefusedError) as error:
            self._blame_server(error)
            raise
        self._refusals = 0
        if self._answered is None:
            self._answered = self._request(cases.iloc[:1])
        return answers

    def _blame_server(self, error: Exception) -> None:
        """Raise ModelError unless the cases seem at fault, lest a dead server be asked case by case."""
        self._refusals += 1
        if isinstance(error, TimeoutError):
            self._time_outs += 1
            if self._time_outs >= _MOST_TIME_OUTS or not self._still_answers():
                raise ModelError(
                    f"{error} Check that it is running. In the model's settings you can wait longer, "
                    "or send fewer cases per request."
                ) from error
        elif "missing inputs" in str(error) or (
            self._refusals % _MOST_REFUSALS == 0 and not self._still_answers()
        ):
            raise ModelError(f"{error} Check the columns that are sent, or ask the model's team.") from error

    def _still_answers(self) -> bool:
        """Ask again for a case that it has answered before."""
        if self._answered is None:
            return False
        try:
            self._post(self._answered)
        except (TimeoutError, _RefusedError):
            return False
        return True

    def _request(self, cases: pd.DataFrame) -> bytes:
        columns = [str(name) for name in cases.columns]
        if self._settings["takes"] == "image":
            rows = [[base64.b64encode(Path(path).read_bytes()).decode()] for path in cases.iloc[:, 0]]
        else:
            # Not DataFrame.to_json, which rounds.
            rows = cases.astype(object).where(cases.notna(), None).to_numpy().tolist()
        layout = self._settings["layout"]
        content: Any = {"columns": columns, "data": rows}
        if layout == "dataframe_records":
            content = [dict(zip(columns, row, strict=True)) for row in rows]
        elif layout == "inputs":
            texts = len(columns) == 1 and any(isinstance(row[0], str) for row in rows)
            content = [row[0] for row in rows] if texts else rows
        return json.dumps({layout: content}, allow_nan=False, default=_plain).encode()

    def _post(self, request: bytes) -> object:
        import httpx

        retries = int(self._settings["retries"])
        for attempt in range(retries + 1):
            wait_s = 0.25 * 2**attempt
            failure: Exception
            try:
                status, headers, body = self._exchange(request)
            except (httpx.ReadTimeout, httpx.WriteTimeout, TimeoutError):
                failure = TimeoutError(
                    f"The server at {self.host} did not answer in {self._timeout_s:g} seconds."
                )
            except httpx.HTTPError as error:
                failure = ModelError(self._unreachable(error))
            else:
                if status not in _BUSY:
                    return self._answers(status, body)
                failure = ModelError(f"The server at {self.host} is busy or down (code {status}). Try later.")
                if headers.get("retry-after", "").isdecimal():
                    wait_s = float(headers["retry-after"])
            if attempt < retries:
                time.sleep(min(wait_s, _LONGEST_WAIT_S))
        raise failure

    def _exchange(self, request: bytes) -> tuple[int, Mapping[str, str], bytes]:
        deadline = time.monotonic() + self._timeout_s
        headers = {"Content-Type": "application/json"}
        with self._client.stream("POST", self._url, content=request, headers=headers) as response:
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                # httpx times each read alone, so a trickle could otherwise last for ever.
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > _MOST_BYTES:
                    raise ModelError(f"The server at {self.host} sent far too much to be a model's answers.")
            return response.status_code, response.headers, bytes(body)

    def _unreachable(self, error: Exception) -> str:
        if "CERTIFICATE" in str(error):
            return (
                f"The server at {self.host} has a certificate that is not trusted here, so nothing was sent."
            )
        return f"The server at {self.host} cannot be reached. Check the address, and that it is running."

    def _answers(self, status: int, body: bytes) -> object:
        start = f"The server at {self.host}"
        reply = None
        with contextlib.suppress(ValueError, RecursionError):
            reply = json.loads(body)
        if status in _BLAMES_CASES:
            raise _RefusedError(f"{start} refused the cases (code {status}). {_reason(reply)}".strip())
        if status in (401, 403):
            raise ModelError(f"{start} asks for a sign-in. Ask its team for its answers saved in a table.")
        if 300 <= status < 400:
            raise ModelError(f"{start} points to another address. Ask its team for the model's own address.")
        if isinstance(reply, dict) and "predictions" in reply:
            reply = reply["predictions"]
        if status != 200 or not isinstance(reply, list | dict):
            raise ModelError(
                f"{start} did not answer as a model does (code {status}). "
                "Check the address: it usually ends in /invocations."
            )
        return reply


class _RefusedError(Exception):
    """The server is up, but would not answer these cases."""


def _plain(value: Any) -> object:
    return value.isoformat() if hasattr(value, "isoformat") else value.item()


def _reason(reply: object) -> str:
    said = (
        (reply.get("message") or reply.get("detail") or reply.get("error")) if isinstance(reply, dict) else ""
    )
    # MLflow quotes the whole table and schema first, and gives the cause last.
    cause = " ".join(str(said or "").rpartition("Error: ")[2].split())
    if cause.startswith("Encountered an unexpected error") and isinstance(reply, dict):
        raised = [line for line in str(reply.get("stack_trace")).splitlines() if "Error: " in line[:40]]
        cause = raised[-1].partition("Error: ")[2] if raised else cause
    return f"It said: “{cause[:300]}”" if cause else ""
