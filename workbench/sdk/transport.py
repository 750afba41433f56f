"""HTTP for every model on a server: keys, proxies, certificates, time limits and retries."""

import contextlib
import json
import os
import re
import ssl
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any, Protocol
from urllib.parse import unquote

from workbench.domain.message import Message
from workbench.sdk import messages
from workbench.sdk.access import HIDDEN, Access, access_for, is_local, origin_of, variable_for
from workbench.sdk.errors import ModelError, NoReply

_LONGEST_WAIT_S = 120.0
_QUOTA_S = 90.0
"""How long a rate limit is waited out. Most quotas are by the minute."""
_SHORTEST_REAL_KEY = 12
_BUSY = (429, 502, 503, 529)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"([\d.]+)s"')


class Clock(Protocol):
    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


@dataclass(frozen=True)
class Response:
    """What a server sent back, without any key that it repeated."""

    code: int
    text: str
    body: Any
    """The text read as JSON, or None."""
    seconds: float

    @property
    def complaint(self) -> str:
        """The server's own reason, in the usual places for one."""
        found = self.body[0] if isinstance(self.body, list) and self.body else self.body  # As Gemini has it.
        if not isinstance(found, dict):
            return ""
        found = found.get("error") or found.get("detail") or found
        return str(found.get("message", "") if isinstance(found, dict) else found)


def _certificates() -> ssl.SSLContext:
    """The system's own, where a company installs its certificate, and any that SSL_CERT_FILE names."""
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if named := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(named)
        except OSError:
            raise ModelError(messages.unreadable_certificates()) from None
    return context


def _asked_wait_s(headers: Mapping[str, str], complaint: str) -> float | None:
    """OpenAI gives milliseconds, Retry-After holds seconds or a date, and Gemini says it in the body."""
    text, delay = headers.get("retry-after", ""), _RETRY_DELAY.search(complaint)
    for read in (
        lambda: float(headers.get("retry-after-ms", "")) / 1000,
        lambda: float(text),
        lambda: parsedate_to_datetime(text).timestamp() - time.time(),
        lambda: float(delay[1] if delay else ""),
    ):
        with contextlib.suppress(ValueError, OverflowError):
            return max(0.0, read())
    return None


def _json_in(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _origin(address: str) -> str:
    """A query is the protocol's affair."""
    return origin_of(address.partition("?")[0])


class Transport:
    """Requests to one server. Threads may share it. ModelError means that none can succeed for now.

    The key kept for the server is sent as a bearer token, or else in the header `key_header`.
    `also_busy` holds further status codes by which this kind of server asks for patience.
    """

    clock: Clock = time
    """Does all the waiting."""

    def __init__(
        self,
        address: str,
        *,
        timeout_s: float,
        retries: int,
        access: Access | None = None,
        key_header: str = "",
        also_busy: Collection[int] = (),
        most_bytes: int = 50_000_000,
    ) -> None:
        import httpx

        self._origin = _origin(address)
        self.host = self._origin.partition("://")[2]
        self._access = access or access_for(self._origin)
        query = (each.partition("=")[2] or each for each in address.partition("?")[2].split("&"))
        self._tokens = {
            form for each in query for form in (each, unquote(each)) if len(form) >= _SHORTEST_REAL_KEY
        }
        self._timeout_s, self._retries, self._most_bytes = timeout_s, retries, most_bytes
        self._busy, self._quiet_until, self._last_served = {*_BUSY, *also_busy}, 0.0, 0.0
        headers = dict(self._access.headers)
        if key := self._access.key:
            headers |= {key_header: key} if key_header else {"Authorization": f"Bearer {key}"}
        try:
            # Redirects are not followed: the cases and the key are meant for this address only.
            self._client = httpx.Client(
                headers=headers,
                timeout=timeout_s,
                follow_redirects=False,
                trust_env=not is_local(self._origin),
                verify=_certificates() if self._origin.startswith("https") else True,
            )
        except (ImportError, ValueError, httpx.InvalidURL):
            raise ModelError(messages.unusable_proxy()) from None

    @staticmethod
    def describe(address: str) -> Message:
        """Where the cases will go, in a sentence."""
        try:
            scheme, _, host = (origin := _origin(address)).partition("://")
        except ModelError:
            return messages.cases_sent_somewhere()
        if is_local(origin):
            return messages.cases_stay(host)
        return messages.cases_leave(host, encrypted=scheme == "https")

    def close(self) -> None:
        self._client.close()

    def request(
        self,
        path: str,
        content: bytes | None = None,
        *,
        again: Callable[[Response], bool] = lambda _: False,
        slow: bool = False,
    ) -> Response:
        """POST that JSON to the path, or GET it. Raises NoReply if no whole response comes.

        It tries again while the server is busy or out of reach, and after a response that `again` picks.
        A `slow` request gets the time of all its attempts at once.
        """
        clock, url = self.clock, f"{self._origin}/{path.removeprefix('/')}"
        timeout_s = self._timeout_s * (1 + self._retries * slow)
        attempts, failures, limited_since = 0, 0, None
        while True:
            if (quiet_s := self._quiet_until - clock.monotonic()) > 0:
                clock.sleep(quiet_s)
            outcome, asked_s = self._attempt(url, content, timeout_s)
            now, wait_s = clock.monotonic(), min(0.5 * 2 ** min(attempts, 6), 30)
            attempts, limited = attempts + 1, isinstance(outcome, Response) and outcome.code == 429
            if isinstance(outcome, Response):
                # No fault of the model's, so it must not count as a wrong answer.
                if outcome.code in self._busy:
                    outcome = ModelError(messages.server_busy(self.host, outcome.code, outcome.complaint))
                elif not again(outcome):
                    self._last_served = now
                    return outcome
            if limited and self._retries:
                limited_since = now if limited_since is None else limited_since
                # While other threads get through, the quota is only shared.
                over = attempts > self._retries and now - max(limited_since, self._last_served) >= _QUOTA_S
            else:
                failures += 1
                over = failures > self._retries or (slow and getattr(outcome, "timed_out", False))
            if asked_s is not None:
                if asked_s > _LONGEST_WAIT_S:
                    raise ModelError(messages.long_pause(self.host, asked_s))
                # A limit is the whole account's, so the other threads hold back too.
                self._quiet_until = max(self._quiet_until, now + asked_s)
            if over:
                if isinstance(outcome, Exception):
                    raise outcome
                return outcome
            if asked_s is None or (attempts > 1 and asked_s < wait_s):
                clock.sleep(wait_s)

    def _attempt(
        self, url: str, content: bytes | None, timeout_s: float
    ) -> tuple[Response | Exception, float | None]:
        import httpx

        try:
            response, asked_s = self._exchange(url, content, timeout_s)
        except (httpx.ReadTimeout, httpx.WriteTimeout, TimeoutError):
            return NoReply(messages.timed_out(self.host, timeout_s), timed_out=True), None
        except (httpx.ReadError, httpx.RemoteProtocolError, httpx.DecodingError):
            return NoReply(messages.broke_off(self.host)), None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if "certificate" in str(error).casefold():
                raise ModelError(messages.untrusted_certificate(self.host)) from None
            return ModelError(messages.server_unreachable(self.host)), None
        code = response.code
        if code in (401, 403):  # Its own words are left out, since they often quote part of the key.
            had_key, variable = bool(self._access.key), variable_for(self._origin)
            raise ModelError(messages.key_needed(self.host, code, had_key, variable))
        if 300 <= code < 400:
            raise ModelError(messages.redirected(self.host))
        if code == 429 and "insufficient_quota" in response.text:
            raise ModelError(messages.out_of_credit(self.host))
        return response, asked_s

    def _meant_code(self, response: Response) -> int:
        """For a protocol whose status codes can mislead."""
        return response.code

    def _exchange(self, url: str, sent: bytes | None, timeout_s: float) -> tuple[Response, float | None]:
        """One attempt: the response, and how long the server asks to be left alone."""
        began, content = time.perf_counter(), bytearray()
        kind = {"Content-Type": self._client.headers.get("Content-Type", "application/json")}
        method = "POST" if sent else "GET"
        with self._client.stream(method, url, content=sent, headers=kind, timeout=timeout_s) as response:
            for chunk in response.iter_bytes():
                content += chunk
                # httpx times each read alone, so a trickle could otherwise last for ever.
                if time.perf_counter() - began > timeout_s:
                    raise TimeoutError
                if len(content) > self._most_bytes:
                    raise NoReply(messages.reply_too_large(self.host))
        text = content.decode(json.detect_encoding(content), errors="replace")
        found = Response(response.status_code, text, _json_in(text), time.perf_counter() - began)
        code, key = self._meant_code(found), self._access.key
        if code != 200:
            text = self._access.hidden_in(text)
        elif len(key) >= _SHORTEST_REAL_KEY:
            # A gateway may report a bad key in an ordinary reply. A short key may well be a common word.
            text = text.replace(key, HIDDEN)
        for token in self._tokens if code != 200 else ():
            text = text.replace(token, HIDDEN)
        found = replace(
            found, code=code, text=text, body=found.body if text == found.text else _json_in(text)
        )
        return found, _asked_wait_s(response.headers, text * (code != 200))
