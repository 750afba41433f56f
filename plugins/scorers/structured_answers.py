"""Replies in JSON, marked field by field, and calls of tools."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations
from typing import Any

from workbench.sdk import Conversation, Mark, Reply, ReplyScorer

from ._reading.plain_forms import COURTESY, in_words_of
from ._reading.words import folded
from .short_answers import mark_short

Verdicts = dict[str, bool | None]
"""For each field, whether it is right; None where that is unsure."""
_MISSING = object()
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CASED_CODE = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])\w+")
"""In an id such as a0Bx7, capitals count."""
_WRITTEN_CALL = re.compile(r"^\W*[\w.]+\(.*\)\W*$", re.M)
_WRAPPER = re.compile(r"```\w*|</?[|\w]+>|\[TOOL_CALLS\]")
_PRESENTS = """
    json object output response format formatted structured extracted requested following below data
    information details fields record values anything else calling call tool function
"""
_PROSE, _MOST_STARTS, _MOST_CALLS = 4, 50, 6


def _placed(text: str) -> Iterator[tuple[Any, int, int]]:
    """Each JSON object or list in a text, with its start and end, whatever stands around it."""
    end, decoder = 0, json.JSONDecoder(strict=False)
    for start in islice(re.finditer(r'\{\s*["}]|\[\s*[{"\d\]]', text), 20 * _MOST_STARTS):
        if start.start() >= end:
            try:
                found, end = decoder.raw_decode(text, start.start())
            except (ValueError, RecursionError) as error:
                end = getattr(error, "pos", len(text))  # A part of a broken whole is no answer.
                continue
            yield found, start.start(), end


def _values(text: str) -> Iterator[Any]:
    return (value for value, _, _ in _placed(text))


def _around(text: str) -> list[str]:
    """What stands before, between and after its JSON, without fences and tags."""
    edges = [0, *(edge for _, *span in _placed(text) for edge in span), len(text)]
    return [_WRAPPER.sub("", text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _plainly(mark: Mark, prose: list[str], asked: Conversation) -> Mark:
    """It is surely right only if those words do no more than present it."""
    said = COURTESY.sub("", "\n".join(prose)).replace("?", "")
    if not (mark.value and mark.sure) or in_words_of(said, f"{asked.prompt} {_PRESENTS}"):
        return mark
    fields = dict.fromkeys(mark.fields or ())
    return replace(mark, sure=False, reason="It has what was expected, among other words.", fields=fields)


def _fields(value: Any, path: str = "") -> dict[str, Any]:
    """By names such as "address.city". A list is one field."""
    if not (isinstance(value, dict) and value):
        return {path: value}
    inner = (_fields(each, f"{path}.{name}" if path else name) for name, each in value.items())
    return {name: each for found in inner for name, each in found.items()}


def _all(verdicts: list[bool | None]) -> bool | None:
    return False if False in verdicts else None if None in verdicts else True


def _same(said: Any, wanted: Any) -> bool | None:
    if said is _MISSING:
        return None if wanted is None else False
    if isinstance(said, dict) and isinstance(wanted, dict):
        return _all([_same(said.get(name, _MISSING), each) for name, each in wanted.items()])
    if isinstance(said, list) and isinstance(wanted, list):
        if len(said) != len(wanted):
            return False
        in_order = _all(list(map(_same, said, wanted)))
        shuffled = in_order is False and all(any(_same(a, b) is not False for a in said) for b in wanted)
        return None if shuffled else in_order
    if isinstance(said, str) and isinstance(wanted, str):
        mine, theirs = (folded(each).split() for each in (said, wanted))
        reworded = len(theirs) >= _PROSE or (_DATE.fullmatch(wanted) and not _DATE.fullmatch(said))
        if mine == theirs:
            return None if said.strip() != wanted and _CASED_CODE.fullmatch(wanted) else True
        return None if reworded else False
    if isinstance(said, str) != isinstance(wanted, str):  # "5" for 5 may or may not do.
        one, other = (each if isinstance(each, str) else json.dumps(each) for each in (said, wanted))
        one, other = (re.sub(r"(\.\d*?)0+$", r"\1", each.strip()).rstrip(".") for each in (one, other))
        return None if one.lower() == other.lower() else False
    return bool(said == wanted and isinstance(said, bool) == isinstance(wanted, bool))


def _verdicts(said: Any, wanted: Any) -> Verdicts:
    def at(value: Any, name: str) -> Any:
        return _fields(value).get(name, _MISSING) if name else value

    return {name: _same(at(said, name), each) for name, each in _fields(wanted).items()}


def _mark(verdicts: Verdicts, said: Any, right: str) -> Mark:
    whole = _all(list(verdicts.values()))
    named = ", ".join(name or "the list" for name, each in verdicts.items() if each is whole)
    reason = right if whole else f"{'Unsure' if whole is None else 'Wrong'}: {named}."
    text = json.dumps(said, ensure_ascii=False, sort_keys=True)
    return Mark(bool(whole), text, None, whole is not None, reason, verdicts)


class JsonFields(ReplyScorer):
    name = "json"
    title = "The same JSON, field by field"
    explanation = (
        "Every expected field has its value in the reply’s JSON. Order and further fields do not matter."
    )
    tasks = ("text-answer",)

    def fields(self, expected: str) -> list[str]:
        return [name for name in _fields(next(_values(expected), None)) if name]

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        if (wanted := next(_values(expected), _MISSING)) is _MISSING:
            return mark_short(reply, expected, asked)
        given = [each for each in islice(_values(reply.text), _MOST_STARTS) if type(each) is type(wanted)]
        if not given:
            return Mark(False, None, reason="It holds no valid JSON of that form.")
        first, *others = (_verdicts(each, wanted) for each in given)
        agreed = {
            name: each if all(o[name] is each for o in others) else None for name, each in first.items()
        }
        return _plainly(_mark(agreed, given[-1], "Every field is right."), _around(reply.text), asked)


def _calls(value: Any) -> list[tuple[str, Any]]:
    """Each tool's name and arguments, in any of the usual servers' forms."""
    if isinstance(value, list):
        return [call for each in value for call in _calls(each)]
    if not isinstance(value, dict):
        return []
    for wrapper in ("tool_calls", "function", "function_call", "functionCall"):
        if isinstance(value.get(wrapper), dict | list):
            return _calls(value[wrapper])
    if not isinstance(name := value.get("name", value.get("tool")), str):
        return []
    given = next((value[key] for key in ("arguments", "parameters", "args", "input") if key in value), None)
    return [(name, (next(_values(given), given) if isinstance(given, str) else given) or {})]


def _call_verdicts(said: tuple[str, Any], wanted: tuple[str, Any]) -> Verdicts:
    if said[0] != wanted[0]:
        return {"tool": False, "arguments": False}
    further = isinstance(said[1], dict) and any(
        v is not None and k not in wanted[1] for k, v in said[1].items()
    )
    return {"tool": True, "arguments": _all([_same(said[1], wanted[1]), None if further else True])}


class ToolCall(ReplyScorer):
    name = "tool_call"
    title = "The same tool, with the same arguments"
    explanation = "The reply calls the expected tools, in any order, each with the expected arguments."
    tasks = ("text-answer",)

    def fields(self, expected: str) -> list[str]:
        return ["tool", "arguments"]

    def mark(self, reply: Reply, expected: str, asked: Conversation) -> Mark:
        wanted, said = _calls(list(_values(expected))), _calls(list(_values(reply.text)))
        shown = [{"name": name, "arguments": arguments} for name, arguments in said]
        if not (said and wanted):
            same, answer = not (said or wanted), json.dumps(shown) if said else "no tool"
            reason = "It calls a tool, where none was expected." if said else "It calls no tool."
            sure = not (same and ("{" in reply.text or reply.status == "cut off"))  # It may be a broken call.
            return Mark(same, answer if reply.status == "complete" else None, None, sure, reason)
        if len(said) != len(wanted):
            return _mark({"tool": False, "arguments": False}, shown, "")

        def paired(order: tuple[tuple[str, Any], ...]) -> Verdicts:
            each = list(map(_call_verdicts, order, wanted))
            return {part: _all([call[part] for call in each]) for part in ("tool", "arguments")}

        orders = permutations(said) if len(said) <= _MOST_CALLS else [tuple(said)]
        best = max(
            map(paired, orders), key=lambda found: [(False, None, True).index(v) for v in found.values()]
        )
        # A call on lines of its own is made whatever else is said. One inside a sentence is only spoken of.
        first, *between, last = _around(reply.text)
        beside = [first.rpartition("\n")[2], *between, last.partition("\n")[0]]
        beside += _WRITTEN_CALL.findall(f"{first}\n{last}")
        return _plainly(
            _mark(best, shown, "It calls the expected tool, with the expected arguments."), beside, asked
        )
