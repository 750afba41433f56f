"""A model behind an address can change, so the age of its kept replies is told."""

from collections.abc import Iterator
from datetime import UTC, tzinfo

from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import Run
from workbench.findings.messages.kept_replies import replies_kept
from workbench.results.evaluation import Evaluation


def age_of(run: Run, zone: tzinfo | None = None) -> Message:
    """In this computer's time, unless a zone is given."""
    if run.kept is None:
        return NO_MESSAGE
    since = run.kept.since.astimezone(zone)
    return replies_kept(run.kept.replies, f"{since.day} {since:%B %Y, %H:%M}{f' {zone}' * bool(zone)}")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    if age := age_of(evaluation.run, UTC):
        yield Finding("answers", age, page="models")
