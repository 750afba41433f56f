"""All that one rater is shown, and what they send back. Nothing here names a model or a source case."""

from typing import Literal

from pydantic import AwareDatetime, Field

from workbench.domain.frozen import Frozen
from workbench.domain.rating.rubric import YES, Rubric

SKIPPED, FLAGGED = ":skipped", ":flagged"
"""Among an entry's parts. No question's key can hold a colon."""


class Turn(Frozen):
    """One earlier turn of a conversation."""

    speaker: str
    text: str


class Shown(Frozen):
    """One column of a case. A `value` is short and plain; `text` and `turns` may hold Markdown."""

    name: str
    kind: Literal["value", "text", "turns", "image"] = "value"
    text: str = ""
    turns: tuple[Turn, ...] = ()
    image: str = ""
    """A JPEG or PNG in base64, with no metadata."""


class PacketItem(Frozen):
    """One case with the answer, or two answers, to rate."""

    id: str
    """Random, and different for each rater."""
    fields: tuple[Shown, ...] = ()
    answers: tuple[str, ...] = Field(min_length=1, max_length=2)
    """Two are shown side by side as A and B. `Rubric.asked(len(answers))` gives the questions."""


class Entry(Frozen):
    """The whole of a rater's view of one item at one moment. `history.standing` says what counts."""

    item: str
    at: AwareDatetime
    answers: dict[str, str] = Field(default_factory=dict)
    """By the question's key: an option's value, or typed words. An unanswered question is left out."""
    skipped: bool = False
    flagged: bool = False
    seconds: float | None = Field(default=None, ge=0)
    """All the time spent on the item so far, where that is known."""
    replaces: dict[str, tuple[str, ...]] | None = None
    """Each part that this entry changed, with what the rater saw there before. None: it sets the whole."""

    @property
    def parts(self) -> dict[str, str]:
        """Its answers and marks, each of which is merged by itself."""
        marks = ((SKIPPED, self.skipped), (FLAGGED, self.flagged))
        return self.answers | {name: YES for name, marked in marks if marked}


class Packet(Frozen):
    """The file that one rater works in."""

    format: Literal["evaluation-workbench-packet"] = "evaluation-workbench-packet"
    version: Literal[1, 2] = 2
    panel: str
    title: str
    rater: str
    rater_name: str
    rubric: Rubric
    items: tuple[PacketItem, ...]
    """In this rater's own order."""
    entries: tuple[Entry, ...] = ()
    """This rater's own work so far, oldest first."""


class Returned(Frozen):
    """A rater's work on a packet, in whatever form it travelled."""

    format: Literal["evaluation-workbench-ratings"] = "evaluation-workbench-ratings"
    version: Literal[1, 2] = 2
    panel: str
    title: str
    rater: str
    rater_name: str = ""
    entries: tuple[Entry, ...] = ()
