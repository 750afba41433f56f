"""Whether a model does worse on later cases, or its scores have moved."""

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, good, note
from workbench.domain.number_format import shown_estimate
from workbench.domain.selection import InPeriod
from workbench.findings.messages.phrases import Measured


@caution
def worse_later(model: str) -> str:
    return f"{model} does worse on the later cases."


@good
def not_worse_later(model: str) -> str:
    return f"{model} does not clearly do worse on the later cases."


@note
def figures(measure: Measured, before: Estimate, early: InPeriod, after: Estimate, late: InPeriod) -> str:
    return (
        f"{measure.words.full}: {shown_estimate(after, measure.unit)} where {late.describe()}, "
        f"against {shown_estimate(before, measure.unit)} where {early.describe()}."
    )


@note
def untested(model: str, reason: Message) -> str:
    return f"Whether {model} does worse on later cases. {reason or 'There are too few cases to compare.'}"


@note
def shift_over_time() -> str:
    return "A shift in the cases over time"


@note
def retrain_on_recent() -> str:
    return "Retrain it on recent cases, and review it again on later ones still."


@caution
def scores_moved(
    model: str, since: str, moved: int, periods: int, most: InPeriod, psi: Estimate, line: float
) -> str:
    return (
        f"The scores of {model} have moved since {since} in {moved} of {periods} later periods, "
        f"most where {most.describe()}: PSI {shown_estimate(psi, 'index')}, over the usual line of {line:g}."
    )


@note
def seasonal_shift() -> str:
    return "A shift in the cases, which may be seasonal"


@note
def check_cut_off() -> str:
    return "Check that its cut-off still suits those cases, and watch this index in use."


@note
def errors_go_together(model: str, dated: bool) -> str:
    near = "on nearby dates" if dated else "in nearby rows"
    return f"{model} makes similar errors {near}, so its ranges count stretches of cases, not single ones."
