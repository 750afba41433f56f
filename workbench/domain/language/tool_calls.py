"""Calls of tools as text: {"name": …, "arguments": {…}}, or a list of those."""

import contextlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def _plain(call: Mapping[str, Any]) -> dict[str, Any]:
    call = call["function"] if isinstance(call.get("function"), dict) else call
    arguments = call.get("arguments", call.get("input")) or {}
    if isinstance(arguments, str):
        with contextlib.suppress(ValueError, RecursionError):  # Broken JSON is the model's own mistake.
            arguments = json.loads(arguments)
    return {"name": call["name"], "arguments": arguments}


def calls_in(message: Mapping[str, Any]) -> str:
    """Those of one message, in OpenAI's form or Anthropic's; empty if it makes none."""
    parts = message["content"] if isinstance(message.get("content"), list) else ()
    given = message.get("tool_calls") or [
        *filter(None, [message.get("function_call")]),
        *(part for part in parts if isinstance(part, dict) and part.get("type") == "tool_use"),
    ]
    calls = list(map(_plain, given))
    return json.dumps(calls[0] if len(calls) == 1 else calls, ensure_ascii=False) if calls else ""


def offered(tools: Sequence[Mapping[str, Any]]) -> str:
    """Tools described in any of the usual ways, as JSON in the form that chat servers take."""

    def function(tool: Mapping[str, Any]) -> dict[str, Any]:
        given = {key: value for key, value in tool.get("function", tool).items() if value is not None}
        schema = {"parameters": given.pop("input_schema")} if "input_schema" in given else {}
        return {"name": given["name"]} | {key: given[key] for key in given if key != "type"} | schema

    found = [{"type": "function", "function": function(each)} for each in tools]
    return json.dumps(found, ensure_ascii=False) if found else ""


def as_messages(turns: Iterable[tuple[str, str]]) -> list[dict[str, Any]]:
    """Each tool's result answers the earliest call that has none yet."""
    made: list[dict[str, Any]] = []
    waiting: list[str] = []
    for role, words in turns:
        if role == "call":
            calls = json.loads(words)
            calls = calls if isinstance(calls, list) else [calls]
            # Mistral takes only ids of nine letters and digits.
            waiting = [f"c{len(made):05}{place:03}" for place in range(len(calls))]
            sent = [
                {
                    "id": id,
                    "type": "function",
                    "function": call | {"arguments": json.dumps(call["arguments"])},
                }
                for id, call in zip(waiting, calls, strict=True)
            ]
            said = made.pop()["content"] if made and made[-1]["role"] == "assistant" else ""
            made.append({"role": "assistant", "content": said, "tool_calls": sent})
        else:
            answers = {"tool_call_id": waiting.pop(0)} if role == "tool" and waiting else {}
            made.append({"role": role, "content": words, **answers})
    return made
