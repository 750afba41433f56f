"""The name by which settings point to a table."""

from workbench.domain.frozen import Frozen
from workbench.domain.message import Message


class TableRef(Frozen):
    """A table kept inside the study."""

    name: str
    fingerprint: str
    rows: int
    file_hash: str = ""
    notes: tuple[Message, ...] = ()
