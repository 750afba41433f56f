"""A language model on any server that speaks OpenAI's chat protocol."""

from __future__ import annotations

import codecs
import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from workbench.sdk import (
    Connection,
    Conversation,
    LanguageModel,
    Loader,
    ModelError,
    ModelInfo,
    NoReply,
    Reply,
    Setting,
)

from . import messages

_MOST_FAILURES_IN_A_ROW = 20
_OPTIONAL = ("logprobs", "seed", "max_tokens", "temperature")
"""What some servers refuse."""


class ChatServer(Loader):
    name = "chat-server"
    title = "Language model on a server"
    explanation = "A chat model on Ollama, llama.cpp, vLLM, LM Studio or a hosted service such as OpenAI."
    source_kind = "address"
    settings = (
        Setting(name="model", title="Model’s name on the server"),
        Setting(name="system", title="System prompt", kind="paragraph", default=""),
        Setting(name="temperature", title="Temperature", kind="number", default=0, minimum=0, maximum=2),
        Setting(name="max_tokens", title="Longest reply, in tokens", kind="whole", default=512, minimum=1),
        Setting(
            name="concurrency",
            title="Requests at once",
            kind="whole",
            default=4,
            minimum=1,
            maximum=32,
            changes_answers=False,
        ),
        Setting(
            name="timeout_s",
            title="Seconds to wait",
            kind="number",
            default=120,
            minimum=0.1,
            maximum=3600,
            changes_answers=False,
        ),
        Setting(
            name="retries",
            title="Times to try again",
            kind="whole",
            default=3,
            minimum=0,
            maximum=10,
            changes_answers=False,
        ),
    )

    def accepts(self, source: str) -> bool:
        return False  # An address alone does not say which of its models is meant.

    def generates(self, source: str) -> bool:
        return True

    def risk(self, source: str) -> str:
        return Connection.describe(source)

    def load(self, source: str, settings: Mapping[str, Any]) -> LanguageModel:
        given = {name: value for name, value in settings.items() if value is not None}
        chosen: dict[str, Any] = {setting.name: setting.default for setting in self.settings} | given
        if not chosen["model"]:
            raise ModelError(messages.model_not_named())
        return _Served(source, chosen)


class _Served:
    def __init__(self, address: str, settings: Mapping[str, Any]) -> None:
        self._settings, self._at_once = settings, min(max(int(settings["concurrency"]), 1), 32)
        self._connection = Connection(
            address, timeout_s=float(settings["timeout_s"]), retries=min(int(settings["retries"]), 10)
        )
        self._refused: set[str] = set()
        self._failures = 0

    @property
    def info(self) -> ModelInfo:
        settings = self._settings
        system = f", with the system prompt “{settings['system']}”" if settings["system"] else ""
        return ModelInfo(
            description=f"{settings['model']} at temperature {float(settings['temperature']):g}, "
            f"writing up to {int(settings['max_tokens']):,} tokens{system}",
            takes="conversation",
            batch_size=self._at_once,
            longest_reply=int(settings["max_tokens"]),
            notes=[messages.temperature_refused()] * ("temperature" in self._refused),
        )

    def generate(self, conversations: Sequence[Conversation]) -> list[Reply]:
        with ThreadPoolExecutor(self._at_once) as pool:
            replies = list(pool.map(self._reply, conversations))
        for reply in replies:
            self._failures = self._failures + 1 if reply.status == "failed" else 0
        # Otherwise a server that has broken down would be scored as a model that is always wrong.
        if self._failures >= _MOST_FAILURES_IN_A_ROW:
            count, self._failures = self._failures, 0
            raise ModelError(messages.kept_failing(count, replies[-1].error))
        return replies

    def _request(self, asked: Conversation, refused: set[str]) -> dict[str, Any]:
        settings = self._settings
        request = {
            "model": settings["model"],
            "messages": asked.messages(settings["system"]),
            "temperature": settings["temperature"] if asked.temperature is None else asked.temperature,
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": int(settings["max_tokens"]),
            "seed": asked.seed,
            "logprobs": True,
        }
        return {name: value for name, value in request.items() if name not in refused}

    def _reply(self, asked: Conversation) -> Reply:
        while True:
            refused = set(self._refused)
            try:
                body, seconds = self._connection.send("chat/completions", self._request(asked, refused))
            except NoReply as error:
                said = error.said.casefold() if error.code in (400, 422) else ""
                if "content_filter" in said or "content management policy" in said:
                    return Reply(status="refused")
                # A prompt that is too long also brings a complaint that mentions max_tokens.
                words = {"max_tokens": "max_completion_tokens", "logprobs": "logprob"}
                named = {name for name in _OPTIONAL if words.get(name, name) in said} - refused
                if not named or "context" in said:
                    return Reply(status="failed", error=error.message)
                self._refused |= named
            else:
                return _read(body, seconds)


def _count(usage: object, name: str) -> int | None:
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if isinstance(value, int) and 0 <= value < 2**40 else None


def _tokens(choice: Mapping[str, Any]) -> tuple[tuple[str, float], ...]:
    """From the bytes where they are given, since a token can be part of a character."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    try:
        found = tuple(
            (
                decoder.decode(bytes(each["bytes"])) if each.get("bytes") else str(each["token"]),
                float(each["logprob"]),
            )
            for each in choice["logprobs"]["content"]
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        return ()
    return found if all(math.isfinite(value) for _, value in found) else ()


def _read(body: Any, seconds: float) -> Reply:
    try:
        choice = body["choices"][0]
        message, ended = choice["message"], choice.get("finish_reason")
        text = message.get("content") or message.get("refusal") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        if not isinstance(text, str) or ended == "error":
            raise TypeError
    except (LookupError, TypeError, AttributeError):
        return Reply(status="failed", error=messages.not_a_chat_reply())
    refused = message.get("refusal") or ended == "content_filter"
    return Reply(
        text,
        "refused" if refused else "cut off" if ended == "length" else "complete",
        tokens=_tokens(choice),
        input_tokens=_count(body.get("usage"), "prompt_tokens"),
        output_tokens=_count(body.get("usage"), "completion_tokens"),
        seconds=seconds,
    )
