"""What hosted models answered to a fixed set of probes, each time that they were asked."""

from datetime import datetime

from workbench.domain.frozen import Frozen
from workbench.domain.table_ref import TableRef

Said = str | tuple[float, ...] | None
"""A reply or label; or the numbers given for a case; or None where the model failed."""


class WatchCheck(Frozen):
    """One hosted model's answers to the probes at one time."""

    model: str
    asked: str
    """A hash of the model's address, its settings and the probes. Only equal ones are compared."""
    when: datetime
    answers: tuple[tuple[Said, Said], ...]
    """Each probe is asked twice, which shows how much the model varies by itself."""


class Watch(Frozen):
    """Every such check in a study, to show when a hosted model has changed."""

    cases: TableRef | None = None
    """Where probes that are cases come from. It stays the same when the study's cases are replaced."""
    soundings: tuple[WatchCheck, ...] = ()
