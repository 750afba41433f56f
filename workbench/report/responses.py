"""The log of findings: the program's concerns and the reviewer's own, with what will be done about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.domain.finding import Finding
from workbench.domain.response import Response
from workbench.domain.review_settings import ReviewSettings
from workbench.domain.wording import calendar_day
from workbench.findings import Summary
from workbench.report import blocks, messages
from workbench.report.blocks import Block
from workbench.report.overview import Overview
from workbench.results.tables import Cell, Grid

TITLE = "What will be done about the findings?"


@dataclass(frozen=True)
class Logged:
    """`finding` is None for the reviewer's own, and for one that this run no longer shows."""

    finding: Finding | None
    response: Response | None

    @property
    def text(self) -> str:
        if self.finding:
            return self.finding.message
        assert self.response
        return self.response.finding or messages.not_found_again(self.response.topic, self.response.model)

    @property
    def status(self) -> str:
        return "" if self.response is None else "Closed" if self.response.closed else "Open"


def log(review: ReviewSettings, summary: Summary, found: Overview) -> list[Logged]:
    """Every concern of this run, answered or not, and then the responses that go with none of them."""
    responses = {each.key: each for each in review.responses}
    risks = [*(each.finding for each in found.concerns), *found.further]
    answered = (each for each in summary.findings if each.key in responses)
    listed: dict[str, Finding] = {}
    for each in (*risks, *answered):
        listed.setdefault(each.key, each)
    return [
        *(Logged(each, responses.get(key)) for key, each in listed.items()),
        *(Logged(None, each) for key, each in responses.items() if key not in listed),
    ]


def section(logged: Sequence[Logged]) -> Iterator[Block]:
    rows = [
        (
            Cell(each.text, "The reviewer’s finding" * bool(said.finding)),
            Cell(said.text),
            Cell(said.owner),
            Cell(calendar_day(said.due) if said.due else ""),
            Cell(
                each.status,
                f"since {calendar_day(said.raised_on)}" if said.raised_on and not said.closed else "",
            ),
        )
        for each in logged
        if (said := each.response)
    ]
    if rows:
        yield blocks.heading(TITLE)
        yield blocks.table(
            Grid(("Finding", "Response", "Owner", "By", "Status"), tuple(rows)), (3, 2.2, 1, 1, 1)
        )
