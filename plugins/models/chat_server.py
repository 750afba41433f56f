"""A language model on any server that speaks OpenAI's chat protocol."""

from __future__ import annotations

import codecs
import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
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
from ._chat_parts import PATIENCE, Batches

_OPTIONAL = ("logprobs", "seed", "max_tokens", "temperature", "reasoning_effort")
"""What some servers refuse."""
_COMPLAINTS = {"max_tokens": "max_completion_tokens", "logprobs": "logprob"}
_ROOMS = (256, 1_024, 4_096, 8_192, 16_384, 32_768)
_USUAL_ROOM = 1_024
"""Tokens. Only a model seen to think gets more, since a small one that rambles would fill any room."""
_TOO_MUCH_ROOM = re.compile(r"max_(?:\w+_)?tokens|maxoutputtokens|in the completion|tokens per minute")
_BLOCKS = re.compile(
    r"content_filter|safety|prohibited|blocklist|recitation|refusal|guardrail|sensitive", re.I
)


class ChatServer(Loader):
    name = "chat-server"
    title = "Language model on a server"
    explanation = "A chat model on Ollama, llama.cpp, vLLM, LM Studio or a hosted service such as OpenAI."
    source_kind = "address"
    settings = (
        Setting(name="model", title="Model’s name on the server"),
        Setting(name="system", title="System prompt", kind="paragraph", default=""),
        Setting(name="temperature", title="Temperature", kind="number", default=0, minimum=0, maximum=2),
        Setting(
            name="max_tokens",
            title="Longest reply, in tokens",
            kind="whole",
            minimum=1,
            help="Left empty: 1,024, or 32,768 for a model that thinks first.",
        ),
        Setting(
            name="reasoning_effort",
            title="Reasoning effort",
            kind="choice",
            choices=("none", "minimal", "low", "medium", "high"),
        ),
        *PATIENCE,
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
        self._settings, self._batches = settings, Batches(settings)
        self._connection = Connection(
            address, timeout_s=float(settings["timeout_s"]), retries=min(int(settings["retries"]), 10)
        )
        self._refused: set[str] = set()
        self._thinks, self._most_room = False, _ROOMS[-1]

    @property
    def info(self) -> ModelInfo:
        settings = self._settings
        system = f", with the system prompt “{settings['system']}”" if settings["system"] else ""
        effort = f" and reasoning effort {settings['reasoning_effort']}" * bool(settings["reasoning_effort"])
        longest = f", writing up to {int(settings['max_tokens']):,} tokens" if settings["max_tokens"] else ""
        notes = {"temperature": messages.temperature_refused, "reasoning_effort": messages.effort_refused}
        return ModelInfo(
            description=f"{settings['model']} at temperature {float(settings['temperature']):g}"
            f"{effort}{longest}{system}",
            takes="conversation",
            batch_size=self._batches.size,
            longest_reply=int(settings["max_tokens"] or _USUAL_ROOM),
            notes=[note() for name, note in notes.items() if name in self._refused],
        )

    def generate(self, conversations: Sequence[Conversation]) -> list[Reply]:
        return self._batches.replies(self._reply, conversations)

    def _request(self, asked: Conversation, room: int, refused: set[str]) -> dict[str, Any]:
        settings = self._settings
        request = {
            "model": settings["model"],
            "messages": asked.messages(settings["system"]),
            "tools": json.loads(asked.tools or "null"),
            "temperature": settings["temperature"] if asked.temperature is None else asked.temperature,
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": room,
            "reasoning_effort": settings["reasoning_effort"],
            "seed": asked.seed,
            "logprobs": True,
        }
        return {name: value for name, value in request.items() if name not in refused and value is not None}

    def _reply(self, asked: Conversation) -> Reply:
        if self._settings["max_tokens"]:
            return self._once(asked, int(self._settings["max_tokens"]))
        first = None
        if not self._thinks:
            first = self._once(asked, min(_USUAL_ROOM, self._most_room))
            if first.status != "cut off" or not self._thinks or self._most_room <= _USUAL_ROOM:
                return first
        left = self._most_room if asked.room is None else asked.room - _USUAL_ROOM * bool(first)
        reply = self._once(asked, min(left, self._most_room)) if left > 0 else Reply(status="cut off")
        if reply.status == "cut off" and left < self._most_room:
            raise ModelError(messages.no_room_to_think())
        if first is None:
            return reply
        return replace(  # Both attempts are paid for.
            reply,
            input_tokens=reply.input_tokens and reply.input_tokens + (first.input_tokens or 0),
            output_tokens=reply.output_tokens and reply.output_tokens + (first.output_tokens or 0),
        )

    def _once(self, asked: Conversation, room: int) -> Reply:
        """Without whatever the server turns out to refuse."""
        while True:
            refused = set(self._refused)
            request = self._request(asked, room, refused)
            try:
                body, seconds = self._connection.send("chat/completions", request, slow=self._thinks)
                reply = _read(body, seconds)
                if reply.status != "failed" and self._was_cut(request, body):
                    error = messages.prompt_cut(reply.input_tokens or 0)
                    return replace(reply, text="", tokens=(), status="failed", error=error)
            except NoReply as error:
                said = error.said.casefold() if error.code in (400, 413, 422) else ""
                if Connection.blocked(said):
                    return Reply(status="refused")
                if "output limit was reached" in said:  # OpenAI's error where thinking took all the room.
                    self._thinks = True
                    return Reply(status="cut off", output_tokens=room)
                named = {
                    name for name in _OPTIONAL if name in request and _COMPLAINTS.get(name, name) in said
                }
                # A prompt that is too long also brings a complaint that mentions max_tokens.
                if named and "context" not in said:
                    self._refused |= named
                elif _TOO_MUCH_ROOM.search(said) and room > _ROOMS[0] and not self._settings["max_tokens"]:
                    room = max(each for each in _ROOMS if each < room)
                    if "context" not in said:  # The limit is the model's, whatever the case.
                        self._most_room = min(self._most_room, room)
                else:
                    return Reply(status="failed", error=error.message)
            else:
                self._thinks |= _thought(body, reply)
                return reply

    def _was_cut(self, request: dict[str, Any], body: Any) -> bool:
        """Ollama drops early turns or tokens unannounced. It then counts a longer prompt as no longer."""
        count, said = _count(body.get("usage"), "prompt_tokens"), request["messages"]
        if not count or count < _ROOMS[0] // 8 or len(json.dumps([said, request.get("tools")])) < 1_000:
            return False
        # Contexts are multiples of 512, and it keeps all, all but one, or two over half.
        if body.get("system_fingerprint") != "fp_ollama" and (count + 1) % 512 > 3:
            return False
        first = next(each for each in said if each["role"] != "system")
        longer = [each | {"content": each["content"] + " 1 2 3"} if each is first else each for each in said]
        short = {name: 1 for name in request if name.startswith("max_")}
        try:
            again, _ = self._connection.send("chat/completions", request | short | {"messages": longer})
        except NoReply as error:
            if error.code == 400:  # A server that complains of lengths does not cut in silence.
                return False
            raise
        return isinstance(again, dict) and _count(again.get("usage"), "prompt_tokens") == count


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


def _written(usage: object) -> int | None:
    """Gemini and xAI count thinking in the total alone."""
    read, written, total = (_count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total"))
    return written if total is None or read is None else max(written or 0, total - read)


def _thought(body: Any, reply: Reply) -> bool:
    if reply.status == "failed" or not body.get("choices"):
        return False
    message, usage = body["choices"][0].get("message") or {}, body.get("usage")
    details = usage.get("completion_tokens_details") if isinstance(usage, dict) else None
    return bool(
        message.get("reasoning_content")
        or message.get("reasoning")
        or _count(details, "reasoning_tokens")
        or (reply.output_tokens or 0) > (_count(usage, "completion_tokens") or math.inf)
        or reply.shows_thinking
        or (reply.status == "cut off" and not reply.text.strip())
    )


def _read(body: Any, seconds: float) -> Reply:
    try:
        choice = body["choices"][0]
        ended = str(choice.get("finish_reason"))
        blocked = bool(_BLOCKS.match(ended))
        # Gemini leaves the message out where it has nothing to say.
        message = (choice.get("message") or {}) if blocked or ended == "length" else choice["message"]
        calls = Reply.calls_in(message)
        text = calls or message.get("content") or message.get("refusal") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        if not isinstance(text, str):
            raise TypeError
    except (LookupError, TypeError, AttributeError):
        return Reply(status="failed", error=messages.not_a_chat_reply())
    return Reply(
        text,
        "refused" if blocked or message.get("refusal") else "cut off" if ended == "length" else "complete",
        tokens=() if calls else _tokens(choice),
        input_tokens=_count(body.get("usage"), "prompt_tokens"),
        output_tokens=_written(body.get("usage")),
        seconds=seconds,
    )
