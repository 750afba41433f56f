"""Reading a conversation out of a cell."""

import json
import re
from collections.abc import Sequence
from typing import Any

from workbench.domain import messages
from workbench.domain.errors import InputError
from workbench.domain.language.tool_calls import calls_in

Turn = tuple[str, str]
_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "gpt", "model", "ai"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation"), "tool"),
    **dict.fromkeys(("call", "function_call"), "call"),
}
_SPEAKER = re.compile(r"^(user|human|assistant|system):[ \t]*", re.I | re.M)


def _words(content: Any) -> str:
    """Raises KeyError for a picture or a sound, without which the question would be another."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else "" if content is None else json.dumps(content)
    parts = (each for each in content if not isinstance(each, dict) or each.get("type") not in _NOT_SAID)
    return "\n".join(each if isinstance(each, str) else each["text"] for each in parts)


_NOT_SAID = ("tool_use", "tool_result", "thinking")


def _turns(message: dict[str, Any]) -> list[Turn]:
    role = _ROLES[str(message.get("role", message.get("from"))).lower()]
    content: Any = message.get("content", message.get("value"))
    if role == "call":
        calls = json.loads(content)
        return [(role, calls_in({"tool_calls": calls if isinstance(calls, list) else [calls]}))]
    parts = [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
    results = [("tool", _words(each.get("content"))) for each in parts if each.get("type") == "tool_result"]
    words, calls = _words(content), calls_in(message)
    said = [(role, words)] * bool(words or not (results or calls))
    return [*results, *said, *[("call", calls)] * bool(calls)]


def from_list(found: Sequence[Any], cell: str) -> list[Turn]:
    """From messages in the form of OpenAI, Anthropic or ShareGPT, or from alternating texts."""
    given = (
        each if isinstance(each, dict) else {"role": ("user", "assistant")[place % 2], "content": each}
        for place, each in enumerate(found)
    )
    try:
        return [turn for each in given for turn in _turns(each)]
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(messages.unreadable_turns(cell)) from None


def from_lines(cell: str) -> list[Turn]:
    """From lines that start "User:" and "Assistant:"."""
    parts = _SPEAKER.split(cell)
    said = [("user", parts[0]), *zip(parts[1::2], parts[2::2], strict=True)]
    return [(_ROLES[role.lower()], words.strip()) for role, words in said if words.strip()]


def as_cell(turns: Sequence[Turn]) -> str:
    given = [{"role": role, "content": words} for role, words in turns]
    return json.dumps(given, ensure_ascii=False) if given else ""
