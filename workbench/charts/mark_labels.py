"""The words shown beside a mark or a finding, and on hover."""

from workbench.charts.chart_types import Mark
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding
from workbench.domain.message import in_full
from workbench.domain.number_format import Unit, shown, shown_gap, shown_range
from workbench.domain.wording import counted, lowered
from workbench.results.evaluation import ModelEntry

_AGAINST_BASELINES = {"good": "Beats", "note": "In part", "caution": "Unproven", "problem": "Worse"}


def mark(
    who: ModelEntry, estimate: Estimate, unit: Unit, about: str = "", x: float = 0.0, *, gap: bool = False
) -> Mark:
    """An estimate as a point of a chart. `gap` words it as a difference."""
    head = f"{who.title}, {about}" if about else who.title
    if estimate.value is None:
        return Mark(who, estimate, "undefined", f"{head}: undefined. {in_full(estimate.note)}", x)
    text, span = (shown_gap if gap else shown)(estimate.value, unit), shown_range(estimate, unit)
    span = span.replace("%", "") if gap else span
    tip = f"{head}: {text}\n{f'95% range {span}, from' if span else 'From'} {counted(estimate.n, 'case')}."
    return Mark(who, estimate, text, f"{tip}\n{in_full(estimate.note)}".strip(), x)


def tag(finding: Finding) -> str:
    """The word beside a finding. "Good" next to a model's name would read as a verdict on the whole model."""
    if finding.fails_criterion:
        return "Not met"
    if finding.topic == "baselines":
        return _AGAINST_BASELINES[finding.severity]
    return "No issue" if finding.severity == "good" else finding.severity.title()


def advice(finding: Finding) -> str:
    """A finding's likely cause and next step, as one line."""
    cause = f"Likely cause: {lowered(finding.cause).rstrip('.')}." if finding.cause else ""
    return " ".join(filter(None, (cause, finding.advice and f"Next step: {finding.advice}")))
