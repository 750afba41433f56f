"""Making a model of a chatbot, from an example request and a test response."""

import json
import re
import uuid
from collections.abc import Callable
from contextlib import closing
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from workbench.domain.errors import InputError
from workbench.domain.setup import ModelSpec
from workbench.intake.example_request import Example, read_example
from workbench.sdk import ChatbotConnection, Conversation, ModelError, NoReply, response_fields
from workbench.sdk import chatbot_messages as messages
from workbench.sdk.access import origin_of
from workbench.sdk.address_secrets import remember_secrets, with_secrets, without_secrets
from workbench.sdk.chatbot_connection import FIELD, HEADER, NEW_ID, QUESTION

CHATBOT = "chatbot"
_PATIENCE_S, _GUESSABLE = 120.0, 16
_SECRET = re.compile(
    r"key|token|secret|passw|pwd|^pass$|auth|credential|signature|^sig$|jwt|bearer|cookie|^code$|^pin$", re.I
)
_TOKEN = re.compile(
    r"(?=\S*\d)(?=\S*[a-zA-Z])[\w.~+/=:-]{20,}|(?:sk|pk|app|key)[-_][\w-]{12,}|\w+://\S*[@?]\S+"
)
_SESSION = re.compile(r"(?:session|thread|chat|conversation)[_-]?(?:id)?|sender(?:_id)?", re.I)
_ASKS = re.compile(r"question|query|message|prompt|input|text|content|^q$|utterance", re.I)
_SETTING = re.compile(
    r"(?:.*[_-])?(?:role|model|lang|language|locale|mode|type|format|stream|channel|version|effort|temperature"
    r"|tokens|limit|seed|timeout|size|length)",
    re.I,
)
_INSTRUCTS = re.compile(r"system(?:[_-]?(?:prompt|message))?|instructions?|.*messages\.\d+\.content", re.I)
_ORDINARY = {"accept": ("application/json", "*/*")}


def _mapped(value: Any, change: Callable[[str, Any], Any], path: str = "") -> Any:
    """With each text and PIN-like number changed. `change` is also given its field."""
    if isinstance(value, dict):
        return {key: _mapped(each, change, f"{path}.{key}".lstrip(".")) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, change, f"{path}.{n}".lstrip(".")) for n, each in enumerate(value)]
    return change(path, value) if isinstance(value, str) or (type(value) is int and value > 999) else value


def _is_secret(field: str, text: str) -> bool:
    steps = field.split(".")
    named = any(_SECRET.search(each) and not re.search("keyword|author(?!i)", each, re.I) for each in steps)
    return bool(
        text and QUESTION not in text and (named or (_TOKEN.fullmatch(text) and steps[-1] != "model"))
    )


def _may_be_saved(field: str, text: str) -> bool:
    """Any other value could be a secret, of one word or many, whatever its field is called."""
    setting = _SETTING.fullmatch(field.rpartition(".")[2]) and len(text.split()) == 1
    plain = QUESTION in text or not text or setting or _INSTRUCTS.fullmatch(field)
    return bool(plain) and not _is_secret(field, text)


def places(example: Example) -> dict[str, str]:
    """The fields in which the question could go, likeliest first, each with the example's text."""
    found: dict[str, str] = {}
    _mapped(example.body, lambda field, text: isinstance(text, str) and found.setdefault(field, text))
    offered = [field for field, text in found.items() if not _is_secret(field, text)]

    def merit(field: str) -> tuple[bool, bool, bool, int]:
        text, name = found[field], field.rpartition(".")[2]
        role = found.get(f"{field.rpartition('.')[0]}.role", "user")
        asks = (
            bool(_ASKS.search(name))
            and role == "user"
            and not re.search("system|context|id$|type", field, re.I)
        )
        return QUESTION in text, asks, " " in text, offered.index(field)

    return {field: found[field] for field in sorted(offered, key=merit, reverse=True)}


def from_example(example: Example, place: str, name: str = "Chatbot") -> ModelSpec:
    """With the question at that field. Headers, and whatever could be secret, stay out of the settings."""
    secrets = {
        HEADER + key: value
        for key, value in example.headers.items()
        if value not in _ORDINARY.get(key.lower(), ())
    }

    def marked(field: str, value: str | int) -> str | int:
        text, is_number = str(value), isinstance(value, int)
        if field == place:
            return text if QUESTION in text else QUESTION
        # One session for all would let each answer lean on the questions before it.
        if text and not is_number and _SESSION.fullmatch(field.rpartition(".")[2]):
            return NEW_ID
        if _may_be_saved(field, text) or (is_number and _SETTING.fullmatch(field.rpartition(".")[2])):
            return value
        secrets[f"{FIELD}{(number := len(secrets))}"] = text
        return f"{{{{secret {number}{' as a number' * is_number}}}}}"

    request = json.dumps(_mapped(example.body, marked), ensure_ascii=False)
    if QUESTION not in request:
        raise InputError(messages.question_not_marked())
    if 0 < len("".join(secrets.values())) < _GUESSABLE:
        # The study keeps part of their hash, against which every PIN could be tried. This is never sent.
        secrets[f"{FIELD}salt"] = uuid.uuid4().hex
    parts = urlsplit(example.address)
    try:
        origin = origin_of(f"{parts.scheme}://{parts.netloc}")
    except ModelError as error:
        raise InputError(error.message) from error
    query = "&".join(filter(None, (parts.query, urlencode(secrets, quote_via=quote))))
    return ModelSpec(
        name=name,
        loader=CHATBOT,
        source=without_secrets(f"{origin}{parts.path}?{query}"),
        settings={"request": request, "form": example.form},
    )


def response_to(spec: ModelSpec, question: str) -> dict[str, list[str]]:
    """Sends one question, which is no case. Gives each field of the response, with what it holds."""
    address = with_secrets(spec.source)
    request, form = spec.settings["request"], spec.settings["form"]
    try:
        with closing(ChatbotConnection(address, request, form, timeout_s=_PATIENCE_S, retries=0)) as chatbot:
            return chatbot.fields(Conversation(question.replace(QUESTION, "").strip() or "Hello"))
    except (ModelError, NoReply) as error:
        raise InputError(error.message) from error


def with_fields(spec: ModelSpec, reply: str | None, passages: str | None) -> ModelSpec:
    if reply is None:
        raise InputError(messages.reply_not_chosen(""))
    return spec.but(settings=spec.settings | {"reply": reply, "passages": passages or ""})


def from_text(text: str, name: str) -> ModelSpec:
    """For a script, where nobody clicks: the question goes at {{question}}, or in the one field so named."""
    example = read_example(text)
    found = places(example)
    marked = [field for field in found if QUESTION in found[field]]
    named = marked[:1] or [field for field in found if _ASKS.search(field.rpartition(".")[2])]
    if len(named) != 1:
        raise InputError(messages.question_not_marked())
    remember_secrets((spec := from_example(example, named[0], name)).source)
    return spec


def with_likely_fields(spec: ModelSpec) -> ModelSpec:
    """A chatbot whose reply's field is not set is greeted. Raises InputError unless that makes it plain."""
    if spec.loader != CHATBOT or "reply" in spec.settings:
        return spec
    fields = response_to(spec, "")
    if (reply := response_fields.likely_reply(fields)) is None:
        raise InputError(messages.reply_not_chosen(", ".join(fields)))
    return with_fields(spec, reply, spec.settings.get("passages") or response_fields.likely_passages(fields))
