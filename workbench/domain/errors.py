"""Errors whose message is written for the user."""

from collections.abc import Sequence

from workbench.domain.message import Message, with_flags


class MessageError(Exception):
    """An error that carries a message. As a string it is the full wording, for a user of Python."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return with_flags(self.message)


class InputError(MessageError):
    """Something the user supplied cannot be used. The message names the cause and the remedy."""


class Question(InputError):
    """The input can be read in several ways, and only the user knows which is meant.

    `option` names the setting that settles it; `choices` pairs each value with its wording. The
    window shows them as buttons, and the command line names the matching flag.
    """

    def __init__(self, message: Message, option: str, choices: Sequence[tuple[str, str]]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


class Cancelled(Exception):
    """The user stopped the work."""
