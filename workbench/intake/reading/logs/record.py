"""What the logs of other evaluation tools have in common."""

from dataclasses import dataclass, field

from workbench.domain.language.conversation import Status
from workbench.domain.message import NO_MESSAGE, Message


@dataclass(frozen=True)
class Sample:
    id: str
    prompt: str
    expected: str
    reply: str
    repeat: int = 1
    options: tuple[str, ...] = ()
    earlier: tuple[dict[str, str], ...] = ()
    """The messages before the prompt."""
    scores: dict[str, float] = field(default_factory=dict)
    """The tool's own marks from 0 to 1, by name. The first is its main one."""
    status: Status | None = None
    """Only where the reply did not end as usual."""
    details: dict[str, object] = field(default_factory=dict)
    fields: dict[str, object] = field(default_factory=dict)
    """The data set's own record, before any template, where the tool logs it."""
    problem: Message = NO_MESSAGE
    """Why it cannot be marked afresh, as words that follow "case 3"."""


@dataclass(frozen=True)
class Log:
    tool: str
    task: str
    model: str
    samples: list[Sample]
    notes: tuple[Message, ...] = ()
