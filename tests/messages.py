"""Asking about messages by kind and field, so that rewording one breaks no test."""

from contextlib import contextmanager

import pytest

from workbench.domain.errors import MessageError


def _said(messages):
    """One message, or several, or things that have one, such as findings."""
    several = [messages] if isinstance(messages, str) or hasattr(messages, "message") else messages
    return [getattr(each, "message", each) for each in several]


def of_kind(messages, kind):
    """The messages of that kind, at most one from each that is given."""
    parts = (each.part(kind) for each in _said(messages))
    return [part for part in parts if part is not None]


def has(messages, kind, /, **fields):
    """Whether any of them is, or holds, a message of that kind with those fields. Lists equal tuples."""
    parts = (part for each in _said(messages) for part in each.walk() if part.kind == kind.name)
    return any(all(_same(part.fields[name], fields[name]) for name in fields) for part in parts)


def _same(found, wanted):
    return list(found) == list(wanted) if isinstance(wanted, list | tuple) else found == wanted


def the(messages, kind):
    """The fields of the only message of that kind."""
    found = of_kind(messages, kind)
    assert len(found) == 1, f"{len(found)} of the kind {kind.name} in {messages}"
    return found[0].fields


@contextmanager
def refused(kind, **fields):
    """Like `pytest.raises`, for an error of that kind with those fields."""
    with pytest.raises(MessageError) as raised:
        yield raised
    found = the([raised.value], kind)
    assert {name: found[name] for name in fields} == fields
