"""Notes, findings, reasons and errors as data: a kind, its fields and a severity.

A kind is one function in its package's `messages`, which is the only place that words it:

    @caution
    def unread_numbers(column: str, count: int, example: Private[str]) -> str:
        return f"In {quoted(column)}, {counted(count, 'value')}{such_as(example)} could not be read."

Calling it gives a `Message`. Code and tests ask `message.has(unread_numbers)` and `message.fields["count"]`.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import update_wrapper
from typing import Annotated, Any, Generic, Literal, ParamSpec, Self, TypeVar, get_args, get_type_hints

from pydantic_core import core_schema, to_jsonable_python

from workbench.domain.cached import cached_property

P = ParamSpec("P")
T = TypeVar("T")
Severity = Literal["good", "note", "caution", "problem"]

_PRIVATE = object()
Private = Annotated[T | None, _PRIVATE]
"""A field that may hold a case's text, a file's path, a secret, or words from a model, plugin or library.
It is None when the message is worded for a reader who must not see it."""


class Message(str):
    """As a string it is the wording without its private fields, so whatever prints it leaks nothing.

    `full` is the wording with them, for the user's own window and terminal.
    """

    kind: str
    severity: Severity
    fields: Mapping[str, Any]
    private: frozenset[str]
    full: str

    def __new__(
        cls,
        public: str,
        full: str,
        kind: str,
        severity: Severity,
        fields: Mapping[str, Any],
        private: frozenset[str] = frozenset(),
    ) -> Self:
        self = super().__new__(cls, public)
        self.full, self.kind, self.severity, self.fields, self.private = full, kind, severity, fields, private
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (str(self), self.full, self.kind, self.severity, self.fields, self.private)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Message):
            return (self.kind, self.full) == (other.kind, other.full)
        return str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __repr__(self) -> str:
        return f"<{self.kind}: {self.full!r}>"

    def walk(self) -> Iterator["Message"]:
        """This message, then those in its fields, such as the reason inside an error."""
        yield self
        for value in self.fields.values():
            for each in value if isinstance(value, list | tuple) else (value,):
                if isinstance(each, Message):
                    yield from each.walk()

    def part(self, kind: "Kind[...]") -> "Message | None":
        """The first message of that kind: this one, or one that it holds."""
        return next((each for each in self.walk() if each.kind == kind.name), None)

    def has(self, *kinds: "Kind[...]") -> bool:
        return any(self.part(kind) is not None for kind in kinds)

    def redacted(self) -> "Message":
        """A copy that holds nothing private, for a file that leaves the user's hands."""
        return Message(str(self), str(self), self.kind, self.severity, _public(self.fields, self.private))

    def with_severity(self, severity: Severity) -> "Message":
        return Message(str(self), self.full, self.kind, severity, self.fields, self.private)

    def stored(self) -> dict[str, Any]:
        """With its wording, so that a study still opens after its kind is reworded or retired."""
        public = _public(self.fields, self.private)
        fields = {name: _each(value, Message.stored) for name, value in public.items()}
        return {
            "kind": self.kind,
            "severity": self.severity,
            "fields": to_jsonable_python(fields, fallback=_plain, inf_nan_mode="null"),
            "public": str(self),
            "full": self.full,
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        fields = {name: _restored(value) for name, value in stored["fields"].items()}
        return cls(stored["public"], stored["full"], stored["kind"], stored["severity"], fields)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        text, field = core_schema.str_schema(), core_schema.typed_dict_field
        stored = core_schema.typed_dict_schema(
            {
                "kind": field(text),
                "severity": field(core_schema.literal_schema(list(get_args(Severity)))),
                "fields": field(core_schema.dict_schema(text)),
                "public": field(text),
                "full": field(text),
            }
        )
        read = core_schema.no_info_after_validator_function(cls.from_stored, stored)
        return core_schema.json_or_python_schema(
            json_schema=read,
            python_schema=core_schema.union_schema(
                [core_schema.is_instance_schema(cls), read], mode="left_to_right"
            ),
            serialization=core_schema.plain_serializer_function_ser_schema(cls.stored),
        )


NO_MESSAGE = Message("", "", "", "note", {})
"""Where there is nothing to say. It is false, like any empty string."""


def _each(value: Any, change: Callable[[Message], Any]) -> Any:
    """A field's value, with that done to the messages in it."""
    if isinstance(value, list | tuple) and any(isinstance(each, Message) for each in value):
        return tuple(_each(each, change) for each in value)
    return change(value) if isinstance(value, Message) else value


def _public(fields: Mapping[str, Any], private: frozenset[str]) -> dict[str, Any]:
    return {name: None if name in private else _each(v, Message.redacted) for name, v in fields.items()}


def _revealed(message: Message) -> Message:
    return Message(message.full, message.full, message.kind, message.severity, message.fields)


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _restored(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_restored, value))
    return Message.from_stored(value) if is_stored_message(value) else value


def is_stored_message(value: object) -> bool:
    """Whether this part of some JSON is a message."""
    return isinstance(value, dict) and value.keys() == NO_MESSAGE.stored().keys()


def _is_private(annotation: object) -> bool:
    return annotation is _PRIVATE or any(map(_is_private, get_args(annotation)))


class Kind(Generic[P]):
    """One kind of message. Its name is that of its function, under its package."""

    def __init__(self, wording: Callable[P, str], severity: Severity) -> None:
        update_wrapper(self, wording)
        path = [part for part in wording.__module__.split(".")[1:] if part != "messages"]
        self.name = ".".join([*path, wording.__name__])
        self.severity = severity
        self._wording: Callable[..., str] = wording

    @cached_property
    def _declared(self) -> tuple[inspect.Signature, frozenset[str]]:
        hints = get_type_hints(self._wording, include_extras=True)
        return inspect.signature(self._wording), frozenset(name for name in hints if _is_private(hints[name]))

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Message:
        signature, private = self._declared
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        # A generator could be worded only once.
        fields = {k: tuple(v) if isinstance(v, Iterator) else v for k, v in bound.arguments.items()}
        revealed = {name: _each(value, _revealed) for name, value in fields.items()}
        full = public = self._wording(**revealed)
        if private or any(revealed[name] is not fields[name] for name in fields):
            public = self._wording(**_public(fields, private))
        return Message(str(public), str(full), self.name, self.severity, fields, private)


def good(wording: Callable[P, str]) -> Kind[P]:
    """Declares a message that speaks for a model or a test."""
    return Kind(wording, "good")


def note(wording: Callable[P, str]) -> Kind[P]:
    """Declares a message that informs, and calls for nothing."""
    return Kind(wording, "note")


def caution(wording: Callable[P, str]) -> Kind[P]:
    """Declares a message that the reviewer should look into."""
    return Kind(wording, "caution")


def problem(wording: Callable[P, str]) -> Kind[P]:
    """Declares an error, or a finding that counts against a model or a test."""
    return Kind(wording, "problem")


@note
def _several(parts: tuple[Message, ...]) -> str:
    return " ".join(parts)


def joined(*messages: Message) -> Message:
    """One after another, as one message with the gravest of their severities."""
    parts = tuple(filter(None, messages))
    if len(parts) < 2:
        return parts[0] if parts else NO_MESSAGE
    return _several(parts).with_severity(max((each.severity for each in parts), key=get_args(Severity).index))


def first_of(message: Message) -> Message:
    """The first of those that were joined."""
    return first_of(message.fields["parts"][0]) if message.kind == _several.name else message


def in_full(text: str) -> str:
    """For the user's own screen: a message with its private fields, and any other text as it is."""
    return text.full if isinstance(text, Message) else text


def flags_in(text: str) -> list[str]:
    """What a message's `flags` field tells those who type commands. It is no part of the wording."""
    parts = text.walk() if isinstance(text, Message) else ()
    return list(dict.fromkeys(filter(None, (each.fields.get("flags") for each in parts))))


def with_flags(text: str) -> str:
    """For the terminal and for Python: in full, and with the options that stand for the window's controls."""
    return " ".join([in_full(text), *flags_in(text)])
