"""The record of asking a model about cases in which one column at a time was shuffled, or stressed."""

from workbench.domain.frozen import Frozen
from workbench.domain.message import NO_MESSAGE, Message

ROW = "row"
"""The column of the stored table that gives each answer's row among the cases as supplied."""


class Shuffled(Frozen):
    """The stored answers are one equal block per column, in this order. Without them, `reason` says why."""

    columns: tuple[str, ...] = ()
    answers: str = ""
    reason: Message = NO_MESSAGE
