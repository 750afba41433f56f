"""What the reviewer says of a finding, and findings of their own."""

from datetime import date

from workbench.domain.frozen import Frozen


class Response(Frozen):
    """It stays in the study, and so goes into later reviews, until it is closed."""

    key: str
    """The `Finding.key` that it answers, or any other text for a finding of the reviewer's."""
    finding: str = ""
    """The reviewer's own finding. Empty for one of the program's, which is worded afresh in each run."""
    topic: str = ""
    model: str | None = None
    text: str = ""
    owner: str = ""
    due: date | None = None
    closed: bool = False
    raised_on: date | None = None
