"""The fields of a chatbot's response, named as data.answer. A star is every item of a list."""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any

_REPLIES = ("answer", "reply", "response", "output", "result", "completion", "text", "content", "message")
_SOURCES = re.compile(r"source|passage|document|context|citation|retriev|chunk|reference", re.I)


def parsed(text: str) -> Any:
    """JSON, a list of the events of a stream, or else the text itself."""
    with contextlib.suppress(ValueError, RecursionError):
        return found if isinstance(found := json.loads(text), dict | list | str) else text
    lines = (
        re.findall(r"^data: ?(.*?)\r?$", text, re.M) if re.match(r"\s*(data|event|id|retry)?:", text) else []
    )
    if lines:
        return [each if (each := parsed(line)) else line for line in lines if line != "[DONE]"]
    with contextlib.suppress(ValueError, RecursionError):
        if text.startswith("{"):
            return [json.loads(line) for line in text.splitlines() if line.strip()]
    return text


def _steps(field: str) -> list[str]:
    return [each.replace("\\.", ".") for each in re.split(r"(?<!\\)\.", field)] if field else []


def values_at(body: Any, field: str) -> list[Any]:
    found = [body]
    for step in _steps(field):
        inner = []
        for each in found:
            if isinstance(each, list) and step == "*":
                inner += each
            elif isinstance(each, list | dict):
                with contextlib.suppress(LookupError, ValueError):
                    inner.append(each[int(step)] if isinstance(each, list) else each[step])
        found = inner
    return [each for each in found if each is not None]


def texts_at(body: Any, field: str) -> list[str]:
    items = (item for each in values_at(body, field) for item in (each if isinstance(each, list) else [each]))
    return [each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in items]


def _leaves(value: Any, path: str, depth: int = 0) -> Iterator[str]:
    def inside(step: str) -> str:
        return f"{path}.{step}" if path else step

    if isinstance(value, dict) and depth < 20:
        for key, each in value.items():
            yield from _leaves(each, inside(key.replace(".", "\\.")), depth + 1)
    elif isinstance(value, list) and depth < 20:
        # Of a conversation that is sent back whole, only the last message is the reply.
        echoed = any(
            isinstance(each, dict) and {"user", "human"} & {str(each.get(k)) for k in ("role", "type")}
            for each in value
        )
        for each in value[-1:] if echoed else value:
            yield from _leaves(each, inside("-1" if echoed else "*"), depth + 1)
    elif value is not None:
        yield path


def fields_of(body: Any) -> dict[str, list[str]]:
    """Each field, with what it holds."""
    return {field: texts_at(body, field) for field in dict.fromkeys(_leaves(body, ""))}


def likely_reply(fields: dict[str, list[str]]) -> str | None:
    """The one field whose name says so, if there is just one."""
    if len(fields) == 1:
        return next(iter(fields))
    named = [
        each
        for each in fields
        if each.rpartition(".")[2].casefold() in _REPLIES and not _SOURCES.search(each)
    ]
    return named[0] if len(named) == 1 else None


def likely_passages(fields: dict[str, list[str]]) -> str | None:
    """Of the fields that are named as sources, the one with most text."""
    named = (each for each in fields if _SOURCES.search(each) and any(" " in text for text in fields[each]))
    return max(named, key=lambda each: sum(map(len, fields[each])), default=None)
