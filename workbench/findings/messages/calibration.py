"""Whether a model's stated chances come true."""

from collections.abc import Sequence
from typing import Literal

from workbench.domain.estimate import Estimate
from workbench.domain.message import caution, good, note
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.wording import counted, listed
from workbench.findings.messages.phrases import share, value

Direction = Literal["mixed", "overconfident", "underconfident"]
Fault = Literal["too high", "too low", "too extreme", "too cautious"]


@note
def too_few_cases(model: str) -> str:
    return f"{model} has too few cases to show whether its chances match what happens."


@good
def calibrated(model: str) -> str:
    return f"{model} states chances that match what happened, as far as these cases can show."


@note
def may_be_luck(model: str, tests: int) -> str:
    return f"{model} may misstate its chances, but among {tests} tests this can be luck."


@caution
def miscalibrated(model: str, direction: Direction, slight: bool) -> str:
    how = {
        "mixed": "misstates its chances",
        "overconfident": "is overconfident",
        "underconfident": "is underconfident",
    }[direction]
    return f"{model} {how}{', though only slightly' * slight}."


@note
def expected_and_observed(model: str, outcome: str, expected: float, observed: int) -> str:
    count = f"{expected:,.{1 if expected < 10 else 0}f}"
    return f"{model} expected {count} {outcome} cases, observed {observed:,}."


@caution
def chances_off(model: str, faults: Sequence[Fault], slight: bool, ratio: Estimate, slope: Estimate) -> str:
    """The faults are of O:E, then of the slope."""
    figures = (
        f"{name} {shown_estimate(each, 'index')}"
        for name, each in (("O:E", ratio), ("slope", slope))
        if each.defined
    )
    return (
        f"The chances that {model} gives are {listed(faults)}{', though only slightly' * slight}: "
        f"{', '.join(figures)}, where 1 is ideal."
    )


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
