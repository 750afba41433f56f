"""When replies that were not asked for again were given."""

from workbench.domain.message import note
from workbench.domain.wording import counted


@note
def replies_kept(count: int, since: str) -> str:
    return f"{counted(count, 'reply was', 'replies were')} kept from an earlier run, the oldest from {since}."
