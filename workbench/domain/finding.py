"""Something that the figures show, and the way to the cases behind it."""

import hashlib
from dataclasses import dataclass

from workbench.domain.message import NO_MESSAGE, Message, Severity, first_of, joined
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
    def key(self) -> str:
        """The same for the same finding in a later run, whatever its figures. It names no group or case."""
        clauses = self.selection.clauses if self.selection else ()
        where = [(getattr(each, "column", None), getattr(each, "groups", None)) for each in clauses]
        # Calibration is told in several ways, and its example moves from run to run.
        what = () if self.topic == "calibration" else (first_of(self.message).kind, self.measure, where)
        scenario = self.case_set.scenario if self.case_set else None
        return hashlib.sha256(repr((self.topic, self.model, scenario, what)).encode()).hexdigest()[:16]

    @property
    def is_concern(self) -> bool:
        """Whether the reviewer should look into it."""
        return self.severity in ("problem", "caution")


def with_details(claim: Message, *details: Message) -> Message:
    """A finding's message. The claim alone decides how grave it is."""
    return joined(claim, *details).with_severity(claim.severity)
