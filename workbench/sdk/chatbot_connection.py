"""Speaking to a chatbot in the form of an example request."""

import json
import re
import uuid
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from workbench.domain.language.conversation import Conversation, Reply
from workbench.sdk import chatbot_messages, messages, response_fields
from workbench.sdk.access import HIDDEN, Access, access_for, checked
from workbench.sdk.connection import Connection
from workbench.sdk.errors import ModelError, NoReply
from workbench.sdk.transport import Response, Transport

QUESTION, NEW_ID = "{{question}}", "{{new id}}"
HEADER, FIELD = "header.", "field."
"""The example's secrets travel in the address's query under these names, so no study holds them."""
_SLOT = re.compile(r"\{\{(question|new id|secret \d+)\}\}")
_NUMBER_SLOT = re.compile(r"\{\{(secret \d+) as a number\}\}")
_BAD_STATUS = re.compile(r"error|fail(?:ed|ure)?|time[d_ ]*out|[45]\d\d", re.I)
_ERROR_PAGE = re.compile(
    r"\s*(?:<(?:!doctype|html)|(?:error:? )?(?:[45]\d\d:? )?(?:internal server error|bad gateway"
    r"|service (?:temporarily )?unavailable|gateway time-?out|too many requests)\W*$)",
    re.I,
)


def _is_last_message(value: Any) -> bool:
    return isinstance(value, dict) and value.get("role") == "user" and value.get("content") == QUESTION


def _takes_messages(value: Any) -> bool:
    inner = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return (inner is value and any(map(_is_last_message, inner))) or any(map(_takes_messages, inner))


def _filled(value: Any, given: dict[str, str], asked: Conversation) -> Any:
    if isinstance(value, dict):
        return {key: _filled(each, given, asked) for key, each in value.items()}
    if isinstance(value, list):
        items = (asked.messages() if _is_last_message(v) else [_filled(v, given, asked)] for v in value)
        return [item for each in items for item in each]
    if (
        isinstance(value, str)
        and (slot := _NUMBER_SLOT.fullmatch(value))
        and given.get(slot[1], "").isdecimal()
    ):
        return int(given[slot[1]])
    return _SLOT.sub(lambda slot: given.get(slot[1], slot[0]), value) if isinstance(value, str) else value


def _reports_failure(body: Any) -> bool:
    """Inside an HTTP 200: as a whole, or in one event of a stream that had begun well."""
    if isinstance(body, list):
        return any(isinstance(each, dict) and _reports_failure(each) for each in body)
    if not isinstance(body, dict):
        return isinstance(body, str) and bool(_ERROR_PAGE.match(body))
    states = (body.get(name) for name in ("status", "statusCode", "status_code", "code", "type", "event"))
    return (
        any(body.get(name) not in (None, False, "", [], {}, "none") for name in ("error", "errors"))
        or any(body.get(name) is False for name in ("success", "ok"))
        or any(_BAD_STATUS.fullmatch(str(each)) for each in states)
    )


def _may_pass(response: Response) -> bool:
    return response.code == 408 or response.code >= 500


class ChatbotConnection(Transport):
    """`request` is JSON with {{question}} in it. `form` says how it is sent: json, form or query."""

    def __init__(self, address: str, request: str, form: str, *, timeout_s: float, retries: int) -> None:
        try:
            self._request = json.loads(request)
        except ValueError:
            raise ModelError(chatbot_messages.not_json()) from None
        if QUESTION not in request:
            raise ModelError(chatbot_messages.question_not_marked())
        parts = urlsplit(address)
        query = parse_qsl(parts.query, keep_blank_values=True)

        def under(prefix: str) -> dict[str, str]:
            return {name.removeprefix(prefix): value for name, value in query if name.startswith(prefix)}

        self._form, self._path = form, parts.path
        self._secrets = {f"secret {number}": value for number, value in under(FIELD).items()}
        self._query = [each for each in query if not each[0].startswith((HEADER, FIELD))]
        headers = under(HEADER)
        # The example's own, or else those kept for the server. Two chatbots there may differ only in key.
        access = Access(headers=headers) if headers else access_for(address.partition("?")[0])
        if form == "form":
            access = replace(
                access, headers=access.headers | {"Content-Type": "application/x-www-form-urlencoded"}
            )
        super().__init__(address, timeout_s=timeout_s, retries=retries, access=checked(access))
        hidden = (*self._secrets.values(), *(each.rpartition(" ")[2] for each in headers.values()))
        self._tokens |= {each for each in hidden if len(each) >= 8}
        self._keys = {each for each in hidden if len(each) >= 12 and re.search(r"\d", each)}

    def _meant_code(self, response: Response) -> int:
        return 400 if response.code == 403 and Connection.blocked(response.text) else response.code

    def _send(self, asked: Conversation, again: Any = _may_pass) -> Response:
        whole = _takes_messages(self._request)
        given = {"question": asked.text if whole else asked.transcript(), "new id": str(uuid.uuid4())}
        body = _filled(self._request, given | self._secrets, asked)
        query = urlencode([*self._query, *(body.items() if self._form == "query" else ())])
        content = (
            urlencode(body) if self._form == "form" else json.dumps(body) if self._form == "json" else ""
        )
        response = self.request(self._path + f"?{query}" * bool(query), content.encode() or None, again=again)
        code = response.code
        if code in (402, 404, 405, 407):
            raise ModelError(chatbot_messages.wrong_address(self.host, code, response.complaint))
        if code >= 300:
            raise NoReply(messages.request_failed(self.host, code, response.complaint), code, response.text)
        return response

    def _body(self, response: Response) -> Any:
        text = response.text
        for key in self._keys:  # Some send the request back.
            text = text.replace(key, HIDDEN)
        return response_fields.parsed(text)

    def fields(self, asked: Conversation) -> dict[str, list[str]]:
        """Each field of its response, with what it holds."""
        return response_fields.fields_of(self._body(self._send(asked)))

    def _said(self, response: Response, field: str) -> list[str]:
        body = self._body(response)
        if _reports_failure(body) or (isinstance(body, dict) and not field):
            return []
        said = response_fields.texts_at(body, field)
        return [] if _reports_failure("".join(said)) and "<" not in said[0] else said

    def reply(self, asked: Conversation, field: str, passages: str) -> Reply:
        """A response without the reply's field is the service's failure, and is tried again."""
        try:
            response = self._send(
                asked, lambda r: _may_pass(r) or (r.code < 300 and not self._said(r, field))
            )
        except NoReply as error:
            if Connection.blocked(error.said):
                return Reply(status="refused")
            raise
        if not (said := self._said(response, field)):
            raise NoReply(chatbot_messages.no_reply_field(field, response.complaint))
        found = response_fields.texts_at(self._body(response), passages) if passages else ()
        # A stream's events are pieces of one text, and a list's items are messages of their own.
        text = ("" if response.body is None else "\n\n").join(said)
        return Reply(text, seconds=response.seconds, passages=tuple(filter(None, found)))
