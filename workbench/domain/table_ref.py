"""The name by which settings point to a table."""

from pydantic import Field

from workbench.domain.column_type import ColumnType
from workbench.domain.frozen import Frozen
from workbench.domain.message import Message
from workbench.domain.table import ReadOptions


class TableRef(Frozen):
    """A table kept inside the study."""

    name: str
    fingerprint: str
    rows: int
    file_hash: str = ""
    notes: tuple[Message, ...] = ()
    rewritten: tuple[str, ...] = ()
    """The columns whose text is kept beside their reading."""
    options: ReadOptions = ReadOptions()
    """How its file was read, which holds for the next file too."""
    types: dict[str, ColumnType] = Field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(self.fingerprint)
