"""Something that the figures show, and the way to the cases behind it."""

from dataclasses import dataclass

from workbench.domain.message import NO_MESSAGE, Message, Severity, joined
from workbench.domain.run import CaseSet
from workbench.domain.selection import Selection


@dataclass(frozen=True)
class Finding:
    """`selection` and `case_set` lead to the cases behind it; `page` to where it can be put right."""

    topic: str
    message: Message
    model: str | None = None
    selection: Selection | None = None
    case_set: CaseSet | None = None
    measure: str | None = None
    page: str | None = None
    cause: Message = NO_MESSAGE
    """The likely kind of cause, in a few words."""
    advice: Message = NO_MESSAGE
    """A concrete next step."""
    fails_criterion: bool = False
    """It tells of what makes the model fail a criterion."""

    @property
    def severity(self) -> Severity:
        return self.message.severity

    @property
    def is_concern(self) -> bool:
        """Whether the reviewer should look into it."""
        return self.severity in ("problem", "caution")


def with_details(claim: Message, *details: Message) -> Message:
    """A finding's message. The claim alone decides how grave it is."""
    return joined(claim, *details).with_severity(claim.severity)
