"""Asking about messages by kind and field, so that rewording one breaks no test."""

from contextlib import contextmanager

import pytest

from workbench.domain.errors import MessageError


def of_kind(messages, kind):
    """The messages of that kind, among messages or things that have one, such as findings."""
    parts = (getattr(each, "message", each).part(kind) for each in messages)
    return [part for part in parts if part is not None]


def the(messages, kind):
    """The fields of the only message of that kind."""
    found = of_kind(messages, kind)
    assert len(found) == 1, f"{len(found)} of the kind {kind.name} in {list(messages)}"
    return found[0].fields


@contextmanager
def refused(kind, **fields):
    """Like `pytest.raises`, for an error of that kind with those fields."""
    with pytest.raises(MessageError) as raised:
        yield raised
    found = the([raised.value], kind)
    assert {name: found[name] for name in fields} == fields
