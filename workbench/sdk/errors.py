"""What a plugin raises, and how its words become messages."""

from workbench.domain.errors import MessageError
from workbench.domain.message import Message
from workbench.domain.wording import shortened
from workbench.sdk import messages


def as_message(said: object) -> Message:
    """What a plugin said. Plain text may quote a case, so it is private."""
    return said if isinstance(said, Message) else messages.plugin_words(str(said))


def declared(error: BaseException) -> Message | None:
    """The message that an exception of any type was raised with, if it was raised with one."""
    return error.args[0] if error.args and isinstance(error.args[0], Message) else None


def said_by(error: BaseException, most: int = 240) -> Message:
    """What any exception says, with a library's or a model's own words kept private."""
    return declared(error) or messages.plugin_words(shortened(str(error), most) or type(error).__name__)


class PluginError(MessageError):
    """Takes a message, or whatever any other exception takes."""

    def __init__(self, *said: object) -> None:
        super().__init__(as_message(said[0] if len(said) == 1 else Exception(*said)))


class ModelError(PluginError):
    """The model as a whole cannot be opened or used. Write the message for someone who does not program.

    Any other exception from `predict` is put down to the cases in the batch: the batch is split, and
    only the cases that still fail count as unanswered.
    """


class StepError(PluginError):
    """The step cannot be applied to these cases. Say why, for someone who does not program."""


class NoReply(PluginError):
    """One request failed, where others may not. `code` and `said` are the server's, if it answered."""

    def __init__(self, message: str, code: int = 0, said: str = "", *, timed_out: bool = False) -> None:
        super().__init__(message)
        self.code, self.said, self.timed_out = code, said, timed_out
