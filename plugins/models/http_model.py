"""A model behind an address, speaking MLflow's /invocations protocol."""

from __future__ import annotations

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from workbench.sdk import Loader, Model, ModelError, ModelInfo, NoReply, Setting, Transport, wrap_function

from . import messages

if TYPE_CHECKING:
    import pandas as pd

_BLAMES_CASES = (400, 413, 422, 500)
_MOST_REFUSALS = 40
_MOST_TIME_OUTS = 10
_MOST_BYTES = 200_000_000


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
        return Transport.describe(source)

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        given = {name: value for name, value in settings.items() if value is not None}
        chosen: dict[str, Any] = {setting.name: setting.default for setting in self.settings} | given
        server = _Server(source.strip(), chosen)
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


class _Server:
    def __init__(self, address: str, settings: Mapping[str, Any]) -> None:
        self._transport = Transport(
            address,
            timeout_s=float(settings["timeout_s"]),
            retries=int(settings["retries"]),
            also_busy=(408, 504),
            most_bytes=_MOST_BYTES,
        )
        self.host, parts = self._transport.host, urlsplit(address)
        self._path = (parts.path.rstrip("/") or "/invocations") + f"?{parts.query}" * bool(parts.query)
        self._settings = settings
        self._answered: bytes | None = None
        self._refusals = 0
        self._time_outs = 0

    def ask(self, cases: pd.DataFrame) -> object:
        try:
            answers = self._post(self._request(cases))
        except NoReply as error:
            self._blame_server(error)
            raise
        self._refusals = 0
        if self._answered is None:
            self._answered = self._request(cases.iloc[:1])
        return answers

    def _blame_server(self, error: NoReply) -> None:
        """Raise ModelError unless the cases seem at fault, lest a dead server be asked case by case."""
        self._refusals += 1
        if error.timed_out:
            self._time_outs += 1
            if self._time_outs >= _MOST_TIME_OUTS or not self._still_answers():
                raise ModelError(messages.server_too_slow(error.message)) from error
        elif not error.code:  # The reply broke off, or had no end.
            raise ModelError(error.message) from error
        elif "missing inputs" in error.said or (
            self._refusals % _MOST_REFUSALS == 0 and not self._still_answers()
        ):
            raise ModelError(messages.server_refuses_all(error.message)) from error

    def _still_answers(self) -> bool:
        """Ask again for a case that it has answered before."""
        if self._answered is None:
            return False
        try:
            self._post(self._answered)
        except NoReply:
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
        response = self._transport.request(self._path, request)
        code, reply = response.code, response.body
        if code in _BLAMES_CASES:
            said = _reason(reply)
            raise NoReply(messages.cases_refused(self.host, code, said), code, said)
        if isinstance(reply, dict) and "predictions" in reply:
            reply = reply["predictions"]
        if code != 200 or not isinstance(reply, list | dict):
            raise ModelError(messages.not_a_model_server(self.host, code))
        return reply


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
    return cause[:300]
