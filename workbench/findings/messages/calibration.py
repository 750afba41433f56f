"""Whether a model's stated chances come true."""

from typing import Literal

from workbench.domain.estimate import Estimate
from workbench.domain.message import caution, good, note
from workbench.domain.number_format import shown
from workbench.domain.wording import counted
from workbench.findings.messages.phrases import share, value

Direction = Literal["mixed", "too high", "too low", "overconfident", "underconfident"]


@note
def too_few_cases(model: str) -> str:
    return f"{model} has too few cases to show whether its chances match what happens."


@good
def calibrated(model: str) -> str:
    return f"{model} states chances that match what happened, as far as these cases can show."


@note
def may_be_luck(model: str, tested: int) -> str:
    return f"{model} may misstate its chances, but with {tested} models tested this can be luck."


@caution
def miscalibrated(model: str, direction: Direction, outcome: str, slight: bool) -> str:
    how = {
        "mixed": "misstates its chances",
        "too high": f"overstates the chance of {outcome}",
        "too low": f"understates the chance of {outcome}",
        "overconfident": "is overconfident",
        "underconfident": "is underconfident",
    }[direction]
    return f"{model} {how}{', though only slightly' * slight}."


@note
def worst_bin(stated: float, observed: Estimate, outcome: str | None) -> str:
    """With no `outcome`, the chances are its confidence in its own answer."""
    event = "it is right" if outcome is None else f"the outcome is {outcome}"
    return (
        f"In {counted(observed.n, 'case')} where it says about {shown(stated, 'share')}, "
        f"{event} {value(observed)} of the time."
    )


@note
def calibration_error(ece: Estimate, floor: float) -> str:
    return (
        f"Its calibration error (ECE) is {share(ece)}; "
        f"with perfect chances it would rarely pass {shown(floor, 'share')} on this many cases."
    )
